// From facts to a verdict. Pure and synchronous: the gate, `explain`, replay and every preview call this.
//
// A bash call is first placed, in the sandbox or on the host. Each fact is then judged under each reading of the policy,
// the place and the mode have their say, and the strictest finding stands. A session's grants may answer what asks.

import type { Fact, Facts, PathFact } from "../model/fact.ts";
import type { Decision, Policy, Session } from "../model/policy.ts";
import { type Finding, type ListedRule, strictness, type Verdict } from "../model/verdict.ts";
import { applyMode } from "./apply-mode.ts";
import { applyRunPlace } from "./apply-run-place.ts";
import type { Certainty } from "./command-match.ts";
import { allow, deny, firmAsk, sameListedRule, stricter } from "./finding.ts";
import { judgeRun, judgeSpan } from "./judge-command.ts";
import { judgeNetwork } from "./judge-network.ts";
import { judgePath } from "./judge-path.ts";
import { judgeSkill, judgeTool } from "./judge-tool.ts";
import { judgeUnknown } from "./judge-unknown.ts";
import { modeInForce } from "./mode.ts";
import { decidingRule } from "./precedence.ts";
import { bindingPart, type PolicyReading, readingsOf } from "./reading.ts";
import { coversTool, type Matcher } from "./rule-index.ts";
import { type RunPlace, runPlaceOf } from "./run-place.ts";

/** One for each fact, in order, and a last one for the command as a whole, where that has any. */
type FindingsByFact = (Finding | undefined)[];

/** What holds for a call under every reading. */
interface CallSetting {
  runPlace: RunPlace;
  paused: boolean;
}

export function decide(call: Facts, policy: Policy, session: Session): Verdict {
  const { mode } = modeInForce(policy, session);
  const runPlace = runPlaceOf(call, policy, session, mode);
  const setting = { runPlace, paused: session.paused === true };
  let byFact = strictestFindings(call, readingsOf(policy, session), setting);
  if (session.grants?.length && byFact.some(wouldAsk)) {
    const granted = strictestFindings(call, readingsOf(policy, session, session.grants), setting);
    byFact = byFact.map((finding, index) => (wouldAsk(finding) ? granted[index] : finding));
  }

  const findings = withoutRepeat(byFact);
  if (runPlace.kind === "blocked") {
    const whole = { kind: "pipeline", text: call.command ?? "" } as const;
    findings.push({ ...deny(whole, "no-sandbox"), obstacle: runPlace.obstacle });
  }
  const verdict: Verdict = { decision: decisionOf(findings), mode, findings };
  if (runPlace.kind === "contained" || runPlace.kind === "host") verdict.runs = runPlace.kind;
  return verdict;
}

const wouldAsk = (finding: Finding | undefined): boolean =>
  finding?.decision === "ask" || finding?.answeredBy === "dontAsk";

function decisionOf(findings: Finding[]): Decision {
  if (findings.some(({ decision }) => decision === "deny")) return "deny";
  return findings.some(({ decision }) => decision === "ask") ? "ask" : "allow";
}

/** The finding for the whole command is left out if its rule has already had that effect on a part. */
function withoutRepeat(byFact: FindingsByFact): Finding[] {
  const whole = byFact.at(-1);
  const parts = byFact.slice(0, -1).filter((finding) => finding !== undefined);
  if (!whole) return parts;
  const repeats = parts.some((part) => sameListedRule(part.rule, whole.rule) && strictness(part) >= strictness(whole));
  return repeats ? parts : [...parts, whole];
}

function strictestFindings(call: Facts, readings: PolicyReading[], setting: CallSetting): FindingsByFact {
  let findings: FindingsByFact | undefined;
  for (const reading of readings) {
    const next = findingsUnder(call, reading, setting);
    findings = findings?.map((sofar, index) => tightened(sofar, next[index], reading)) ?? next;
  }
  return findings ?? [];
}

/** A further reading replaces a finding only with a stricter one, which then says where it came from. */
function tightened(
  sofar: Finding | undefined,
  next: Finding | undefined,
  { source }: PolicyReading,
): Finding | undefined {
  if (!next) return sofar;
  if (sofar && strictness(next) <= strictness(sofar)) return sofar.decision === "allow" ? stricter(sofar, next) : sofar;
  if (source === "parent") return { ...next, fromParent: true };
  const filesAllow = !sofar || sofar.decision === "allow";
  return source === "accepted" && filesAllow ? { ...next, awaitsTrust: true } : next;
}

