import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { EVERYTHING, parseFilter } from "../../src/log/filter.ts";
import { Follower } from "../../src/log/follow.ts";
import { searchPeerLog } from "../../src/log/peer-log.ts";
import { searchLog } from "../../src/log/search.ts";
import { LogWriter } from "../../src/log/writer.ts";
import { DENIED, entry } from "../support/entries.ts";
import { ROOT, scratch } from "../support/scratch.ts";

const logIn = () => `${scratch().globalFolder}/log`;
const commands = (folder, filter = EVERYTHING, newestFirst = false) =>
  [...searchLog(folder, { filter, newestFirst })].flat().map(({ input }) => input.command);

test("many processes write across rotations, and a follower misses and repeats nothing", async () => {
  const folder = logIn();
  const writer = `${folder}-writer.cjs`;
  const contents = `import { LogWriter } from "./src/log/writer.ts"; import { entry } from "./tests/support/entries.ts";
    const log = new LogWriter(${JSON.stringify(folder)}, { segmentBytes: 200000, wholeSegments: 1000, thinnedBytes: 0 });
    for (let n = 0; n < 1000; n++) log.append(entry(process.argv[2] + " " + n, { reason: "x".repeat(n % 7 ? 9 : 3900) }));`;
  await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    platform: "node",
    outfile: writer,
    logLevel: "error",
  });
  const follower = new Follower(folder);
  const followed = [];
  const writing = Promise.all(
    Array.from({ length: 8 }, (_, index) =>
      once(spawn(process.execPath, [writer, `w${index}`], { stdio: "inherit" }), "exit"),
    ),
  );
  while (!(await Promise.race([writing, setTimeout(3)]))) followed.push(...follower.poll());
  followed.push(...follower.poll());
  expect([followed.length, new Set(followed.map(({ input }) => input.command)).size, commands(folder).length]).toEqual([
    8000, 8000, 8000,
  ]);
  expect(fs.readdirSync(folder).length).toBeGreaterThan(10);
  expect([folder, `${folder}/000001.jsonl`].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a torn line costs only that line", () => {
  const folder = logIn();
  const log = new LogWriter(folder);
  log.append(entry("first"));
  const follower = new Follower(folder);
  fs.appendFileSync(`${folder}/000001.jsonl`, JSON.stringify(entry("torn")).slice(0, 90));
  expect(follower.poll()).toEqual([]);
  log.append(entry("second"));
  fs.appendFileSync(`${folder}/000001.jsonl`, `{"v":1,"id":"to${JSON.stringify(entry("glued"))}\n\0\0\nnull\n`);
  const odd = [{ fact: { kind: { toString: false }, text: "" }, decision: "allow", cause: "default" }];
  fs.appendFileSync(`${folder}/000001.jsonl`, `${JSON.stringify({ ...entry("odd"), facts: odd })}\n`);
  expect(commands(folder)).toEqual(["first", "second", "glued"]);
  expect(follower.poll()).toHaveLength(2);
});

test("it stays within its size, and denials outlive plain allows", () => {
  const folder = logIn();
  const log = new LogWriter(folder, { segmentBytes: 5000, wholeSegments: 3, thinnedBytes: 10_000 });
  for (let n = 0; n < 2000; n++) log.append(n % 20 === 0 ? entry(`deny ${n}`, DENIED) : entry(`allow ${n}`));
  const size = fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(`${folder}/${name}`).size, 0);
  expect(size).toBeLessThan(3 * 5400 + 10_000);
  expect(commands(folder)).toEqual(expect.arrayContaining(["deny 1400", "allow 1999"]));
  expect(commands(folder)).not.toContain("allow 1901");
});

test("a log that is cleared under a writer and a follower goes on", () => {
  const folder = logIn();
  const log = new LogWriter(folder);
  for (const command of ["one", "two"]) log.append(entry(command));
  const follower = new Follower(folder);
  fs.rmSync(folder, { recursive: true });
  log.append(entry("three"));
  expect(follower.poll().map(({ input }) => input.command)).toEqual(["three"]);
});

test("a search reads the same entries from either end", () => {
  const folder = logIn();
  const log = new LogWriter(folder);
  for (let n = 0; n < 3000; n++) log.append({ ...entry(`é ${n}`), reason: "x".repeat(n === 1500 ? 700_000 : n % 300) });
  expect(commands(folder)).toHaveLength(3000);
  expect(commands(folder, EVERYTHING, true).reverse()).toEqual(commands(folder));
});

test.each([
  ["GIT", ["git push", 'git commit -m "Café"']],
  ['"git push"', ["git push"]],
  ["CAFÉ", ['git commit -m "Café"']],
  ["session", []],
  ["result:denied", ["git push"]],
  ["tool:read", [undefined]],
  ["project:blog agent:scout", ["ls"]],
  ["since:1h git", ['git commit -m "Café"']],
  ["until:2020-06-01", ["git push"]],
])("filter %s", (query, wanted) => {
  const folder = logIn();
  const log = new LogWriter(folder);
  log.append({ ...entry("git push", DENIED), time: "2020-01-01T00:00:00.000Z" });
  log.append(entry('git commit -m "Café"'));
  log.append(entry("ls", { cwd: "/work/blog", agent: "scout" }));
  log.append(entry("", { tool: "read", input: { path: "a" } }));
  expect(commands(folder, parseFilter(query, { now: Date.now() }))).toEqual(wanted);
});

test("pi-permission-system's review log reads as entries", () => {
  const entries = [...searchPeerLog(`${ROOT}/tests/data/peer-review-log.jsonl`, EVERYTHING)].flat();
  expect(entries).toHaveLength(59);
  expect(entries).toContainEqual(
    expect.objectContaining({ resolution: "user_denied", agent: "reviewer", reason: "use git status --short" }),
  );
});
