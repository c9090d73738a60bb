// Carries out a planned revert. It is journalled first and every step can be repeated, so after a kill the next user of
// the store completes it. The caller has the store to itself.
import {
  chmodSync,
  lchownSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { childOf, parentOf } from "../matching/paths.ts";
import { codeOf } from "../model/errors.ts";
import { CheckpointError } from "./failure.ts";
import { sizeOf } from "./line-counts.ts";
import { identityIn, staysInPlace } from "./moves.ts";
import { blobId, inBatches, type Objects } from "./objects.ts";
import { bytesAt, identityOf, linkAt, permissionBitsOf, statsAt } from "./on-disk.ts";
import type { CallRecord, CheckpointStore } from "./store.ts";
import { blobsOf, type FileChange, isSameVersion, type Version } from "./version.ts";

const OWNER_MAY_ALL = 0o700;

const isLeaf = (version: Version | undefined): boolean => version?.kind === "file" || version?.kind === "link";

/** Whether this version stands at the path. Any folder passes for a folder, since modes are set last. */
function stands(path: string, version: Version | undefined): boolean {
  const stats = statsAt(path);
  if (typeof stats === "string") return stats === "absent" && !version;
  if (version?.kind === "left-out") return version.identity === identityOf(stats);
  if (version?.kind === "link") return isSameVersion(linkAt(path), version);
  if (version?.kind !== "file") return version?.kind === "folder" && stats.isDirectory();
  if (!stats.isFile() || stats.size !== version.size || permissionBitsOf(stats) !== version.mode) return false;
  const content = bytesAt(path);
  return typeof content !== "string" && blobId(content) === version.blob;
}

/**
 * Gives what a revert has made the owner of the first of `models` that exists. Else root would leave the owner of a
 * project with files that they cannot edit.
 */
function adoptOwner(path: string, models: string[]): void {
  const model = models.map(statsAt).find((stats) => typeof stats !== "string");
  if (!model || (model.uid === process.getuid?.() && model.gid === process.getgid?.())) return;
  try {
    lchownSync(path, model.uid, model.gid);
  } catch {
    // Only root may give a file away, and not on every disk.
  }
}

/** One direction of a revert: from each change's `before` to its `after`. */
class Transition {
  /** The paths that someone else changed meanwhile, and that were left as they are. */
  readonly passedOver: string[] = [];
  /** A folder comes before what it holds. */
  private readonly changes: FileChange[];
  private readonly byPath: Map<string, FileChange>;
  private readonly drafts: Map<string, string>;
  /** By identity: where a thing that is moved waits between its two places. Both directions agree on it. */
  private readonly stopovers = new Map<string | undefined, string>();

  constructor(changes: FileChange[], tag: string) {
    this.changes = changes;
    this.byPath = new Map(changes.map((change) => [change.path, change]));
    for (const { path, before, after } of changes)
      for (const identity of [identityIn(before), identityIn(after)].filter((each) => each !== undefined))
        this.stopovers.set(identity, childOf(this.lastingFolderOf(path), `.gatehouse-moving ${identity}`));
    const leaves = changes.filter(({ after }) => isLeaf(after));
    this.drafts = new Map(
      leaves.map(({ path }, index) => [path, childOf(this.lastingFolderOf(path), `.gatehouse-${tag}-${index}`)]),
    );
  }

  async run(objects: Objects): Promise<void> {
    try {
      this.openFolders();
      await this.writeDrafts(objects);
      for (const change of this.changes.toReversed()) this.clear(change);
      for (const change of this.changes) this.place(change);
    } finally {
      this.removeDrafts();
    }
    for (const change of this.changes.toReversed()) this.setMode(change);
  }

  removeDrafts(): void {
    for (const draft of this.drafts.values()) if (statsAt(draft) !== "absent") rmSync(draft, { force: true });
  }

  /** The nearest folder above that is there both before and after. */
  private lastingFolderOf(path: string): string {
    const change = this.byPath.get(parentOf(path));
    const lasts = !change || (change.before?.kind === "folder" && change.after?.kind === "folder");
    return lasts ? parentOf(path) : this.lastingFolderOf(parentOf(path));
  }

  /** Half way, a folder of the path may be a link, through which nothing is to be done. */
  private isReachable(path: string): boolean {
    const folder = parentOf(path);
    return !this.byPath.has(folder) || this.holds(folder, { kind: "folder", mode: 0 });
  }

  private holds(path: string, version: Version | undefined): boolean {
    return this.isReachable(path) && stands(path, version);
  }

  private openFolders(): void {
    for (const { path, before, after } of this.changes) {
      const folder = [before, after].find((version) => version?.kind === "folder");
      if (folder && this.holds(path, folder)) chmodSync(path, folder.mode | OWNER_MAY_ALL);
    }
  }

  /** All that needs room on the disk is done here, before anything is replaced. */
  private async writeDrafts(objects: Objects): Promise<void> {
    this.removeDrafts();
    const wanted = this.changes.filter(({ path, after }) => isLeaf(after) && !this.holds(path, after));
    for (const batch of inBatches(wanted, ({ after }) => sizeOf(after))) {
      const contents = await objects.read(blobsOf(batch.map(({ after }) => after)));
      for (const change of batch) this.writeDraft(change, contents);
    }
  }

  private writeDraft({ path, after }: FileChange, contents: Map<string, Buffer>): void {
    const draft = this.drafts.get(path) as string;
    if (after?.kind === "link") symlinkSync(Buffer.from(after.target, "latin1"), draft);
    if (after?.kind === "file") writeFileSync(draft, contents.get(after.blob) as Buffer, { mode: 0o600, flag: "wx" });
    adoptOwner(draft, [path, parentOf(draft)]);
    if (after?.kind === "file") chmodSync(draft, after.mode);
  }

  /** Removes what a rename cannot replace. */
  private clear(change: FileChange): void {
    const { path, before, after } = change;
    const stopover = this.stopovers.get(identityIn(before));
    const isReplaced = after !== undefined && isLeaf(before) === isLeaf(after) && !stopover;
    if (!before || isReplaced || staysInPlace(change)) return;
    if (!this.holds(path, before)) {
      if (!after && this.isReachable(path) && !stands(path, undefined)) this.passedOver.push(path);
    } else if (stopover) renameSync(path, stopover);
    else if (isLeaf(before)) unlinkSync(path);
    else this.removeIfEmpty(path);
  }

  private removeIfEmpty(folder: string): void {
    try {
      rmdirSync(folder);
    } catch (error) {
      if (codeOf(error) !== "ENOTEMPTY") throw error;
    }
  }

  private place({ path, before, after }: FileChange): void {
    if (!after || this.holds(path, after)) return;
    const isFree = this.holds(path, undefined) || (isLeaf(before) && isLeaf(after) && this.holds(path, before));
    if (!isFree) this.passedOver.push(path);
    else if (after.kind === "folder") {
      mkdirSync(path, OWNER_MAY_ALL);
      adoptOwner(path, [parentOf(path)]);
    } else renameSync(this.stopovers.get(identityIn(after)) ?? (this.drafts.get(path) as string), path);
  }

  /** A file that was written anew has its mode already. */
  private setMode(change: FileChange): void {
    const { path, after } = change;
    const isInPlace = after?.kind === "folder" || (after?.kind === "left-out" && staysInPlace(change));
    if (isInPlace && after.mode !== undefined && this.holds(path, after)) chmodSync(path, after.mode);
  }
}

const forwards = ({ changes, startedAt }: CallRecord) => new Transition(changes, `${startedAt}`);

const backwards = ({ changes, startedAt }: CallRecord) =>
  new Transition(
    changes.map(({ path, before, after }) => ({ path, before: after, after: before })),
    `${startedAt}-back`,
  );

function close(record: CallRecord, store: CheckpointStore): void {
  store.addRecord(record);
  store.setJournal(undefined);
}

async function rollBack(record: CallRecord, store: CheckpointStore): Promise<void> {
  await backwards(record).run(store.objects);
  store.setJournal(undefined);
}

/** If it throws, the project is as it was. Should even that fail, the journal stays for the next attempt. */
export async function applyRevert(record: CallRecord, store: CheckpointStore): Promise<void> {
  store.setJournal(record);
  try {
    const transition = forwards(record);
    await transition.run(store.objects);
    const [changed] = transition.passedOver;
    if (changed) throw new CheckpointError("busy", changed);
    close(record, store);
  } catch (error) {
    await rollBack(record, store);
    throw error;
  }
}

/** Completes a revert that was cut short. What has been changed since is left as it is. */
export async function resumeRevert(store: CheckpointStore): Promise<void> {
  const record = store.journal();
  if (!record) return;
  try {
    backwards(record).removeDrafts();
    await forwards(record).run(store.objects);
    close(record, store);
  } catch {
    // If neither way is open, it is recorded as it stands: both sides stay kept, and the store stays usable.
    await rollBack(record, store).catch(() => close(record, store));
  }
}