function findingsUnder(call: Facts, reading: PolicyReading, { runPlace, paused }: CallSetting): FindingsByFact {
  const inForce = (finding: Finding) => applyMode(bindingPart(finding, reading), reading, paused);
  const findings: FindingsByFact = [];
  let command: Finding | undefined;
  for (const fact of call.facts) {
    const finding = applyRunPlace(judgeFact(fact, call, reading, command), call, reading, runPlace);
    if (fact.kind === "run") command = finding;
    findings.push(inForce(finding));
  }
  const whole = judgeWholeCommand(call, reading);
  findings.push(whole && inForce(whole));
  return findings;
}

/** `command` is the finding of the last run before this fact. */
function judgeFact(fact: Fact, call: Facts, reading: PolicyReading, command: Finding | undefined): Finding {
  switch (fact.kind) {
    case "run":
      return judgeRun(fact, call, reading);
    case "path":
      return judgePath(fact, call, reading, command);
    case "pipeline":
      return judgeSpan(fact, call.facts, reading) ?? allow(fact, "default");
    case "unknown":
      return judgeUnknown(fact, reading);
    case "self":
      return fact.guess ? firmAsk(fact, "self") : deny(fact, "self");
    case "tool":
      return judgeTool(fact, reading);
    case "skill":
      return judgeSkill(fact, reading);
    case "network":
      return judgeNetwork(fact, reading);
    case "unsandboxed":
    case "variable":
      // These are requests to the sandbox, which `applyRunPlace` answers where there is one.
      return allow(fact, "default");
  }
}

/** A command with no facts still gets a finding, so that a pause or a broken file holds it too. */
function judgeWholeCommand({ command, facts }: Facts, reading: PolicyReading): Finding | undefined {
  if (command === undefined) return undefined;
  const whole = { kind: "pipeline", text: command } as const;
  return judgeSpan(whole, facts, reading) ?? (facts.length === 0 ? allow(whole, "default") : undefined);
}

/** A reason to hold up a path. One test gives the same object for the same reason. */
export interface PathConcern {
  denied: boolean;
}

const sameReason = (a: Finding, b: Finding): boolean =>
  a.decision === b.decision &&
  a.cause === b.cause &&
  a.protection?.glob === b.protection?.glob &&
  (a.rule === b.rule || sameListedRule(a.rule, b.rule));

/** For the files in a folder: why this one would be held up, whatever the mode then makes of that. */
export function concernsOf(
  tool: string,
  policy: Policy,
  session: Session,
): (fact: PathFact) => PathConcern | undefined {
  const call: Facts = { tool, facts: [] };
  const known: { finding: Finding; concern: PathConcern }[] = [];
  let readings: PolicyReading[] | undefined;
  return (fact) => {
    readings ??= readingsOf(policy, session, session.grants);
    const acceptedEdit = allow(fact, "accepted-edit");
    let finding = acceptedEdit;
    for (const reading of readings) {
      const command = reading.mode === "acceptEdits" && !fact.implied ? acceptedEdit : undefined;
      finding = stricter(finding, bindingPart(judgePath(fact, call, reading, command), reading));
    }
    if (finding.decision === "allow") return undefined;
    const earlier = known.find((each) => sameReason(each.finding, finding));
    if (earlier) return earlier.concern;
    const concern = { denied: finding.decision === "deny" };
    known.push({ finding, concern });
    return concern;
  };
}

const ALSO_MEET_READ_RULES = new Set(["grep", "find", "ls"]);
const MCP_PROXY = "mcp";

/** The first rule that denies every use of the tool, or that may let one through. */
function firstBroadRule(reading: PolicyReading, tool: string): ListedRule | undefined {
  const test = ({ catchAll, rule }: Matcher): Certainty | undefined => {
    if (rule.decision === "deny") return catchAll && coversTool(rule.tool, tool) ? "yes" : undefined;
    return coversTool(rule.tool, tool) || rule.tool.startsWith(`${MCP_PROXY}__`) ? "yes" : undefined;
  };
  // The proxy is also of use if a tool behind it is.
  return decidingRule(reading, { tool: tool === MCP_PROXY ? undefined : tool, on: "text", test })?.rule;
}

/** Whether every use of a tool is denied by a rule, so that the model need not be offered it. */
export function deniesOutright(tool: string, policy: Policy, session: Session): boolean {
  return readingsOf(policy, session).some((reading) => {
    const own = firstBroadRule(reading, tool);
    const yieldsToRead = ALSO_MEET_READ_RULES.has(tool) && (!own || own.tool.includes("*"));
    const read = yieldsToRead ? firstBroadRule(reading, "read") : undefined;
    return (read ?? own)?.decision === "deny";
  });
}
