// Removes the private homes and caches of projects that have gone, or that no call has used for a long time.
import { lstatSync, readdirSync, renameSync, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { codeOf } from "../model/errors.ts";
import { randomName } from "../model/random-name.ts";
import { CacheSlot } from "./linux/cache-slot.ts";
import { removeTree } from "./remove-tree.ts";

const DAY_MS = 24 * 60 * 60_000;
/** A project may only seem gone, as on a disk that is not mounted. */
const KEPT_MS = { gone: DAY_MS, present: 30 * DAY_MS };

/** Holds the project's path, and is dated by its last use. */
const RECORD = "project";
/** What was set aside is not among these: it may be the user's own work. */
const DISPOSABLE = new Set(["home", "private", "slots", "stand-ins"]);
const PRUNED = ".pruned";
const STATE_FOLDER_NAME = /-[\da-f]{16}$/;

export function noteUse(stateFolder: string, project: string): void {
  try {
    writeFileSync(`${stateFolder}/${RECORD}`, project);
  } catch {
    // A full disk must not stop a call that needs no room.
  }
}

const unusedMs = (stateFolder: string): number => Date.now() - lstatSync(`${stateFolder}/${RECORD}`).mtimeMs;

async function hasGone(project: string): Promise<boolean> {
  const failure = await stat(project).then(() => undefined, codeOf);
  return project !== "" && (failure === "ENOENT" || failure === "ENOTDIR");
}

async function isDue(stateFolder: string): Promise<boolean> {
  const unused = unusedMs(stateFolder);
  if (unused < KEPT_MS.gone) return false;
  if (unused < KEPT_MS.present && !(await hasGone(await readFile(`${stateFolder}/${RECORD}`, "utf8")))) return false;
  return !(await CacheSlot.isAnyClaimed(stateFolder));
}

/** A Pi notes its use before it touches the folder, so that is looked at last. */
const isStillUnused = (stateFolder: string): boolean => unusedMs(stateFolder) >= KEPT_MS.gone;

/** Each part is renamed first, so that no later call meets half a cache, and the next Pi can finish the removal. */
async function pruneProject(stateFolder: string, signal: AbortSignal): Promise<void> {
  const names = await readdir(stateFolder);
  // With no record, its time starts now.
  if (!names.includes(RECORD)) noteUse(stateFolder, "");
  const isPruned = (await isDue(stateFolder)) && isStillUnused(stateFolder);
  for (const name of names) {
    if (isPruned && DISPOSABLE.has(name))
      renameSync(`${stateFolder}/${name}`, `${stateFolder}/${randomName()}${PRUNED}`);
  }
  for (const name of await readdir(stateFolder)) {
    if (name.endsWith(PRUNED)) await removeTree(Buffer.from(`${stateFolder}/${name}`), signal);
  }
  if (isPruned && readdirSync(stateFolder).length === 1 && isStillUnused(stateFolder)) {
    unlinkSync(`${stateFolder}/${RECORD}`);
    rmdirSync(stateFolder);
  }
}

/** Never rejects: what fails, or is cut short by the signal, is left to the next session. */
export async function pruneSandboxes(sandboxesFolder: string, signal: AbortSignal): Promise<void> {
  for (const entry of await readdir(sandboxesFolder, { withFileTypes: true }).catch(() => [])) {
    if (signal.aborted) return;
    if (!entry.isDirectory() || !STATE_FOLDER_NAME.test(entry.name)) continue;
    await pruneProject(`${sandboxesFolder}/${entry.name}`, signal).catch(() => {});
  }
}
