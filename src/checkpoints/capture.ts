// The two ends of a call: keeping what it could destroy, and finding what it changed. The caller holds the store's lock.

import { baseName, childOf, isWithin, parentOf } from "../matching/paths.ts";
import { type LeftOutPath, secretPathsAmong } from "../model/checkpoint.ts";
import { addLineCounts } from "./line-counts.ts";
import { isAlive } from "./lock.ts";
import { leftOutMoves } from "./moves.ts";
import { BlobBatch } from "./objects.ts";
import { leftOut, statsAt } from "./on-disk.ts";
import { isLost } from "./recovery.ts";
import { type ScanRequest, type ScanResult, scanProject } from "./scan.ts";
import { rememberSecrets } from "./secret-copies.ts";
import type { CheckpointedProject } from "./selection.ts";
import { keepPath, pathsWrittenThrough } from "./single-paths.ts";
import { SnapshotExtent } from "./snapshot-extent.ts";
import { type CallRecord, type CheckpointStore, nextTime, type UnfinishedCall } from "./store.ts";
import { changesBetween, type FolderNode, loadTree } from "./tree.ts";
import { blobsOf, byPath, type FileChange, isSameVersion } from "./version.ts";

export interface CallToKeep {
  /** The id that the log shows. */
  id: string;
  /** Any text that is the same for all of one agent's calls. */
  agent: string | null;
  /** Take a snapshot of the whole project. */
  project?: boolean;
  /** Files to keep by themselves, in the project or not. */
  files?: readonly string[];
  /** Given only if the call can write nowhere but at and under these real paths. Other changes are not its own. */
  writesOnly?: readonly string[];
  /** The secret files that it reads, and so could copy. */
  secretsRead?: readonly string[];
}

/** The files that vim, emacs, kate and LibreOffice keep beside one that is open. */
const editorMarks = (name: string): string[] => [`.${name}.swp`, `.#${name}`, `.${name}.kate-swp`, `.~lock.${name}#`];
const MOST_CHECKED_FOR_EDITORS = 200;

const isOpenInEditor = (path: string): boolean =>
  editorMarks(baseName(path)).some((name) => typeof statsAt(childOf(parentOf(path), name)) !== "string");

function markSuspects(changes: FileChange[], { writesOnly, paths }: UnfinishedCall): void {
  const named = new Set(paths.map(({ path }) => path));
  const extent = writesOnly && new SnapshotExtent(writesOnly);
  for (const [index, change] of changes.entries()) {
    const { path } = change;
    if (named.has(path)) continue;
    if (extent && !extent.reaches(path)) change.suspect = "not-its-path";
    else if (index < MOST_CHECKED_FOR_EDITORS && isOpenInEditor(path)) change.suspect = "open-in-editor";
  }
}

const BEAT_MS = 1000;
/** A busy process beats late, and some disks keep only whole seconds. */
const LONGEST_SILENCE_MS = 3 * BEAT_MS;

/** What was written after an interrupted call fell silent is later work. A removal has no time, and is safe to undo. */
function markLaterWork(changes: FileChange[], lastBeat: number): void {
  for (const change of changes) {
    const stats = change.after?.kind === "folder" ? "absent" : statsAt(change.path);
    if (typeof stats !== "string" && stats.ctimeMs > lastBeat + LONGEST_SILENCE_MS) change.suspect = "not-its-path";
  }
}

/** The calls that this process has begun and not yet tried to finish, in any store, with the timers of their beats. */
const underWay = new Map<string, NodeJS.Timeout>();

export class Capture {
  private readonly project: CheckpointedProject;
  private readonly store: CheckpointStore;
  private tree: FolderNode | undefined;
  /** Scans take turns, so that each starts from the one before. */
  private lastScan: Promise<unknown> = Promise.resolve();

  constructor(project: CheckpointedProject, store: CheckpointStore) {
    this.project = project;
    this.store = store;
  }

  /** Brings the newest snapshot up to date. */
  snapshot(signal?: AbortSignal): Promise<ScanResult> {
    return this.inTurn(async () => {
      const saved = this.store.latest();
      // The newest snapshot only saves work. If it is damaged, everything is read again.
      const previous = saved && (await loadTree(saved, this.store.objects, this.tree).catch(() => undefined));
      return this.scan({ moment: "before", previous, signal });
    });
  }

