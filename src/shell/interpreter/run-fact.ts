// The run fact of one command: its words, its other spellings, and what to offer for it.

import { posix } from "node:path";
import { isWithin } from "../../matching/paths.ts";
import { escapeStars } from "../../matching/wildcard.ts";
import type { RunFact, Use } from "../../model/fact.ts";
import { FILE_NAME_MARKS, fileSetIndex, isKnown, SECRET, TOKEN, UNKNOWN } from "../../model/marks.ts";
import { type Arg, literal, writtenWords } from "../argument.ts";
import type { Invocation } from "../programs/invocation.ts";
import { usualSpellings } from "../programs/spelling.ts";
import type { ScriptPoint, Shell, StartedBy } from "./shell.ts";
import { sameItems } from "./value.ts";

/** How a command is started. */
export interface Start {
  input: string;
  /** Harmless assignments in front of it. */
  prefix: string[];
}

/** What a command amounts to if the script does not start it itself. */
const INDIRECT_USE: Partial<Record<StartedBy, Use>> = { runner: "wraps", guess: "guess" };

function speltValueOf(arg: Arg, call: Invocation | undefined): string {
  if (isKnown(arg.value)) return arg.value;
  const value = arg.value.replace(FILE_NAME_MARKS, TOKEN).replaceAll(SECRET, UNKNOWN);
  return call?.values.has(arg) ? value.replaceAll(UNKNOWN, TOKEN) : value;
}

function spellingsOf({ fileSets }: Shell, args: Arg[], words: string[], call: Invocation | undefined): string[][] {
  const spell = (arg: Arg) => speltValueOf(arg, call);
  const expanded = args.map(spell);
  const others = usualSpellings(args, call, spell);
  if (call?.otherSpellings.length) others.push(...call.otherSpellings);
  if (fileSets.length > 0) {
    const withNoFiles = args.filter(({ value }) => fileSets[fileSetIndex(value)]?.neverEmpty !== false);
    others.push(withNoFiles.map(spell));
  }
  const spellings = others.filter((spelling) => !sameItems(spelling, expanded));
  if (!sameItems(expanded, words)) spellings.unshift(expanded);
  return spellings;
}

/** Adds the run fact, unless it has been added in this very state. */
export function addRun(
  point: ScriptPoint,
  args: Arg[],
  use: Use,
  start: Start,
  stem?: number,
  call?: Invocation,
): RunFact | undefined {
  const { shell, state } = point;
  let key = `${shell.startedBy} ${use} ${state.cwd} ${state.cwdMayBeAstray} ${state.steering} ${shell.disk.revision}`;
  for (const { value, written, mayBeEmpty } of args)
    key += written === value ? `\0${value}` : `\0${value}\0${written}\0${mayBeEmpty}`;
  shell.countText(key.length);
  if (!shell.isNew(key)) return undefined;
  const words = writtenWords(args);
  const fact: RunFact = { kind: "run", words, use: INDIRECT_USE[shell.startedBy] ?? use };
  const spellings = spellingsOf(shell, args, words, call);
  if (spellings.length > 0) fact.spellings = spellings;
  if (state.steering.length > 0 && fact.use !== "wraps") fact.steering = [...state.steering];
  if (start.prefix.length > 0) fact.prefix = start.prefix;
  if (fact.use !== "wraps" && fact.use !== "guess") setIntent(point, fact, args, stem, call);
  shell.disk.add(fact);
  return fact;
}

/** What an allow may pass over: `git -C dir` and the pager. */
function withoutPlace(args: Arg[], call: Invocation | undefined): Arg[] {
  if (args[0]?.value !== "git" || !call?.leading.size) return args;
  return args.filter(
    (arg) => !call.leading.has(arg) || !(/^(-C|-P|--no-pager)$/.test(arg.value) || call.folders.has(arg)),
  );
}

