import { expect, test } from "vitest";
import { lint } from "../../src/advice/lint.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  [["allow bash git *", "deny bash git push *"], ["shadowed"]],
  [["deny bash git push *", "allow bash git *"], []],
  [["allow bash git push", "deny bash git push *"], []],
  [["deny read docs/**", "allow read docs/a/*.md"], ["shadowed"]],
  [["deny read ./*.md", "allow read *.md"], []],
  [["ask *", "deny write"], ["shadowed"]],
  [["allow bash make x", "allow bash make x"], ["duplicate"]],
  [["allow webfetch", "allow seen_tool", "allow mcp__a__*"], ["unknown-tool"]],
  [
    ["allow bash python *", "allow bash npx tsc *", "allow bash npx *", "allow bash python3 a.py *"],
    ["runs-anything", "runs-anything"],
  ],
])("%j: %j", (rules, kinds) => {
  const scene = scratch();
  scene.setGlobal(rules);
  expect(lint(scene.reader.read(), undefined, new Set(["seen_tool"])).map(({ kind }) => kind)).toEqual(kinds);
});

test("an allow is called unused only after enough calls", () => {
  const scene = scratch();
  scene.setGlobal(["allow bash make *", "deny bash rm *"]);
  const remarksAfter = (calls) =>
    lint(scene.reader.read(), { calls, byRule: new Map() }, new Set()).map(({ text }) => text);
  expect([remarksAfter(5), remarksAfter(500)]).toEqual([[], ["never used in the last 500 calls"]]);
});
