import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { put, ROOT, scratch } from "../support/scratch.ts";

function copyOfPackage() {
  const scene = scratch();
  const folder = `${scene.root}/package`;
  for (const name of ["bin", "package.json", "dist/cli.js"])
    fs.cpSync(`${ROOT}/${name}`, `${folder}/${name}`, { recursive: true });
  const explain = () =>
    spawnSync(process.execPath, [`${folder}/bin/gatehouse.js`, "explain", "ls"], {
      cwd: scene.project,
      env: scene.env,
      encoding: "utf8",
    });
  const caches = () => fs.readdirSync(`${folder}/dist`).filter((name) => name.endsWith(".cache"));
  return { dist: `${folder}/dist`, explain, caches };
}

test.each([
  ["a block of zeros", (bytes) => bytes.fill(0, 65_536, 69_632)],
  ["one changed bit", (bytes) => bytes.fill(bytes.at(-100) ^ 1, bytes.length - 100, bytes.length - 99)],
  ["its end cut off", (bytes) => bytes.subarray(0, 4096)],
  ["nothing in it", (bytes) => bytes.subarray(0, 0)],
])("a code cache with %s is not run, and is made anew", (_name, damage) => {
  const { dist, explain, caches } = copyOfPackage();
  const { stdout } = explain();
  const file = `${dist}/${caches()[0]}`;
  const damaged = damage(fs.readFileSync(file));
  fs.writeFileSync(file, damaged);
  expect(explain()).toMatchObject({ status: 0, stdout });
  expect(fs.readFileSync(file).equals(damaged)).toBe(false);
  const { ino } = fs.statSync(file);
  expect(explain()).toMatchObject({ status: 0, stdout });
  expect(fs.statSync(file).ino).toBe(ino);
});

test("the caches of earlier builds, and those long unwritten, are removed", () => {
  const { dist, explain, caches } = copyOfPackage();
  const build = Math.round(fs.statSync(`${dist}/cli.js`).mtimeMs);
  const [earlier, old, otherNode] = ["v22.1.0-x64-1", `v18.0.0-x64-${build}`, `v20.0.0-x64-${build}`].map(
    (name) => `cli.js.explain-${name}.cache`,
  );
  for (const name of [earlier, old, otherNode]) put(`${dist}/${name}`, "x");
  fs.utimesSync(`${dist}/${old}`, 1, 1);
  explain();
  expect(caches().sort()).toEqual(
    [otherNode, `cli.js.explain-${process.version}-${process.arch}-${build}.cache`].sort(),
  );
});

test("a cache that grows takes in the code that first ran late in a session, and is then left alone", () => {
  const { dist, caches } = copyOfPackage();
  const steps = Array.from({ length: 200 }, (_, index) => `() => ${index} + Math.random()`);
  put(`${dist}/late.js`, `(function () { const steps = [${steps}]; return () => steps.map((step) => step()); })`);
  const session = (work) => {
    const script = `const run = (await import("${dist}/../bin/load.js")).load("late", "", { grows: true });
      setTimeout(() => { ${work} }, 1600);`;
    expect(spawnSync(process.execPath, ["--input-type=module", "-e", script]).status).toBe(0);
    return fs.statSync(`${dist}/${caches()[0]}`);
  };
  const idle = session("");
  const worked = session("run()");
  expect(worked.size).toBeGreaterThan(idle.size * 1.2);
  expect(session("run()").ino).toBe(worked.ino);
});
