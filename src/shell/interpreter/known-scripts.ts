// Agents run the same commands again and again. The interpreter knows nothing but a script's text and the answers that
// it gets, so while those are the same its reports are too. Every question is still asked, and every path looked up.

import type { DiskAccess } from "../disk-access.ts";
import { describeScript } from "./describe-script.ts";
import { Recording, type Step } from "./recording.ts";

const MOST_SCRIPTS = 1000;
const LONGEST_SCRIPT = 300;
const MOST_STEPS = 64;

interface KnownScript extends Pick<DiskAccess, "cwd" | "home" | "agentDir"> {
  steps: Step[];
}

export type Description = "described" | "outdated";

/** The oldest first. */
const known = new Map<string, KnownScript>();

function describeAndKeep(script: string, disk: DiskAccess): void {
  const recording = new Recording(disk);
  describeScript(script, recording);
  const steps = recording.steps();
  if (!steps || steps.length > MOST_STEPS) return;
  known.set(script, { cwd: disk.cwd, home: disk.home, agentDir: disk.agentDir, steps });
  if (known.size > MOST_SCRIPTS) known.delete(known.keys().next().value ?? "");
}

/**
 * As `describeScript`. After "outdated", `disk` has had only some of the reports: drop it and call again, which then
 * runs the interpreter.
 */
export function describeScriptQuickly(script: string, disk: DiskAccess): Description {
  const earlier = known.get(script);
  if (earlier?.cwd === disk.cwd && earlier.home === disk.home && earlier.agentDir === disk.agentDir) {
    if (earlier.steps.every((step) => step(disk))) return "described";
    known.delete(script);
    return "outdated";
  }
  if (script.length > LONGEST_SCRIPT) describeScript(script, disk);
  else describeAndKeep(script, disk);
  return "described";
}
