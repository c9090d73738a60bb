// A project's checkpoints, for the gate, the command line and the pane. Nothing here throws: failures are values.
import type { CheckpointFailure, LeftOutPath } from "../model/checkpoint.ts";
import { applyRevert, resumeRevert } from "./apply-revert.ts";
import { type AttributedCall, type AttributedChange, attribute, revertedIds } from "./attribution.ts";
import { type CallToKeep, Capture } from "./capture.ts";
import { type Attempt, CheckpointError, failureOf } from "./failure.ts";
import { CHECKPOINT_LIMITS } from "./limits.ts";
import { addLineCounts } from "./line-counts.ts";
import { type Sharing, withLock } from "./lock.ts";
import { type CombinedChange, combine, patchOf } from "./patch.ts";
import { type Conflict, planRevert } from "./plan-revert.ts";
import { pruneStores, type StoreUsage, usageOf } from "./prune.ts";
import { canReverse } from "./reverse-change.ts";
import type { CheckpointedProject } from "./selection.ts";
import { type CallRecord, CheckpointStore, nextTime } from "./store.ts";

/** The limits are checked again after this much was stored, or this many calls. */
const PRUNE_AFTER = { shareOfStore: 1 / 16, calls: 200 };

export type ListedCall = AttributedCall & { reverted: boolean };

export interface Reverted {
  /** What the revert changed. It is a call of its own, unless this is empty. */
  changes: AttributedChange[];
  /** Files in which later edits were kept. */
  merged: string[];
  /** Changes to what no checkpoint holds. */
  notRestored: AttributedChange[];
  /** Changes that the calls cannot have made. */
  leftAlone: AttributedChange[];
  /** Changes that were taken back, though they may have been someone else's. */
  doubtful: AttributedChange[];
}

export type RevertResult = Attempt<Reverted> | { ok: false; cause: "conflict"; conflicts: Conflict[] };

const isAnothers = ({ doubt }: AttributedChange): boolean => doubt?.kind === "not-its-path";

type Folders = Pick<CheckpointedProject, "home" | "agentDir">;

export class Checkpoints {
  readonly project: CheckpointedProject;
  /** Why the last snapshot of the project failed. Undefined once one has worked. */
  problem: CheckpointFailure | undefined;
  private readonly store: CheckpointStore;
  private readonly capture: Capture;
  private readonly closing: AbortSignal | undefined;
  private compressing = Promise.resolve();
  private sincePruning = { writtenBytes: 0, calls: 0 };

  /** Touches nothing until it is used. `closing` stops the work that no call waits for, so that the process can end. */
  constructor(where: Folders & { root: string }, limits = CHECKPOINT_LIMITS, closing?: AbortSignal) {
    this.closing = closing;
    this.project = { root: where.root, home: where.home, agentDir: where.agentDir, limits };
    this.store = CheckpointStore.of(this.project);
    this.capture = new Capture(this.project, this.store);
  }

  /** The checkpoints of whichever project has this call. */
  static holding(id: string, folders: Folders): Checkpoints | undefined {
    const has = (store: CheckpointStore) =>
      [...store.recordNames(), ...store.running(), store.journal()].some((call) => call?.id === id);
    return Checkpoints.ofFirst(has, folders);
  }

  /** The checkpoints of the project in which an agent has changed something since a time. */
  static usedBy(agent: string, since: number, folders: Folders): Checkpoints | undefined {
    const has = (store: CheckpointStore) =>
      store.running().some((call) => call.agent === agent) ||
      store.recordNames().findLast((name) => name.startedAt >= since && store.records([name])[0]?.agent === agent) !==
        undefined;
    return Checkpoints.ofFirst(has, folders);
  }

  private static ofFirst(has: (store: CheckpointStore) => boolean, folders: Folders): Checkpoints | undefined {
    const root = CheckpointStore.all(folders).find(has)?.root();
    return root === undefined ? undefined : new Checkpoints({ ...folders, root });
  }

  static usage(folders: { agentDir: string }): StoreUsage[] {
    return CheckpointStore.all(folders).map(usageOf);
  }

  /** Takes the first snapshot ahead of need, and prunes. It yields often, so it need not be awaited. */
  async prepare(): Promise<Attempt<{ unprotected: LeftOutPath[] }>> {
    await this.prune();
    const result = await this.attempt("shared", async () => ({
      unprotected: (await this.capture.snapshot(this.closing)).unprotected,
    }));
    this.problem = result.ok ? undefined : result;
    void this.compress();
    return result;
  }

  /** To be awaited right before the call runs. `unprotected` is what is of worth and could not be kept. */
  async begin(call: CallToKeep): Promise<Attempt<{ unprotected: LeftOutPath[] }>> {
    const result = await this.attempt("shared", async () => ({ unprotected: await this.capture.begin(call) }));
    if (call.project) this.problem = result.ok ? undefined : result;
    return result;
  }

  /** Follows every `begin` that worked, even if the call never ran. If it fails, what was kept stays kept. */
  async finish(id: string): Promise<Attempt<{ call: AttributedCall }>> {
    const result = await this.attempt("shared", async () => {
      const running = this.store.running().find((call) => call.id === id);
      if (!running) throw new CheckpointError("unknown-call", id);
      const record = await this.capture.finish(running);
      return { call: record.changes.length > 0 ? attribute(record, this.store, this.store.recordNames()) : record };
    });
    this.capture.release(id);
    if (this.store.objects.hasRawPacks) void this.compress();
    // Pruning goes by the size on the disk, and would keep a raw pack's blobs as they are.
    if (this.isPruningDue()) void this.compressing.then(() => this.prune());
    return result;
  }

