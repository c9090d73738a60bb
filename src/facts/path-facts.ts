// From one use of a path to its facts: the path itself, where its links lead, and what lies below it.
import { baseName, below, normalised, parentOf } from "../matching/paths.ts";
import type { PathUse } from "../shell/disk-access.ts";
import type { Walk } from "../shell/walk.ts";
import type { CallContext } from "./call-context.ts";
import type { DiskSnapshot } from "./disk-snapshot.ts";
import type { FactList } from "./fact-list.ts";
import type { Interest, ResolvedPath } from "./folder-cache.ts";
import { FolderFacts } from "./folder-facts.ts";
import { GitFacts } from "./git-facts.ts";
import type { Sampler } from "./sampler.ts";
import type { ScriptChanges } from "./script-changes.ts";
import { type WalkedEntry, Walker } from "./walk.ts";
import type { Zones } from "./zones.ts";

const PER_PROCESS = /^(\/proc\/[^/]+\/(cwd|root|fd|task|map_files)|\/dev\/fd)(\/|$)/;
const SPLITS_IN_XARGS = /[\s"'\\]/;

const isChange = ({ access }: PathUse): boolean => access === "write" || access === "remove";

export class PathFacts {
  private readonly list: FactList;
  private readonly snapshot: DiskSnapshot;
  private readonly zones: Zones;
  private readonly changes: ScriptChanges;
  private readonly walker: Walker;
  private readonly folders: FolderFacts;
  private readonly git: GitFacts;

  constructor(context: CallContext, list: FactList, snapshot: DiskSnapshot, zones: Zones, changes: ScriptChanges) {
    this.list = list;
    this.snapshot = snapshot;
    this.zones = zones;
    this.changes = changes;
    this.walker = new Walker({ home: context.home, snapshot, changes });
    this.folders = new FolderFacts(list, snapshot, this.walker);
    this.git = new GitFacts(context, list, this.folders, changes);
  }

  add(use: PathUse): void {
    const real = this.snapshot.resolve(use.path, use.access !== "remove" || use.found !== undefined);
    if (use.git) {
      this.git.add(use.git, real);
      return;
    }
    const path = normalised(use.path);
    // A program that is not understood, or a link, may change a policy file that it only seems to read.
    const exposesPolicy = (use.mention !== undefined || use.renamed === "linked") && this.zones.isPolicy(real);
    if (!exposesPolicy && this.onlyLooksLikeAPath(use, real)) return;
    if (PER_PROCESS.test(real)) {
      const what = isChange(use) ? "write" : "read";
      this.list.add({ kind: "unknown", what, text: path, tail: real.replace(PER_PROCESS, "/") });
    }
    if (use.found && this.isFolder(real)) this.addFound(use, use.found, { path, real });
    else this.addNamed(use, { path, real }, exposesPolicy);
  }

  private isFolder(real: string): boolean {
    return this.snapshot.kindAt(real) === "folder";
  }

  private onlyLooksLikeAPath({ mention }: PathUse, real: string): boolean {
    if (!mention || this.snapshot.kindAt(real)) return false;
    const folder = parentOf(real);
    return mention === "name" || folder === "/" || !this.snapshot.kindAt(folder);
  }

  private addNamed(use: PathUse, { path, real }: ResolvedPath, exposesPolicy: boolean): void {
    const { access, via } = use;
    const fact = this.list.pathFact(access, path, real, via);
    this.list.add(fact);
    if (exposesPolicy && !isChange(use)) this.list.add(this.list.pathFact("write", path, real, via));
    const skill = access === "read" ? this.zones.skillAt(real) : undefined;
    if (skill) this.list.add({ kind: "skill", name: skill });
    if (isChange(use)) this.noteChange(use, real);
    const reachesContents = use.walk !== undefined || access === "remove" || use.renamed === "moved";
    if (use.from) this.folders.addCopies(fact, use.from);
    else if (reachesContents && this.isFolder(real))
      this.folders.sampleContents(fact, use.walk, this.list.sampler(fact, use.searches));
    // The root of a `find` that is no folder may be printed, or not.
    if (use.found) this.addFallback(use);
  }

  private noteChange({ access, from, mention }: PathUse, real: string): void {
    if (access === "write") this.snapshot.made(real);
    const takesContents = access === "remove" || from !== undefined || (mention === undefined && this.isFolder(real));
    if (takesContents) this.changes.noteReplacement(real);
    else this.changes.noteWrite(real);
  }

  /** The access goes to what a `find` or the like selects below the folder. */
  private addFound(use: PathUse, found: Walk, root: ResolvedPath): void {
    const rootFact = this.list.pathFact(use.access === "remove" ? "write" : use.access, root.path, root.real, use.via);
    this.list.add(rootFact);
    const sampler = this.list.sampler(rootFact, use.searches);
    for (const entry of this.selected(root, found, this.interestOf(use, found, root, sampler))) {
      if (use.splitIn && SPLITS_IN_XARGS.test(entry.path.slice(root.path.length))) this.addPieces(use, entry.path);
      if (isChange(use)) this.noteFoundChange(entry);
      if (!this.sampleFound(use, entry, sampler)) break;
    }
    if (use.ifNone && (!found.exact || this.selected(root, found).next().done)) this.addFallback(use);
  }

  private interestOf(use: PathUse, found: Walk, root: ResolvedPath, sampler: Sampler): Interest | undefined {
    const { access, via, walk, splitIn } = use;
    const factOf = ({ path, real }: ResolvedPath) => this.list.pathFact(access, path, real, via);
    const isSplit = ({ path }: ResolvedPath) =>
      splitIn !== undefined && SPLITS_IN_XARGS.test(path.slice(root.path.length));
    // Any read has the same few files that matter, so all share what is kept.
    if (access === "read" || found.takesAs === undefined) {
      const purpose = splitIn ? ([access, via, "split", root.path] as const) : ([access, via] as const);
      return sampler.interest({
        purpose,
        factOf,
        alsoMatters: isSplit,
        takesFolders: access !== "read" || walk !== undefined,
      });
    }
    // For a change, all of node_modules matters, so only what is taken is kept.
    return sampler.interest({
      purpose: [access, via, found.takesAs, root.path, splitIn !== undefined],
      factOf,
      onlyAmong: ({ path }, kind) =>
        found.takes?.({ names: below(path, root.path).split("/"), isFolder: kind === "folder" }) !== false,
      alsoMatters: (entry, kind) => kind === "folder" || isSplit(entry),
    });
  }

  private *selected(root: ResolvedPath, found: Walk, interest?: Interest): Generator<WalkedEntry> {
    const top = { ...root, names: [], isFolder: true, isLink: false };
    if (found.takes?.(top) !== false) yield top;
    yield* this.walker.entriesBelow(root, found, interest);
  }

  /** Of the files, only dotfiles are noted: they steer later commands, and memory must follow folders. */
  private noteFoundChange({ real, isFolder }: WalkedEntry): void {
    if (isFolder) this.changes.noteReplacement(real);
    else if (baseName(real)[0] === ".") this.changes.noteWrite(real);
  }

  private sampleFound({ access, via, walk }: PathUse, entry: WalkedEntry, sampler: Sampler): boolean {
    const fact = this.list.pathFact(
      access,
      entry.path,
      entry.isLink ? this.snapshot.resolve(entry.real) : entry.real,
      via,
    );
    if (!entry.isFolder) return sampler.offer(fact);
    if (access !== "read" && !sampler.offer(fact)) return false;
    const goesThrough = walk !== undefined || access === "remove";
    return !goesThrough || this.folders.sampleContents(fact, walk, sampler);
  }

  /** A name with a blank in it reaches the program as several arguments. */
  private addPieces({ access, via, walk, splitIn }: PathUse, path: string): void {
    const [, ...pieces] = path.replace(/["'\\]/g, "").split(/\s+/);
    for (const piece of pieces) {
      if (/^-./.test(piece)) this.list.add({ kind: "unknown", what: "code", text: `the file name ${path}` });
      else this.add({ access, path: `${splitIn}/${piece}`, via, walk, mention: "name" });
    }
  }

  /** Given no file at all, the program goes through the folder that it runs in. */
  private addFallback({ access, via, walk, ifNone, searches }: PathUse): void {
    if (ifNone) this.add({ access, path: ifNone, via, walk, searches });
  }
}