/** A relative path, as a rule names it: from the working folder, or from the root if it lies outside. */
function namedFromTop({ shell, state }: ScriptPoint, { value, written }: Arg): Arg | undefined {
  const { disk } = shell;
  if (value !== written || !isKnown(state.cwd + value) || /^[/-]/.test(value)) return undefined;
  const path = posix.resolve(state.cwd, value);
  const climbsThroughLink =
    value.includes("..") && disk.realPath(posix.dirname(`${state.cwd}/${value}`)) !== posix.dirname(path);
  if (climbsThroughLink) return undefined;
  if (!isWithin(path, disk.cwd)) return literal(path);
  return literal((/^\.\.?\//.test(value) ? "./" : "") + posix.relative(disk.cwd, path));
}

/** The path of a program that a variable holds, as in `BIN=./app; $BIN list`. */
function programInVariable(point: ScriptPoint, program: Arg): Arg | undefined {
  const { value, mayBeEmpty } = program;
  if (!fromVariable(program) || mayBeEmpty || !isKnown(value) || !/^\S*\/\S+$/.test(value)) return undefined;
  return value[0] === "/" ? literal(value) : namedFromTop(point, literal(value));
}

/** The program and its scripts under names that mean the same files from the working folder, with no `cd` or variable. */
function renamedFromTop(point: ScriptPoint, intentArgs: Arg[], call: Invocation | undefined): Map<Arg, Arg> {
  const renamed = new Map<Arg, Arg>();
  const [program] = intentArgs;
  const path = program && programInVariable(point, program);
  if (path) renamed.set(program, path);
  if (point.state.cwd === point.shell.disk.cwd) return renamed;
  for (const [index, arg] of intentArgs.entries()) {
    const isProgram = index === 0 && arg.value.includes("/");
    const isScript = index > 0 && !call?.folders.size && /^[^\s:@=]*\.\w+$/.test(arg.value);
    const fromTop = isProgram || isScript ? namedFromTop(point, arg) : undefined;
    if (fromTop) renamed.set(arg, fromTop);
  }
  return renamed;
}

/** Sets what an allow may match and what is offered. `stem` is how many arguments state the intent, if any do. */
export function setIntent(
  point: ScriptPoint,
  fact: RunFact,
  args: Arg[],
  stem: number | undefined,
  call?: Invocation,
): void {
  const plain = withoutPlace(args, call);
  const exact = stem === undefined;
  const intentArgs = exact ? plain : plain.slice(0, stem - (args.length - plain.length));

  const alike: string[] = [];
  if (plain.length < args.length) alike.push(writtenWords(plain).join(" "));
  if (call?.normal) alike.push(call.normal.text);
  const renamed = renamedFromTop(point, exact ? [] : intentArgs, call);
  const textFromTop = (some: Arg[]) => writtenWords(some.map((arg) => renamed.get(arg) ?? arg)).join(" ");
  if (renamed.size > 0) alike.push(textFromTop(plain));
  if (call?.family && !exact) {
    fact.family = call.family;
    alike.push(call.family);
  }
  if (alike.length > 0) fact.alike = alike;

  if (call?.normal?.intent) {
    fact.intent = call.normal.intent;
    return;
  }
  if (!exact) fact.intent = `${escapeStars(textFromTop(intentArgs))} *`;
  if (fact.use === "reads" && !exact) return;
  const others = intentArgs.filter((arg) => !renamed.has(arg));
  if (call?.readsProgramFromInput || others.some(fromVariable) || dependsOnFolder(point, others, exact, call))
    fact.unsaid = true;
}

const fromVariable = ({ value, written = "" }: Arg): boolean =>
  value !== written && /[$`\u2026]|\{\}/.test(written.replace(/^\$\{?HOME\}?/, ""));

/** Whether the same words would mean something else in Pi's working folder. */
function dependsOnFolder(
  { shell, state }: ScriptPoint,
  intentArgs: Arg[],
  exact: boolean,
  call: Invocation | undefined,
): boolean {
  const { cwd } = shell.disk;
  if (state.cwd === cwd && !call?.folders.size) return false;
  const toldWhere = [...(call?.folders ?? [])].some(({ value }) => value !== cwd && value !== ".");
  if (state.cwd === cwd && !toldWhere) return false;
  const operands = new Set(call?.files.flatMap(({ arg, mention }) => (mention ? [] : arg)));
  const isRelativePath = (arg: Arg) =>
    arg.value[0] !== "/" && !call?.folders.has(arg) && (/^[^\s:@=]*(\/|\.\w+$)/.test(arg.value) || operands.has(arg));
  return intentArgs.some(isRelativePath) || (exact && (toldWhere || !isWithin(state.cwd, cwd)));
}
