// Remembers what was looked up on the disk, and tells cheaply whether that is still so.

import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { baseName, childOf, isWithin, parentOf } from "../matching/paths.ts";
import { DIRECT_LOOKS, type DiskLooks } from "./locate.ts";

const MOST_LINKS = 40;
/** A folder may change again within one tick of its file system's clock, and keep its change time. */
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

interface DiskEntry {
  kind: "folder" | "file" | "link" | "absent";
  target?: string;
}

const ABSENT: DiskEntry = { kind: "absent" };

function lookAt(path: string): DiskEntry {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return ABSENT;
    if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
    return { kind: stats.isDirectory() ? "folder" : "file" };
  } catch {
    return ABSENT;
  }
}

function listNames(folder: string, wanted: (name: string) => boolean): string[] {
  try {
    return readdirSync(folder).filter(wanted);
  } catch {
    return [];
  }
}

/** Undefined if it cannot vouch for the folder's entries. */
function changeTimeOf(folder: string): number | undefined {
  try {
    const { ctimeMs } = lstatSync(folder);
    const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
    return Math.abs(Date.now() - ctimeMs) > tick ? ctimeMs : undefined;
  } catch {
    return undefined;
  }
}

interface SeenFolder {
  /** It is, or lies on the way to, one of the real folders. */
  isTakenAsReal: boolean;
  changeTime: number | undefined;
  /** Without the folders that are seen themselves: the look at one of those also tells that it is still there. */
  entries: Map<string, DiskEntry>;
  listings: { wanted(name: string): boolean; names: string[] }[];
}

function looksTheSame(folder: string, { isTakenAsReal, entries, listings }: SeenFolder): boolean {
  if (!isTakenAsReal && lookAt(folder).kind !== "folder") return false;
  for (const [name, before] of entries) {
    const now = lookAt(childOf(folder, name));
    if (now.kind !== before.kind || now.target !== before.target) return false;
  }
  return listings.every(({ wanted, names }) => listNames(folder, wanted).join("/") === names.join("/"));
}

/** Making, removing or renaming an entry changes its folder, so one look at a folder stands for all of its entries. */
export class DiskMemo implements DiskLooks {
  private readonly realFolders: string[];
  private readonly folders = new Map<string, SeenFolder>();
  /** What no folder's change time vouches for. */
  private readonly repeated: { look(): unknown; answer: unknown }[] = [];

  /** The way to each of `realFolders` is taken to hold no link, and is not looked at. */
  constructor(realFolders: string[]) {
    this.realFolders = realFolders;
  }

  /** Whether every answer so far would be given again. */
  isCurrent(): boolean {
    for (const [folder, seen] of this.folders) {
      if (seen.isTakenAsReal && seen.entries.size === 0 && seen.listings.length === 0) continue;
      const changeTime = changeTimeOf(folder);
      if (changeTime !== undefined && changeTime === seen.changeTime) continue;
      if (!looksTheSame(folder, seen)) return false;
      seen.changeTime = changeTime;
    }
    return this.repeated.every(({ look, answer }) => look() === answer);
  }

  /** Says that several entries of this folder will be asked about. The way to it must hold no link. */
  watch(folder: string): void {
    this.seenFolder(folder);
  }

  answerOf<T extends string | boolean | undefined>(look: () => T): T {
    const answer = look();
    this.repeated.push({ look, answer });
    return answer;
  }

  exists(path: string): boolean {
    const kind = this.vouchedKind(path);
    return kind ? kind !== "absent" : this.answerOf(() => existsSync(path));
  }

  isFolder(path: string): boolean {
    const kind = this.vouchedKind(path);
    return kind ? kind === "folder" : this.answerOf(() => DIRECT_LOOKS.isFolder(path));
  }

  /** Resolves as the kernel would, then goes on by name where the path does not exist. */
  realPath(path: string): string {
    const pending = path.split("/").reverse();
    let real = "/";
    let links = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === "" || name === ".") continue;
      const next = name === ".." ? parentOf(real) : childOf(real, name);
      const { target } = this.entryAt(next);
      if (target === undefined || links++ >= MOST_LINKS) real = next;
      else {
        pending.push(...target.split("/").reverse());
        if (target[0] === "/") real = "/";
      }
    }
    return real;
  }

  namesIn(real: string, wanted: (name: string) => boolean): string[] {
    const seen = this.seenFolder(real);
    if (!seen) return [];
    const names = listNames(real, wanted);
    seen.listings.push({ wanted, names });
    return names;
  }

  /** Undefined for a link, and in a folder that is not watched. */
  private vouchedKind(path: string): DiskEntry["kind"] | undefined {
    const kind = this.folders.has(parentOf(path)) ? this.entryAt(path).kind : undefined;
    return kind === "link" ? undefined : kind;
  }

  private entryAt(real: string): DiskEntry {
    if (this.folders.has(real) || this.isTakenAsReal(real)) return { kind: "folder" };
    const entries = this.seenFolder(parentOf(real))?.entries;
    if (!entries) return ABSENT;
    const entry = entries.get(baseName(real)) ?? lookAt(real);
    entries.set(baseName(real), entry);
    return entry;
  }

  /** Undefined unless it is a folder. */
  private seenFolder(real: string): SeenFolder | undefined {
    if (!this.folders.has(real) && this.entryAt(real).kind === "folder") {
      const isTakenAsReal = this.isTakenAsReal(real);
      const changeTime = changeTimeOf(real);
      this.folders.set(real, { isTakenAsReal, changeTime, entries: new Map(), listings: [] });
      this.folders.get(parentOf(real))?.entries.delete(baseName(real));
    }
    return this.folders.get(real);
  }

  private isTakenAsReal(path: string): boolean {
    return this.realFolders.some((folder) => isWithin(folder, path));
  }
}
