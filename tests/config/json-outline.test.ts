import fc from "fast-check";
import { expect, test } from "vitest";
import { treeOf } from "../../src/config/json.ts";
import { outlineOf } from "../../src/config/json-outline.ts";
import { runs } from "../support/scratch.ts";

const gap = fc.constantFrom("", "", " ", "\r\n\t", " /* [{}, */ ", " // ,{}\n");
const item = fc.constantFrom(
  "{}",
  '{ "match": "a/{b,c}", "needs": ["x", "y"] }',
  String.raw`{"match": "\"},{\\"}`,
  '{ /* why */ "match": "x" }',
  '{ "inner": [{}, { "a": 1 }] }',
  '"[{}"',
  "0",
);
const repeats = fc.constantFrom(1, 1, 2, 150);
const list = fc
  .array(fc.tuple(gap, item, gap, repeats), { maxLength: 4 })
  .map((parts) => parts.flatMap(([before, text, after, times]) => Array(times).fill(before + text + after)))
  .map((items) => `[${items.join(",")}]`);

function expectSamePlaces(outline, whole) {
  expect([outline.type, outline.offset, outline.length]).toEqual([whole.type, whole.offset, whole.length]);
  if (!outline.children && outline.parent?.type === "array") return;
  expect(outline.children?.length).toBe(whole.children?.length);
  for (const [index, child] of (outline.children ?? []).entries()) {
    expect(child.parent === outline).toBe(true);
    expectSamePlaces(child, whole.children[index]);
  }
}

test("an outline puts each list and item where the whole tree has it", () => {
  const property = fc.property(fc.constantFrom("", "\uFEFF"), list, gap, list, (mark, rules, between, agentRules) => {
    const text = `${mark}{"rules": ${rules},${between}"agents": {"a": {"rules": ${agentRules}}}, "sandbox": "off"}`;
    expectSamePlaces(outlineOf(text), treeOf(text));
  });
  fc.assert(property, runs(100));
});

test("a file of the largest size, all escapes, has an outline", () => {
  const rules = Array(1000).fill({ match: '"'.repeat(4000) });
  const [list] = outlineOf(JSON.stringify([rules])).children;
  expect(list.children).toHaveLength(1000);
});
