import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { copyFile } from "../../src/config/locate.ts";
import { PolicyReader } from "../../src/config/reader.ts";
import { makeScene, put, rule, runs } from "../support/scratch.ts";

/** Longer than a tick of the file system's clock, so that the reader relies on the folders' change times. */
const SETTLED_MS = 25;

const remove = (path) => fs.rmSync(path, { recursive: true, force: true });
const denying = (name) => ({ rules: [rule(`deny read ${name}/*`)] });

/** Everything that decides where the project is, which files count and where their links lead. Each makes or removes. */
function togglesOf({ root, project, outside, home, agentDir, globalFolder, piFolders }) {
  const file = (path, content) => [path, () => put(path, content)];
  const link = (path, target) => [path, () => fs.symlinkSync(target, path)];
  const accepted = (owner) => ({ v: 1, project: owner, permissions: JSON.stringify(denying("kept")), state: {} });
  put(`${outside}/policy/echo/permissions.json`, denying("linked"));
  const worktree = () => {
    put(`${outside}/main/.git/HEAD`, "ref: refs/heads/main\n");
    put(`${outside}/main/.git/worktrees/w/gitdir`, `${project}/.git\n`);
    put(`${outside}/main/.pi/echo/permissions.json`, denying("main"));
    put(`${project}/.git`, `gitdir: ${outside}/main/.git/worktrees/w\n`);
  };
  return [
    file(`${globalFolder}/permissions.json`, denying("vault")),
    [globalFolder, () => put(`${globalFolder}/state.json`, { mode: "plan" })],
    link(globalFolder, `${outside}/policy/echo`),
    file(`${globalFolder}/personal${project}/permissions.json`, denying("mine")),
    [`${globalFolder}/personal`, () => put(`${globalFolder}/personal${root}/permissions.json`, denying("ours"))],
    file(copyFile(piFolders, project), accepted(project)),
    [`${globalFolder}/trust`, () => put(copyFile(piFolders, root), accepted(root))],
    [`${project}/.pi/echo`, () => put(`${project}/.pi/echo/permissions.json`, denying("own"))],
    link(`${project}/.pi`, `${outside}/policy`),
    [`${project}/src/.pi`, () => put(`${project}/src/.pi/echo/state.json`, { mode: "dontAsk" })],
    [`${root}/.pi`, () => put(`${root}/.pi/echo/permissions.json`, denying("above"))],
    [`${project}/.git`, worktree],
    file(`${project}/.git/HEAD`, "ref: refs/heads/main\n"),
    file(`${outside}/main/.git/worktrees/w/gitdir`, `${outside}/elsewhere/.git\n`),
    [`${project}/.git/worktrees`, () => put(`${project}/.git/worktrees/side/gitdir`, `${outside}/.git\n`)],
    file(`${root}/.git/HEAD`, "ref: refs/heads/main\n"),
    link(`${project}/vault`, outside),
    link(`${home}/.ssh`, outside),
    link(`${home}/.ssh/key`, `${project}/README.md`),
    link(`${agentDir}/settings.json`, `${project}/package.json`),
    link(`${globalFolder}/state.json`, `${outside}/state.json`),
  ];
}

function toggle([path, make]) {
  try {
    if (fs.lstatSync(path, { throwIfNoEntry: false })) remove(path);
    else make();
  } catch (error) {
    // Its folder is missing, or is a file at this point.
    if (!/^(ENOENT|ENOTDIR|EEXIST)$/.test(error.code)) throw error;
  }
}

const viewOf = (reader) => ({
  policy: reader.read(),
  project: reader.project,
  guarded: [reader.guarded.policy, reader.guarded.piSetup()],
});

test("a reader that has been open through any changes sees what a new one sees", async () => {
  const changes = fc.array(fc.nat(), { minLength: 16, maxLength: 16 });
  const property = fc.asyncProperty(fc.constantFrom("", "/src"), changes, async (below, picks) => {
    const scene = makeScene();
    try {
      const toggles = togglesOf(scene);
      const piFolders = { ...scene.piFolders, cwd: scene.project + below };
      const reader = new PolicyReader(piFolders);
      for (const pick of picks) {
        await sleep(SETTLED_MS);
        const before = reader.read();
        expect(viewOf(reader).policy).toBe(before);
        toggle(toggles[pick % toggles.length]);
        expect(viewOf(reader)).toEqual(viewOf(new PolicyReader(piFolders)));
      }
    } finally {
      scene.remove();
    }
  });
  await fc.assert(property, { ...runs(12), endOnFailure: true });
});
