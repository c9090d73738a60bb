// Past calls of this project, from the log and from Pi's own session files.

import { locateProject, type PiFolders, realPath } from "../config/locate.ts";
import type { PolicyReader } from "../config/reader.ts";
import { describe } from "../facts/describe.ts";
import { callContextOf } from "../judge/judge.ts";
import { EVERYTHING, type Filter } from "../log/filter.ts";
import type { Offsets } from "../log/follow.ts";
import { sessionCalls } from "../log/pi-sessions.ts";
import { searchLog } from "../log/search.ts";
import { logFolder } from "../log/segments.ts";
import { isWithin } from "../matching/paths.ts";
import type { LogEntry } from "../model/entry.ts";
import { type PastCall, policyIn, sessionOf, toPastCall } from "./history.ts";

/** Whether a Pi in some folder was under this project's rules. */
export function projectTest({ piFolders, project }: PolicyReader): (cwd: string) => boolean {
  const known = new Map<string, boolean>();
  return (cwd) => {
    if (!known.has(cwd)) {
      const real = cwd[0] === "/" ? realPath(cwd) : undefined;
      const theirs = real === undefined ? undefined : locateProject({ ...piFolders, cwd: real });
      known.set(
        cwd,
        theirs?.personalFolder === project.personalFolder ||
          (real !== undefined && isWithin(real, project.root) && theirs?.copy.file === undefined),
      );
    }
    return known.get(cwd) === true;
  };
}

export interface HistoryOptions {
  filter?: Filter;
  /** Also the calls that only Pi's session files hold. They are described against today's disk. */
  sessions?: boolean;
  /** Also what the operator refused in other projects. */
  allRefusals?: boolean;
}

/** Newest first, in batches small enough to pause between. */
export function* pastCalls(
  reader: PolicyReader,
  { filter = EVERYTHING, sessions, allRefusals }: HistoryOptions = {},
): Generator<PastCall[]> {
  const policy = reader.read();
  const isOurs = projectTest(reader);
  const logged = new Set<string | null>();
  for (const entries of searchLog(logFolder(policy), { filter, newestFirst: true, withOutcomes: false })) {
    const ours = entries.filter(({ cwd, resolution }) => isOurs(cwd) || (allRefusals && resolution === "user_denied"));
    for (const { session, toolCallId } of sessions ? ours : []) logged.add(`${session} ${toolCallId}`);
    yield ours.flatMap((entry) => toPastCall(entry) ?? []);
  }
  if (!sessions) return;
  const described = new Map<string, PastCall["facts"]>();
  for (const calls of sessionCalls(policy.agentDir, isOurs)) {
    const cwd = realPath(calls[0]?.cwd ?? "/");
    yield calls.flatMap(({ session, toolCallId, tool, input, refused }) => {
      if (logged.has(`${session} ${toolCallId}`)) return [];
      const past = { call: { tool, input }, cwd, agent: undefined, mode: undefined, was: undefined, refused, times: 1 };
      const key = `${cwd} ${tool} ${input.command ?? input.path ?? JSON.stringify(input)}`;
      try {
        const context = () =>
          callContextOf(
            tool,
            policyIn(policy, cwd),
            reader.guarded,
            sessionOf(past, undefined, Date.now(), policy),
            {},
          );
        const facts = described.get(key) ?? describe(past.call, context());
        described.set(key, facts);
        return { ...past, facts };
      } catch {
        // Pi refused such a call too, such as a file URL of another host.
        return [];
      }
    });
  }
}

const USAGE_DEPTH = 100_000;

/** The entries that hit counts are taken from, newest first. */
export function* newestEntries(piFolders: PiFolders, upTo?: Offsets): Generator<LogEntry[]> {
  let seen = 0;
  for (const entries of searchLog(logFolder(piFolders), {
    filter: EVERYTHING,
    newestFirst: true,
    upTo,
    withOutcomes: false,
  })) {
    yield entries;
    seen += entries.length;
    if (seen >= USAGE_DEPTH) return;
  }
}
