// The seam between bounds and an operating system's way of enforcing them.
import type { SandboxFault, SandboxNotice } from "../model/containment.ts";
import type { BoundPath, Bounds } from "./bounds/bounds.ts";
import type { CallNetwork } from "./network/admission.ts";

export class FaultError extends Error {
  readonly fault: SandboxFault;

  constructor(fault: SandboxFault) {
    super(fault.kind);
    this.fault = fault;
  }
}

export interface ShellCommand {
  command: string;
  cwd: string;
  /** The path of the shell. By default the system's bash. */
  shell?: string | undefined;
  /** Gets both output streams. */
  onData(data: Buffer): void;
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
}

export interface BoundCommand extends ShellCommand {
  bounds: Bounds;
  network: CallNetwork;
  /** Unix sockets within the bounds. One that the host serves must not be reachable, unless it was granted. */
  sockets: { found: string[]; granted: string[] };
}

export type ProcessEnding =
  { kind: "exited"; code: number } | { kind: "aborted" | "timed-out" } | { kind: "fault"; fault: SandboxFault };

export interface BackendResult {
  ending: ProcessEnding;
  notices: SandboxNotice[];
  /** Whether a process that the command started still runs. */
  hasJobs(): boolean;
  /** Hides more from those processes, or makes it read-only. */
  restrict(paths: readonly BoundPath[]): Promise<void>;
}

export interface Backend {
  /** Runs the command within its bounds, or not at all. Throws only before it has started. */
  run(command: BoundCommand): Promise<BackendResult>;
  /** Ends every process, and leaves nothing behind. */
  close(): Promise<void>;
}
