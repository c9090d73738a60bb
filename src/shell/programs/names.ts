// Finds programs, subcommands and operands by any of their names.
import type { Row, Table } from "./row.ts";

export interface Named {
  usualName: string;
  /** A name from a row's `others` or `operandNames` has none. */
  row?: Row | undefined;
}

type NameIndex = Map<string, Named>;

function addNames(index: NameIndex, key: string, row?: Row): void {
  for (const aliases of key.match(/\S+/g) ?? []) {
    const names = aliases.split("|");
    const named = { usualName: names[0] ?? aliases, row };
    for (const name of names) index.set(name, named);
  }
}

const indexes = new Map<Table | string, NameIndex>();

/** Each index is built when it is first needed. */
export function indexOfNames(source: Table | string): NameIndex {
  let index = indexes.get(source);
  if (!index) {
    index = new Map();
    if (typeof source === "string") addNames(index, source);
    else for (const key in source) addNames(index, key, source[key]);
    indexes.set(source, index);
  }
  return index;
}

export function findSubcommand({ sub, others }: Row, word: string): Named | undefined {
  return (sub && indexOfNames(sub).get(word)) ?? (others ? indexOfNames(others).get(word) : undefined);
}

/** The one subcommand that starts with this word. npm also takes `distTag` for `dist-tag`. */
export function findAbbreviatedSubcommand(row: Row, word: string): Named | undefined {
  const prefix = word.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const all = [...indexOfNames(row.sub ?? ""), ...indexOfNames(row.others ?? "")];
  const candidates = new Set(all.filter(([name]) => name.startsWith(prefix)).map(([, named]) => named));
  return findSubcommand(row, prefix) ?? (candidates.size === 1 ? [...candidates][0] : undefined);
}
