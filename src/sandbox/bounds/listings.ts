// Folder listings that are kept between calls, and are never out of date when they are read.
import { type Dirent, type FSWatcher, lstatSync, readdirSync, type Stats, statfsSync, watch } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { fileText } from "../../git/stamps.ts";
import { childOf } from "../../matching/paths.ts";
import { codeOf } from "../../model/errors.ts";

/** Linux's numbers for the file systems on which every change passes this kernel, and so reaches a watcher. */
const LOCAL_FILE_SYSTEMS = new Set(
  Object.values({
    ext4: 0xef53,
    xfs: 0x58465342,
    btrfs: 0x9123683e,
    tmpfs: 0x01021994,
    overlay: 0x794c7630,
    zfs: 0x2fc12fc1,
    f2fs: 0xf2f52010,
    bcachefs: 0xca451a4e,
  }),
);
/** Times are coarse, so a folder this fresh could change again and keep its time. Some disks count in seconds. */
const SETTLED_MS = { local: 50, other: 2500 };
/** The rest of the user's watches are left to editors and dev servers. */
const SHARE_OF_WATCHES = 1 / 4;
const MOST_IDLE_ROOTS = 4;

const inotifyLimit = (name: string): number => Number(fileText(`/proc/sys/fs/inotify/${name}`) ?? 0);

export class Listing {
  readonly size: number;
  private entries: readonly Dirent[] | undefined;

  constructor(entries: readonly Dirent[]) {
    this.size = entries.length;
    this.entries = entries;
  }

  /** They are kept only until they are first taken, since a large tree's would fill the memory. */
  takeEntries(folder: string): readonly Dirent[] {
    const entries = this.entries ?? (this.size > 0 ? readdirSync(folder, { withFileTypes: true }) : []);
    this.entries = undefined;
    return entries;
  }
}

export class ListedFolder {
  readonly path: string;
  /** A new object whenever the folder has changed. Undefined if it cannot be listed. */
  listing: Listing | undefined;
  readonly children = new Map<string, ListedFolder>();
  identity: string | undefined;
  changedAt: number | undefined;
  watcher: FSWatcher | undefined;
  heardOfChange = false;

  constructor(path: string) {
    this.path = path;
  }

  child(name: string): ListedFolder {
    const child = this.children.get(name) ?? new ListedFolder(childOf(this.path, name));
    this.children.set(name, child);
    return child;
  }
}

/** A watched folder costs nothing while it is quiet. Any other costs one `lstat`. */
export class Listings {
  /** The one used last comes last. */
  private readonly roots = new Map<string, ListedFolder>();
  private readonly watched = new Set<ListedFolder>();
  private readonly localDevices = new Map<number, boolean>();
  private readonly mostWatches = inotifyLimit("max_user_watches") * SHARE_OF_WATCHES;
  /** A full queue drops events and Node does not say so. Well before that, the watchers are no longer believed. */
  private readonly mostEvents = inotifyLimit("max_queued_events") / 4;
  private events = 0;

  /** Resolves once the watchers have heard of every change that was made before the call. */
  async catchUp(): Promise<void> {
    // Only the second turn is sure to follow a poll.
    await setImmediate();
    await setImmediate();
    this.events = 0;
  }

  root(path: string): ListedFolder {
    const root = this.roots.get(path) ?? new ListedFolder(path);
    this.roots.delete(path);
    this.roots.set(path, root);
    // No watcher hears of it when a folder above is renamed.
    root.heardOfChange = true;
    return root;
  }

  /** Of the other roots, those used last stay too: an agent soon comes back to a folder that it has named. */
  dropIdle(inUse: readonly string[]): void {
    const idle = [...this.roots.values()].filter(({ path }) => !inUse.includes(path));
    for (const root of idle.slice(0, -MOST_IDLE_ROOTS)) this.drop(root);
  }

  close(): void {
    for (const root of this.roots.values()) this.drop(root);
  }

  /** A folder's parent must have been refreshed first. */
  refresh(folder: ListedFolder): void {
    if (folder.watcher && !folder.heardOfChange) return;
    folder.heardOfChange = false;
    try {
      const stats = lstatSync(folder.path);
      if (stats.isDirectory()) this.refreshBy(stats, folder);
      else this.forget(folder, []);
    } catch (error) {
      this.forget(folder, codeOf(error) === "ENOENT" ? [] : undefined);
    }
  }

  private refreshBy(stats: Stats, folder: ListedFolder): void {
    const identity = `${stats.dev} ${stats.ino}`;
    if (identity !== folder.identity) this.forget(folder);
    folder.identity = identity;
    const isLocal = this.isLocal(stats.dev, folder.path);
    const mayWatch = isLocal && this.watched.size < this.mostWatches;
    if (stats.ctimeMs === folder.changedAt) {
      if (folder.watcher || !mayWatch) return;
      this.watch(folder);
      if (lstatSync(folder.path).ctimeMs === folder.changedAt) return;
    }
    // A new folder may have the number of a removed one, whose watcher is dead.
    this.unwatch(folder);
    if (mayWatch) this.watch(folder);
    const isSettled = Date.now() - stats.ctimeMs > (isLocal ? SETTLED_MS.local : SETTLED_MS.other);
    folder.changedAt = isSettled ? stats.ctimeMs : undefined;
    const entries = readdirSync(folder.path, { withFileTypes: true });
    folder.listing = new Listing(entries);
    this.dropRemovedChildren(folder, entries);
  }

  private dropRemovedChildren({ children }: ListedFolder, entries: readonly Dirent[]): void {
    if (children.size === 0) return;
    const names = new Set(entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])));
    for (const [name, child] of children) {
      if (names.has(name)) continue;
      this.forget(child);
      children.delete(name);
    }
  }

  private isLocal(device: number, path: string): boolean {
    const isLocal = this.localDevices.get(device) ?? LOCAL_FILE_SYSTEMS.has(statfsSync(path).type);
    this.localDevices.set(device, isLocal);
    return isLocal;
  }

  private watch(folder: ListedFolder): void {
    try {
      folder.watcher = watch(folder.path, { persistent: false }, () => this.hear(folder));
      folder.watcher.on("error", () => this.unwatch(folder));
      this.watched.add(folder);
    } catch {
      // Out of watches: the folder is looked at each time.
    }
  }

  private hear(folder: ListedFolder): void {
    folder.heardOfChange = true;
    this.events++;
    if (this.events > this.mostEvents) for (const each of this.watched) this.unwatch(each);
  }

  private unwatch(folder: ListedFolder): void {
    folder.watcher?.close();
    folder.watcher = undefined;
    this.watched.delete(folder);
  }

  private drop(root: ListedFolder): void {
    this.forget(root);
    this.roots.delete(root.path);
  }

  private forget(folder: ListedFolder, entries?: Dirent[]): void {
    this.unwatch(folder);
    for (const child of folder.children.values()) this.forget(child);
    folder.children.clear();
    folder.listing = entries && new Listing(entries);
    folder.identity = undefined;
    folder.changedAt = undefined;
  }
}
