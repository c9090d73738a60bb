import { baseName, childOf, isWithin, parentOf } from "../matching/paths.ts";
import { LIMITS, PastLimit } from "../model/limits.ts";
import type { Disk, FileKind, ListedName } from "./disk.ts";

const MOST_LINKS = 40;
const MOST_KINDS_KEPT = 20_000;
const NO_ENTRIES: readonly ListedName[] = [];

/** The disk as one call sees it: looked at once, with the links and files that the call itself makes. */
export class DiskSnapshot {
  readonly disk: Disk;
  private readonly cwd: string;
  private readonly known: string;
  private readonly kinds = new Map<string, FileKind | undefined>();
  private readonly listings = new Map<string, ListedName[]>();
  private readonly listed = new Set<string>();
  private readonly madeLinks = new Map<string, string>();
  private readonly madeNames = new Map<string, Set<string>>();
  private entriesSeen = 0;
  private entriesWeighed = 0;

  /** `cwd` and `known` must be real paths, so that the folders on the way to them need no look. */
  constructor(disk: Disk, cwd: string, known = cwd) {
    this.disk = disk;
    this.cwd = cwd;
    this.known = known;
  }

  /** For a path whose folder is real. */
  kindAt(path: string): FileKind | undefined {
    if (isWithin(this.cwd, path) || isWithin(this.known, path)) return "folder";
    if (this.madeLinks.has(path)) return "link";
    if (this.kinds.has(path)) return this.kinds.get(path);
    if (this.kinds.size > MOST_KINDS_KEPT) this.kinds.clear();
    const kind = this.disk.kindOf(path);
    this.kinds.set(path, kind);
    return kind;
  }

  /** Resolves as the kernel would, then goes on by name where the path does not exist yet. */
  resolve(path: string, followLast = true): string {
    if (path.length > LIMITS.pathLength) throw new PastLimit(`a path is longer than ${LIMITS.pathLength} characters`);
    const isBelowCwd = this.cwd !== "/" && isWithin(path, this.cwd);
    return isBelowCwd
      ? this.follow(this.cwd, path.slice(this.cwd.length), followLast)
      : this.follow("/", path, followLast);
  }

  private follow(start: string, rest: string, followLast: boolean, linksLeft = MOST_LINKS): string {
    const names = rest.split("/");
    let real = start;
    let missing: string | undefined;
    for (let index = 0; index < names.length; index++) {
      const name = names[index] ?? "";
      if (name === "" || name === ".") continue;
      if (name === "..") {
        real = parentOf(real);
        continue;
      }
      const next = childOf(real, name);
      const kind = this.kindOnTheWay(next, missing);
      if (kind === "link" && linksLeft > 0 && (followLast || index < names.length - 1))
        return this.followLink(next, names.slice(index + 1), followLast, linksLeft - 1);
      if (kind === undefined || kind === "file") missing = next;
      real = next;
    }
    return real;
  }

  private followLink(link: string, after: string[], followLast: boolean, linksLeft: number): string {
    const target = this.madeLinks.get(link) ?? this.disk.linkTarget(link);
    return this.follow(target[0] === "/" ? "/" : parentOf(link), [target, ...after].join("/"), followLast, linksLeft);
  }

  private kindOnTheWay(path: string, missing: string | undefined): FileKind | undefined {
    const isBelowMissing = missing !== undefined && isWithin(path, missing) && !this.madeLinks.has(path);
    if (isBelowMissing && this.kinds.size < MOST_KINDS_KEPT) this.kinds.set(path, undefined);
    // Links under /proc lead to this process's folders, not to those of the command.
    return isBelowMissing || path.startsWith("/proc/") ? "folder" : this.kindAt(path);
  }

  kindOf(path: string): "folder" | "file" | undefined {
    const kind = this.kindAt(this.resolve(path));
    return kind === "link" ? "file" : kind;
  }

  /** For a real folder. The listing is kept, since a script's globs come back to the same few. */
  entries(folder: string): ListedName[] {
    const entries = this.listings.get(folder) ?? this.disk.entries(folder);
    this.listings.set(folder, entries);
    const made = this.madeIn(folder);
    this.countListing(folder, entries.length, entries.length + made.length);
    return made.length === 0 ? entries : [...entries, ...made];
  }

  /** The entries that the script makes in a real folder, and that the disk does not hold yet. */
  madeIn(folder: string): readonly ListedName[] {
    const names = this.madeNames.get(folder);
    if (!names) return NO_ENTRIES;
    return [...names]
      .filter((name) => !this.disk.kindOf(childOf(folder, name)))
      .map((name) => ({ name, kind: this.kindAt(childOf(folder, name)) ?? "file" }));
  }

  /** Counts towards the limits on entries. Throws past them. */
  countListing(folder: string, size: number, weighed: number): void {
    if (this.listed.size < this.listed.add(folder).size) this.entriesSeen += size;
    this.entriesWeighed += weighed;
    if (this.entriesSeen > LIMITS.folderEntries)
      throw new PastLimit(`more than ${LIMITS.folderEntries} files to look through`);
    if (this.entriesWeighed > LIMITS.entriesWeighed)
      throw new PastLimit(`files would be looked at more than ${LIMITS.entriesWeighed} times`);
  }

  /** Whether the call has gone through this real folder, by a glob or a walk. */
  wasListed(folder: string): boolean {
    return this.listed.has(folder);
  }

  made(real: string): void {
    const names = this.madeNames.get(parentOf(real)) ?? new Set();
    this.madeNames.set(parentOf(real), names.add(baseName(real)));
  }

  link(path: string, target: string): void {
    this.madeLinks.set(this.resolve(path, false), target);
  }

  gitRoot(folder: string): string | undefined {
    for (let at = this.resolve(folder); ; at = parentOf(at)) {
      if (this.kindAt(childOf(at, ".git"))) return at;
      if (at === "/") return undefined;
    }
  }
}

const caseBlind = new WeakMap<Disk, Map<string, boolean>>();

/** Whether the folder is also found under its name in other capitals. */
export function ignoresCase(disk: Disk, folder: string): boolean {
  const known = caseBlind.get(disk) ?? new Map<string, boolean>();
  caseBlind.set(disk, known);
  if (!known.has(folder)) {
    const name = baseName(folder);
    const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    const parent = parentOf(folder);
    if (other === name) known.set(folder, folder !== "/" && ignoresCase(disk, parent));
    else
      known.set(
        folder,
        !!disk.kindOf(childOf(parent, other)) && !disk.entries(parent).some((entry) => entry.name === other),
      );
  }
  return known.get(folder) === true;
}
