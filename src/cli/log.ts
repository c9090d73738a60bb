import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { parseFilter } from "../log/filter.ts";
import { Follower } from "../log/follow.ts";
import { searchLog } from "../log/search.ts";
import { logFolder } from "../log/segments.ts";
import type { LogEntry } from "../model/entry.ts";
import { Refusal } from "../model/errors.ts";
import type { OutcomeLine } from "../model/outcome.ts";
import { wordPi } from "../wording/agents.ts";
import { wordCall } from "../wording/findings.ts";
import { signOf, wordEnding, wordOutcome, wordResult, wordTime } from "../wording/log-entries.ts";
import { clip, visible, visibleJson } from "../wording/visible.ts";
import { output, piFolders } from "./output.ts";

const FOLLOW_MS = 100;
const BEFORE_FOLLOWING = 20;
const MOST_RUNNING = 1000;

function lineOf(entry: LogEntry, home: string, now: number): string {
  const { day, clock } = wordTime(entry.time, now);
  const what = clip(wordCall(entry, { cwd: entry.cwd, home }), 300);
  const who = wordPi({ cwd: entry.cwd, agent: entry.agent ?? undefined });
  const ending = wordEnding(entry).join(", ");
  const why = `(${wordOutcome(entry)}${ending && `; ${ending}`})`;
  const when = `${day && `${day} `}${clock}`;
  const id = entry.call ?? entry.id;
  return visible(
    `${when} ${signOf(entry)} ${wordResult(entry).padEnd(6)} ${who}  ${entry.tool}  ${what}  ${why}  ${id}`,
  );
}

/** Remembers the calls that are still running, to show one again if it fails or changes files. */
class RunningCalls {
  private readonly byId = new Map<string, LogEntry>();

  /** `entries` are those that came with the outcomes. */
  ended(entries: LogEntry[], outcomes: OutcomeLine[]): LogEntry[] {
    for (const entry of entries) if (entry.result === "allow" && !entry.outcome) this.byId.set(entry.id, entry);
    for (const id of [...this.byId.keys()].slice(0, -MOST_RUNNING)) this.byId.delete(id);
    return outcomes.flatMap(({ call, outcome }) => {
      const entry = this.byId.get(call);
      this.byId.delete(call);
      return entry && (outcome.failed || outcome.totals) ? { ...entry, outcome } : [];
    });
  }
}

interface LogOptions {
  review?: boolean;
  follow?: boolean;
  since?: string;
  lines?: string;
}

/** How many of the newest entries to show. Undefined for all. */
function mostEntries({ lines, follow, since }: LogOptions): number | undefined {
  if (lines === undefined) return follow && since === undefined ? BEFORE_FOLLOWING : undefined;
  if (!/^\d+$/.test(lines)) throw new Refusal(`--lines takes a number, not "${lines}".`);
  return Number(lines);
}

/** The shell has removed the quotes that kept a phrase together. */
function queryOf(terms: string[], since: string | undefined): string {
  const quoted = terms.map((term) => (terms.length > 1 && /\s/.test(term) ? `"${term}"` : term));
  return (since === undefined ? quoted : [...quoted, `since:"${since}"`]).join(" ");
}

export async function log(terms: string[], options: LogOptions): Promise<void> {
  const here = piFolders();
  const folder = logFolder(here);
  const query = queryOf(terms, options.since);
  const filter = parseFilter(query, { review: options.review === true, now: Date.now() });
  const most = mostEntries(options);
  let printed = 0;
  const write = async (entries: LogEntry[]) => {
    const now = Date.now();
    printed += entries.length;
    const text = entries
      .map((entry) => `${output.json ? visibleJson(entry) : lineOf(entry, here.home, now)}\n`)
      .join("");
    if (text !== "" && !process.stdout.write(text)) await once(process.stdout, "drain");
  };

  const follower = options.follow ? new Follower(folder) : undefined;
  const newest: LogEntry[] = [];
  for (const entries of searchLog(folder, { filter, newestFirst: most !== undefined, upTo: follower?.offsets })) {
    if (most === undefined) await write(entries);
    else if (newest.push(...entries) >= most) break;
  }
  await write(newest.slice(0, most).reverse());
  const running = new RunningCalls();
  running.ended(newest.slice(0, most), []);
  while (follower) {
    await setTimeout(FOLLOW_MS);
    const entries = follower.poll();
    // A program that reads the JSON gets each entry once.
    const again = output.json ? [] : running.ended(entries, follower.outcomes);
    await write([...again, ...entries].filter(filter.accepts));
  }
  if (printed === 0 && !output.json)
    process.stderr.write(query !== "" || options.review ? "No entry matches.\n" : "The log is empty.\n");
}
