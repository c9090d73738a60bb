// What a checkpoint must hold before a call runs. Pure.

import type { CallToKeep } from "../checkpoints/capture.ts";
import type { Judged } from "../judge/judge.ts";
import { isWithin } from "../matching/paths.ts";
import { PLAN_TOOL } from "../model/ask.ts";
import type { Fact, PathFact } from "../model/fact.ts";
import { needsNoToolRule } from "../policy/judge-tool.ts";
import { isActing } from "../policy/run-place.ts";
import { secretsReadIn } from "./secrets-read.ts";

export type ToKeep = Required<Pick<CallToKeep, "project" | "files" | "secretsRead">> & Pick<CallToKeep, "writesOnly">;

/** A subagent's own gate takes the checkpoints of its calls. */
const WRITE_NOTHING_THEMSELVES = new Set(["subagent", "subagent_launch", PLAN_TOOL]);

const placeOf = ({ path, real }: PathFact): string => real ?? path;

/** It may write where no path fact says. */
function isOpenEnded(fact: Fact): boolean {
  if (fact.kind === "run") return isActing(fact) && (fact.use !== "edits" || fact.steering !== undefined);
  if (fact.kind === "unknown") return fact.what !== "read";
  if (fact.kind !== "tool") return false;
  return fact.nature !== "read-only" && !needsNoToolRule(fact) && !WRITE_NOTHING_THEMSELVES.has(fact.name);
}

const changesKeptPath = (fact: Fact): fact is PathFact =>
  fact.kind === "path" && (fact.access === "write" || fact.access === "remove") && fact.zone !== "scratch";

/** A file tool and a redirection write the one file that they name. A program may be given a folder. */
const namesOneFile = ({ via }: PathFact): boolean => via === "tool" || via === "redirect";

/** Undefined for a call that changes nothing but the agent's own temporary files. */
export function whatToKeep({ facts: { facts }, policy, verdict }: Judged): ToKeep | undefined {
  const openEnded = facts.some(isOpenEnded);
  const changed = facts.filter(changesKeptPath);
  if (!openEnded && changed.length === 0) return undefined;
  const named = changed.filter(({ implied }) => !implied);
  const isOnlyInSnapshot = (fact: PathFact) => fact.access === "remove" && isWithin(placeOf(fact), policy.project.root);
  return {
    project: openEnded || !changed.every(namesOneFile),
    files: named.filter((fact) => !isOnlyInSnapshot(fact)).map(placeOf),
    writesOnly: openEnded ? undefined : changed.flatMap((fact) => [fact.path, placeOf(fact)]),
    secretsRead: secretsReadIn(verdict.findings),
  };
}
