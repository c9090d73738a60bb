// An entry of the log in words: a few for its row, and all for its page.

import { PEER } from "../../log/peer-log.ts";
import { fromHome } from "../../matching/paths.ts";
import type { LogEntry } from "../../model/entry.ts";
import type { Cause } from "../../model/verdict.ts";
import { wordDuration } from "../../wording/duration.ts";
import { decisive, wordFindings } from "../../wording/findings.ts";
import { hasFailed, signOf, wordEnding, wordOutcome, wordTime } from "../../wording/log-entries.ts";
import { count } from "../../wording/visible.ts";
import { changesId } from "../selectors.ts";
import type { ShownChanges, StreamRow } from "../state.ts";
import { callHeadline, commandOf, wholeCallLines } from "./call.ts";
import { changedFileLines, changesLines } from "./changes.ts";
import { partLine } from "./findings.ts";
import {
  inParagraphs,
  joinLines,
  type Line,
  type Lines,
  led,
  line,
  plainLines,
  type Span,
  span,
  TONES,
} from "./line.ts";

const BY_RESOLUTION: Partial<Record<LogEntry["resolution"], Span>> = {
  user_approved: span("you approved", "accent"),
  user_approved_for_session: span("you granted", "accent"),
  user_denied: span("you denied", "accent"),
  session_approved: span("granted", "dim"),
  auto_approved: span("bypass", "warn"),
  waiting: span("asked", "warn"),
  confirmation_unavailable: span("nobody to ask", "bad"),
  timed_out: span("timed out", "bad"),
  postponed: span("postponed", "dim"),
  withdrawn: span("withdrawn", "dim"),
  gate_error: span("gate failed", "bad"),
};

const BY_CAUSE: Partial<Record<Cause, string>> = {
  rule: "by rule",
  "read-only": "read-only",
  reading: "read-only",
  scratch: "temporary",
  outside: "outside",
  secret: "a secret",
  protected: "protected",
  "foreign-protected": "protected",
  self: "the gate",
  plan: "plan mode",
  "no-rule": "no rule",
  broken: "broken policy",
};

/** Who or what decided, in two words. */
export function deciderOf({ resolution, result, facts }: LogEntry): Span | undefined {
  if (resolution === "large_removal") return span("large removal", "warn");
  if (result === "change") return undefined;
  const cause = decisive(facts)?.cause;
  const words = (cause && BY_CAUSE[cause]) ?? (result === "allow" ? "unasked" : "denied");
  return BY_RESOLUTION[resolution] ?? span(words, result === "allow" ? "dim" : "bad");
}

export const WIDEST_ENDING = 10;

/** How it ended, where there is more to say than that it did. */
export function endingSpan(entry: LogEntry, reverted: boolean): Span | undefined {
  const totals = entry.outcome?.totals;
  if (reverted) return span("reverted", "dim");
  if (hasFailed(entry)) return span("failed", "warn", true);
  if (!totals) return undefined;
  const { added, removed, files } = totals;
  const lines = [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(" ");
  return span(
    lines && lines.length <= WIDEST_ENDING ? lines : count(files, "file"),
    removed > 2 * added ? "bad" : "good",
  );
}

/** All that a narrow row has room for. That a call ran unasked needs no remark. */
export function briefRemark(entry: LogEntry, reverted: boolean): Span | undefined {
  const [decider, ending] = [deciderOf(entry), endingSpan(entry, reverted)];
  if (!decider || decider.tone === "dim") return ending;
  if (!ending || decider.tone !== "accent") return decider;
  return { ...ending, text: `you · ${ending.text}` };
}

export function wordTook(ms: number): string {
  if (ms < 100) return "";
  return ms < 10_000 ? `${(ms / 1000).toFixed(1)}s` : wordDuration(ms);
}

export const entrySign = (entry: LogEntry): Span =>
  span(signOf(entry), hasFailed(entry) ? "warn" : TONES[entry.result], true);

/** The log names what a revert took back only by its id. */
export function entryHeadline(entry: LogEntry, home: string, tookBack?: LogEntry): string {
  if (tookBack) return tookBack.reverts ? "Took back a revert" : `Took back ${entryHeadline(tookBack, home)}`;
  const base = { cwd: entry.cwd, home };
  return typeof entry.input.change === "string" && entry.result === "change"
    ? entry.input.change
    : callHeadline(entry, base);
}

/** Who decided and why, and how it ended. */
export function verdictLines({ entry, reverted }: StreamRow): Line[] {
  const sign = entrySign({ ...entry, outcome: undefined });
  const verdict = led({ ...sign, text: `${sign.text} ` }, span(wordOutcome(entry)));
  const failed = hasFailed(entry);
  const ending = [failed && "failed", ...wordEnding(entry), reverted && "reverted"].filter(Boolean);
  if (ending.length === 0) return [verdict];
  return [
    verdict,
    led(span(failed ? "! " : "  ", "warn", true), span(ending.join(" · "), failed ? "warn" : undefined)),
  ];
}

/** With `changes`, its diff takes the place of the list of files. */
export function entryLines(row: StreamRow, home: string, now: number, changes?: ShownChanges): Lines {
  const { entry, times } = row;
  const base = { cwd: entry.cwd, home };
  const { day, clock } = wordTime(entry.time, now);
  const about = [
    `${day} ${clock}`.trim(),
    entry.mode,
    entry.agent && `agent ${entry.agent}`,
    times > 1 && `${times} times`,
    entry.by === PEER ? `from ${PEER}` : fromHome(entry.cwd, home),
    changesId(row) && `id ${changesId(row)}`,
  ];
  const files = changedFileLines(entry.outcome?.changes ?? [], entry.outcome?.totals);
  const isSummed = entry.result === "change" || commandOf(entry) !== undefined || entry.input.path !== undefined;
  return inParagraphs([
    joinLines([plainLines(entryHeadline(entry, home, row.tookBack)), isSummed ? [] : wholeCallLines(entry)]),
    verdictLines(row),
    changes?.kind === "loaded" ? changesLines(changes) : joinLines([files, changes ? changesLines(changes) : []]),
    wordFindings(entry.facts, base).map(partLine),
    [line(about.filter(Boolean).join(" · "), "dim")],
  ]);
}
