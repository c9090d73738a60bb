// How many of a call's words state its intent, and so belong in the rule that is offered for it.
import { fileSetIndex, isKnown } from "../../model/marks.ts";
import type { Arg } from "../argument.ts";
import type { Invocation } from "./invocation.ts";
import { looksLikeSubcommand, looksLikeTitle, soundsDrastic, soundsLikeCode, takesAName } from "./words.ts";

const MOST_SUBCOMMANDS = 3;

/** Whether one of these words ends the cover of any offer. Marks the call if it may not be undone. */
function endsCover(call: Invocation, args: Arg[]): boolean {
  // A title such as `remove-old-flags` says nothing of the command where it follows `show` or `--name`.
  const isTitle = (word: string, before = "") =>
    looksLikeTitle(word) && (takesAName(before) || /^--(name|branch|title)$/.test(before));
  const words = args.map(({ value }) => value).filter((word, index, all) => !isTitle(word, all[index - 1]));
  if (!words.some(soundsDrastic)) return words.some(soundsLikeCode);
  call.markDrastic();
  return true;
}

/** The end of the words that look like subcommands, from `first` on. */
function endOfSubcommands({ args, row }: Invocation, first: number): number {
  const words = args.slice(first, first + MOST_SUBCOMMANDS).map(({ value }) => value);
  const isName = (word: string, index: number) =>
    index > 0 && (takesAName(words[index - 1] ?? "") || (row.offer !== "guess" && looksLikeTitle(word)));
  const count = words.findIndex((word, index) => !looksLikeSubcommand(word, index === 0) || isName(word, index));
  return first + (count < 0 ? words.length : count);
}

/** A word that cannot be known may be any subcommand, unless it is plainly a path. */
const mayBeAnyWord = (arg: Arg | undefined): boolean =>
  !!arg && !isKnown(arg.value) && !/[/.]/.test(arg.value) && fileSetIndex(arg.value) < 0;

/**
 * For a program or subcommand that is not listed: the words from `from` on that look like subcommands.
 * `listed` says that the program is known to have some.
 */
export function stemByWords(call: Invocation, from: number, listed: boolean): number | undefined {
  const { args } = call;
  const rest = args.slice(from);
  if (endsCover(call, rest)) return undefined;
  const first = args.findIndex(({ value }, index) => index >= from && value[0] !== "-");
  // A listed program with no subcommand, or a look at the help, says nothing about other uses.
  if (first < 0 && (listed || rest.some(({ value }) => /^(-h|--help|--version)$/.test(value))))
    return rest.length > 0 ? args.length : undefined;
  if (first < 0) return from;
  if (first === from && mayBeAnyWord(args[first])) return first + 1;
  const end = endOfSubcommands(call, first);
  if (end > first) return end;
  return first > from && listed ? undefined : from;
}

/** A script, and the task that follows it: `manage.py test`. A word after a flag is taken for that flag's value. */
export function stemOfScript(call: Invocation, script: Arg): number | undefined {
  const { args } = call;
  const from = args.indexOf(script) + 1;
  const words = args.slice(from - 1).filter(({ value }) => !/^-[ce]$/.test(value));
  if (endsCover(call, words)) return undefined;
  const first = args.findIndex(({ value }, index) => index >= from && !/^-.*=/.test(value));
  if (first < 0 || takesAName(script.value)) return from;
  if (mayBeAnyWord(args[first])) return first + 1;
  const end = endOfSubcommands(call, first);
  return end > first ? end : from;
}

/** Every operand but an assignment is a goal, and each goal is an intent of its own. */
function endOfGoals(call: Invocation): number | undefined {
  const last = call.operands.findLast(({ value }) => !value.includes("="));
  if (endsCover(call, call.operands)) return undefined;
  return last && call.args.indexOf(last) + 1;
}

/** The word after an unknown flag is likely its value, as in `-c release`, unless the words may be a command. */
function endOfOperands(call: Invocation, count: number): number | undefined {
  const { args, operands, row, unknownFlags } = call;
  const mayBeValue = (arg: Arg) => !row.open && unknownFlags.includes(args[args.indexOf(arg) - 1]?.value ?? "");
  const words = operands.filter((arg, index) => index < count || !(mayBeValue(arg) || /^-[ce]$/.test(arg.value)));
  // A task may have a dot in its name: `mix ecto.reset`.
  const tasks = operands.slice(0, count).map((arg) => ({ ...arg, value: arg.value.replace(".", ":") }));
  const last = operands[count - 1];
  return endsCover(call, [...tasks, ...words]) || !last ? undefined : args.indexOf(last) + 1;
}

function stemByRow(call: Invocation, from: number): number | undefined {
  const { row, operands } = call;
  switch (row.offer) {
    case "exact":
      if (row.sub) endsCover(call, operands);
      return undefined;
    case "goals":
      return endOfGoals(call);
    case "guess":
      return stemByWords(call, from, false);
    case "script":
      return operands[0] && stemOfScript(call, operands[0]);
    case 0:
      return from;
    case undefined:
      return row.sub && row.use === "acts" ? stemByWords(call, from, true) : from;
    default:
      return endOfOperands(call, row.offer);
  }
}

/** `from` is the first argument after the subcommands. */
export function stemOf(call: Invocation, from: number): number | undefined {
  if (call.row.use === "acts" && call.unknownFlags.some(soundsDrastic)) call.markDrastic();
  const stem = stemByRow(call, from);
  return call.stem === undefined ? undefined : stem;
}
