import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { statsOf } from "../git/stamps.ts";

export type FileKind = "folder" | "file" | "link";

export interface ListedName {
  name: string;
  kind: FileKind;
}

/** Differs once a folder has gained, lost or renamed an entry. */
export interface FolderStamp {
  ino: number;
  ctimeMs: number;
  mtimeMs: number;
}

/** The file system, as far as describing a call needs it. What cannot be looked at counts as absent. */
export interface Disk {
  /** Does not follow a link. */
  kindOf(path: string): FileKind | undefined;
  linkTarget(path: string): string;
  entries(folder: string): ListedName[];
  /** Undefined where a change might not show in it. */
  folderStamp(folder: string): FolderStamp | undefined;
  /** One character for each byte. Undefined unless it is a regular file. */
  bytes(path: string): string | undefined;
}

const LARGEST_FILE = 64 * 1024 * 1024;

function kindFrom(entry: { isDirectory(): boolean; isSymbolicLink(): boolean }): FileKind {
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "file";
}

function orElse<T>(look: () => T, absent: T): T {
  try {
    return look();
  } catch {
    return absent;
  }
}

export const realDisk: Disk = {
  kindOf: (path) =>
    orElse(() => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats && kindFrom(stats);
    }, undefined),
  linkTarget: (path) => readlinkSync(path),
  entries: (folder) =>
    orElse(
      () => readdirSync(folder, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindFrom(entry) })),
      [],
    ),
  folderStamp(folder) {
    const stats = statsOf(folder);
    // The folders of /proc and /sys have no size, and their times do not follow their entries.
    return stats && stats.size > 0 ? stats : undefined;
  },
  bytes: (path) =>
    orElse(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path, "latin1") : undefined;
    }, undefined),
};
