// The facts of one program that is started: its run, the paths that it touches, and what it starts in turn.

import { baseName, normalised } from "../../matching/paths.ts";
import { escapeStars } from "../../matching/wildcard.ts";
import type { RunFact } from "../../model/fact.ts";
import { fileSetIndex, isKnown, MANY, SECRET, TOKEN, UNKNOWN } from "../../model/marks.ts";
import { type Arg, absolute, markedAbsolute, writtenWords } from "../argument.ts";
import type { Operand } from "../disk-access.ts";
import { type Inner, Invocation } from "../programs/invocation.ts";
import { distrust, familyThrough, isForeign } from "../programs/launchers.ts";
import { interpret } from "../programs/match-row.ts";
import { findProgram, GUESSED_AT } from "../programs/table/index.ts";
import { interpretUnlisted, UNLISTED } from "../programs/unlisted.ts";
import { isAstrayAfter } from "./folders.ts";
import { readerContext } from "./reader-context.ts";
import { addRun, type Start, setIntent } from "./run-fact.ts";
import type { ScriptPoint } from "./shell.ts";
import { NO_NAMES, type State } from "./state.ts";
import { readMktemp } from "./temporary.ts";
import { touch } from "./touch.ts";
import { forgotten, listOf, UNKNOWN_VARIABLE, variableOf } from "./value.ts";
import { assign, steer, steers } from "./variables.ts";
import { guessAtCode, visitCode, visitSubshell } from "./visit.ts";

interface Started {
  out?: string | undefined;
  stem?: number | undefined;
  readsProgramFromInput?: boolean;
  normal?: Invocation["normal"];
  family?: Invocation["family"];
}

const REMOVES_TREES = /^(rimraf|del-cli|trash|trash-put|find|fd|fdfind|rsync)$/;
const SHELL = /^(ba|da|a|k|z)?sh$/;

/** A child shell is sure to see only what was exported on this very way through the script. */
function childState(state: State, parameters: Arg[] | undefined): State {
  const exported = state.environmentCleared ? NO_NAMES : state.exported;
  const variables = new Map(state.variables);
  for (const [name, variable] of variables) {
    const inherited = exported.has(name) || (name === "HOME" && !state.environmentCleared);
    if (!inherited) variables.set(name, { ...forgotten(variable), mayBeEmpty: true });
  }
  return {
    ...state,
    variables,
    exported,
    parameters: parameters ? listOf(parameters) : UNKNOWN_VARIABLE,
    checked: NO_NAMES,
    functions: NO_NAMES,
    folderStack: [],
  };
}

function startInner(outer: ScriptPoint, inner: Inner, start: Start): Started {
  const { shell } = outer;
  const point = { shell, state: inner.elsewhere ? { ...outer.state, cwd: UNKNOWN } : outer.state };
  if (inner.cleanEnvironment) point.state = { ...point.state, environmentCleared: true };
  const prefix = [...start.prefix];
  for (const { value: assignment, written = assignment } of inner.environment ?? []) {
    const name = assignment.slice(0, assignment.indexOf("="));
    const value = assignment.slice(name.length + 1);
    if (steers(name, value)) steer(point, name, value, written.slice(name.length + 1));
    else prefix.push(written);
    assign(point, name, variableOf(value), written.slice(name.length + 1));
  }
  const visit = (): Started => {
    if ("args" in inner) return startProgram(point, inner.args, { input: inner.input ?? start.input, prefix });
    return visitSubshell(shell, () =>
      visitCode(shell, inner.code.value, [childState(point.state, inner.parameters)], inner.code.written),
    );
  };
  if ("code" in inner && !inner.carried) return visit();
  return shell.nested(visit, inner.carried && shell.startedBy === "script" ? "runner" : shell.startedBy);
}

/** A program that is not understood may run its trailing words, so shells and Gatehouse itself are looked for there. */
function guessAtTrailingWords(point: ScriptPoint, call: Invocation): void {
  const { args } = call;
  const at = args.findIndex(({ value }, index) => index > 0 && index < args.length - 1 && GUESSED_AT.test(value));
  const start = { input: UNKNOWN, prefix: [] };
  if (at > 0) point.shell.nested(() => startProgram(point, args.slice(at), start), "guess");
  if (call.row === UNLISTED) return;
  for (const { value } of args.slice(1)) if (/\s/.test(value)) guessAtCode(point, value);
}

