// `gatehouse diff` and `gatehouse revert`.
import { changedFile, reasonLeftOut } from "../checkpoints/changed-files.ts";
import type { CombinedChange } from "../checkpoints/patch.ts";
import { type CallRange, diffOf, revertCalls } from "../edits/revert.ts";
import { startedByAgent } from "../link/lineage.ts";
import { Refusal } from "../model/errors.ts";
import { wordChangedFile, wordDoubt, wordLeftOut } from "../wording/checkpoints.ts";
import { visible } from "../wording/visible.ts";
import { operator, output, piFolders, print } from "./output.ts";

interface RangeOptions {
  since?: string;
}

function rangeOf(id: string | undefined, { since }: RangeOptions): CallRange {
  if (id !== undefined && since === undefined) return { call: id };
  if (id === undefined && since !== undefined) return { since };
  throw new Refusal("Give either a call's id or --since ID. `gatehouse log` shows each id at the end of its line.");
}

function notesOn(change: CombinedChange): string[] {
  const { before, after, doubt, mixed } = change;
  const reason = reasonLeftOut(change);
  const [from, to] = [before, after].map((version) => version && "mode" in version && version.mode?.toString(8));
  const notes = [
    from && to && from !== to && `mode ${from} to ${to}`,
    reason && `in no checkpoint: ${wordLeftOut(reason)}`,
    doubt && wordDoubt(doubt),
    mixed && "with what others did to the same lines",
  ];
  return notes.filter((note) => typeof note === "string");
}

const withTabs = (line: string): string => line.split("\t").map(visible).join("\t");

export async function diff(id: string | undefined, options: RangeOptions): Promise<void> {
  const here = piFolders();
  const found = await diffOf(here, rangeOf(id, options));
  // The patch may hold files that the agent is not allowed to read.
  const patch = startedByAgent(here.agentDir) ? "" : found.patch;
  const changes = found.changes.map((change) => ({
    ...changedFile(change, here.cwd),
    doubt: change.doubt,
    notes: notesOn(change),
  }));
  const lines = changes.map((file) => `${wordChangedFile(file)}${file.notes.map((note) => `  (${note})`).join("")}`);
  print({ calls: found.calls, changes, patch }, () => (lines.length > 0 ? lines : ["No file was changed."]));
  if (!output.json && patch !== "") process.stdout.write(`\n${patch.split("\n").map(withTabs).join("\n")}`);
}

export async function revert(id: string | undefined, options: RangeOptions & { everything?: boolean }): Promise<void> {
  const outcome = await revertCalls(operator(), rangeOf(id, options), options.everything);
  // A save from an editor may have passed for the call's work, and only the operator can tell.
  print(outcome, () => [...(outcome.files ?? []).map(wordChangedFile), outcome.message]);
}
