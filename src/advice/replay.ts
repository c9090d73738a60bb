import type { Decision, Mode, Policy } from "../model/policy.ts";
import type { Verdict } from "../model/verdict.ts";
import { strictness } from "../model/verdict.ts";
import { type PastCall, rejudge } from "./history.ts";

export interface Shift {
  past: PastCall;
  from: Decision;
  /** Where it ran before, if that is known. */
  ran: Verdict["runs"];
  verdict: Verdict;
  loosened: boolean;
}

export interface Replay {
  after: Policy;
  /** What to compare with. By default, the verdict that each call got then. */
  before?: Policy | undefined;
  /** By default each call is judged in the mode that it was made in. */
  mode?: Mode | undefined;
  now: number;
}

type Ruled = Pick<Verdict, "decision" | "runs">;

/** A preview is worked out on each key, against the same policy. */
const verdicts = new WeakMap<Policy, WeakMap<PastCall, Ruled>>();

function verdictUnder(policy: Policy, past: PastCall, now: number): Ruled {
  return rejudge(past, policy, past.mode, now);
}

function rememberedVerdictUnder(policy: Policy, past: PastCall, now: number): Ruled {
  const known = verdicts.get(policy) ?? new WeakMap<PastCall, Ruled>();
  const { decision, runs } = known.get(past) ?? verdictUnder(policy, past, now);
  verdicts.set(policy, known.set(past, { decision, runs }));
  return { decision, runs };
}

/** Undefined if the call would get the same decision, and run in the same place. */
export function shiftOf(
  past: PastCall,
  { after, before, mode, now }: Replay,
  judgeBefore = verdictUnder,
): Shift | undefined {
  const { decision: from, runs: ran } = before
    ? judgeBefore(before, past, now)
    : { decision: past.was, runs: undefined };
  if (from === undefined) return undefined;
  const verdict = rejudge(past, after, mode ?? past.mode, now);
  if (from !== verdict.decision)
    return { past, from, ran, verdict, loosened: strictness(verdict) < strictness({ decision: from }) };
  const moves = before !== undefined && from !== "deny" && (ran === "contained") !== (verdict.runs === "contained");
  return moves ? { past, from, ran, verdict, loosened: ran === "contained" } : undefined;
}

/** Loosened ones first, and among them those that the operator refused. */
export const byWeight = (a: Shift, b: Shift): number =>
  Number(b.loosened) - Number(a.loosened) ||
  Number(b.past.refused) - Number(a.past.refused) ||
  b.past.times - a.past.times;

export const replay = (history: readonly PastCall[], options: Replay): Shift[] =>
  history.flatMap((past) => shiftOf(past, options, rememberedVerdictUnder) ?? []).sort(byWeight);

export const timesOf = (shifts: readonly Shift[]): number => shifts.reduce((sum, { past }) => sum + past.times, 0);
