// A row's list of flags, parsed.
import { parseRole, type Role } from "./role.ts";

export interface Flag {
  names: string[];
  /** One for each value that it takes. */
  roles: Role[];
  /** A value counts only if it is attached. */
  optional: boolean;
  /** What a use with this flag needs: nothing, a rule, a rule for the exact call, or that and care. */
  needs: "nothing" | "rule" | "exact" | "care";
}

export type Flags = Map<string, Flag>;

const ENTRY = /^(?<names>-[^=?!]*)(?:(?<takes>[=?])(?<roleNames>[^!]*))?(?<marks>!{0,3})$/;
const CLUSTER = /^-[^-|]{2,}$/;
export const NEEDS = ["nothing", "rule", "exact", "care"] as const;

/** Throws if the entry is malformed. */
function addEntry(flags: Flags, entry: string, wholeWords: boolean): void {
  const { names, takes, roleNames, marks = "" } = ENTRY.exec(entry)?.groups ?? {};
  if (!names) throw new Error(`The table of programs has a malformed flag: "${entry}"`);
  const roles = takes ? (roleNames || "text").split("+").map(parseRole) : [];
  const optional = takes === "?";
  const needs = NEEDS[marks.length] ?? "exact";
  if (!wholeWords && CLUSTER.test(names)) {
    for (const letter of names.slice(1)) flags.set(`-${letter}`, { names: [`-${letter}`], roles, optional, needs });
    return;
  }
  const flag = { names: names.split("|"), roles, optional, needs };
  for (const name of flag.names) flags.set(name, flag);
}

const parsed = { wholeWords: new Map<string, Flags>(), letters: new Map<string, Flags>() };

/** Each list is parsed when it is first needed. Of two entries for one name, the later holds. */
export function flagsOf(spec: string, wholeWords: boolean): Flags {
  const cache = wholeWords ? parsed.wholeWords : parsed.letters;
  let flags = cache.get(spec);
  if (!flags) {
    flags = new Map();
    for (const entry of spec.match(/\S+/g) ?? []) addEntry(flags, entry, wholeWords);
    cache.set(spec, flags);
  }
  return flags;
}
