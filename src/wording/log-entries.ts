import type { LogEntry } from "../model/entry.ts";
import type { ChangeTotals } from "../model/outcome.ts";
import { wordDuration } from "./duration.ts";
import { decisive, SIGNS, wordWhy } from "./findings.ts";
import { clip, count } from "./visible.ts";
import { wordWhereItRuns } from "./where-it-runs.ts";

export const hasFailed = ({ result, outcome }: LogEntry): boolean => result === "allow" && outcome?.failed === true;

export function signOf(entry: LogEntry): string {
  if (hasFailed(entry)) return "!";
  return entry.result === "change" ? "*" : SIGNS[entry.result];
}

export const wordResult = (entry: LogEntry): string => (hasFailed(entry) ? "failed" : entry.result);

export const wordTotals = ({ files, added, removed }: ChangeTotals): string =>
  `${count(files, "file")}${added + removed > 0 ? ` +${added} -${removed}` : ""}`;

/** How a call ended, in parts. What went as usual is not told, nor what `wordOutcome` has said. */
export function wordEnding({ outcome, facts, by }: LogEntry): string[] {
  if (!outcome) return [];
  const { failed, exit, error, durationMs, ran, hosts, refused, totals, blurred } = outcome;
  const isPlaceTold = by === "policy" && decisive(facts)?.cause === "contained";
  const failure = exit === undefined ? error?.split("\n", 1)[0] : `exit ${exit}`;
  const parts = [
    failed && failure && clip(failure, 80),
    durationMs >= 1000 && wordDuration(durationMs),
    ran && !isPlaceTold && wordWhereItRuns(ran),
    hosts && `reached ${hosts.join(" ")}`,
    refused && `refused ${clip(refused.join(" "), 120)}`,
    totals && wordTotals(totals),
    blurred && "some perhaps by others",
  ];
  return parts.filter((part) => typeof part === "string" && part !== "") as string[];
}

const OUTCOMES: Partial<Record<LogEntry["resolution"], string>> = {
  user_approved: "approved",
  user_approved_for_session: "approved for the session",
  user_denied: "denied",
  confirmation_unavailable: "blocked: nobody to ask",
  timed_out: "blocked: no answer in time",
  withdrawn: "withdrawn",
  postponed: "postponed: it clashed with a call that ran at the same time",
  gate_error: "blocked: the gate failed",
};

const ANSWERED_BY_OPERATOR = new Set<LogEntry["resolution"]>([
  "user_approved",
  "user_approved_for_session",
  "user_denied",
]);

/** Who decided, and why. */
export function wordOutcome({ resolution, result, by, waitMs, reason, facts }: LogEntry): string {
  const finding = decisive(facts);
  if (resolution === "large_removal") return "a large removal";
  if (result === "change") return `by ${by}`;
  if (result === "ask") return `asked${finding ? `: ${wordWhy(finding)}` : ""}`;
  const wait = waitMs >= 1000 ? ` after ${wordDuration(waitMs)}` : "";
  const where = ANSWERED_BY_OPERATOR.has(resolution) ? ` in ${by}${wait}` : "";
  const granted =
    resolution === "session_approved" && finding?.rule?.scope !== "session" ? "granted for this session" : undefined;
  const outcome = OUTCOMES[resolution] ?? granted ?? (finding ? wordWhy(finding) : resolution.replaceAll("_", " "));
  return `${outcome}${where}${reason ? `: ${reason}` : ""}`;
}

const two = (number: number): string => String(number).padStart(2, "0");

/** Local time. `day` is empty for today. */
export function wordTime(iso: string, now: number): { day: string; clock: string } {
  const [time, today] = [new Date(iso), new Date(now)];
  const isToday = time.getDate() === today.getDate() && Math.abs(now - time.getTime()) < 86_400_000;
  const day = isToday ? "" : `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;
  return { day, clock: `${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}` };
}
