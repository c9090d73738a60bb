// A path that does not exist cannot be guarded without leaving a stub. New ones are looked for afterwards instead.
import { chmodSync, renameSync, symlinkSync } from "node:fs";
import { isWithin, parentOf } from "../matching/paths.ts";
import type { SandboxNotice } from "../model/containment.ts";
import { messageOf } from "../model/errors.ts";
import { randomName } from "../model/random-name.ts";
import { parentsFirst } from "./bounds/bounds.ts";
import { followLinks, linkTargetOf, ownStatsOf } from "./bounds/links.ts";
import type { Listings } from "./bounds/listings.ts";
import type { CheckedPath, PathJudge } from "./bounds/path-judge.ts";
import { Survey, type SurveyOrder, UNLISTABLE } from "./bounds/survey.ts";
import { moveAcross } from "./move-across.ts";

const OWNER_ALL = 0o700;

function letOwnerIn(folder: string): void {
  const stats = ownStatsOf(folder);
  if (stats?.isDirectory() && (stats.mode & OWNER_ALL) !== OWNER_ALL) chmodSync(folder, stats.mode | OWNER_ALL);
}

function setAside(path: string, asideFolder: string): SandboxNotice {
  try {
    if (followLinks(parentOf(path)).links.length > 0) throw new Error("its folder became a link");
    letOwnerIn(parentOf(path));
    letOwnerIn(path);
    // The new name disarms it at once, and needs no room on the disk.
    const disarmed = `${path}-set-aside-${randomName()}`;
    renameSync(path, disarmed);
    try {
      moveAcross(disarmed, asideFolder + path);
      return { kind: "set-aside", path, to: asideFolder + path };
    } catch {
      return { kind: "set-aside", path, to: disarmed };
    }
  } catch (error) {
    return { kind: "not-set-aside", path, detail: messageOf(error) };
  }
}

/** The paths that programs may not write, as they were at one time. */
export class GuardedPaths {
  readonly orders: readonly SurveyOrder[];
  readonly judge: PathJudge;
  private readonly listings: Listings;
  /** With the target of each link. No mount can guard a link. */
  private readonly before = new Map<string, string | undefined>();

  constructor(listings: Listings, judge: PathJudge, orders: readonly SurveyOrder[]) {
    this.listings = listings;
    this.judge = judge;
    this.orders = orders.filter(({ inToolchain }) => !inToolchain);
    for (const { path, kind } of this.guardedNow())
      this.before.set(path, kind === "link" ? linkTargetOf(path) : undefined);
  }

  /** The same folders, as they are now. */
  renewed(): GuardedPaths {
    return new GuardedPaths(this.listings, this.judge, this.orders);
  }

  /** Judges what is new in these folders without freezing Pi, so that `enforce` finds it kept. */
  async warmUp(): Promise<void> {
    this.judge.lookAfresh();
    for (const order of this.orders) await new Survey(this.listings, this.judge, order).warmUp();
  }

  /** Moves each new guarded path that `isSuspect` picks into `asideFolder`, and puts guarded links back. */
  enforce(isSuspect: (path: CheckedPath) => boolean, asideFolder: string): SandboxNotice[] {
    this.judge.lookAfresh();
    const modes = new Map<string, number>();
    const notices: SandboxNotice[] = [];
    const moved: string[] = [];
    for (const guarded of parentsFirst(this.guardedBehindModes(modes))) {
      const { path } = guarded;
      if (guarded.read === UNLISTABLE && !modes.has(path)) continue;
      if (!this.isNew(guarded) || !isSuspect(guarded) || moved.some((folder) => isWithin(path, folder))) continue;
      moved.push(path);
      notices.push(setAside(path, asideFolder));
    }
    for (const [path, target] of this.before) {
      if (target !== undefined && !ownStatsOf(path) && isSuspect(this.judge.judge(path, "link")))
        notices.push(...this.restoreLink(path, target));
    }
    for (const [path, mode] of [...modes].reverse()) if (ownStatsOf(path)?.isDirectory()) chmodSync(path, mode);
    return notices;
  }

  /** A folder that was closed could hold any of them, so it is opened. `modes` gets what each had before. */
  private guardedBehindModes(modes: Map<string, number>): CheckedPath[] {
    const guarded = this.guardedNow();
    const opened = modes.size;
    for (const { path, read } of guarded) {
      const stats = read === UNLISTABLE && !this.before.has(path) && !modes.has(path) ? ownStatsOf(path) : undefined;
      if (!stats || stats.uid !== process.getuid?.()) continue;
      modes.set(path, stats.mode);
      letOwnerIn(path);
    }
    return modes.size > opened ? this.guardedBehindModes(modes) : guarded;
  }

  private isNew({ path, kind }: CheckedPath): boolean {
    if (!this.before.has(path)) return true;
    return this.before.get(path) !== (kind === "link" ? linkTargetOf(path) : undefined);
  }

  private restoreLink(path: string, target: string): SandboxNotice[] {
    try {
      if (followLinks(parentOf(path)).links.length > 0) return [];
      symlinkSync(target, path);
      return [{ kind: "link-restored", path }];
    } catch {
      // Its folder has gone too.
      return [];
    }
  }

  private guardedNow(): CheckedPath[] {
    return this.orders.flatMap((order) => {
      const { exceptions } = new Survey(this.listings, this.judge, order).run();
      return exceptions.filter(({ read, write }) => read === UNLISTABLE || (write && write !== order.root.write));
    });
  }
}
