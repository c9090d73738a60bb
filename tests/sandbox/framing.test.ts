import fc from "fast-check";
import { expect, test } from "vitest";
import { Body, HeadEnd } from "../../src/sandbox/network/framing.ts";

const cuts = fc.array(fc.nat(400), { maxLength: 30 });

function cutAt(bytes, offsets) {
  const ends = [...offsets.toSorted((a, b) => a - b), Number.POSITIVE_INFINITY];
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

test("a chunked body gives its content, however the reads cut it", () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom("a", "0", "\r", "\n"), minLength: 1, maxLength: 40 }));
  const holds = (texts, extension, offsets) => {
    const framed = texts.map((text) => `${text.length.toString(16)}${extension}\r\n${text}\r\n`).join("");
    const body = new Body({ "transfer-encoding": "gzip, Chunked" });
    const reads = cutAt(Buffer.from(`${framed}0\r\nTrailer: x\r\n\r\n`), offsets);
    expect([reads.flatMap((bytes) => body.contentOf(bytes)).join(""), body.isWhole]).toEqual([texts.join(""), true]);
  };
  fc.assert(fc.property(chunks, fc.constantFrom("", ";name=value"), cuts, holds), { seed: 1, numRuns: 500 });
});

test("a malformed chunk is refused", () => {
  for (const text of ["x\r\n", "-1\r\n", "\r\n", "1\r\nab\r\n", `${"f".repeat(20)}\r\n`, `1;${"x".repeat(20_000)}`])
    expect(() => new Body({ "transfer-encoding": "chunked" }).contentOf(Buffer.from(text)), text).toThrow();
});

test("the body starts after the last head, however the reads cut it", () => {
  const heads =
    "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 200 OK\r\nA: b\r\n\r\n";
  const holds = (offsets) => {
    const headEnd = new HeadEnd();
    let passed = 0;
    for (const bytes of cutAt(Buffer.from(`${heads}body\r\n\r\nmore`), offsets)) {
      const end = headEnd.findIn(bytes);
      passed += end ?? bytes.length;
      if (end !== undefined) break;
    }
    expect(passed).toBe(heads.length);
  };
  fc.assert(fc.property(cuts, holds), { seed: 1, numRuns: 500 });
});
