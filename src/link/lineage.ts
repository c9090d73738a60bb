// What a gated Pi passes on to the Pis that it starts: directly to those in its own process, and to all others through
// the environment. A process has one environment and may hold many gates, so they write it together.

import * as z from "zod/mini";
import { findChoice } from "../matching/choice.ts";
import { Refusal } from "../model/errors.ts";
import { tryJson } from "../model/json.ts";
import { MODES, type Mode, type ModeState } from "../model/policy.ts";
import { isLooser, modeOf } from "../policy/mode.ts";

type Environment = Record<string, string | undefined>;

const NAMES = ["GATEHOUSE_AGENT_DIR", "GATEHOUSE_PARENT", "GATEHOUSE_MODE", "GATEHOUSE_ANCESTORS"] as const;

/** Pi sets `PI_SESSION_ID` only for the commands of its bash tool. */
export const startedByAgent = (agentDir: string, environment: Environment = process.env): boolean =>
  environment.PI_SESSION_ID !== undefined && environment.GATEHOUSE_AGENT_DIR === agentDir;

/** The gate denies such commands where it sees them. This catches those inside a script that it allowed. */
export function refuseAgent(agentDir: string, environment: Environment = process.env): void {
  if (startedByAgent(agentDir, environment))
    throw new Refusal(
      "A command that Pi runs cannot change the policy or answer an ask. Use a terminal of your own, or /permissions.",
    );
}

/** A Pi above this one. */
export interface Ancestor {
  session?: string | undefined;
  cwd: string;
  /** Its session's own mode. */
  own: ModeState;
  isSubagent: boolean;
}

const modeSchema = z.enum(MODES);
const ancestorsSchema: z.ZodMiniType<Ancestor[]> = z.array(
  z.object({
    session: z.optional(z.string()),
    cwd: z.string(),
    own: z.object({
      mode: z.optional(modeSchema),
      timed: z.optional(z.object({ mode: modeSchema, until: z.string() })),
    }),
    isSubagent: z.boolean(),
  }),
);

/** A gate, as the others in its process see it. */
export interface Relative {
  session?: string | undefined;
  agentDir: string;
  cwd: string;
  state: { readonly modeState: ModeState; readonly paused: boolean };
  isSubagent: boolean;
  sessionFile: string | undefined;
  parentSessionFile: string | undefined;
  /** Only if it has a dialog. */
  socket: string | undefined;
  /** The tools of its calls that have been cleared and have not ended. */
  runningTools(): string[];
  warn(message: string): void;
}

interface SharedLineage {
  members: Lineage[];
  /** As it was before the first member changed it. */
  environment: Environment;
}

/** Kept on the process, since each session may load its own copy of this module. */
const FAMILY = Symbol.for("pi-gatehouse.family.v1");
const shared = globalThis as { [FAMILY]?: SharedLineage | undefined };

function setEnvironment(values: Environment): void {
  for (const name of NAMES) {
    if (values[name] === undefined) delete process.env[name];
    else if (process.env[name] !== values[name]) process.env[name] = values[name];
  }
}

/** A session with no file leaves no trace in its child, which then answers to every gate that may have started it. */
function parentsAmong(members: Lineage[], { parentSessionFile }: Relative): Lineage[] {
  const tests: ((candidate: Relative) => boolean)[] = [
    ({ sessionFile }) => sessionFile !== undefined && sessionFile === parentSessionFile,
    (candidate) => candidate.runningTools().includes("subagent"),
    ({ isSubagent }) => !isSubagent,
  ];
  return tests.map((test) => members.filter(({ self }) => test(self))).find((found) => found.length > 0) ?? [];
}

/** One gate's place among those above and below it. */
export class Lineage {
  readonly self: Relative;
  /** What this process was started with. */
  readonly environment: Environment;
  /** The gates of this process that started this one. */
  readonly parents: Lineage[];
  /** The strictest session mode in the processes above. */
  readonly passedMode: Mode | undefined;
  /** Those in the processes above, as they stood when this one started. */
  readonly passedAncestors: Ancestor[];
  private readonly family: SharedLineage;

  constructor(self: Relative) {
    const names = [...NAMES, "PI_SESSION_ID"];
    shared[FAMILY] ??= { members: [], environment: Object.fromEntries(names.map((name) => [name, process.env[name]])) };
    this.family = shared[FAMILY];
    this.self = self;
    this.environment = this.family.environment;
    this.parents = self.isSubagent ? parentsAmong(this.family.members, self) : [];
    this.family.members.push(this);

    const { GATEHOUSE_MODE = "", GATEHOUSE_ANCESTORS, GATEHOUSE_AGENT_DIR } = this.environment;
    this.passedMode = findChoice(GATEHOUSE_MODE.split(" ")[1] ?? "", MODES);
    const passed = GATEHOUSE_AGENT_DIR === self.agentDir ? GATEHOUSE_ANCESTORS : undefined;
    this.passedAncestors = passed ? (ancestorsSchema.safeParse(tryJson(passed)).data ?? []) : [];
  }

  /** Those in this process are as they stand now; the others, as they stood when this process started. */
  ancestors(): Ancestor[] {
    return this.parents.length === 0 ? this.passedAncestors : this.parents.flatMap((parent) => parent.line());
  }

  /** Its ancestors, then itself. */
  line(): Ancestor[] {
    const { session, cwd, state, isSubagent } = this.self;
    return [...this.ancestors(), { session, cwd, own: state.modeState, isSubagent }];
  }

  isPausedAbove(): boolean {
    return this.parents.some((parent) => parent.self.state.paused || parent.isPausedAbove());
  }

  /** The socket of the nearest Pi above that has a dialog. */
  parentSocket(): string | undefined {
    const [parent] = this.parents;
    return parent ? (parent.self.socket ?? parent.parentSocket()) : this.environment.GATEHOUSE_PARENT;
  }

  /** Brings the environment up to date. A subagent counts only while it runs a call, which may start a Pi. */
  pass(): void {
    const { members, environment } = this.family;
    const main = members.findLast(({ self }) => !self.isSubagent) ?? members[0];
    if (!main) return;
    const busy = members.filter(({ self }) => self.isSubagent && self.runningTools().length > 0);
    const lines = [main, ...busy].flatMap((member) => member.line());
    const ancestors = [...new Map(lines.map((ancestor) => [JSON.stringify(ancestor), ancestor])).values()];
    const mode = strictestMode([
      main.passedMode,
      ...ancestors.map(({ own }) => modeOf(own, "global", Date.now())?.mode),
    ]);
    setEnvironment({
      GATEHOUSE_AGENT_DIR: main.self.agentDir,
      GATEHOUSE_PARENT: main.self.socket ?? main.parentSocket(),
      GATEHOUSE_MODE: mode ? `${process.pid} ${mode}` : environment.GATEHOUSE_MODE,
      GATEHOUSE_ANCESTORS: JSON.stringify(ancestors),
    });
  }

  leave(): void {
    const { family } = this;
    if (!family.members.includes(this)) return;
    family.members = family.members.filter((member) => member !== this);
    this.pass();
    if (family.members.length > 0) return;
    setEnvironment(family.environment);
    shared[FAMILY] = undefined;
  }
}

export function strictestMode(modes: (Mode | undefined)[]): Mode | undefined {
  let strictest: Mode | undefined;
  for (const mode of modes) if (mode && (!strictest || isLooser(strictest, mode))) strictest = mode;
  return strictest;
}
