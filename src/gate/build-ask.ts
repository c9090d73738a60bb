import { offerFor } from "../advice/offer-for-ask.ts";
import { newId } from "../log/entry.ts";
import { type Ask, isPlanAsk } from "../model/ask.ts";
import type { Call } from "../model/fact.ts";
import { agentOf } from "../model/policy.ts";
import type { Finding } from "../model/verdict.ts";
import { clip } from "../wording/visible.ts";
import type { Judgement } from "./ruling.ts";

/** A larger input is shown by the start of each value, and the ask says so. */
const LARGEST_INPUT = 2 * 1024 * 1024;
const LARGEST_VALUE = 100_000;
const MOST_VALUES = 50;
const MOST_FINDINGS = 500;

function shownValue(value: unknown): unknown {
  const json = JSON.stringify(value ?? null);
  if (json.length <= LARGEST_VALUE) return value;
  return `${clip(typeof value === "string" ? value : json, LARGEST_VALUE)}\n[too large to show whole]`;
}

function shownInput({ input }: Call): Call["input"] {
  if (JSON.stringify(input).length <= LARGEST_INPUT) return input;
  const entries = Object.entries(input).slice(0, MOST_VALUES);
  return Object.fromEntries(entries.map(([key, value]) => [key, shownValue(value)]));
}

function shownFindings(findings: Finding[]): Finding[] {
  if (findings.length <= MOST_FINDINGS) return findings;
  return findings.filter(({ decision }) => decision === "ask").slice(0, MOST_FINDINGS);
}

/** The ask for a call, small enough for the link. `pi` is the socket that takes its answer. */
export function buildAsk(judgement: Judgement, pi: string, voice: Pick<Ask, "said" | "task"> = {}): Ask {
  const { call, policy, session, verdict } = judgement;
  return {
    id: newId(),
    time: Date.now(),
    pi,
    cwd: policy.cwd,
    agent: agentOf(session),
    tool: call.tool,
    input: shownInput(call),
    findings: shownFindings(verdict.findings),
    offer: isPlanAsk({ tool: call.tool, findings: verdict.findings }) ? { rules: [] } : offerFor(judgement, session),
    ...voice,
    runs: verdict.runs,
    checkpoint: judgement.checkpointed
      ? { root: policy.project.root, home: policy.home, agentDir: policy.agentDir }
      : undefined,
  };
}
