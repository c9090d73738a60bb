import type { SandboxObstacle } from "./containment.ts";

export const DECISIONS = ["allow", "ask", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];

export const MODES = ["manual", "acceptEdits", "plan", "dontAsk", "bypass"] as const;
export type Mode = (typeof MODES)[number];

export type Scope = "project" | "global";
/** `personal` holds one user's rules for one project, and no mode. */
export type RuleScope = Scope | "personal";

/** From the loosest. */
export const SANDBOX_SETTINGS = ["off", "auto", "required"] as const;
export type SandboxSetting = (typeof SANDBOX_SETTINGS)[number];

const BUILT_IN_TOOLS = ["bash", "read", "write", "edit", "grep", "find", "ls", "powershell", "codemode", "tool_search"];
export const RULE_TOOLS = [...BUILT_IN_TOOLS, "skill", "path", "external_directory", "network"];
export const PATH_TOOLS = new Set(["read", "write", "edit", "grep", "find", "ls", "path", "external_directory"]);

export interface Rule {
  tool: string;
  match?: string | undefined;
  /** Counts only where there is no `match`. */
  pattern?: string | undefined;
  decision: Decision;
  reason?: string | undefined;
  /** For an allow of a command: it runs on the host. */
  sandbox?: false | undefined;
  /** For an allow of a command: the variables, paths and `localhost:PORT`s that it gets inside the sandbox. */
  needs?: string[] | undefined;
  /** For an allow that an ask offered: it covers no command that goes further than its words, and lifts no ask rule. */
  offered?: true | undefined;
}

/** The content of a permissions.json. */
export interface Permissions {
  rules: Rule[];
  protectedPaths: string[];
  agents: Record<string, { rules: Rule[] }>;
  shellTools: Record<string, { commandArgument: string; workdirArgument?: string | undefined }>;
  sandbox?: SandboxSetting | undefined;
}

/** The part of a state.json that is Gatehouse's. */
export interface ModeState {
  mode?: Mode | undefined;
  timed?: { mode: Mode; until: string } | undefined;
}

export interface Settings {
  permissions: Permissions;
  state: ModeState;
}

export interface ProjectSettings extends Settings {
  /** The folder that relative paths in rules start from. */
  root: string;
}

export interface Problem {
  file: string;
  line?: number | undefined;
  cause: string;
}

/** A restricted place that is reached through a link. */
export interface Link {
  path: string;
  real: string;
}

/** The folders in which the project's repository is checked out. */
export interface Checkouts {
  /** The one that Pi works in. */
  own: string;
  main: string;
  worktrees: string[];
}

/** All that is on disk for one working folder. Plain data; its lists are never changed once it is built. */
export interface Policy {
  cwd: string;
  home: string;
  agentDir: string;
  global: Settings;
  project: ProjectSettings;
  /** What the operator last accepted of the project, where its files differ from that. */
  accepted?: ProjectSettings | undefined;
  personal?: Permissions | undefined;
  problems: Problem[];
  links?: Link[] | undefined;
  /** Only where the repository has linked worktrees. */
  checkouts?: Checkouts | undefined;
}

/** What one running Pi adds to the policy. */
export interface Session {
  /** In milliseconds, for timed modes. */
  now: number;
  mode?: Mode | undefined;
  /** The session mode of the Pi that started this one. It can only tighten. */
  inheritedMode?: Mode | undefined;
  /** The policies of the Pis above this one. Their denies and protected paths hold here too. They can only tighten. */
  parentPolicies?: Policy[] | undefined;
  agent?: string | undefined;
  /** Names found where a repository's files could have put them. They can only tighten. */
  claimedAgents?: string[] | undefined;
  grants?: Rule[] | undefined;
  paused?: boolean | undefined;
  /** Whether a bash call could run contained. Where this is absent, verdicts are those without a sandbox. */
  sandbox?: "available" | SandboxObstacle | undefined;
  /** No snapshot of the project can be taken just now. */
  noCheckpoint?: boolean | undefined;
}

export const NO_PERMISSIONS: Permissions = { rules: [], protectedPaths: [], agents: {}, shellTools: {} };

/** The rules of one agent, or with no agent those for everyone. */
export function rulesOf({ rules, agents }: Permissions, agent: string | undefined): Rule[] {
  if (agent === undefined) return rules;
  return Object.hasOwn(agents, agent) ? (agents[agent]?.rules ?? []) : [];
}

/** The name to show and to log, even if it is only claimed. */
export const agentOf = (session: Session | undefined): string | undefined =>
  session?.agent ?? session?.claimedAgents?.[0];
