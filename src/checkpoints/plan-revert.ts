// Works out all that a revert would do, before anything in the project is touched.

import type { Stats } from "node:fs";
import { baseName, childOf, parentOf } from "../matching/paths.ts";
import type { ConflictCause } from "../model/checkpoint.ts";
import { identityIn, isDisturbed, type LeftOutMove, leftOutMoves, staysInPlace } from "./moves.ts";
import { BlobBatch, type Objects } from "./objects.ts";
import { identityOf, leftOut, namesIn, statsAt } from "./on-disk.ts";
import { canReverse, reverseChange } from "./reverse-change.ts";
import type { CheckpointedProject } from "./selection.ts";
import { keepPath } from "./single-paths.ts";
import { blobsOf, byPath, type FileChange, isSameVersion, type Version } from "./version.ts";

export interface Conflict {
  path: string;
  cause: ConflictCause;
}

export interface RevertPlan {
  /** From what is there now to what will be. */
  changes: FileChange[];
  conflicts: Conflict[];
  /** Files in which later edits were kept. */
  merged: string[];
  /** The changes to what no checkpoint holds that are wholly undone all the same: a move, or a file's new mode. */
  undoneAnyway: Set<FileChange>;
}

const OWNER_MAY_WRITE = 0o200;
const NEW_FOLDER: Version = { kind: "folder", mode: 0o755 };

const maySetMode = ({ uid }: Stats): boolean => [0, uid].includes(process.getuid?.() ?? uid);

/** Answers by exact names and through real folders only: a disk may ignore case, and a folder may have become a link. */
class ExactNames {
  private readonly known = new Map<string, Set<string>>();

  namesIn(folder: string): Set<string> {
    let names = this.known.get(folder);
    if (!names) {
      const listed = this.isFolder(folder) ? namesIn(folder) : [];
      names = new Set(typeof listed === "string" ? [] : listed);
      this.known.set(folder, names);
    }
    return names;
  }

  has(path: string): boolean {
    return path === "/" || this.namesIn(parentOf(path)).has(baseName(path)) || this.isUnlisted(path);
  }

  /** A folder above the project may let us through and not let us list it, and a call may have closed one. */
  private isUnlisted(path: string): boolean {
    const folder = parentOf(path);
    if (this.namesIn(folder).size > 0) return false;
    const isClosed = statsAt(folder) === "unreadable" ? this.has(folder) : this.isFolder(folder);
    return isClosed && statsAt(path) !== "absent";
  }

  private isFolder(path: string): boolean {
    const stats = this.has(path) ? statsAt(path) : "absent";
    return typeof stats !== "string" && stats.isDirectory();
  }
}

class Planner {
  readonly conflicts = new Map<string, ConflictCause>();
  readonly merged = new Set<string>();
  readonly undoneAnyway = new Set<FileChange>();
  /** `before` is the disk as it is, and `after` is the plan so far. */
  private readonly steps = new Map<string, FileChange>();
  private readonly exactNames = new ExactNames();
  private readonly project: CheckpointedProject;
  private readonly objects: Objects;
  private readonly batch: BlobBatch;

  constructor(project: CheckpointedProject, objects: Objects) {
    this.project = project;
    this.objects = objects;
    this.batch = new BlobBatch(objects);
  }

  async reverseAll(changes: readonly FileChange[]): Promise<void> {
    for (const { path, after } of changes) this.stepAt(path, blobsOf([after])[0]);
    this.batch.flush();
    for (const change of changes) {
      const step = this.stepAt(change.path);
      const undone = await reverseChange(change, step.after, this.objects);
      if ("conflict" in undone) this.conflicts.set(change.path, undone.conflict);
      else step.after = undone.version;
      if ("merged" in undone) this.merged.add(change.path);
    }
  }

  /** One move may free the place that another needs. */
  moveAllBack(moves: LeftOutMove[]): void {
    const blocked = moves.filter((move) => !this.moveBack(move));
    if (blocked.length < moves.length) this.moveAllBack(blocked);
  }

  /** Only if it is still where the call put it, and its old place is free. */
  private moveBack({ departure, arrival }: LeftOutMove): boolean {
    const from = this.steps.get(arrival.path) ?? this.stepIfStillThere(arrival);
    const to = this.steps.get(departure.path);
    const isTaken = to ? to.after !== undefined : this.exactNames.has(departure.path);
    if (!from || isTaken || identityIn(from.after) !== identityIn(arrival.after)) return false;
    this.stepAt(departure.path).after = from.after;
    this.steps.set(from.path, { ...from, after: undefined });
    this.undoneAnyway.add(departure).add(arrival);
    return true;
  }

