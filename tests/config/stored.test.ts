// What a release stored must open in every later one. A new format gets a new sample; this one never changes.
import { expect, test } from "vitest";
import { parseLines, put, ROOT, readJson, scratch } from "../support/scratch.ts";

test("policy, state, trust, log and undo in format 1 open whole", () => {
  const scene = scratch();
  for (const [file, text] of Object.entries(scene.fill(readJson(`${ROOT}/tests/data/stored-v1.json`)))) put(file, text);

  expect(["make test", "git push", "touch a", "make all"].map((command) => scene.verdict(command))).toEqual([
    "allow",
    "deny",
    "allow",
    "ask",
  ]);
  expect(parseLines(scene.cli(["log", "--json"]).stdout).map(({ resolution }) => resolution)).toEqual([
    ...["rules_changed", "mode_changed", "rules_changed"],
    ...["policy_allow", "policy_denied", "waiting", "user_denied"],
  ]);
  expect(scene.cli(["undo"]).stdout).toContain("make test");
  expect(scene.verdict("make test")).toBe("ask");
});
