import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { describe } from "../../src/facts/describe.ts";
import { realDisk } from "../../src/facts/disk.ts";
import { callContextOf } from "../../src/judge/judge.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { prepare } from "../support/real-run.ts";
import { bash, put, runs, scratch } from "../support/scratch.ts";

const factsOf = (scene, command, changes = {}) => {
  const context = callContextOf("bash", scene.reader.read(), scene.reader.guarded, { now: 0 }, {});
  return describe(bash(command), { ...context, ...changes }).facts;
};

/** Folders that changed a moment ago are not kept. */
const settle = () => sleep(70);

/** The real disk, with `big` holding this many folders of a thousand files. */
function diskWith(scene, folders) {
  const big = `${scene.project}/big`;
  fs.mkdirSync(big);
  const names = (count, kind) => Array.from({ length: count }, (_, index) => ({ name: `${index}.ts`, kind }));
  const files = names(1000, "file");
  const entries = (folder) => {
    if (folder === big) return names(folders, "folder");
    return folder.startsWith(big) ? files : realDisk.entries(folder);
  };
  return { ...realDisk, entries: vi.fn(entries), folderStamp: () => ({ ino: 1, ctimeMs: 1, mtimeMs: 1 }) };
}

const isLimit = ({ what }) => what === "limit";

test("a large tree is judged, and listed only once", () => {
  const scene = scratch();
  const disk = diskWith(scene, 120);
  for (const command of ["grep -rn foo --include='*.ts' big", "rm -rf big", "find big -type f | xargs cat"]) {
    scene.setGlobal(["allow bash make *"]);
    expect(factsOf(scene, command, { disk }).filter(isLimit)).toEqual([]);
    scene.setGlobal(["allow bash make *", `allow bash ${command}`]);
    disk.entries.mockClear();
    expect(factsOf(scene, command, { disk }).filter(isLimit)).toEqual([]);
    expect(disk.entries).not.toHaveBeenCalled();
  }
});

test("past the limit on entries, a call is refused", () => {
  const scene = scratch();
  const disk = diskWith(scene, LIMITS.folderEntries / 1000);
  const facts = factsOf(scene, "echo big/*/none*", { disk });
  expect(facts.filter(isLimit)).toMatchObject([{ text: "more than 2000000 files to look through" }]);
});

test.each([
  ["touch lib/a/b/.env", "firm"],
  ["mkdir -p lib/a/new/deep && touch lib/a/new/deep/id_rsa", "firm"],
  ["mv lib/a/b/x.ts lib/a/b/.env.local", "firm"],
  ["mkdir other && touch other/.env && rm -r lib/a/b && mv other lib/a/b", "firm"],
  ["touch -r lib/a/b was && touch lib/a/b/.env && touch -r was lib/a/b", "firm"],
  ["echo _authToken=abc123 >> lib/a/.npmrc", "firm"],
  ["echo '*.tfvars' >> .gitignore", "firm"],
  ["ln -sf ../../.env lib/a/link", "firm"],
  ["touch lib/a/b/y.ts", "allow"],
])("after `%s` a repeated search is %s", async (change, verdict) => {
  const scene = scratch();
  prepare(scene, "mkdir -p lib/a/b && touch lib/a/{.npmrc,main.tfvars,b/x.ts} && ln -s b/x.ts lib/a/link");
  await settle();
  expect([scene.verdict("grep -R x lib"), scene.verdict("grep -R x lib")]).toEqual(["allow", "allow"]);
  prepare(scene, change);
  expect(scene.verdict("grep -R x lib")).toBe(verdict);
});

test("a new rule, agent or protected path holds for a tree that was seen before", async () => {
  const scene = scratch();
  prepare(scene, "git add . && git commit -qm one && echo more >> src/app.ts");
  await settle();
  const verdicts = (session = {}) =>
    ["grep -r x src", "git diff", "rm -r src"].map((each) => scene.verdict(each, session));
  scene.setGlobal(["allow bash"]);
  expect(verdicts()).toEqual(["allow", "allow", "allow"]);
  scene.setGlobal(["deny read app.ts", "allow bash"]);
  expect(verdicts()).toEqual(["deny", "deny", "allow"]);
  const agents = { scout: { rules: [{ tool: "read", match: "*.ts", decision: "ask" }] } };
  scene.setGlobal(["allow bash"], undefined, { agents, protectedPaths: ["util.ts"] });
  expect([verdicts(), verdicts({ agent: "scout" })]).toEqual([
    ["allow", "allow", "deny"],
    ["ask", "ask", "deny"],
  ]);
});

test("what is kept never changes the facts", () => {
  const scene = scratch();
  scene.setGlobal(["deny read *.db", "ask read notes/**", "ask write *.md"], "acceptEdits");
  fs.symlinkSync("t/a", `${scene.project}/via`);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  const folders = fc.constantFrom("t", "t/a", "t/a/.git", "t/notes", "t/node_modules/p", "t/two words", "../outside/o");
  const names = fc.constantFrom(
    "x.ts",
    "y.md",
    ".env",
    "z.db",
    "a .env",
    ".gitignore",
    "id_rsa",
    ".pi/echo/state.json",
  );
  const commands = fc.constantFrom(
    ...["grep -r x t", "grep -r --include='*.ts' x t", "grep -R x via", "grep -r x ../outside", "rg -. x t", "rm -r t"],
    ...[
      "mv t u",
      "cp -r t docs",
      "find t -name a -exec rm -r {} +",
      "find t -name '*env' | xargs rm",
      "find t -name '*.md' -delete",
      "find t -type f | xargs cat",
      "find t -type d -exec rm -r {} +",
    ],
  );
  const property = fc.property(fc.array(fc.tuple(folders, names), { maxLength: 6 }), commands, (files, command) => {
    for (const top of ["t", "../outside/o"]) fs.rmSync(`${scene.project}/${top}`, { recursive: true, force: true });
    for (const [folder, name] of [["t/a", "x.ts"], ...files]) put(`${scene.project}/${folder}/${name}`, "x.ts\n");
    // A disk of its own keeps the runs apart, which follow each other faster than file times move.
    const disk = { ...realDisk };
    const plain = factsOf(scene, command, { concernBasis: undefined });
    expect([factsOf(scene, command, { disk }), factsOf(scene, command, { disk })]).toEqual([plain, plain]);
  });
  fc.assert(property, runs(200));
});

test("a timed mode that has ended no longer holds for a tree that was seen before", async () => {
  const scene = scratch();
  const now = Date.now();
  scene.setGlobal(["allow bash", { tool: "write", pattern: "^src$", decision: "allow" }, "ask write"]);
  const timed = { mode: "acceptEdits", until: new Date(now + 60_000).toISOString() };
  put(`${scene.globalFolder}/state.json`, { timed });
  await settle();
  const verdictAt = (time) => scene.verdict("find src -name '*.ts' -exec touch {} +", { now: time });
  expect([now, now + 120_000].map(verdictAt)).toEqual(["allow", "ask"]);
});