  private stepIfStillThere({ path, after }: FileChange): FileChange | undefined {
    const stats = this.exactNames.has(path) ? statsAt(path) : "absent";
    if (typeof stats === "string" || after?.kind !== "left-out" || after.identity !== identityOf(stats))
      return undefined;
    const now = leftOut(after.reason, stats);
    return { path, before: now, after: now };
  }

  /** Unless the mode has been changed again. Of a left-out folder only its own mode is known, not those inside. */
  restoreMode(change: FileChange): void {
    const { path, before, after } = change;
    if (before?.kind !== "left-out" || after?.kind !== "left-out") return;
    const { mode } = before;
    const found = mode !== after.mode && staysInPlace(change) ? this.stepIfStillThere(change) : undefined;
    const stats = statsAt(path);
    if (!found || mode === undefined || typeof stats === "string" || !maySetMode(stats)) return;
    const step = stats.isDirectory() ? this.stepAt(path) : (this.steps.get(path) ?? found);
    if (!step.after || step.after.kind === "link" || step.after.mode !== after.mode) return;
    this.steps.set(path, { ...step, after: { ...step.after, mode } });
    if (!stats.isDirectory() && before.stamp === after.stamp) this.undoneAnyway.add(change);
  }

  /** A folder that holds later work stays. The deepest go first, since each decides for the one above it. */
  keepFilledFolders(): void {
    for (const step of [...this.steps.values()].sort(byPath).reverse()) {
      if (step.before?.kind !== "folder" || step.after?.kind === "folder") continue;
      const inside = [...this.exactNames.namesIn(step.path)].map((name) => this.steps.get(childOf(step.path, name)));
      if (inside.every((child) => child && !child.after)) continue;
      if (step.after) this.conflicts.set(step.path, "changed-since");
      step.after = step.before;
    }
  }

  /** What comes back needs its folder. The loop goes on into the steps that it adds. */
  provideFolders(): void {
    const needing = [...this.steps.values()].filter(({ before, after }) => after && !before);
    for (const { path } of needing) {
      const folder = this.stepAt(parentOf(path));
      if (folder.after?.kind === "folder") continue;
      if (folder.after) this.conflicts.set(path, "no-folder");
      else {
        folder.after = folder.before?.kind === "folder" ? folder.before : NEW_FOLDER;
        needing.push(folder);
      }
    }
  }

  /** With each read-only folder in which something changes: as a step, it is opened for the while. */
  changes(): FileChange[] {
    const differs = ({ before, after }: FileChange) =>
      !isSameVersion(before, after) || identityIn(before) !== identityIn(after);
    const changes = new Set([...this.steps.values()].filter(differs));
    for (const folder of new Set([...changes].map(({ path }) => parentOf(path)))) {
      const stats = statsAt(folder);
      const isOwnAndClosed =
        typeof stats !== "string" && stats.uid === process.getuid?.() && !(stats.mode & OWNER_MAY_WRITE);
      const step = isOwnAndClosed ? this.stepAt(folder) : undefined;
      if (step?.before?.kind === "folder") changes.add(step);
    }
    return [...changes].sort(byPath);
  }

  private stepAt(path: string, stored?: string): FileChange {
    let step = this.steps.get(path);
    if (!step) {
      const now = this.exactNames.has(path) ? keepPath(path, this.project, this.batch, stored) : undefined;
      step = { path, before: now, after: now };
      this.steps.set(path, step);
    }
    return step;
  }
}

/** `calls` has the changes of each, newest first. What the plan would overwrite is put in the store, so that the revert can be reverted. */
export async function planRevert(
  calls: readonly FileChange[][],
  project: CheckpointedProject,
  objects: Objects,
): Promise<RevertPlan> {
  const planner = new Planner(project, objects);
  const reversible = calls.flat().filter(canReverse);
  await planner.reverseAll(reversible);
  for (const changes of calls)
    planner.moveAllBack(leftOutMoves(changes).filter((move) => !isDisturbed(move, reversible)));
  planner.keepFilledFolders();
  planner.provideFolders();
  for (const change of calls.flat()) planner.restoreMode(change);
  return {
    changes: planner.changes(),
    conflicts: [...planner.conflicts].map(([path, cause]) => ({ path, cause })).sort(byPath),
    merged: [...planner.merged].sort(),
    undoneAnyway: planner.undoneAnyway,
  };
}
