import type { CheckpointFailure, ConflictCause, Doubt, LeftOutPath } from "../model/checkpoint.ts";
import type { ChangedFile } from "../model/outcome.ts";

const LEFT_OUT: Record<LeftOutPath["reason"], string> = {
  "build-output": "build output",
  dependencies: "dependencies",
  cache: "a cache",
  log: "a log",
  "special-file": "a socket, pipe or device",
  secret: "a secret that git does not hold",
  repository: "a repository",
  "large-file": "past the size limit",
  unreadable: "unreadable",
  policy: "the gate's own files",
  "outside-project": "outside the project",
  "among-logs": "in a folder of logs, which is not kept",
  unchecked: "too many files to check",
};

export const wordLeftOut = (reason: LeftOutPath["reason"]): string => LEFT_OUT[reason];

const FAILURES: Record<CheckpointFailure["cause"], (detail: string) => string> = {
  "disk-full": () => "the disk is full",
  "too-large": (root) => `${root} is too large for a checkpoint`,
  busy: (path) => `another process is working on ${path}`,
  "unknown-call": (id) => `no checkpoint of ${id} is kept`,
  "git-failed": (message) => `git failed: ${message}`,
  "file-error": (message) => message,
};

export const wordCheckpointFailure = ({ cause, detail }: CheckpointFailure): string => FAILURES[cause](detail);

const CONFLICTS: Record<ConflictCause, string> = {
  "changed-since": "changed since",
  "not-kept": "what is there now is in no checkpoint; move it away first",
  unreadable: "cannot be read; open it first with chmod -R u+rX",
  "no-folder": "its folder is now a file or a link",
};

export const wordConflict = (cause: ConflictCause): string => CONFLICTS[cause];

const DOUBTS = {
  "not-its-path": "changed meanwhile by your editor or another program",
  "open-in-editor": "it was open in an editor, which may have made this change",
  interrupted: "the call's end was not seen, so this may be later work",
};

export const wordDoubt = (doubt: Doubt): string =>
  doubt.kind === "parallel"
    ? `may be the work of ${doubt.calls.join(" or ")}, which ran in parallel`
    : DOUBTS[doubt.kind];

export const wordChangedFile = ({ kind, path, added, removed }: ChangedFile): string =>
  `${kind.padEnd(7)} ${path}${added + removed > 0 ? `  +${added} -${removed}` : ""}`;

const MOST_NAMED = 20;

export function wordList(items: readonly string[]): string {
  const rest = items.length - MOST_NAMED;
  return `${items.slice(0, MOST_NAMED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}
