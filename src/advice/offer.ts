// The rules that an ask offers: as wide as the intent, and no wider.

import { withOffered } from "../edits/placement.ts";
import { escapeStars } from "../matching/wildcard.ts";
import type { OfferedRule } from "../model/ask.ts";
import type { Facts } from "../model/fact.ts";
import { LIMITS } from "../model/limits.ts";
import type { Policy, RuleScope, Session } from "../model/policy.ts";
import { isCatchAll, ruleKey, subjectOf } from "../model/rule.ts";
import type { Finding } from "../model/verdict.ts";
import { decide } from "../policy/decide.ts";
import { holdsSecret, MASK } from "../secrets/mask.ts";
import { commandOffer } from "./command-offer.ts";
import type { OfferContext } from "./offer-context.ts";
import { pathOffer } from "./path-offer.ts";
import { needsOffer, networkOffer, unsandboxedOffer } from "./sandbox-offer.ts";
import { toolOffer } from "./tool-offer.ts";

const MOST_RULES = 12;
/** Once one layer of a path is satisfied, the next may ask. */
const PATH_LAYERS = 4;

function factOffer(finding: Finding, tool: string, policy: Policy, context: OfferContext): OfferedRule[] | undefined {
  const { fact, rule } = finding;
  const exactOnly = rule !== undefined && !isCatchAll(rule);
  if (fact.kind === "run") return commandOffer(fact, exactOnly ? "exact" : "group");
  if (fact.kind === "network") return networkOffer(fact);
  if (fact.kind === "path") return pathOffer(finding, fact, tool, policy, context);
  if (fact.kind === "tool") return toolOffer(fact, exactOnly);
  if (fact.kind === "skill") return [{ rule: { tool: "skill", match: escapeStars(fact.name), decision: "allow" } }];
  return undefined;
}

const isFitToSave = ({ rule }: OfferedRule): boolean =>
  subjectOf(rule).length <= LIMITS.ruleLength / 4 &&
  !holdsSecret(rule.match ?? "") &&
  !rule.match?.includes(escapeStars(MASK));

/** Undefined if no rule should spare this ask. */
function findingOffer(
  finding: Finding,
  tool: string,
  policy: Policy,
  context: OfferContext,
): OfferedRule[] | undefined {
  const { rule, cause, firm } = finding;
  const offered = firm || cause === "might-match" ? undefined : factOffer(finding, tool, policy, context);
  if (!offered) return undefined;
  const raisedBy = rule && !isCatchAll(rule) ? rule : undefined;
  const above = raisedBy && {
    tool: raisedBy.tool,
    match: raisedBy.match,
    pattern: raisedBy.pattern,
    decision: raisedBy.decision,
  };
  return offered.map((each) => ({ ...each, above, agent: rule?.agent }));
}

function withoutRepeats(offered: OfferedRule[]): OfferedRule[] {
  const seen = new Set<string>();
  return offered.filter(({ agent, rule }) => {
    const key = `${agent} ${ruleKey(rule)}`;
    return !seen.has(key) && seen.add(key);
  });
}

const asksToLeave = ({ cause, leavesSandbox }: Finding): boolean =>
  cause === "leaves-sandbox" || leavesSandbox === true;

/** The rules for each finding that does not allow. Undefined if one of them can have none. */
function offerForFindings(
  findings: Finding[],
  tool: string,
  policy: Policy,
  context: OfferContext,
): OfferedRule[] | undefined {
  const open = findings.filter(({ decision }) => decision !== "allow");
  const needs = open.some(({ cause }) => cause === "needed");
  // A rule that carries a grant allows its command too, unless an ask rule stands above it.
  const isGranted = (finding: Finding) =>
    finding.cause === "needed" || asksToLeave(finding) || (needs && finding.fact.kind === "run" && !finding.rule);
  const offers = [
    open.some(asksToLeave) ? unsandboxedOffer(findings) : [],
    needs ? needsOffer(findings, policy) : [],
    ...open.filter((finding) => !isGranted(finding)).map((finding) => findingOffer(finding, tool, policy, context)),
  ];
  if (offers.includes(undefined)) return undefined;
  const offered = offers.flatMap((offer) => offer ?? []);
  return offered.every(isFitToSave) ? offered : undefined;
}

/** One offer for all parts of a call. It is empty unless its rules would really let the call run unasked. */
export function offerRules(
  facts: Facts,
  findings: Finding[],
  policy: Policy,
  session: Session,
  context: OfferContext,
  scope: RuleScope = "project",
): OfferedRule[] {
  if (holdsSecret(facts.command ?? "")) return [];
  let offered: OfferedRule[] = [];
  let open = findings;
  for (let layer = 0; layer < PATH_LAYERS; layer++) {
    const more = offerForFindings(open, facts.tool, policy, context);
    if (!more) return [];
    offered = withoutRepeats([...offered, ...more]);
    if (offered.length > MOST_RULES) return [];
    const verdict = decide(facts, withOffered(policy, offered, scope), { ...session, grants: undefined });
    if (verdict.decision === "allow") return offered;
    open = verdict.findings;
  }
  return [];
}
