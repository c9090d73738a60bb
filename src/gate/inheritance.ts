// What the Pis above this one add to its session: their modes, their pause and their projects' policies.

import { PolicyReader } from "../config/reader.ts";
import { type Ancestor, type Lineage, startedByAgent, strictestMode } from "../link/lineage.ts";
import { readStatus } from "../link/roster.ts";
import { isDead } from "../link/sockets.ts";
import { isWithin } from "../matching/paths.ts";
import type { PiStatus } from "../model/ask.ts";
import type { Mode, ModeState, Policy, Session } from "../model/policy.ts";
import { modeInForce, modeOf } from "../policy/mode.ts";

type Inherited = Pick<Session, "mode" | "inheritedMode" | "paused" | "parentPolicies">;

/** Undefined for a subagent that only follows its own parent. */
function modeOfAncestor({ own, isSubagent }: Ancestor, policy: Policy, now: number): Mode | undefined {
  const mode = modeOf(own, "global", now)?.mode;
  return isSubagent && !mode ? undefined : modeInForce(policy, { now, mode }).mode;
}

function ownModeIn({ ownMode: mode, until }: PiStatus): ModeState {
  return mode && until !== undefined ? { timed: { mode, until: new Date(until).toISOString() } } : { mode };
}

export class Inheritance {
  private readonly lineage: Lineage;
  private readonly own: PolicyReader;
  private readonly readers: Map<string, PolicyReader>;

  constructor(lineage: Lineage, own: PolicyReader) {
    this.lineage = lineage;
    this.own = own;
    this.readers = new Map([[own.piFolders.cwd, own]]);
  }

  /** `mode` is for a session that has none of its own. The ancestors' files are read fresh. */
  at(now: number): Inherited {
    const { lineage } = this;
    const ancestors = lineage.ancestors();
    if (ancestors.length === 0) return { inheritedMode: lineage.passedMode };
    const modes = [lineage.passedMode];
    const parentPolicies = new Set<Policy>();
    let paused = lineage.isPausedAbove();
    for (const ancestor of ancestors) {
      const reader = this.readerAt(ancestor.cwd);
      const policy = reader.read();
      modes.push(modeOfAncestor(ancestor, policy, now));
      if (reader !== this.own) parentPolicies.add(policy);
      // What an ancestor has said since can only tighten what it passed on.
      const latest = this.latestStatusOf(ancestor);
      if (!latest) continue;
      modes.push(modeOfAncestor({ ...ancestor, own: ownModeIn(latest) }, policy, now));
      // Nobody could end the pause of a Pi that has gone.
      paused ||= latest.paused && !isDead(latest.id);
    }
    const inheritedMode = strictestMode(modes);
    return {
      mode: this.follows(inheritedMode, ancestors) ? inheritedMode : undefined,
      inheritedMode,
      paused,
      parentPolicies: [...parentPolicies],
    };
  }

  /** Undefined for an ancestor in this process, which is seen as it stands. */
  private latestStatusOf(ancestor: Ancestor): PiStatus | undefined {
    const { self, passedAncestors } = this.lineage;
    if (ancestor.session === undefined || !passedAncestors.includes(ancestor)) return undefined;
    return readStatus(self.agentDir, ancestor.session);
  }

  /** A subagent takes a looser mode from its parent too. But acceptEdits was given for one project, and stays there. */
  private follows(mode: Mode | undefined, ancestors: Ancestor[]): boolean {
    const { self, parents, environment } = this.lineage;
    if (!self.isSubagent || (parents.length === 0 && startedByAgent(self.agentDir, environment))) return false;
    const sharesProject = ({ cwd, isSubagent }: Ancestor) =>
      !isSubagent && (isWithin(self.cwd, cwd) || this.own.project.owner === this.readerAt(cwd).project.owner);
    return mode !== "acceptEdits" || ancestors.some(sharesProject);
  }

  private readerAt(cwd: string): PolicyReader {
    const reader = this.readers.get(cwd) ?? new PolicyReader({ ...this.own.piFolders, cwd });
    this.readers.set(cwd, reader);
    return reader;
  }
}
