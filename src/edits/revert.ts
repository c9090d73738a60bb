// Showing and taking back what calls changed, by the ids of the log.
import type { AttributedChange } from "../checkpoints/attribution.ts";
import { outcomeOfChanges, reasonLeftOut, worthListing } from "../checkpoints/changed-files.ts";
import { Checkpoints, type ListedCall, type Reverted } from "../checkpoints/checkpoints.ts";
import type { Attempt } from "../checkpoints/failure.ts";
import type { CombinedChange } from "../checkpoints/patch.ts";
import type { PiFolders } from "../config/locate.ts";
import { newId } from "../log/entry.ts";
import { findEntry } from "../log/search.ts";
import { logFolder } from "../log/segments.ts";
import { shortPath } from "../matching/paths.ts";
import type { LogEntry } from "../model/entry.ts";
import { Refusal } from "../model/errors.ts";
import { type ChangedFile, totalsOf } from "../model/outcome.ts";
import { wordCheckpointFailure, wordConflict, wordDoubt, wordLeftOut, wordList } from "../wording/checkpoints.ts";
import { wordTotals } from "../wording/log-entries.ts";
import { count } from "../wording/visible.ts";
import { logChange, type Operator, type Outcome } from "./operator.ts";

/** One call; all that its agent did from that call on; or all that one Pi session did. */
export type CallRange = { call: string } | { since: string } | { session: string };

interface Chosen {
  checkpoints: Checkpoints;
  /** Oldest first. */
  calls: ListedCall[];
}

function orRefuse<T>(attempt: Attempt<T>): T {
  if (!attempt.ok) throw new Refusal(`Checkpoints cannot be used: ${wordCheckpointFailure(attempt)}.`);
  return attempt;
}

async function oneCall(id: string, piFolders: PiFolders): Promise<Chosen | undefined> {
  const checkpoints = Checkpoints.holding(id, piFolders);
  if (!checkpoints) return undefined;
  const { calls } = orRefuse(await checkpoints.calls({ id }));
  if (calls.length > 0) return { checkpoints, calls };
  if (Checkpoints.holding(id, piFolders)) throw new Refusal(`The call ${id} has not ended yet.`);
  return undefined;
}

async function callsOfAgent(agent: string, since: number, piFolders: PiFolders): Promise<Chosen | undefined> {
  const checkpoints = Checkpoints.usedBy(agent, since, piFolders);
  if (!checkpoints) return undefined;
  const { calls } = orRefuse(await checkpoints.calls({ agent, since }));
  return { checkpoints, calls: calls.filter(({ reverted }) => !reverted) };
}

/** For an id that no store has. */
function loggedCall(id: string, piFolders: PiFolders): LogEntry {
  const entry = findEntry(logFolder(piFolders), id);
  if (!entry)
    throw new Refusal(`No call has the id "${id}". \`gatehouse log\` shows each call's id at the end of its line.`);
  return entry;
}

/** Undefined if nothing in the range has changed a file. */
async function choose(range: CallRange, piFolders: PiFolders): Promise<Chosen | undefined> {
  if ("session" in range) return callsOfAgent(range.session, 0, piFolders);
  const id = "call" in range ? range.call : range.since;
  const direct = await oneCall(id, piFolders);
  const entry = direct ? undefined : loggedCall(id, piFolders);
  const chosen = entry ? await oneCall(entry.call ?? entry.id, piFolders) : direct;
  if (!chosen && entry?.outcome?.totals) throw new Refusal(`The checkpoint of ${id} has been pruned.`);
  if ("call" in range) return chosen;
  const [first] = chosen?.calls ?? [];
  const agent = first ? first.agent : entry?.session;
  if (!agent) throw new Refusal(`${id} is no call of an agent, so there is nothing to go on from.`);
  return callsOfAgent(agent, first?.startedAt ?? Date.parse(entry?.time ?? ""), piFolders);
}

export interface CallsDiff {
  calls: string[];
  changes: CombinedChange[];
  /** In git's format, with paths from the project's root. */
  patch: string;
}

/** Throws a `Refusal` if the id is unknown or its checkpoint is gone. */
export async function diffOf(piFolders: PiFolders, range: CallRange): Promise<CallsDiff> {
  const chosen = await choose(range, piFolders);
  const calls = chosen?.calls.map(({ id }) => id) ?? [];
  const { changes = [], patch = "" } = chosen ? orRefuse(await chosen.checkpoints.diff(calls)) : {};
  return { calls, changes: worthListing(changes), patch };
}

/** What the operator must know besides that it worked. */
function remarksOn({ merged, notRestored, leftAlone, doubtful }: Reverted, here: PiFolders): string[] {
  const named = (changes: AttributedChange[]) =>
    worthListing(changes).map((change) => {
      const reason = reasonLeftOut(change);
      const why = reason ? wordLeftOut(reason) : change.doubt && wordDoubt(change.doubt);
      return `${shortPath(change.path, here)} (${why})`;
    });
  const remarks: [string, string[]][] = [
    ["Later edits were kept in", merged.map((path) => shortPath(path, here))],
    ["In no checkpoint, so not taken back:", named(notRestored)],
    ["Left alone:", named(leftAlone)],
    ["Taken back too:", named(doubtful)],
  ];
  return remarks.flatMap(([lead, items]) => (items.length > 0 ? `${lead} ${wordList([...new Set(items)])}.` : []));
}

/** A conflict is a `Refusal` that names the files. With `everything`, others' changes during the calls go too. */
export async function revertCalls(
  operator: Operator,
  range: CallRange,
  everything = false,
): Promise<Outcome & { id?: string; files?: ChangedFile[] }> {
  const { piFolders } = operator;
  const chosen = await choose(range, piFolders);
  if (!chosen || chosen.calls.length === 0) return { changed: false, message: "There is no change to take back." };
  if (!everything && chosen.calls.every(({ reverted }) => reverted))
    return { changed: false, message: "That call has been taken back already." };
  const reverts = chosen.calls.map((call) => call.id);
  const id = newId();
  const result = await chosen.checkpoints.revert(reverts, { id, everything });
  if (!result.ok && result.cause === "conflict") {
    const files = result.conflicts.map(({ path, cause }) => `${shortPath(path, piFolders)} (${wordConflict(cause)})`);
    throw new Refusal(`Nothing was taken back, because of a conflict in ${wordList(files)}.`);
  }
  if (!result.ok) throw new Refusal(`Nothing was taken back: ${wordCheckpointFailure(result)}.`);
  const remarks = remarksOn(result, piFolders);
  if (result.changes.length === 0)
    return { changed: false, message: ["Nothing needed changing.", ...remarks].join(" ") };
  const files = outcomeOfChanges(result.changes, piFolders.cwd).changes ?? [];
  const totals = totalsOf(files);
  const label = `Took back ${reverts.length === 1 ? reverts[0] : count(reverts.length, "call")}: ${wordTotals(totals)}`;
  const warning = logChange(operator, "reverted", label, { id, reverts });
  const message = [`${label}.`, ...remarks, `To undo this: gatehouse revert ${id}${warning}`].join(" ");
  return { changed: true, message, id, files };
}
