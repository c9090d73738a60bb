import type { Call } from "./fact.ts";
import type { Mode, Rule, Scope } from "./policy.ts";
import type { Finding } from "./verdict.ts";

export interface OfferedRule {
  rule: Rule;
  /** The ask rule that it must stand above, in the list of this agent if one is named. */
  above?: Rule | undefined;
  agent?: string | undefined;
  /** The name of the group that it is offered with. */
  group?: string | undefined;
  /** Narrower and wider matches, narrowest first. */
  ladder?: string[] | undefined;
}

/** What "session" and "always" would remember. With no rules, only the very call can be granted, for the session. */
export interface Offer {
  rules: OfferedRule[];
  /** The project's checks, if the call is one of them. */
  checks?: Rule[] | undefined;
  /** What accepting the project's files would loosen, if that would have spared the ask. */
  trust?: string[] | undefined;
}

export interface Ask extends Call {
  /** Never used twice, so an answer can only apply to the call that was shown. */
  id: string;
  /** When it opened, in milliseconds. */
  time: number;
  pi: string;
  cwd: string;
  agent?: string | undefined;
  findings: Finding[];
  offer: Offer;
}

export type Answer =
  | { kind: "once" }
  | { kind: "session" }
  | { kind: "always"; rules: OfferedRule[]; scope: Scope }
  | { kind: "trust" }
  | { kind: "deny"; reason?: string | undefined };

/** One running Pi. */
export interface PiStatus {
  id: string;
  pid: number;
  session: string;
  name?: string | undefined;
  agent?: string | undefined;
  cwd: string;
  headless: boolean;
  mode: Mode;
  ownMode?: Mode | undefined;
  /** When its own mode ends, in milliseconds. */
  until?: number | undefined;
  paused: boolean;
  counts: { allowed: number; asked: number; denied: number };
  grants: { id: string; label: string }[];
  logProblem?: string | undefined;
}

export type Control =
  | { kind: "mode"; mode: Mode | null; forMs?: number | undefined }
  | { kind: "pause"; paused: boolean }
  | { kind: "revoke"; grant: string };
