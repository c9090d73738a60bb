// What the policy and the sandbox tell each other.
import type { PathFact } from "./fact.ts";

/** What a verdict grants a bash call that runs contained. */
export interface Containment {
  /** Why it runs. One unasked command makes the whole call `unasked`. */
  basis: "read-only" | "allowed" | "unasked";
  /** The accesses that a rule, the mode or an answer cleared. Never one that passed only because its file is hidden. */
  paths: PathFact[];
  /** Variables that it gets although they are withheld by default. */
  variables: string[];
  /** The operator allowed each command that acts, by an answer or by a rule that names it. */
  seesEnvFiles: boolean;
  /** Each command only reads or is a plain file edit, and nothing is unknown: `paths` is all that it touches. */
  predicted: boolean;
}

/** The name that stands for every loopback address of the host. */
export const HOST_LOOPBACK = "localhost";

/** Where a contained program wants to connect. `host` is in lower case, with no brackets and no final dot. */
export interface Destination {
  host: string;
  port: number;
}

/** Why no call can run contained here. */
export type SandboxObstacle =
  | { kind: "not-linux" }
  | { kind: "not-node" }
  /** It was turned on within a turn, whose tools are fixed. */
  | { kind: "next-turn" }
  | { kind: "missing-program"; program: "bwrap" | "nsenter" | "bash" }
  | { kind: "old-bubblewrap" }
  | { kind: "no-user-namespaces"; blockedBy: "apparmor" | "sysctl" | "container" | "unknown"; detail: string }
  | { kind: "foreign-project" }
  | { kind: "too-many-files"; limit: number }
  | { kind: "bash-taken"; owner: string };

/** Why one call could not run contained. The next call tries afresh. */
export type SandboxFault =
  | { kind: "unavailable"; obstacle: SandboxObstacle }
  | { kind: "start-failed"; detail: string }
  | { kind: "mount-failed"; detail: string }
  | { kind: "too-many-mounts"; limit: number }
  | { kind: "folder-too-large"; path: string; limit: number }
  | { kind: "disk-full"; path: string }
  /** The only fault after which a part of the command may have run. */
  | { kind: "holder-died" };

/** What the sandbox probably refused a call. */
export type SandboxHint =
  | { kind: "hidden" | "absent"; path: string }
  /** No answer could grant it. */
  | { kind: "denied"; access: "read" | "write"; path: string }
  | { kind: "read-only"; path: string | undefined }
  | { kind: "variable"; name: string }
  | { kind: "host-denied" | "host-unanswered" | "host-local"; destination: Destination }
  | { kind: "direct-network" | "no-git" | "privilege" };

/** What the sandbox did after a call, which the operator and the model must hear of. */
export type SandboxNotice =
  | { kind: "set-aside"; path: string; to: string }
  | { kind: "not-set-aside" | "not-delivered"; path: string; detail: string }
  | { kind: "link-restored" | "temp-name-taken"; path: string }
  | { kind: "jobs-ended" };
