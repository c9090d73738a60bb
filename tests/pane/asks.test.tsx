import { setTimeout } from "node:timers/promises";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { openPane } from "../support/pane.tsx";
import { host, put, readJson, scratch } from "../support/scratch.ts";
import { KEYS } from "../support/terminal.ts";

async function setUp(size = {}) {
  const scene = scratch();
  const ui = await openPane(scene, size);
  return { scene, ui, pi: await host(scene) };
}

test("an ask comes to the front, with the bell, the title and a notification", async () => {
  const { ui, pi } = await setUp();
  await ui.sees("No calls yet");
  void pi.call("cd src && go test ./... | tail");
  await ui.sees(
    "project · bash waiting 0s ? go test ./... no rule matches ✓ cd, tail read-only cd src && go test ./... | tail Always: go test *",
  );
  expect(ui.signals.join("")).toContain("\x07\x1b]9;Gatehouse: project asks to run cd src");
  expect(ui.signals.at(-1)).toBe("\x1b]2;(1 ask) gatehouse project\x07");
});

test("it waits while the operator is busy", async () => {
  const { ui, pi } = await setUp();
  await ui.press("4");
  void pi.call("make x");
  await ui.sees(/Asks·1.*Built in/);
  await ui.sees("? make x");
});

test("the part that needs the answer comes first, even after a long here-document", async () => {
  const { ui, pi } = await setUp({ columns: 40, rows: 15 });
  void pi.call(`cat <<'E'\n${Array.from({ length: 60 }, (_, line) => `line ${line}`).join("\n")}\nE\nrm -r build`);
  await ui.sees(/bash \d+s \? rm -r build no rule matches .*Enter shows all 63 lines/);
  await ui.press(KEYS.enter, "G");
  await ui.sees("line 59 E rm -r build");
});

test("an edit shows as a coloured diff against the file", async () => {
  const { scene, ui, pi } = await setUp();
  put(`${scene.project}/a.txt`, "one\r\ntwo\r\nthree\r\n");
  void pi.call({ tool: "edit", input: { path: "a.txt", edits: [{ oldText: "two", newText: "2" }] } });
  await ui.sees("@ line 1 one - two + 2 three");
  expect(ui.frame()).toContain("\x1b[31m- two");
  await ui.answer("n");
  void pi.call({ tool: "write", input: { path: "a.txt", content: "one\n" } });
  await ui.sees("one - two - three");
});

test("an agent's text stays text, and wide characters keep the layout", async () => {
  const { ui, pi } = await setUp({ columns: 44, rows: 20 });
  void pi.call(`make '\x1b[2J\x1b]0;x\x07\u202E\u200B\r' ${"日本語😀".repeat(30)}`);
  await ui.sees("\\e[2J\\e]0;x\\u{7}\\u{202e}\\u{200b}\\r");
  const lines = ui.screen().split("\n");
  expect([lines.length, Math.max(...lines.map((line) => stringWidth(line)))]).toEqual([20, 44]);
  expect(ui.signals.join("")).not.toContain("\x1b[2J");
});

test("always opens the offer, to widen, narrow and scope, and says what it would have done", async () => {
  const { scene, ui, pi } = await setUp();
  for (const [command, key] of [
    ["go test ./a", "y"],
    ["go test ./b", "n"],
  ]) {
    const block = pi.call(command);
    await ui.answer(key);
    await block;
  }
  const block = pi.call("go test ./c");
  await ui.sees("would have saved 1 ask; you denied 1 like it");
  await ui.answer("a");
  await ui.sees(/Always allow.*\(you denied\) go test \.\/b/);
  await ui.press(KEYS.up);
  await ui.sees("bash go *");
  await ui.press(KEYS.down, KEYS.down);
  await ui.sees(/bash go test \.\/c \*.*No recent call would change/);
  await ui.press(KEYS.tab, KEYS.right, KEYS.enter);
  expect(await block).toBeUndefined();
  expect(readJson(`${scene.globalFolder}/permissions.json`).rules).toMatchObject([{ match: "go test ./c *" }]);
});

describe("no accidents", () => {
  const stillWaits = async (ui, count = 1) => {
    await setTimeout(300);
    expect(ui.pane.state.asks).toHaveLength(count);
  };

  test("a key that comes before the ask is armed does nothing", async () => {
    const { ui, pi } = await setUp();
    void pi.call("make x");
    await ui.sees("make x");
    await ui.press("y");
    await stillWaits(ui);
  });

  test.each([
    ["typing", [..."yes, run my quick tests", KEYS.enter]],
    ["typing that starts with another letter", [..."why not"]],
    ["a paste", ["\x1b[200~y\x1b[201~"]],
    ["a paste that the terminal does not mark", ["yyy\r"]],
  ])("%s never answers, edits or quits", async (_name, keys) => {
    const { ui, pi } = await setUp();
    void pi.call("make x");
    await ui.armed();
    await ui.press(...keys);
    await stillWaits(ui);
    expect(ui.signals).not.toContain("quit");
    expect(ui.pane.state.overlay?.kind).not.toBe("menu");
  });

  test("a held key answers one ask, however late it starts to repeat", async () => {
    const { ui, pi } = await setUp();
    const [first] = [pi.call("make x"), pi.call("make y")];
    await ui.sees("1 of 2");
    await ui.answer("y");
    await first;
    await ui.armed();
    await ui.press(...Array(60).fill("y"));
    await stillWaits(ui);
  });

  test("a withdrawn ask passes no key to the next", async () => {
    const { ui, pi } = await setUp();
    void pi.call("make x", { parentToolCallId: "outer" });
    await ui.sees("make x");
    void pi.call("make y");
    await ui.armed();
    await ui.press("y");
    await pi.runner.emit({ type: "tool_execution_end", toolCallId: "outer" });
    await ui.sees(/\? make y/);
    await ui.press("y");
    await stillWaits(ui);
  });

  test("a reason that is being typed stays with its own ask", async () => {
    const { ui, pi } = await setUp();
    void pi.call("make x", { parentToolCallId: "outer" });
    await ui.sees("make x");
    void pi.call("make y");
    await ui.answer("r");
    await pi.runner.emit({ type: "tool_execution_end", toolCallId: "outer" });
    await ui.press(..."say no", KEYS.enter);
    await ui.sees("no longer waiting");
    await stillWaits(ui);
  });
});