  /** Returns what the call could destroy for good. */
  async begin(call: CallToKeep): Promise<LeftOutPath[]> {
    const { id, agent, project, files = [], writesOnly: predicted, secretsRead = [] } = call;
    const startedAt = nextTime();
    const writesOnly = predicted && [...new Set(predicted.flatMap((path) => pathsWrittenThrough(path)))];
    const extent = this.extentBeforeFirstSnapshot(writesOnly);
    const { tree, unprotected = [] } = project ? await this.scanBefore(extent) : {};
    const batch = new BlobBatch(this.store.objects);
    const paths: FileChange[] = [];
    for (const path of new Set(files.flatMap((file) => pathsWrittenThrough(file))))
      paths.push({ path, before: keepPath(path, this.project, batch) });
    batch.flush();
    rememberSecrets([...secretPathsAmong(unprotected), ...secretsRead], this.project);
    const saved = tree && { mode: tree.mode, listing: tree.listing };
    const { pid } = process;
    const isPartial = extent !== undefined;
    this.store.addRunning({ v: 1, id, agent, startedAt, pid, tree: saved, paths, writesOnly, isPartial });
    this.release(id);
    underWay.set(id, setInterval(() => this.store.beat(id), BEAT_MS).unref());
    const notKept = paths.flatMap(({ path, before }) =>
      before?.kind === "left-out" ? { path, reason: before.reason } : [],
    );
    return [...unprotected, ...notKept.filter(isLost)];
  }

  /** If the call is not then finished, it counts as interrupted. */
  release(id: string): void {
    clearInterval(underWay.get(id));
    underWay.delete(id);
  }

  /** The calls whose process is gone, or whose finish failed. */
  interrupted(): UnfinishedCall[] {
    return this.store
      .running()
      .filter(({ id, pid, startedAt }) => (pid === process.pid ? !underWay.has(id) : !isAlive(pid, startedAt)));
  }

  /** A call that changed nothing leaves no record. */
  async finish(call: UnfinishedCall, interrupted?: true): Promise<CallRecord> {
    const inProject = await this.projectChanges(call);
    const arrivals = new Set(leftOutMoves(inProject).map(({ arrival }) => arrival.path));
    const found = [...inProject, ...this.pathChanges(call.paths.filter(({ path }) => !arrivals.has(path)))];
    const changes = [...new Map(found.map((change) => [change.path, change])).values()].sort(byPath);
    await addLineCounts(changes, this.store.objects);
    markSuspects(changes, call);
    const { id, agent, startedAt } = call;
    if (interrupted) markLaterWork(changes, this.store.lastBeat(id) ?? startedAt);
    const covers = call.tree ? "project" : "paths";
    const record: CallRecord = { v: 1, id, agent, startedAt, endedAt: nextTime(), covers, interrupted, changes };
    if (changes.length > 0) this.store.addRecord(record);
    this.store.removeRunning(id);
    return record;
  }

  /** A call whose writes are known does not wait for the first snapshot: what it can reach is kept by itself. */
  private extentBeforeFirstSnapshot(writesOnly: string[] | undefined): SnapshotExtent | undefined {
    const extent = writesOnly && !this.tree ? new SnapshotExtent(writesOnly) : undefined;
    return extent?.holds(this.project.root) ? undefined : extent;
  }

  private scanBefore(extent: SnapshotExtent | undefined): Promise<ScanResult> {
    return extent ? scanProject(this.project, this.store.objects, { moment: "before", extent }) : this.snapshot();
  }

  private async projectChanges({ tree: saved, isPartial, writesOnly = [] }: UnfinishedCall): Promise<FileChange[]> {
    if (!saved) return [];
    const { objects } = this.store;
    const compare = async () => {
      const before = await loadTree(saved, objects, this.tree);
      const { tree } = isPartial
        ? await scanProject(this.project, objects, {
            moment: "after",
            previous: before,
            extent: new SnapshotExtent(writesOnly),
          })
        : await this.scan({ moment: "after", previous: before });
      return [...changesBetween(this.project.root, before, tree)];
    };
    return isPartial ? compare() : this.inTurn(compare);
  }

  private pathChanges(paths: FileChange[]): FileChange[] {
    const batch = new BlobBatch(this.store.objects);
    const changes: FileChange[] = [];
    for (const { path, before } of paths) {
      const after = keepPath(path, this.project, batch, blobsOf([before])[0]);
      // Of such a folder only the name was kept, and an empty one in its place would pass for a restored one.
      const isGoneForGood = before?.kind === "folder" && !after && !isWithin(path, this.project.root);
      if (isGoneForGood) changes.push({ path, before: leftOut("outside-project") });
      else if (!isSameVersion(before, after)) changes.push({ path, before, after });
    }
    batch.flush();
    return changes;
  }

  private async scan(request: ScanRequest): Promise<ScanResult> {
    const result = await scanProject(this.project, this.store.objects, request);
    if (result.tree && result.tree !== request.previous) this.store.setLatest(result.tree);
    this.tree = result.tree;
    return result;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.lastScan.then(work, work);
    this.lastScan = result;
    return result;
  }
}