  /** The calls that changed something, reverts among them, oldest first. `since` is compared with their start. */
  calls({
    agent,
    since = 0,
    id,
  }: {
    agent?: string;
    since?: number;
    id?: string;
  } = {}): Promise<Attempt<{ calls: ListedCall[] }>> {
    return this.attempt("shared", async () => {
      const names = this.store.recordNames();
      const from =
        id === undefined ? since : (names.find((name) => name.id === id)?.endedAt ?? Number.POSITIVE_INFINITY);
      const records = this.store.records(names.filter(({ endedAt }) => endedAt >= from));
      const reverted = revertedIds(records);
      const calls = records
        .filter((record) => record.startedAt >= since && (agent === undefined || record.agent === agent))
        .filter((record) => id === undefined || record.id === id)
        .map((record) => ({ ...attribute(record, this.store, names), reverted: reverted.has(record.id) }));
      return { calls };
    });
  }

  /** One call's changes, or the sum of several calls'. */
  diff(
    ids: readonly string[],
  ): Promise<Attempt<{ calls: AttributedCall[]; changes: CombinedChange[]; patch: string }>> {
    return this.attempt("shared", async () => {
      const calls = this.newestFirst(ids);
      const seen = calls.flatMap((call) => call.changes);
      const own = await combine(
        seen.filter((change) => !isAnothers(change)),
        this.store.objects,
      );
      const patch = await patchOf(own, this.project.root, this.store);
      return { calls, changes: [...own, ...seen.filter(isAnothers)], patch };
    });
  }

  /**
   * Takes the calls back together, or does nothing. The revert is recorded under `id`. With `everything`, changes that
   * the calls cannot have made are taken back too. A `dryRun` leaves the project as it is.
   */
  revert(
    ids: readonly string[],
    options: { id: string; everything?: boolean; dryRun?: boolean },
  ): Promise<RevertResult> {
    const work = async () => {
      const startedAt = nextTime();
      const seen = this.newestFirst(ids).map((call) => call.changes);
      const leftAlone = options.everything ? [] : seen.flat().filter(isAnothers);
      const byCall = options.everything ? seen : seen.map((each) => each.filter((change) => !isAnothers(change)));
      const own = byCall.flat();
      const { changes, conflicts, merged, undoneAnyway } = await planRevert(byCall, this.project, this.store.objects);
      if (conflicts.length > 0) return { conflicts };
      await addLineCounts(changes, this.store.objects);
      const times = { startedAt, endedAt: nextTime() };
      const record: CallRecord = {
        v: 1,
        id: options.id,
        agent: null,
        ...times,
        covers: "paths",
        reverts: [...ids],
        changes,
      };
      if (changes.length > 0 && !options.dryRun) await applyRevert(record, this.store);
      const notRestored = own.filter((change) => !canReverse(change) && !undoneAnyway.has(change));
      return {
        changes,
        merged,
        notRestored,
        leftAlone,
        doubtful: own.filter((change) => change.doubt && canReverse(change)),
      };
    };
    return this.attempt<Reverted | { conflicts: Conflict[] }>("alone", work).then((result) =>
      "conflicts" in result ? { ok: false, cause: "conflict", conflicts: result.conflicts } : result,
    );
  }

  /** Cuts this store, and then all of them, to the limits. */
  async prune(): Promise<Attempt<object>> {
    this.sincePruning = { writtenBytes: this.store.objects.writtenBytes, calls: 0 };
    return pruneStores(this.store, this.project, this.project.limits).then(() => ({ ok: true }), failureOf);
  }

  /** Resolves when all that is stored so far is compressed. Nothing waits for it, and a failure only costs room. */
  compress(): Promise<void> {
    this.compressing = this.compressing.then(() => this.store.objects.compress(this.closing)).catch(() => undefined);
    return this.compressing;
  }

  private isPruningDue(): boolean {
    const written = this.store.objects.writtenBytes - this.sincePruning.writtenBytes;
    return (
      ++this.sincePruning.calls >= PRUNE_AFTER.calls ||
      written > this.project.limits.storeBytes * PRUNE_AFTER.shareOfStore
    );
  }

  private newestFirst(ids: readonly string[]): AttributedCall[] {
    const names = this.store.recordNames();
    const wanted = new Set(ids);
    const records = this.store.records(names.filter(({ id }) => wanted.delete(id)));
    const missing = ids.find((id) => !records.some((record) => record.id === id));
    if (missing !== undefined) throw new CheckpointError("unknown-call", missing);
    return records.reverse().map((record) => attribute(record, this.store, names));
  }

  /** Completes what a killed process left undone. */
  private async recover(): Promise<void> {
    if (!this.store.journal() && this.capture.interrupted().length === 0) return;
    await withLock(this.store.folder, "alone", async () => {
      await resumeRevert(this.store);
      const recorded = new Set(this.store.recordNames().map(({ id }) => id));
      for (const call of this.capture.interrupted()) {
        if (recorded.has(call.id)) this.store.removeRunning(call.id);
        // One that still cannot be finished stays kept, and must not stop the work at hand.
        else await this.capture.finish(call, true).catch(() => undefined);
      }
    });
  }

  private async attempt<T extends object>(sharing: Sharing, work: () => Promise<T>): Promise<Attempt<T>> {
    try {
      await this.recover();
      return await withLock(this.store.folder, sharing, async () => {
        this.store.create(this.project.root);
        return { ok: true, ...(await work()) };
      });
    } catch (error) {
      return failureOf(error);
    }
  }
}
