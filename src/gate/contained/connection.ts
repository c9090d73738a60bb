// A contained program's connection, as a call that the gate can judge, ask about and log like any other.
import type { Judged } from "../../judge/judge.ts";
import type { Destination } from "../../model/containment.ts";
import type { Call } from "../../model/fact.ts";
import type { Policy, Session } from "../../model/policy.ts";
import type { Verdict } from "../../model/verdict.ts";
import { decideNetwork } from "../../policy/containment.ts";
import { modeInForce } from "../../policy/mode.ts";

/** Only the sandbox makes these calls, so no tool can pass for one by its name. */
const connections = new WeakMap<Call, { destination: Destination; ofCommand: Verdict }>();

export function connectionCall(destination: Destination, command: unknown, ofCommand: Verdict): Call {
  const call = { tool: "network", input: { ...destination, command } };
  connections.set(call, { destination, ofCommand });
  return call;
}

/** Undefined for any other call. */
export const connectsTo = (call: Call): Destination | undefined => connections.get(call)?.destination;

/** Undefined for any other call. */
export function judgeConnection(call: Call, policy: Policy, session: Session): Judged | undefined {
  const connection = connections.get(call);
  if (!connection) return undefined;
  const finding = decideNetwork(connection.destination, connection.ofCommand, policy, session);
  return {
    policy,
    facts: { tool: call.tool, facts: [finding.fact] },
    verdict: { decision: finding.decision, mode: modeInForce(policy, session).mode, findings: [finding] },
  };
}
