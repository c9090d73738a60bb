// Random trees and ignore files: whatever the real program lists, the gate must have looked at.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describe as describeCall } from "../../src/facts/describe.ts";
import { callContextOf } from "../../src/judge/judge.ts";
import { installed } from "../support/real-run.ts";
import { bash, put, runs, scratch } from "../support/scratch.ts";

const FOLDERS = ["", "a/", "a/b/", ".h/", "b/", "b/a/"];
const FILES = FOLDERS.flatMap((folder) => ["x.k", ".y", "z"].map((name) => folder + name));
const GLOBS = "* .* *.k .y z a b/ .h /z /a a/z a/b /a/b/x.k b/* **/z a/** **/b/z b/**/z [xz]* {z,.y} */z".split(" ");
const IGNORE_FILES = [
  ...["", "a/", "a/b/", "../"].flatMap((folder) =>
    [".gitignore", ".ignore", ".rgignore", ".fdignore"].map((name) => folder + name),
  ),
  ".git/info/exclude",
  "../../home/.config/git/ignore",
];
const line = fc.tuple(fc.constantFrom("", "", "!"), fc.constantFrom(...GLOBS)).map((parts) => parts.join(""));
const ignoreFiles = fc.dictionary(fc.constantFrom(...IGNORE_FILES), fc.array(line, { minLength: 1, maxLength: 3 }), {
  maxKeys: 5,
});

const [rg, fd] = [installed("rg"), installed("fd", "fdfind")];
const COMMANDS = [
  "git grep --untracked -l KEY",
  ...(rg
    ? ["", "--hidden", "-. --no-ignore-vcs", "--no-ignore-dot", "-g '!b/z'"].map((flags) => `rg ${flags} -l KEY`)
    : []),
  ...(fd ? ["", "-H", "-H --no-ignore-parent"].map((flags) => `${fd} ${flags} -t f -X grep -l KEY ';' .`) : []),
];

test("no file that is searched goes unseen", { timeout: 600_000 }, () => {
  const scene = scratch();
  const top = `${scene.project}/top`;
  for (const file of FILES) put(`${top}/${file}`, "KEY\n");
  scene.git("init", "-q", top);
  const context = callContextOf("bash", scene.reader.read(), scene.reader.guarded, { now: 0 }, {});
  const places = fc.constantFrom([".", "."], [".", "a"], [".", "./a/b"], ["a", "."], ["a", ".."], [".", `${top}/a`]);
  let listed = 0;
  const property = fc.property(
    ignoreFiles,
    fc.constantFrom(...COMMANDS),
    places,
    (written, program, [folder, root]) => {
      for (const file of IGNORE_FILES) fs.rmSync(resolve(top, file), { force: true });
      for (const [file, lines] of Object.entries(written)) put(resolve(top, file), lines.join("\n"));
      const command = `cd ${top}/${folder} && ${program} ${root}`;
      const seen = new Set();
      describeCall(bash(command), {
        ...context,
        concernBasis: undefined,
        concern: ({ path, real = path }) => void seen.add(real),
      });
      const { stdout } = spawnSync("bash", ["-c", command], { env: scene.env, encoding: "utf8" });
      const searched = stdout.split("\n").flatMap((name) => (name ? resolve(top, folder, name) : []));
      listed += searched.length;
      expect(searched.filter((path) => !seen.has(path))).toEqual([]);
    },
  );
  fc.assert(property, runs(100));
  expect(listed).toBeGreaterThan(100);
});