/** Where the program works, after flags such as `-C dir`. */
function enterFolders(outer: ScriptPoint, call: Invocation): ScriptPoint {
  const { shell } = outer;
  let { state } = outer;
  for (const folder of call.folders) {
    const path = markedAbsolute(state.cwd, folder.value);
    let cwd = UNKNOWN;
    if (path !== undefined) cwd = path.includes("..") ? shell.disk.realPath(path) : normalised(path);
    state = { ...state, cwd, cwdMayBeAstray: isAstrayAfter(state, folder) };
  }
  return { shell, state };
}

/** The file that is run: a program of the project's own, or the script that a shell is given. */
function scriptOf({ state }: ScriptPoint, call: Invocation): string | undefined {
  const name = call.args[0]?.value ?? "";
  if (isForeign(name)) return absolute(state.cwd, name);
  const operand = call.use === "acts" && SHELL.test(baseName(name)) && call.files.find(({ mention }) => !mention);
  return operand ? absolute(state.cwd, operand.arg.value) : undefined;
}

function readUse(point: ScriptPoint, args: Arg[], input: string): Invocation | undefined {
  const name = args[0]?.value ?? "";
  const path = name.includes("/") ? absolute(point.state.cwd, name) : undefined;
  const row = findProgram((path && point.shell.disk.programAt(path)) || baseName(name));
  const foreign = isForeign(name);
  if (!row) return interpretUnlisted(args);
  const call = interpret(args, row) ?? (foreign ? new Invocation(args, UNLISTED) : undefined);
  if (call) row.everywhere?.(call, readerContext(point), input);
  if (call?.row.reader) call.row.reader(call, readerContext(enterFolders(point, call)), input);
  if (call && foreign) distrust(call, readerContext(point));
  else if (call && baseName(name) === "mktemp") readMktemp(point, call);
  return call;
}

function startUnknownProgram(point: ScriptPoint, args: Arg[]): Started {
  point.shell.unknown("code", writtenWords(args).join(" "));
  point.shell.effects.add("disk-changed");
  for (const arg of args.slice(1)) touch(point, { access: "read", arg, mention: true }, "input");
  return {};
}

/** A program that would run unasked needs a rule once it may print the value of a secret variable. */
function guardSecrets(call: Invocation, input: string): void {
  if (call.row.silent || call.use === "wraps" || call.use === "acts") return;
  if (input.includes(SECRET) || call.args.some(({ value }) => value.includes(SECRET))) call.needsRule("exact");
}

/** Whether the trailing words might be a command. */
const isOpen = (call: Invocation): boolean =>
  call.row.open === true || (call.hasUnknownFlag && call.inners.some((inner) => "args" in inner));

/** Adds to a new run fact what its row knows, and the facts of its paths. `point` is where the program works. */
function describeRun(outer: ScriptPoint, point: ScriptPoint, call: Invocation, fact: RunFact): void {
  if (isOpen(call)) fact.open = true;
  if (call.row.wholeFlags) fact.wholeFlags = true;
  if (fact.use === "guess") return;
  if (call.needsHost) fact.host = true;
  if (call.isDrastic) fact.drastic = true;
  const script = scriptOf(outer, call);
  if (script) fact.script = script;
  const folder = call.folders.size > 0 ? [...call.folders].at(-1) : undefined;
  if (folder) touch(outer, { access: "list", arg: { value: point.state.cwd, written: folder.written } }, "operand");
  touchOperands(point, call);
}

/** The stem of a wrapper or runner, which reaches to the end of the stem of the command in it. */
function stemThrough(call: Invocation, innerArgs: Arg[], innerStem: number | undefined): number | undefined {
  if (innerStem === undefined || call.stem === undefined || call.hasUnknownFlag) return undefined;
  return call.args.length - innerArgs.length + innerStem;
}

