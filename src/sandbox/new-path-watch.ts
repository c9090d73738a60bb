// Decides which new guarded paths contained code may have made. Nothing tells who made a file, so time must.
import { isWithin } from "../matching/paths.ts";
import type { Containment, SandboxNotice } from "../model/containment.ts";
import type { Listings } from "./bounds/listings.ts";
import type { CheckedPath, PathJudge } from "./bounds/path-judge.ts";
import type { SurveyOrder } from "./bounds/survey.ts";
import { GuardedPaths } from "./set-aside.ts";

export interface WatchedCall {
  containment: Containment;
  judge: PathJudge;
  /** Whether another call, or the gate itself, is known to have made this guarded path. */
  isExpected?: ((path: string) => boolean) | undefined;
}

/** An unasked call whose background jobs may still run. */
interface Lingering {
  call: WatchedCall;
  guarded: GuardedPaths;
  hasJobs(): boolean;
}

export class NewPathWatch {
  private readonly listings: Listings;
  private readonly asideFolder: string;
  private readonly running = new Set<GuardedPaths>();
  private lingering: Lingering[] = [];

  constructor(listings: Listings, asideFolder: string) {
    this.listings = listings;
    this.asideFolder = asideFolder;
  }

  /** The folders that will be looked through again. */
  roots(): string[] {
    const all = [...this.running, ...this.lingering.map(({ guarded }) => guarded)];
    return all.flatMap(({ orders }) => orders.map(({ root }) => root.path));
  }

  /** Sets aside what the jobs of unasked calls may have made since the last call. */
  async sweep(): Promise<SandboxNotice[]> {
    if (this.lingering.length === 0) return [];
    const finished = this.lingering.filter(({ hasJobs }) => !hasJobs());
    await this.listings.catchUp();
    for (const { guarded } of this.lingering) await guarded.warmUp();
    // The operator may well add an env file while a dev server runs, and nothing runs one.
    const notices = this.lingering.flatMap(({ call, guarded }) =>
      this.enforce(guarded, call, ({ path }) => !call.judge.isEnvFile(path)),
    );
    // Another call may have ended meanwhile, and left a job.
    this.lingering = this.lingering.filter((each) => !finished.includes(each));
    this.renewLingering();
    return notices;
  }

  /** Returns the function to call once it has ended. The listings must be up to date. */
  callStarts(call: WatchedCall, orders: SurveyOrder[]): (hasJobs: () => boolean) => Promise<SandboxNotice[]> {
    const { basis } = call.containment;
    if (basis === "read-only") return async () => [];
    const guarded = new GuardedPaths(this.listings, call.judge, orders);
    this.running.add(guarded);
    return async (hasJobs) => {
      await this.listings.catchUp();
      await guarded.warmUp();
      this.running.delete(guarded);
      const notices = this.enforce(guarded, call, ({ isPolicy }) => basis === "unasked" || isPolicy);
      if (basis === "unasked" && hasJobs()) this.lingering.push({ call, guarded, hasJobs });
      this.renewLingering();
      return notices;
    };
  }

  /** What a call on the host has made is not new. */
  async hostCallEnded(): Promise<void> {
    if (this.lingering.length > 0) await this.listings.catchUp();
    this.renewLingering();
  }

  private renewLingering(): void {
    for (const each of this.lingering) each.guarded = each.guarded.renewed();
  }

  private enforce(guarded: GuardedPaths, call: WatchedCall, counts: (path: CheckedPath) => boolean): SandboxNotice[] {
    const writes = call.containment.paths.filter(({ access }) => access === "write" || access === "remove");
    const isCleared = (made: string) => writes.some(({ path, real = path }) => isWithin(real, made) || path === made);
    const isSuspect = (made: CheckedPath) => counts(made) && !isCleared(made.path) && !call.isExpected?.(made.path);
    return guarded.enforce(isSuspect, `${this.asideFolder}/${new Date().toISOString().replaceAll(":", "-")}`);
  }
}
