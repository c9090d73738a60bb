// Where a rule that a person types goes: as high as it can without lifting a stricter rule by accident.
import { permissionsIn, RULE_SCOPES } from "../config/rule-lists.ts";
import { type Policy, type Rule, type RuleScope, rulesOf } from "../model/policy.ts";
import { isCatchAll, sameRule } from "../model/rule.ts";
import { type ListedRule, strictness } from "../model/verdict.ts";
import { type Overlap, overlapWith } from "./overlap.ts";
import { type RuleList, withRules } from "./placement.ts";

export interface TypedPlacement {
  /** Counted in the list without the rule itself. */
  index: number;
  /** Stricter rules of later lists that it overlaps. It cannot go below them, so copies go in front of it. */
  repeats: ListedRule[];
  /** Stricter rules that it overlaps, and stays below. */
  below: Rule[];
  /** Stricter rules that it is an exception to. */
  excepts: Rule[];
  /** A stricter rule that it cannot lift, and that matches all that it does. */
  shadowedBy: Rule | undefined;
}

/** The lists that are read after this one, as far as it could lift their rules. */
function laterLists({ scope, agent }: RuleList): RuleList[] {
  const laterScopes = RULE_SCOPES.slice(RULE_SCOPES.indexOf(scope) + 1);
  if (agent === undefined) return laterScopes.map((later) => ({ scope: later }));
  return [
    ...laterScopes.map((later) => ({ scope: later, agent })),
    ...[scope, ...laterScopes].map((later) => ({ scope: later })),
  ];
}

/** Whether the gate keeps a rule in force, whatever comes before it in this scope. */
function holdsAgainst(scope: RuleScope, rule: ListedRule): boolean {
  if (rule.scope === scope) return false;
  if (scope === "personal") return rule.decision === "deny" || !isCatchAll(rule);
  return rule.decision === "deny" && !isCatchAll(rule);
}

const laterRules = (policy: Policy, list: RuleList): ListedRule[] =>
  laterLists(list).flatMap((later) =>
    rulesOf(permissionsIn(policy, later.scope), later.agent).map((rule, index) => ({
      ...rule,
      ...later,
      number: index + 1,
    })),
  );

/** How a typed rule overlaps each stricter one. */
export function relationTo(rule: Rule, policy: Policy): (other: Rule) => Overlap {
  const overlapOf = overlapWith(rule, policy);
  return (other) => (strictness(other) > strictness(rule) ? overlapOf(other) : "apart");
}

/** `present` are the rules of `list` as they stand in the file that is edited. */
export function placeTyped(
  rule: Rule,
  list: RuleList,
  present: readonly Rule[],
  policy: Policy,
  relation = relationTo(rule, policy),
): TypedPlacement {
  const own = present.filter((other) => !sameRule(other, rule)).map((other) => ({ other, overlap: relation(other) }));
  const beyond = laterRules(policy, list).map((other) => ({ other, overlap: relation(other) }));
  const later = beyond.filter(({ other }) => !holdsAgainst(list.scope, other));
  const holding = beyond.filter(({ other }) => holdsAgainst(list.scope, other));

  const repeats = later
    .filter(({ other, overlap }) => overlap === "crossing" && !present.some((each) => sameRule(each, other)))
    .map(({ other }) => other);
  let index = own.findLastIndex(({ overlap }) => overlap === "crossing" || overlap === "same") + 1;
  if (repeats.length > 0) {
    // The copies go as low as they can, where the rules that they repeat took their turn.
    const firstWider = own.findIndex(({ overlap }, at) => overlap === "within" && at >= index);
    index = firstWider < 0 ? own.length : firstWider;
  }
  const above = own.slice(0, index);
  const covering = ({ overlap }: { overlap: Overlap }) => overlap === "within" || overlap === "same";
  return {
    index,
    repeats,
    below: above.filter(({ overlap }) => overlap === "crossing").map(({ other }) => other),
    excepts: [...own.slice(index), ...later].filter(covering).map(({ other }) => other),
    shadowedBy: [...above, ...holding].find(covering)?.other,
  };
}

/** The policy as it would be with the rule typed in, for a preview. */
export const withTyped = (policy: Policy, list: RuleList, rule: Rule): Policy =>
  withRules(policy, list.scope, list.agent, (present) => {
    const { index, repeats } = placeTyped(rule, list, present, policy);
    return present.filter((other) => !sameRule(other, rule)).toSpliced(index, 0, ...repeats, rule);
  });
