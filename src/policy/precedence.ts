// Which rule decides, within one reading of the policy.

import { hasStar } from "../matching/wildcard.ts";
import type { ListedRule } from "../model/verdict.ts";
import type { Certainty } from "./command-match.ts";
import type { PolicyReading, ScopedRules } from "./reading.ts";
import { type MatchedOn, type Matcher, ruleIndexOf } from "./rule-index.ts";

export interface RuleMatch {
  rule: ListedRule;
  catchAll: boolean;
  /** Only a deny or an ask can be uncertain. */
  certainty: Certainty;
}

export interface RuleQuery {
  /** Without one, the rules of every tool are tried. */
  tool: string | undefined;
  on: MatchedOn;
  /** The program names or path names to look rules up by. Without them, every rule for the tool is tried. */
  words?: () => readonly string[];
  test(matcher: Matcher): Certainty | undefined;
}

export function decidingRule({ lists, grants }: PolicyReading, query: RuleQuery): RuleMatch | undefined {
  // 1. The first match wins: personal rules, the agent's project and global rules, then everyone's.
  let match = firstMatch(lists, query);

  // 2. An offered allow lifts no global ask, unless that is a catch-all. Another rule still may.
  if (match?.rule.offered && isAskedGlobally(lists, query)) match = firstMatch(lists, query, isNoOffer);

  // 3. Nothing lifts a global deny from above, unless that is a catch-all.
  match = withGlobalDenies(match, lists, query);

  // 4. A personal rule lifts no deny at all, and no ask but a catch-all.
  if (match?.rule.scope === "personal") {
    const sharedLists = lists.filter(({ scope }) => scope !== "personal");
    const shared = firstMatch(sharedLists, query);
    if (shared && overrulesPersonal(shared, match)) match = shared;
  }

  // 5. A grant answers only what would ask.
  return granted(match, grants, query);
}

function overrulesPersonal(shared: RuleMatch, personal: RuleMatch): boolean {
  if (surelyDenies(personal) || shared.rule.decision === "allow") return false;
  return shared.rule.decision === "deny" || (!shared.catchAll && personal.rule.decision === "allow");
}

function firstGlobalMatch(lists: ScopedRules[], query: RuleQuery): RuleMatch | undefined {
  const globalLists = lists.filter(({ scope }) => scope === "global");
  return firstMatch(globalLists, query, isNoBlanketDeny);
}

function isAskedGlobally(lists: ScopedRules[], query: RuleQuery): boolean {
  const global = firstGlobalMatch(lists, query);
  return global?.rule.decision === "ask" && !global.catchAll;
}

function withGlobalDenies(match: RuleMatch | undefined, lists: ScopedRules[], query: RuleQuery): RuleMatch | undefined {
  if (!match || match.rule.scope === "global" || surelyDenies(match)) return match;
  const global = firstGlobalMatch(lists, query);
  return global?.rule.decision === "deny" ? global : match;
}

/** Where an ask rule names the call, the grant must be exact. */
function granted(
  match: RuleMatch | undefined,
  grants: ScopedRules | undefined,
  query: RuleQuery,
): RuleMatch | undefined {
  if (!grants || (match && match.rule.decision !== "ask")) return match;
  const mustBeExact = match !== undefined && !match.catchAll;
  return firstMatch([grants], query, mustBeExact ? isExact : undefined) ?? match;
}

const surelyDenies = ({ rule, certainty }: RuleMatch): boolean => rule.decision === "deny" && certainty === "yes";
const isNoBlanketDeny = ({ catchAll, rule }: Matcher): boolean => !catchAll || rule.decision !== "deny";
const isNoOffer = ({ rule }: Matcher): boolean => !rule.offered;
const isExact = ({ rule }: Matcher): boolean => rule.match !== undefined && !hasStar(rule.match) && !rule.offered;

const RANK = { allow: 0, ask: 1, deny: 2 };

/** The first certain match, unless a stricter rule before it might match. */
function firstMatch(
  lists: readonly ScopedRules[],
  query: RuleQuery,
  counts?: (matcher: Matcher) => boolean,
): RuleMatch | undefined {
  let possible: RuleMatch | undefined;
  for (const list of lists) {
    for (const matcher of candidatesIn(list, query, counts)) {
      const certainty = query.test(matcher);
      if (!certainty) continue;
      const match = toRuleMatch(list, matcher, certainty);
      if (certainty === "yes") return stricterOf(match, possible);
      possible = stricterOf(possible ?? match, match);
    }
  }
  return possible;
}

/** On a tie the first stands. */
const stricterOf = (first: RuleMatch, second: RuleMatch | undefined): RuleMatch =>
  second && RANK[second.rule.decision] > RANK[first.rule.decision] ? second : first;

function candidatesIn({ rules }: ScopedRules, query: RuleQuery, counts?: (matcher: Matcher) => boolean): Matcher[] {
  const index = ruleIndexOf(rules, query.tool, query.on);
  const candidates = query.words ? index.candidates(query.words) : index.all;
  return counts ? candidates.filter(counts) : candidates;
}

function toRuleMatch(
  { scope, agent }: ScopedRules,
  { rule, index, catchAll }: Matcher,
  certainty: Certainty,
): RuleMatch {
  const listed: ListedRule = { scope, number: index + 1, tool: rule.tool, decision: rule.decision };
  if (agent !== undefined) listed.agent = agent;
  if (rule.match !== undefined) listed.match = rule.match;
  else if (rule.pattern) listed.pattern = rule.pattern;
  if (rule.reason && rule.decision === "deny") listed.reason = rule.reason;
  if (rule.sandbox === false) listed.sandbox = false;
  if (rule.needs) listed.needs = rule.needs;
  if (rule.offered) listed.offered = true;
  return { rule: listed, catchAll, certainty };
}
