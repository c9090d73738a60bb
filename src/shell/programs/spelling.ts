// The other ways to write a command, so that a deny or an ask holds for all of them.
// A call and a rule are both brought to one plain form, and meet there.
import { baseName } from "../../matching/paths.ts";
import { type Arg, literal } from "../argument.ts";
import type { Invocation } from "./invocation.ts";
import { interpret } from "./match-row.ts";
import { findNamedProgram, withoutVersion } from "./table/index.ts";

/** The words that an argument is spelt with. */
type Speller = (arg: Arg) => string[];

/** Undefined if the program is called by its usual name. */
function usualProgramName(word: string): string | undefined {
  const name = baseName(word);
  const usual = findNamedProgram(name)?.usualName ?? withoutVersion(name);
  return usual === name ? undefined : usual;
}

function plainSpeller(args: Arg[], call: Invocation | undefined, usual: Speller): Speller {
  const program = usualProgramName(args[0]?.value ?? "");
  if (program === undefined && !call?.plainWords.size) return usual;
  return (arg) => call?.plainWords.get(arg) ?? (arg === args[0] && program ? [program] : usual(arg));
}

function spelt(args: Arg[], speller: Speller): string[] {
  const words: string[] = [];
  for (const arg of args) for (const word of speller(arg)) words.push(word);
  return words;
}

/** Only flags before a `--` count, so the synonyms go in front of one. */
function withSynonyms(words: string[], synonyms: string[]): string[] {
  if (synonyms.length === 0) return words;
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return [...words.slice(0, end), ...synonyms.filter((name) => !words.includes(name)), ...words.slice(end)];
}

const hasVersion = ({ value }: Arg): boolean => withoutVersion(value) !== value;

function hasAlias({ subcommands }: Invocation): boolean {
  for (const [arg, usualName] of subcommands) if (usualName !== arg.value) return true;
  return false;
}

/** Whether a word of the call has a more usual or a plainer form. */
function isRenamed(args: Arg[], call: Invocation | undefined): boolean {
  if (usualProgramName(args[0]?.value ?? "") !== undefined) return true;
  return call !== undefined && (call.plainWords.size > 0 || call.packages.some(hasVersion) || hasAlias(call));
}

/**
 * A call with the usual names of its subcommands and every name of its flags; then, where they differ, in its plain
 * form, and without the versions of its packages. `spell` gives the text of an argument that is kept.
 */
export function usualSpellings(args: Arg[], call: Invocation | undefined, spell: (arg: Arg) => string): string[][] {
  const renamed = isRenamed(args, call);
  if (!renamed && !call?.leading.size && !call?.synonyms.length) return [];

  const usual: Speller = (arg) => [call?.subcommands.get(arg) ?? spell(arg)];
  const plain = plainSpeller(args, call, usual);
  const spellers = plain === usual ? [usual] : [usual, plain];
  if (call?.packages.some(hasVersion))
    spellers.push((arg) => (call.packages.includes(arg) ? [withoutVersion(spell(arg))] : plain(arg)));

  const lists = [call?.leading.size ? args.filter((arg) => !call.leading.has(arg)) : args];
  // A rule may name a flag that stands before an alias: `npm --force i`.
  if (call?.leading.size && renamed) lists.push(args);
  return spellers.flatMap((speller) => lists.map((list) => withSynonyms(spelt(list, speller), call?.synonyms ?? [])));
}

/** A rule's `match` in the plain form: `npm i *` is `npm install *`. Undefined if it is written so already. */
export function plainMatch(match: string): string | undefined {
  const args = (match.match(/\S+/g) ?? []).map(literal);
  const program = args[0]?.value ?? "";
  // A rule that names a version means that version.
  const row = withoutVersion(program) === program ? findNamedProgram(baseName(program))?.row : undefined;
  if (!row || /\d\.\d/.test(program)) return undefined;
  const call = interpret(args, row);
  const usual: Speller = (arg) => [call?.subcommands.get(arg) ?? arg.value];
  const plain = spelt(args, plainSpeller(args, call, usual)).join(" ");
  return plain === args.map(({ value }) => value).join(" ") ? undefined : plain;
}
