import type { Call, PathFact } from "../model/fact.ts";
import type { Disk } from "./disk.ts";

/** How another extension's shell tool takes its command. */
export interface ShellTool {
  commandArgument: string;
  workdirArgument?: string | undefined;
}

/** Paths that are held up for the same reason get the same object. */
export interface Concern {
  denied: boolean;
}

/** Where a call is made. Paths are real unless they say otherwise. */
export interface CallContext {
  disk: Disk;
  cwd: string;
  /** As Pi names it, links and all. */
  givenCwd: string;
  home: string;
  agentDir: string;
  /** The policy's folders and files, at the far end of their links. */
  policyPlaces: string[];
  /** The gate's own code, and the far ends of the links among Pi's settings. */
  setupPlaces(): string[];
  /** Gatehouse's own package. */
  ownFolder: string;
  tempFolder: string;
  /** `$TMPDIR` as it is spelt in Pi's environment. */
  tmpdirVariable(): string | undefined;
  /** The name of each installed skill, by its file. */
  skills(): ReadonlyMap<string, string>;
  shellTool(name: string): ShellTool | undefined;
  isReadOnly(tool: string): boolean;
  /** The child that a `subagent` call would start without the gate. Only a running Pi can tell. */
  ungatedChild?: ((call: Call) => string | undefined) | undefined;
  hasVariable(name: string): boolean;
  /** While this stays the same, so do the answers of `concern`. Without it, nothing is kept from one call to the next. */
  concernBasis?(): string[];
  /** Why the policy would hold up this access, if it would. Of a folder's files, only those with a concern become facts. */
  concern(fact: PathFact): Concern | undefined;
}