/** A runner's normal form is its own words, then that of its command. */
function takeOnNormalForm(call: Invocation, innerArgs: Arg[], normal: Invocation["normal"]): void {
  const own = call.args.slice(0, -innerArgs.length);
  const isSpeltOut = own.every(({ value, written }) => value === written);
  if (!normal || call.stem === undefined || call.hasUnknownFlag || !isSpeltOut) return;
  const words = writtenWords(own).join(" ");
  call.normal = { text: `${words} ${normal.text}`, intent: normal.intent && `${escapeStars(words)} ${normal.intent}` };
}

/** Starts what the program starts. A wrapper or runner takes on the intent of its command. */
function startInners(point: ScriptPoint, call: Invocation, start: Start, fact: RunFact | undefined): Started {
  const carried = call.inners.find((inner) => inner.carried);
  const wraps = call.use === "wraps";
  let { stem } = call;
  let out = call.out ?? printed(call, start.input);
  for (const inner of call.inners) {
    const started = startInner(point, inner, start);
    if (wraps && inner.input === undefined) out = started.out;
    if (!("args" in inner) || (inner !== carried && !wraps)) continue;
    stem = stemThrough(call, inner.args, started.stem);
    call.readsProgramFromInput = started.readsProgramFromInput ?? false;
    call.family = familyThrough(call, started.family);
    if (inner === carried && fact?.use === "acts") {
      delete fact.unsaid;
      takeOnNormalForm(call, inner.args, started.normal);
      setIntent(point, fact, call.args, stem, call);
    }
  }
  return { stem, out, readsProgramFromInput: call.readsProgramFromInput, normal: call.normal, family: call.family };
}

export function startProgram(outer: ScriptPoint, args: Arg[], start: Start): Started {
  const { shell } = outer;
  shell.countText(8 * args.length);
  const name = args[0]?.value ?? "";
  if (!isKnown(baseName(name)) || name.includes(MANY)) return startUnknownProgram(outer, args);
  const call = readUse(outer, args, start.input);
  if (!call) {
    addRun(outer, args, "reads", start, args.length);
    return { stem: args.length };
  }
  guardSecrets(call, start.input);
  if (call.use === "self") {
    const text = writtenWords(args).join(" ");
    shell.disk.add({ kind: "self", text, ...(shell.startedBy === "guess" && { guess: true }) });
    return {};
  }

  const isRunner = call.inners.some((inner) => inner.carried);
  const fact = addRun(outer, args, call.use, start, isRunner ? undefined : call.stem, call);
  if (call.use !== "reads" && call.use !== "wraps") shell.effects.add("disk-changed");
  const point = enterFolders(outer, call);
  if (fact) describeRun(outer, point, call, fact);
  if (isOpen(call)) guessAtTrailingWords(point, call);
  return startInners(point, call, start, fact);
}

/** Whether the program removes this operand with all that is in it, should it be a folder. */
function removesTree(call: Invocation, { access, git }: Operand): boolean {
  if (access !== "remove") return false;
  if (git || call.has("-r", "-R", "--recursive")) return true;
  return REMOVES_TREES.test(baseName(call.args[0]?.value ?? ""));
}

function touchOperands(point: ScriptPoint, call: Invocation): void {
  const { shell, state } = point;
  for (const operand of call.files) touch(point, operand, "operand", removesTree(call, operand));
  for (const [link, target] of call.links) shell.disk.link(link, target);
  // Where a set of files stands for one argument, its other files spill into the operands.
  if (shell.fileSets.length > 0 && call.inners.length === 0 && !call.row.anyFlags) {
    const spilt = call.args.filter(
      (arg) => shell.fileSets[fileSetIndex(arg.value)] && !call.files.some((file) => file.arg === arg),
    );
    for (const arg of spilt) touch(point, { access: "read", arg }, "operand");
  }
  // A program that is not understood may write wherever it is started.
  if (call.use === "acts" && isKnown(state.cwd) && state.cwd !== shell.disk.cwd && shell.startedBy === "script")
    shell.disk.workIn(state.cwd);
}

function printed({ row, files, use, hasUnknownFlag }: Invocation, input: string): string | undefined {
  if (use !== "reads" || hasUnknownFlag) return undefined;
  if (row.prints === "token") return TOKEN;
  return row.prints === "lines" && files.length === 0 && fileSetIndex(input.trimEnd()) >= 0 && !isKnown(input)
    ? input
    : undefined;
}
