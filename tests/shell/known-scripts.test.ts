import fs from "node:fs";
import { expect, test } from "vitest";
import { PolicyReader } from "../../src/config/reader.ts";
import { Collector } from "../../src/facts/collector.ts";
import { describe } from "../../src/facts/describe.ts";
import { callContextOf, judge } from "../../src/judge/judge.ts";
import { describeScript } from "../../src/shell/interpreter/describe-script.ts";
import { bash, CLI, parseLines, put, ROOT, read, scratch } from "../support/scratch.ts";

test("a command that comes again has the facts that the interpreter would find, whatever has changed on the disk", () => {
  const scene = scratch();
  const cases = ["decisions", "nested"].flatMap((name) => parseLines(read(`${ROOT}/tests/data/${name}.jsonl`)));
  const commands = scene.fill(cases.filter(({ tool }) => tool === "bash").map(({ input }) => input.command));
  const expectAllAsIfNew = () => {
    const context = callContextOf("bash", scene.reader.read(), scene.reader.guarded, { now: 0 }, {});
    for (const command of commands) {
      const { facts } = describe(bash(command), context);
      if (facts.some(({ what }) => what === "limit")) continue;
      const collector = new Collector(context);
      describeScript(command, collector);
      expect(facts, command).toEqual(collector.facts);
    }
  };
  expect(commands.length).toBeGreaterThan(200);
  expectAllAsIfNew();
  expectAllAsIfNew();
  for (const name of ["src", "README.md", ".git", "out-link"])
    fs.rmSync(`${scene.project}/${name}`, { recursive: true });
  fs.symlinkSync(`${scene.home}/.ssh`, `${scene.project}/src`);
  put(`${scene.project}/README.md/.env`, "A=1\n");
  put(`${scene.project}/out-link/data.txt`, "");
  expectAllAsIfNew();
});

test.each([
  ["cat README.md", "README.md", ".env", "allow", "firm"],
  ["cd build; cat config", "build", "{home}/.ssh", "allow", "firm"],
  ["./build mode bypass", "build", CLI, "allow", "deny"],
])("%s is judged anew once %s is a link to %s", (command, name, target, before, after) => {
  const scene = scratch();
  scene.setGlobal(["allow bash"]);
  expect([scene.verdict(command), scene.verdict(command)]).toEqual([before, before]);
  fs.rmSync(`${scene.project}/${name}`, { recursive: true });
  fs.symlinkSync(scene.fill(target), `${scene.project}/${name}`);
  expect([scene.verdict(command), scene.verdict(command)]).toEqual([after, after]);
});

test("once a folder is gone, what follows a failed cd is judged too", () => {
  const scene = scratch();
  scene.setGlobal(["deny read ./package.json"]);
  expect(scene.verdict("cd docs; cat package.json")).toBe("allow");
  fs.rmSync(`${scene.project}/docs`, { recursive: true });
  expect(scene.verdict("cd docs; cat package.json")).toBe("deny");
});

test("the same words in another folder name that folder's files", () => {
  const scene = scratch();
  const pathsFrom = (cwd) =>
    judge(bash("cat a.txt"), new PolicyReader({ ...scene.piFolders, cwd }), { now: 0 }).facts.facts.flatMap(
      ({ path }) => path ?? [],
    );
  expect(pathsFrom(scene.project)).toEqual([`${scene.project}/a.txt`]);
  expect(pathsFrom(scene.outside)).toEqual([`${scene.outside}/a.txt`]);
});

test("what one call's circumstances marked on its facts is not passed on to the next", () => {
  const scene = scratch();
  const session = { sandbox: "available" };
  scene.setGlobal(["deny bash curl *"], "acceptEdits");
  put(`${scene.project}/run.sh`, "curl example.invalid\n");
  expect([scene.verdict("sh run.sh", session), scene.verdict("sh run.sh", session)]).toEqual(["ask", "ask"]);
  put(`${scene.project}/run.sh`, "true\n");
  expect(scene.verdict("sh run.sh", session)).toBe("allow");
});
