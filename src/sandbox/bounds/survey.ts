// Finds the paths below a folder that the policy treats otherwise than their parent. Only what changed is judged again.
import type { Dirent } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Concern } from "../../facts/call-context.ts";
import { childOf } from "../../matching/paths.ts";
import { mayBeSecret } from "../../secrets/files.ts";
import type { ListedFolder, Listing, Listings } from "./listings.ts";
import type { CheckedPath, PathJudge, PathKind } from "./path-judge.ts";

export interface SurveyOrder {
  root: CheckedPath;
  /** The most entries to look at. The nearest come first. */
  limit: number;
  /** It lies in a system folder or a toolchain. */
  inToolchain: boolean;
}

export interface Surveyed {
  exceptions: CheckedPath[];
  isWhole: boolean;
}

interface JudgedListing {
  exceptions: CheckedPath[];
  subfolders: { name: string; judged: CheckedPath }[];
  /** Files that are secret or not by what they hold, which can change while their folder does not. */
  doubtful: string[];
}

/** A folder that cannot be listed could hold anything. */
export const UNLISTABLE: Concern = { denied: false };

/** Large, and filled with hashes and the names of branches. */
const NAMED_BY_GIT = /\/\.git\/(.*\/)?(objects|refs|logs)$/;

/** Git takes a folder that looks like this for a repository, and runs what its config names. It is guarded as `.git` is. */
const BARE_REPOSITORY: Concern = { denied: false };
const STEERS_GIT = new Set(["HEAD", "commondir", "config", "hooks"]);

const isBareRepository = (entries: readonly Dirent[]): boolean =>
  entries.some(({ name }) => name === "HEAD") && entries.some(({ name }) => name === "objects" || name === "commondir");

const NEW_ENTRIES_IN_A_STEP = 2000;

const judgedListings = new WeakMap<PathJudge, WeakMap<Listing, JudgedListing>>();

const differs = (a: CheckedPath, b: CheckedPath): boolean => a.read !== b.read || a.write !== b.write;

export function kindOf(entry: Pick<Dirent, "isDirectory" | "isSymbolicLink" | "isSocket">): PathKind {
  if (entry.isDirectory()) return "folder";
  if (entry.isSymbolicLink()) return "link";
  return entry.isSocket() ? "socket" : "file";
}

export class Survey {
  private readonly listings: Listings;
  private readonly judge: PathJudge;
  private readonly order: SurveyOrder;
  private readonly allowsSomePaths: boolean;
  private readonly kept: WeakMap<Listing, JudgedListing>;
  private newEntries = 0;

  constructor(listings: Listings, judge: PathJudge, order: SurveyOrder) {
    this.listings = listings;
    this.judge = judge;
    this.order = order;
    this.allowsSomePaths = judge.rules.some(({ rule }) => rule.decision === "allow");
    this.kept = judgedListings.get(judge) ?? new WeakMap();
    judgedListings.set(judge, this.kept);
  }

  run(): Surveyed {
    const steps = this.steps();
    let step = steps.next();
    while (!step.done) step = steps.next();
    return step.value;
  }

  /** Undefined if much of the folder has not been judged before. */
  runIfQuick(): Surveyed | undefined {
    const step = this.steps().next();
    return step.done ? step.value : undefined;
  }

  /** The first survey of a large tree takes seconds. This makes it without freezing Pi, and `run` finds it kept. */
  async warmUp(): Promise<void> {
    for (const _ of this.steps()) await setImmediate();
  }

  private *steps(): Generator<void, Surveyed> {
    const { root, limit } = this.order;
    const exceptions: CheckedPath[] = [];
    const queue: [ListedFolder, CheckedPath][] = [[this.listings.root(root.path), root]];
    let seen = 0;
    for (const [folder, judged] of queue) {
      this.listings.refresh(folder);
      if (!folder.listing) {
        exceptions.push({ ...judged, read: UNLISTABLE });
        continue;
      }
      seen += folder.listing.size;
      if (seen > limit) return { exceptions, isWhole: false };
      const listing = this.kept.get(folder.listing) ?? (yield* this.judgeListing(folder.listing, judged));
      this.addExceptions(listing, judged, exceptions);
      for (const subfolder of listing.subfolders) queue.push([folder.child(subfolder.name), subfolder.judged]);
    }
    return { exceptions, isWhole: true };
  }

  private addExceptions(listing: JudgedListing, parent: CheckedPath, exceptions: CheckedPath[]): void {
    for (const exception of listing.exceptions) exceptions.push(exception);
    for (const path of listing.doubtful) {
      const file = this.judgePath(path, "file");
      if (differs(file, parent)) exceptions.push(file);
    }
  }

  private *judgeListing(listing: Listing, parent: CheckedPath): Generator<void, JudgedListing> {
    const entries = listing.takeEntries(parent.path);
    const judged: JudgedListing = { exceptions: [], subfolders: [], doubtful: [] };
    const isBare = !parent.write && isBareRepository(entries);
    for (const entry of entries) {
      this.judgeEntry(entry, parent, isBare, judged);
      if (++this.newEntries % NEW_ENTRIES_IN_A_STEP === 0) yield;
    }
    this.kept.set(listing, judged);
    return judged;
  }

  private judgeEntry(entry: Dirent, parent: CheckedPath, isInBareRepository: boolean, listing: JudgedListing): void {
    const path = childOf(parent.path, entry.name);
    const kind = kindOf(entry);
    if (isInBareRepository && STEERS_GIT.has(entry.name)) {
      listing.exceptions.push({ ...this.judgePath(path, kind), write: BARE_REPOSITORY });
      return;
    }
    if (kind === "file" && mayBeSecret(entry.name) && !path.includes("/node_modules/")) {
      listing.doubtful.push(path);
      return;
    }
    const judged = this.judgePath(path, kind);
    if (kind === "socket" || differs(judged, parent)) listing.exceptions.push(judged);
    if (kind === "folder" && this.enters(entry.name, judged)) listing.subfolders.push({ name: entry.name, judged });
  }

  private enters(name: string, folder: CheckedPath): boolean {
    if (folder.path === this.judge.policy.agentDir || folder.isPolicy) return false;
    if (folder.read?.denied) return this.allowsSomePaths;
    return name === "node_modules" ? this.judge.restrictsByRule : !NAMED_BY_GIT.test(folder.path);
  }

  private judgePath(path: string, kind: PathKind): CheckedPath {
    return this.order.inToolchain ? this.judge.judgeToolchain(path, kind) : this.judge.judge(path, kind);
  }
}
