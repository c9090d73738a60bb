import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect } from "vitest";
import { pruneSandboxes } from "../../src/sandbox/prune.ts";
import { put, read, scratch } from "../support/scratch.ts";
import { contained, inChild, sandboxTest } from "./support.ts";

const sandboxesOf = (scene) => `${scene.globalFolder}/sandbox`;
const prune = (scene, signal = new AbortController().signal) => pruneSandboxes(sandboxesOf(scene), signal);
const projectsIn = (scene) => fs.readdirSync(sandboxesOf(scene)).map((name) => name.replace(/-\w+$/, ""));

/** Another project of the same user's, in which `command` has run. */
async function used(scene, name, command = "echo kept > ~/state") {
  const project = `${scene.root}/${name}`;
  fs.mkdirSync(project, { recursive: true });
  const box = await contained({ ...scene, project, piFolders: { ...scene.piFolders, cwd: project } });
  expect((await box.run(command)).code).toBe(0);
  const folder = `${sandboxesOf(scene)}/${fs.readdirSync(sandboxesOf(scene)).find((each) => each.startsWith(`${name}-`))}`;
  const age = (days) => fs.utimesSync(`${folder}/project`, 0, Date.now() / 1000 - days * 86_400);
  return { ...box, folder, age };
}

sandboxTest("a session's first call leads to the pruning of projects that have gone or lain unused", async () => {
  const scene = scratch();
  const cases = { fresh: 29, stale: 31, "gone-today": 0.5, "gone-long": 2, running: 400 };
  const boxes = {};
  for (const name of Object.keys(cases)) boxes[name] = await used(scene, name);
  for (const name of Object.keys(cases)) {
    if (name !== "running") await boxes[name].sandbox.close();
    if (name.startsWith("gone")) fs.rmSync(boxes[name].project, { recursive: true });
  }
  for (const [name, days] of Object.entries(cases)) boxes[name].age(days);

  await contained(scene);
  const kept = ["fresh", "gone-today", "project", "running"];
  await expect.poll(() => projectsIn(scene)).toEqual(kept);
  await prune(scene);
  expect([projectsIn(scene), (await boxes.running.run("cat ~/state")).output]).toEqual([kept, "kept\n"]);
  await used(scene, "stale", "test ! -e ~/state");
});

sandboxTest("pruning follows no link, opens closed folders, and keeps what was set aside", async () => {
  const scene = scratch();
  put(`${scene.home}/.cache/pip/real`, "real");
  const untidy = `ln -s ${scene.outside} ~/link; mkdir -p ~/a/b; touch ~/a/b/$'\\xff'; chmod 500 ~/a/b; chmod 0 ~/a`;
  const box = await used(scene, "old", `${untidy}; rm -f ~/.cache/pip/real; echo mine > .envrc`);
  await box.sandbox.close();
  box.age(31);
  put(`${scene.outside}/home/file`, "");
  put(`${scene.outside}/project`, "/gone");
  fs.utimesSync(`${scene.outside}/project`, 0, 0);
  fs.symlinkSync(scene.outside, `${sandboxesOf(scene)}/linked-0123456789abcdef`);
  const outside = fs.readdirSync(scene.outside, { recursive: true });

  await inChild(scene, ["unshare", "--map-user=1000", "--map-group=1000"]);
  await expect.poll(() => fs.readdirSync(box.folder)).toEqual(["project", "set-aside"]);
  await prune(scene);
  expect(fs.readdirSync(scene.outside, { recursive: true })).toEqual(outside);
  expect(read(`${scene.home}/.cache/pip/real`)).toBe("real");
  expect(execFileSync("grep", ["-rh", "", `${box.folder}/set-aside`], { encoding: "utf8" })).toBe("mine\n");
});

sandboxTest("a removal that was cut short is finished, and a folder with no record gets its full time", async () => {
  const scene = scratch();
  const box = await used(scene, "old");
  await box.sandbox.close();
  put(`${box.folder}/half.pruned/file`, "");
  fs.rmSync(`${box.folder}/project`);
  await prune(scene, AbortSignal.abort());
  expect(fs.existsSync(`${box.folder}/half.pruned`)).toBe(true);
  await prune(scene);
  box.age(29);
  await prune(scene);
  expect([fs.existsSync(`${box.folder}/half.pruned`), read(`${box.folder}/home/state`)]).toEqual([false, "kept\n"]);
  box.age(31);
  await prune(scene);
  expect(projectsIn(scene)).toEqual([]);
});
