// Whether what a call would destroy could be brought back. Synchronous, and the store is not opened.

import type { Stats } from "node:fs";
import { namesOf } from "../matching/glob.ts";
import { baseName, below, childOf, isWithin } from "../matching/paths.ts";
import type { LeftOutPath } from "../model/checkpoint.ts";
import { namesIn, statsAt } from "./on-disk.ts";
import { type Branch, type CheckpointedProject, Selection, whyNotKept } from "./selection.ts";
import { isDisposable } from "./version.ts";

const MOST_ENTRIES = 50_000;
const BELONGS_WITH_LOGS = /[._-]log([._-]|$)|\.(out|err|pid)$|^\.(git)?keep$/;

/** `recoverable` also holds where nothing exists, and where the rest of a folder is disposable. */
export type Recovery = { kind: "recoverable" } | { kind: "disposable" } | { kind: "lost"; lost: LeftOutPath[] };

export const isLost = ({ reason }: LeftOutPath): boolean =>
  reason === "unchecked" || reason === "among-logs" || !isDisposable(reason);

/** No snapshot is taken of the home folder, or of a folder above it. */
export const isTooWide = ({ root, home }: CheckpointedProject): boolean => isWithin(home, root);

class LossSurvey {
  readonly leftOut: LeftOutPath[] = [];
  entries = 0;
  private readonly selection: Selection;

  constructor(project: CheckpointedProject) {
    this.selection = new Selection(project);
  }

  /** Follows `route` down from the branch, and then looks at everything. */
  visit(parent: Branch, names: readonly string[], route: readonly string[]): void {
    for (const name of route.length > 0 ? route.slice(0, 1) : names) {
      if (++this.entries > MOST_ENTRIES) return;
      const path = childOf(parent.path, name);
      const stats = statsAt(path);
      const reason = typeof stats === "string" ? stats : this.look(parent, path, stats, route.slice(1));
      if (reason && reason !== "absent") this.leftOut.push({ path, reason });
    }
  }

  private look(
    parent: Branch,
    path: string,
    stats: Stats,
    route: string[],
  ): LeftOutPath["reason"] | "absent" | undefined {
    if (!stats.isDirectory()) {
      const reason = this.selection.whyLeftOut(parent, path, stats);
      return reason === "log" && stats.isFile() && !BELONGS_WITH_LOGS.test(baseName(path)) ? "among-logs" : reason;
    }
    const names = namesIn(path);
    if (typeof names === "string") return names;
    const branch = this.selection.enter(parent, path, names);
    if (branch === "log") this.visit({ path, parent, disposable: branch }, names, route);
    if (typeof branch === "string") return branch;
    this.visit(branch, names, route);
    return undefined;
  }
}

function recoveryFrom(path: string, leftOut: LeftOutPath[]): Recovery {
  const lost = leftOut.filter(isLost);
  if (lost.length > 0) return { kind: "lost", lost };
  return { kind: leftOut.some((each) => isWithin(path, each.path)) ? "disposable" : "recoverable" };
}

/**
 * For each path that a call would remove or overwrite, under a snapshot of the project. The paths have their folders
 * resolved: the last name may be a link, which then stands for itself.
 */
export function recoveryOf(paths: readonly string[], project: CheckpointedProject): Recovery[] {
  const { root } = project;
  const survey = new LossSurvey(project);
  return paths.map((path) => {
    if (statsAt(path) === "absent") return { kind: "recoverable" };
    if (!isWithin(path, root) || isTooWide(project)) return recoveryFrom(path, [{ path, reason: "outside-project" }]);
    const names = path === root ? namesIn(root) : [];
    if (typeof names === "string") return recoveryFrom(path, [{ path, reason: "unreadable" }]);
    survey.visit({ path: root }, names, namesOf(below(path, root)));
    const leftOut = survey.leftOut.splice(0);
    return recoveryFrom(path, survey.entries > MOST_ENTRIES ? [...leftOut, { path, reason: "unchecked" }] : leftOut);
  });
}

/** For a file that the call names to `begin`. Such a file is kept wherever it lies. */
export function recoveryOfFile(path: string, project: CheckpointedProject): Recovery {
  const stats = statsAt(path);
  if (stats === "absent") return { kind: "recoverable" };
  if (stats !== "unreadable" && stats.isDirectory()) return recoveryOf([path], project)[0] as Recovery;
  const reason = stats === "unreadable" ? stats : whyNotKept(path, stats, project);
  return recoveryFrom(path, reason ? [{ path, reason }] : []);
}
