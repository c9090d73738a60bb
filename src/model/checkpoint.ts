// The reasons that checkpoints give.

/** Nothing of worth goes with these: programs make them again. */
export const DISPOSABLE = ["build-output", "dependencies", "cache", "log", "special-file"] as const;
export const IRREPLACEABLE = ["secret", "repository", "large-file", "unreadable", "policy", "outside-project"] as const;

export type LeftOutReason = (typeof DISPOSABLE)[number] | (typeof IRREPLACEABLE)[number];

export interface LeftOutPath {
  path: string;
  /**
   * - `unchecked`: there is too much under it to look through.
   * - `among-logs`: it is left out with a folder of logs, but is no log. Experiments keep their results there.
   */
  reason: LeftOutReason | "unchecked" | "among-logs";
}

export const secretPathsAmong = (leftOut: readonly LeftOutPath[]): string[] =>
  leftOut.filter(({ reason }) => reason === "secret").map(({ path }) => path);

export interface CheckpointFailure {
  ok: false;
  /**
   * - `too-large`: the project is past the limits, or is the home folder or above it.
   * - `busy`: another process has held the store for too long, or changed a file during a revert.
   * - `unknown-call`: no checkpoint has that id. The call changed nothing, still runs, or was pruned.
   */
  cause: "disk-full" | "too-large" | "busy" | "unknown-call" | "git-failed" | "file-error";
  /** The system's own message, or the path or id concerned. */
  detail: string;
}

/**
 * - `changed-since`: later work touches the same lines, or has removed or replaced the file.
 * - `not-kept`: something that no checkpoint holds stands where the old version would go.
 * - `unreadable`: modes keep us from seeing what is there now.
 * - `no-folder`: a file or a link stands where its folder was.
 */
export type ConflictCause = "changed-since" | "not-kept" | "unreadable" | "no-folder";

/** Why a change may not be the call's own. */
export type Doubt =
  /** These calls ran at the same time and saw a change to the same path, or are still running. */
  | { kind: "parallel"; calls: string[] }
  /** The call could not have written there, or not so late, so it was the operator's editor or another program. */
  | { kind: "not-its-path" }
  | { kind: "open-in-editor" }
  /** The call's end was not seen, so it was compared with the project as found later. */
  | { kind: "interrupted" };
