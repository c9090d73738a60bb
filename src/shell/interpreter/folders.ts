// `cd`, `pushd` and `popd`
import { normalised } from "../../matching/paths.ts";
import { isKnown, UNKNOWN } from "../../model/marks.ts";
import { type Arg, markedAbsolute } from "../argument.ts";
import { splitFlags } from "./builtin-flags.ts";
import { addRun, type Start } from "./run-fact.ts";
import type { ScriptPoint } from "./shell.ts";
import { type Flow, type State, withVariable } from "./state.ts";
import { touch } from "./touch.ts";
import { variableText } from "./variables.ts";

const MOST_STACKED = 16;

/** One use of the three builtins. */
interface Move {
  builtin: string;
  flags: string;
  operands: Arg[];
}

/** `pushd +1`, `popd -n`, a bare `pushd` and the like, which are not followed. */
function rearrangesStack({ builtin, flags, operands }: Move): boolean {
  if (builtin === "cd") return false;
  if (flags !== "") return true;
  return builtin === "pushd" ? operands.length !== 1 || !isKnown(operands[0]?.value[0] ?? "") : operands.length > 0;
}

function destination(point: ScriptPoint, move: Move): string {
  const { state } = point;
  const operand = move.operands[0]?.value;
  if (rearrangesStack(move)) return UNKNOWN;
  if (move.builtin === "popd") return state.folderStack[0] ?? UNKNOWN;
  if (operand === undefined) return variableText(point, "HOME");
  if (state.variables.has("CDPATH") && !/^\.{0,2}\//.test(operand)) return UNKNOWN;
  return operand === "-" ? variableText(point, "OLDPWD") : operand;
}

/** Bash takes `..` by name, and through links only with `-P` or if that fails. */
function resolveFolder({ shell }: ScriptPoint, path: string, flags: string): string {
  const byName = normalised(path);
  if (!isKnown(path)) return flags.includes("P") ? UNKNOWN : byName;
  const physical = flags.includes("P") || (path.includes("..") && shell.disk.kindOf(byName) !== "folder");
  return physical ? shell.disk.realPath(path) : byName;
}

function stackAfter({ cwd, folderStack }: State, move: Move): readonly string[] {
  if (move.builtin === "cd") return folderStack;
  if (rearrangesStack(move)) return [];
  return move.builtin === "pushd" ? [cwd, ...folderStack.slice(0, MOST_STACKED)] : folderStack.slice(1);
}

/** Whether an empty variable may have led elsewhere than was meant, once this folder is entered. */
export function isAstrayAfter(state: State, folder: Arg): boolean {
  if (folder.mayBeEmpty) return true;
  const mayBeRelative = folder.value[0] !== "/";
  return state.cwdMayBeAstray && mayBeRelative;
}

export function changeFolder(point: ScriptPoint, args: Arg[], start: Start): Flow {
  const { shell, state } = point;
  const { flags, rest: operands } = splitFlags(args);
  const move = { builtin: args[0]?.value ?? "cd", flags, operands };
  const target = { written: move.builtin, ...operands[0], value: destination(point, move) };
  const path = markedAbsolute(state.cwd, target.value);
  const cwd = path === undefined ? UNKNOWN : resolveFolder(point, path, flags);
  if (addRun(point, args, "reads", start))
    touch(point, { access: "list", arg: { value: cwd, written: target.written } }, "operand");

  let moved: State = {
    ...state,
    cwd,
    cwdMayBeAstray: isAstrayAfter(state, target),
    folderStack: stackAfter(state, move),
  };
  moved = withVariable(moved, "OLDPWD", { value: state.cwd, mayBeEmpty: state.cwdMayBeAstray });
  if (moved.variables.has("PWD")) moved = withVariable(moved, "PWD", { value: cwd, mayBeEmpty: moved.cwdMayBeAstray });
  const wellFormed = operands.length <= 1 && /^[LP]*$/.test(flags);
  const exists = isKnown(cwd) && !shell.effects.has("disk-changed") && shell.disk.kindOf(cwd) === "folder";
  return { ok: [moved], failed: wellFormed && exists ? [] : [state] };
}
