import type { Mode, ModeState, Policy, Scope, Session } from "../model/policy.ts";

export interface ModeInForce {
  mode: Mode;
  from: Scope | "session" | "parent" | "default";
  /** When a timed mode ends. */
  until?: string;
}

/** From the mode that lets least through. */
const BY_LOOSENESS: Mode[] = ["plan", "dontAsk", "manual", "acceptEdits", "bypass"];
export const isLooser = (a: Mode, b: Mode): boolean => BY_LOOSENESS.indexOf(a) > BY_LOOSENESS.indexOf(b);

/** The timed mode, unless it has ended. */
export const runningTimed = ({ timed }: ModeState, now: number): ModeState["timed"] =>
  timed && Date.parse(timed.until) > now ? timed : undefined;

export function modeOf(state: ModeState, from: Scope, now: number): ModeInForce | undefined {
  const timed = runningTimed(state, now);
  if (timed) return { mode: timed.mode, from, until: timed.until };
  return state.mode && { mode: state.mode, from };
}

/** The mode under one version of the project's state. */
export function resolveMode(project: ModeState, global: ModeState, session: Session): ModeInForce {
  const own = modeOf(project, "project", session.now);
  if (session.mode && own?.mode !== "plan") return { mode: session.mode, from: "session" };
  return own ?? modeOf(global, "global", session.now) ?? { mode: "manual", from: "default" };
}

/** The mode to show: of those that a call is judged in, the one that lets least through. */
export function modeInForce({ project, accepted, global }: Policy, session: Session): ModeInForce {
  let shown = resolveMode(project.state, global.state, session);
  const others: (ModeInForce | undefined)[] = [
    accepted && resolveMode(accepted.state, global.state, session),
    session.inheritedMode && { mode: session.inheritedMode, from: "parent" },
  ];
  for (const other of others) if (other && isLooser(shown.mode, other.mode)) shown = other;
  return shown;
}
