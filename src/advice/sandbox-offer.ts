// The rules to offer when a call wants more than the sandbox gives it.
import { escapeStars } from "../matching/wildcard.ts";
import type { OfferedRule } from "../model/ask.ts";
import { HOST_LOOPBACK } from "../model/containment.ts";
import type { NetworkFact, RunFact } from "../model/fact.ts";
import type { Policy, Rule } from "../model/policy.ts";
import type { Finding } from "../model/verdict.ts";
import { commandOffer } from "./command-offer.ts";
import { globOfFile } from "./path-offer.ts";

const WEB_PORTS = [80, 443];

/** A port of this machine is granted to the commands that asked, never to every program. */
export function networkOffer({ host, port, commands }: NetworkFact): OfferedRule[] {
  if (host === HOST_LOOPBACK) {
    const needs = [`${host}:${port}`];
    return commands.map((command) => ({
      rule: { tool: "bash", match: escapeStars(command), decision: "allow", needs },
    }));
  }
  const name = escapeStars(host.includes(":") ? `[${host}]` : host);
  const match = WEB_PORTS.includes(port) ? name : `${name}:${port}`;
  const parent = /^[^.]+\.(?<domain>[^.]+\.[a-z.]+)$/i.exec(host)?.groups?.domain;
  const ladder = [`${name}:${port}`, name, ...(parent ? [`*.${parent}`] : [])];
  return [{ rule: { tool: "network", match, decision: "allow" }, ladder }];
}

/** Each command's own intent, with the grant. Undefined if one of them can have no rule. */
function granting(commands: RunFact[], grant: Partial<Rule>): OfferedRule[] | undefined {
  const offers = commands.map((fact) => commandOffer(fact, "intent"));
  if (offers.length === 0 || offers.includes(undefined)) return undefined;
  return offers.flatMap((offer) => offer ?? []).map((each) => ({ ...each, rule: { ...each.rule, ...grant } }));
}

const commandsOf = (findings: Finding[]): RunFact[] =>
  findings.flatMap(({ fact }) => (fact.kind === "run" ? fact : []));

/**
 * For the commands that would leave the sandbox without being cleared for it. One that acts, and leaves only because it
 * shares a call with a host program, gets no rule: that would free it from the sandbox for good.
 */
export function unsandboxedOffer(findings: Finding[]): OfferedRule[] | undefined {
  const leaving = commandsOf(findings.filter(({ leavesSandbox }) => leavesSandbox));
  const isAskedFor = findings.some(({ fact }) => fact.kind === "unsandboxed");
  if (!isAskedFor && leaving.some(({ use, host }) => use === "acts" && !host)) return undefined;
  return granting(leaving, { sandbox: false });
}

/** All that the call names in `needs`, remembered with each of its commands that acts. */
export function needsOffer(findings: Finding[], policy: Policy): OfferedRule[] | undefined {
  const needs = findings.flatMap(({ fact }) => {
    if (fact.kind === "variable") return fact.name;
    return fact.kind === "path" && fact.needed ? globOfFile(fact.real ?? fact.path, policy) : [];
  });
  const acting = commandsOf(findings).filter(({ use }) => use === "acts");
  return granting(acting, { needs: [...new Set(needs)] });
}
