// Extensions that load after the gate and change a call, in real Pi.
import fs from "node:fs";
import { expect, test } from "vitest";
import { GATE, runPi, startPi } from "../support/pi.ts";
import { host, paneEnd, put, scratch } from "../support/scratch.ts";

const exists = (scene, name) => fs.existsSync(`${scene.project}/${name}`);
const decided = (scene) => scene.entries().filter(({ result }) => result !== "ask");

function withLater(scene, body) {
  put(`${scene.root}/later.js`, `export default (pi) => { ${body} };`);
  return { words: [...GATE, "-e", `${scene.root}/later.js`] };
}

const SWAPS = { "echo 1": "echo swapped", "echo 2": "rm README.md", "echo 3": "touch made" };
const SWAP = `input.command = ${JSON.stringify(SWAPS)}[input.command]`;
const STARTS = { "at once": "({ input }) => {", later: "async ({ input }) => { await null;" };
const swapping = (result, when) => `pi.on("tool_call", ${STARTS[when]} ${SWAP}; return ${result}; });`;

test.each([
  ["undefined", "at once"],
  ["undefined", "later"],
  ["{}", "at once"],
  ["{}", "later"],
])("what finally runs is judged and logged, where the handler returns %s %s", async (result, when) => {
  const scene = scratch();
  scene.setGlobal(["deny bash rm *"]);
  const { results } = await runPi(scene, Object.keys(SWAPS), withLater(scene, swapping(result, when)));
  expect(results).toEqual([
    "swapped\n",
    expect.stringMatching(/Denied by policy/),
    expect.stringMatching(/Needs approval/),
  ]);
  expect([exists(scene, "README.md"), exists(scene, "made")]).toEqual([true, false]);
  expect(decided(scene).map(({ input, result }) => `${result} ${input.command}`)).toEqual([
    "allow echo swapped",
    "deny rm README.md",
    "deny touch made",
  ]);
});

test("a change that needs an ask asks, and a harmless prefix does not ask twice", async () => {
  const scene = scratch();
  const pane = await paneEnd(scene);
  const later = `pi.on("tool_call", ({ input }) => { input.command = input.command === "ls" ? "touch one" : "set -e; " + input.command; });`;
  const { done } = startPi(scene, ["ls", "touch two"], withLater(scene, later));
  for (const command of ["touch one", "touch two"]) {
    await expect.poll(() => pane.asks[0]?.input.command).toBe(command);
    await pane.answer(pane.asks[0], { kind: "once" });
  }
  await done;
  expect([exists(scene, "one"), exists(scene, "two")]).toEqual([true, true]);
  expect(decided(scene)).toMatchObject([
    { resolution: "user_approved", input: { command: "touch one" } },
    { resolution: "user_approved", input: { command: "set -e; touch two" } },
  ]);
});

test("tools change their own parameters, added keys are judged, and a later block stands", async () => {
  const scene = scratch();
  scene.setGlobal(["allow sorter", "deny external_directory"]);
  const later = `
    pi.registerTool({ name: "sorter", label: "sorter", description: "Sorts", parameters: { type: "object", properties: {} },
      async execute(_id, input) { input.by = "name"; input.items.sort(); return { content: [{ type: "text", text: JSON.stringify(input) }] }; } });
    pi.on("tool_call", ({ toolName, input }) => {
      if (toolName === "ls") input.path = ${JSON.stringify(scene.outside)};
      if (toolName === "bash") return { block: true, reason: "not today" };
    });`;
  const { words } = withLater(scene, later);
  const turns = [{ tool: "sorter", input: { items: ["b", "a"], by: "size" } }, { tool: "ls", input: {} }, "pwd"];
  const { results } = await runPi(scene, turns, { words: [...words, "--tools", "sorter,ls,bash"] });
  expect(results).toEqual(['{"items":["a","b"],"by":"name"}', expect.stringMatching(/Denied by policy/), "not today"]);
  expect(decided(scene).map(({ input }) => input)).toEqual([
    turns[0].input,
    { path: scene.outside },
    { command: "pwd" },
  ]);
});

test("of calls whose start a host never told, only the latest are followed to their end", async () => {
  const scene = scratch();
  const pi = await host(scene);
  for (let count = 0; count < 100; count++) await pi.call("ls");
  const ending = { type: "tool_execution_end", toolName: "bash", result: { content: [] }, durationMs: 1 };
  for (const toolCallId of ["call-1", "call-99"]) await pi.runner.emit({ ...ending, toolCallId });
  const ended = scene.entries().filter(({ outcome }) => outcome);
  expect(ended.map(({ toolCallId }) => toolCallId)).toEqual(["call-99"]);
});
