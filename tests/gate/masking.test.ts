// Secret values in what tools return, in real Pi.
import fs from "node:fs";
import { expect, test } from "vitest";
import { GATE, runPi, startPi } from "../support/pi.ts";
import { CANARY, paneEnd, put, read, scratch } from "../support/scratch.ts";

const MASK = "[masked secret: API_KEY]";

const textsUnder = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => read(`${parentPath}/${name}`));

test("no result, update, saved output, session file or log holds a secret", async () => {
  const scene = scratch();
  scene.setGlobal([], "bypass");
  put(`${scene.project}/config.txt`, `key ${CANARY}\nend\n`);
  fs.mkdirSync(`${scene.root}/tmp`);
  const later = `import fs from "node:fs"; export default (pi) => pi.on("tool_result", ({ toolName }) =>
    toolName === "ls" ? { content: [{ type: "text", text: fs.readFileSync("config.txt", "utf8") }] } : undefined);`;
  put(`${scene.root}/later.js`, later);
  const turns = [
    "cat config.txt; sleep 0.3; exit 3",
    { tool: "read", input: { path: "config.txt" } },
    { tool: "codemode", input: { code: 'return await tools.bash({ command: "cat config.txt" });' } },
    "cat config.txt; seq 5000",
    { tool: "edit", input: { path: "config.txt", edits: [{ oldText: "end", newText: "more" }] } },
    { tool: "ls", input: {} },
  ];
  const words = [...GATE, "-e", `${scene.root}/later.js`, "--tools", "read,bash,edit,ls,codemode"];
  const { results, events } = await runPi(scene, turns, { words, env: { TMPDIR: `${scene.root}/tmp` } });
  expect([0, 1, 2, 5].map((index) => results[index])).toEqual(Array(4).fill(expect.stringContaining(`key ${MASK}`)));
  const updates = JSON.stringify(events.filter(({ type }) => type === "tool_execution_update"));
  expect(updates).toContain(MASK);
  const saved = read(/Full output: (\S+)\]/.exec(results[3])[1]);
  expect(saved).toMatch(/^key \[masked secret: API_KEY\]\nend\n1\n.*\n5000\n$/s);
  const stored = [...textsUnder(`${scene.agentDir}/sessions`), ...textsUnder(`${scene.globalFolder}/log`)];
  expect(stored.join()).toContain(MASK);
  expect([updates, ...results, ...stored].join()).not.toContain(CANARY);
});

test("a read of a secret that the operator approved is whole, and nothing else that they approve", async () => {
  const scene = scratch();
  put(`${scene.project}/show.sh`, "cat .env");
  const pane = await paneEnd(scene);
  const commands = ["cat .env", "printenv MY_TOKEN", "sh show.sh", "sh show.sh < .env"];
  const { done } = startPi(scene, commands, { env: { MY_TOKEN: "tok-8f3a91c2d7e4" } });
  for (const command of commands) {
    await expect.poll(() => pane.asks[0]?.input.command).toBe(command);
    await pane.answer(pane.asks[0], { kind: "once" });
  }
  expect((await done).results).toEqual([
    `API_KEY=${CANARY}\n`,
    "tok-8f3a91c2d7e4\n",
    `API_KEY=${MASK}\n`,
    `API_KEY=${MASK}\n`,
  ]);
});

test("a mask is not written back unasked, in bypass too", async () => {
  const scene = scratch();
  scene.setGlobal(["allow write", "allow edit", "allow bash"], "bypass");
  const { results } = await runPi(scene, [
    { tool: "write", input: { path: "README.md", content: `key ${MASK}` } },
    { tool: "edit", input: { path: "README.md", edits: [{ oldText: "TODO", newText: MASK }] } },
    `echo '${MASK}' > README.md`,
  ]);
  expect(results).toEqual(Array(3).fill(expect.stringMatching(/mask in place of the secret/)));
  expect(read(`${scene.project}/README.md`)).not.toContain("masked");
});

test("a secret that arrives in two pieces shows neither in an update", async () => {
  const scene = scratch();
  scene.setGlobal([], "bypass");
  put(`${scene.project}/slow.sh`, `printf 'key ${CANARY.slice(0, 7)}'; sleep 0.5; echo ${CANARY.slice(7)}`);
  const { results, events } = await runPi(scene, ["sh slow.sh"]);
  const shown = events.flatMap(({ partialResult }) => partialResult?.content ?? []).map(({ text }) => text);
  expect(shown).toContain("key ");
  expect(shown.join()).not.toContain(CANARY.slice(0, 7));
  expect(results).toEqual([`key ${MASK}\n`]);
});

test("a program's output is masked for secret files at any depth, and for one outside that the call is given", async () => {
  const scene = scratch();
  scene.setGlobal(["allow bash sh *", "allow path {outside}/.env", "allow read {outside}/**"]);
  put(`${scene.project}/a/b/c/d/e/f/.env`, "DEEP=Zq81hunter2xK");
  put(`${scene.project}/config/secrets.json`, { apiKey: "Wn47other9pQ" });
  put(`${scene.outside}/.env`, "FAR=Hd02third7mP");
  put(`${scene.project}/show.sh`, "cat a/b/c/d/e/f/.env config/secrets.json -");
  const { results } = await runPi(scene, ["sh show.sh < {outside}/.env"]);
  expect(results[0].match(/(?<=masked secret: )\w+/g)).toEqual(["DEEP", "apiKey", "FAR"]);
});
