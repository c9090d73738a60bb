import { expect, test } from "vitest";
import { parseLines, ROOT, read, sharedScratch } from "../support/scratch.ts";

const scene = sharedScratch();

test.each(["decisions", "nested"].flatMap((name) => parseLines(read(`${ROOT}/tests/data/${name}.jsonl`))))(
  "$id",
  ({ rules, mode, tool, input, expect: wanted }) => {
    scene.setGlobal(rules, mode);
    expect(wanted).toContain(scene.judged({ tool, input }).verdict.decision);
  },
);
