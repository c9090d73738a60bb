import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { describe } from "../../src/facts/describe.ts";
import { realDisk } from "../../src/facts/disk.ts";
import { callContextOf } from "../../src/judge/judge.ts";
import { decide } from "../../src/policy/decide.ts";
import { bash, put, scratch } from "../support/scratch.ts";

const call = (tool, path) => ({ tool, input: { path } });

test("a path is taken as Pi's tools take it", () => {
  const scene = scratch();
  const pathOf = (tool, path) => scene.judged(call(tool, path)).facts.facts[0].path.replace(scene.root, "");
  expect(pathOf("read", "~/a")).toBe("/home/a");
  expect(pathOf("read", `${pathToFileURL(scene.project)}/%2Eenv`)).toBe("/project/.env");
  expect(pathOf("read", "$HOME/a")).toBe("/project/$HOME/a");
  expect(pathOf("read", "out-link/../README.md")).toBe("/project/README.md");
  expect(scene.verdict(call("read", "@.env"))).toBe("firm");
});

test.each([
  ["it\u2019s", "it's"],
  ["cafe\u0301", "caf\u00e9"],
  ["1\u202FPM.png", "1 PM.png"],
  ["a b", "a\u00A0b"],
])("a read falls back to %j from %j, and a write does not", (onDisk, written) => {
  const scene = scratch();
  fs.symlinkSync(".env", `${scene.project}/${onDisk}`);
  const forgiving = fs.existsSync(`${scene.project}/${written}`);
  expect([scene.verdict(call("read", written)), scene.verdict(call("write", written))]).toEqual([
    "firm",
    forgiving ? "deny" : "ask",
  ]);
});

test("dangling links, links in a circle and files that do not exist yet", () => {
  const scene = scratch();
  scene.setGlobal([], "acceptEdits");
  fs.symlinkSync(".pi/echo/state.json", `${scene.project}/dangling`);
  fs.symlinkSync("circle", `${scene.project}/circle`);
  const paths = ["dangling", "circle", "out-link/new/file", "new/../../outside/x", "new/deep/file"];
  expect(paths.map((path) => scene.verdict(call("write", path)))).toEqual(["deny", "allow", "ask", "ask", "allow"]);
});

test("where the disk ignores case, so do denies and guards", () => {
  const scene = scratch();
  scene.setGlobal(["deny read Secrets/**"], "acceptEdits");
  const actual = (path) =>
    path
      .split("/")
      .reduce(
        (folder, name) =>
          `${folder}/${realDisk.entries(folder || "/").find((entry) => entry.name.toLowerCase() === name.toLowerCase())?.name ?? name}`,
      );
  const blind = Object.fromEntries(
    Object.entries(realDisk).map(([name, look]) => [name, (path) => look(actual(path))]),
  );
  const policy = scene.reader.read();
  const on = (disk) => (each) =>
    decide(
      describe(each, { ...callContextOf(each.tool, policy, scene.reader.guarded, { now: 0 }, {}), disk }),
      policy,
      {
        now: 0,
      },
    ).decision;
  const calls = [
    call("read", ".ENV"),
    call("write", ".Git/config"),
    bash("touch .PI/Echo/x"),
    call("read", "SECRETS/key.pem"),
    bash("cat NOTES.txt"),
  ];
  expect(calls.map(on(blind))).toEqual(["ask", "deny", "deny", "deny", "ask"]);
});

test("a search follows the program's own ignore rules", () => {
  const scene = scratch();
  scene.setGlobal(["deny read *.key"]);
  for (const file of ["a/x.key", "b/x.key", "c/x.key"]) put(`${scene.project}/${file}`, "");
  put(`${scene.project}/.gitignore`, "*.key\r\n");
  put(`${scene.project}/b/.gitignore`, "!x.key\n");
  scene.git("add", "-f", "c/x.key");
  const commands = [
    "rg x a",
    "rg x b",
    "rg --no-ignore x a",
    "grep -r x a",
    "git grep x a",
    "git grep x b",
    "git grep x c",
    "rg -t ts x b",
  ];
  expect(commands.map((command) => scene.verdict(command))).toEqual([
    "allow",
    "deny",
    "deny",
    "deny",
    "allow",
    "allow",
    "deny",
    "allow",
  ]);
});

test("a file name that xargs would split cannot smuggle a secret in", () => {
  const scene = scratch();
  put(`${scene.project}/docs/x .env`, "");
  expect(
    ["find docs -type f | xargs cat", "find docs -type f -print0 | xargs -0 cat"].map((command) =>
      scene.verdict(command),
    ),
  ).toEqual(["firm", "allow"]);
});
