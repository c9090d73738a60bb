// What the interpreter asked and reported while it described one script, so that this can be done again without it.

import { isDeepStrictEqual } from "node:util";
import type { Fact } from "../../model/fact.ts";
import type { DiskAccess, PathUse } from "../disk-access.ts";
import type { GitSetup } from "../git-effect.ts";

/** Repeats a report, or a question. False if the answer is now another. */
export type Step = (disk: DiskAccess) => boolean;

const reporting =
  (report: (disk: DiskAccess) => void): Step =>
  (disk) => {
    report(disk);
    return true;
  };

/** A walk's own tests may look at the call that they were made for. */
const isPlainData = ({ walk, found }: PathUse): boolean =>
  found === undefined && Object.values(walk ?? {}).every((value) => typeof value !== "function");

/** Passes everything on to `disk`. */
export class Recording implements DiskAccess {
  readonly home: string;
  readonly agentDir: string;
  readonly cwd: string;
  private readonly disk: DiskAccess;
  /** The interpreter fills a fact in after it has added it, so each is copied only at the end. */
  private readonly events: (Step | Fact)[] = [];
  private canBeRepeated = true;

  constructor(disk: DiskAccess) {
    this.disk = disk;
    this.home = disk.home;
    this.agentDir = disk.agentDir;
    this.cwd = disk.cwd;
  }

  /** Once the script has been described. Undefined if an answer was too large to keep, or not plain data. */
  steps(): Step[] | undefined {
    if (!this.canBeRepeated) return undefined;
    return this.events.map((event) => (typeof event === "function" ? event : adding({ ...event })));
  }

  get tmpdirVariable(): string | undefined {
    return this.ask((disk) => disk.tmpdirVariable);
  }

  get revision(): number {
    return this.ask((disk) => disk.revision);
  }

  get hasUnseenChanges(): boolean {
    return this.ask((disk) => disk.hasUnseenChanges);
  }

  hasVariable(name: string): boolean {
    return this.ask((disk) => disk.hasVariable(name));
  }

  kindOf(path: string): "folder" | "file" | undefined {
    return this.ask((disk) => disk.kindOf(path));
  }

  realPath(path: string): string {
    return this.ask((disk) => disk.realPath(path));
  }

  gitRoot(folder: string): string | undefined {
    return this.ask((disk) => disk.gitRoot(folder));
  }

  programAt(path: string): "gatehouse" | "pi" | undefined {
    return this.ask((disk) => disk.programAt(path));
  }

  ripgrepConfig(): string[] | undefined {
    return this.ask((disk) => disk.ripgrepConfig())?.slice();
  }

  namesIn(folder: string): readonly string[] {
    this.canBeRepeated = false;
    return this.disk.namesIn(folder);
  }

  textOf(path: string): string | undefined {
    this.canBeRepeated = false;
    return this.disk.textOf?.(path);
  }

  gitSetup(folder: string): GitSetup {
    this.canBeRepeated = false;
    return this.disk.gitSetup(folder);
  }

  link(path: string, target: string): void {
    this.report((disk) => disk.link(path, target));
  }

  touch(use: PathUse): void {
    this.canBeRepeated &&= isPlainData(use);
    this.report((disk) => disk.touch(use));
  }

  workIn(folder: string): void {
    this.report((disk) => disk.workIn(folder));
  }

  add(fact: Fact): void {
    this.disk.add(fact);
    this.events.push(fact);
  }

  private ask<T>(question: (disk: DiskAccess) => T): T {
    const answer = question(this.disk);
    this.events.push((disk) => isDeepStrictEqual(question(disk), answer));
    return answer;
  }

  private report(report: (disk: DiskAccess) => void): void {
    report(this.disk);
    this.events.push(reporting(report));
  }
}

/** Each call gets a copy, since its circumstances are later marked on its facts. */
const adding = (fact: Fact): Step => reporting((disk) => disk.add({ ...fact }));
