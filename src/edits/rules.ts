// The edits of rules. Each finds its rule by what it says, so it also applies to the accepted copy.

import { commitEdit, type EditStep, undoEdit } from "../config/commit.ts";
import type { Draft } from "../config/draft.ts";
import type { Edit } from "../config/edit.ts";
import { locateProject } from "../config/locate.ts";
import { PolicyReader } from "../config/reader.ts";
import type { OfferedRule } from "../model/ask.ts";
import { Refusal } from "../model/errors.ts";
import type { Rule, RuleScope, Scope } from "../model/policy.ts";
import { isCatchAll } from "../model/rule.ts";
import type { ListedRule } from "../model/verdict.ts";
import { wordNamedRule } from "../wording/offer-names.ts";
import { wordOffered } from "../wording/offers.ts";
import { logChange, type Operator, type Outcome, perform } from "./operator.ts";
import { offeredIndex, type RuleList } from "./placement.ts";
import { placeTyped, relationTo, type TypedPlacement } from "./typed-placement.ts";

export type Placed = ListedRule & RuleList;

const wordRuleKind = ({ scope, agent }: RuleList): string =>
  `${scope} rule${agent === undefined ? "" : ` for ${agent}`}`;

const editRules = (operator: Operator, unchanged: string, change: EditStep, tightens = false): Promise<Outcome> =>
  perform(operator, "rules_changed", unchanged, change, tightens);

function putAt(draft: Draft, agent: string | undefined, rule: Rule, { index, repeats }: TypedPlacement): void {
  const present = draft.indexOf(agent, rule);
  if (present < 0) draft.insert(agent, index, [rule]);
  else {
    const hasNewReason = rule.reason !== undefined && rule.reason !== draft.rules(agent)[present]?.reason;
    if (hasNewReason) draft.replace(agent, present, rule);
    draft.move(agent, present, index);
  }
  draft.insert(agent, index, repeats);
}

/** Adds a typed rule, or moves it, to where it belongs. Returns the words for where that is. */
function putTyped(edit: Edit, list: RuleList, rule: Rule): string {
  const policy = PolicyReader.filesAt(edit.piFolders);
  const relation = relationTo(rule, policy);
  let words = "";
  edit.permissions(list.scope, (draft, isCopy) => {
    const placement = placeTyped(rule, list, draft.rules(list.agent), policy, relation);
    putAt(draft, list.agent, rule, placement);
    if (!isCopy) words = wordPlacement(placement);
  });
  return words;
}

function wordBreadth(rule: Rule): string {
  if (rule.decision !== "allow" || !isCatchAll(rule)) return "";
  const uses = `every use of ${rule.tool === "*" ? "every tool" : rule.tool}`;
  return `. That is a catch-all: ${uses} runs unasked, unless a rule or a firm ask stops it`;
}

const MOST_NAMED = 3;

function wordRules(rules: Rule[]): string {
  const named = rules.slice(0, MOST_NAMED).map(wordNamedRule).join(", ");
  return rules.length > MOST_NAMED ? `${named} and ${rules.length - MOST_NAMED} more` : named;
}

/** Sentences to follow the rule's own, without the last full stop. */
export function wordPlacement({ below, repeats, excepts, shadowedBy }: TypedPlacement): string {
  if (shadowedBy) return `. It has no effect until you remove ${wordNamedRule(shadowedBy)}`;
  const sentences = [
    below.length > 0 && `It goes below ${wordRules(below)}, which it does not lift`,
    repeats.length > 0 && `So as not to lift ${wordRules(repeats)}, it has a copy of that above it`,
    excepts.length > 0 && `It is an exception to ${wordRules(excepts)}`,
  ];
  return sentences.map((sentence) => (sentence ? `. ${sentence}` : "")).join("");
}

/** Runs `change` on the rule where it stands now. The accepted copy may lack it; the file may not. */
function atRule(edit: Edit, rule: Placed, change: (draft: Draft, index: number) => void): void {
  edit.permissions(rule.scope, (draft, isCopy) => {
    const index = draft.indexOf(rule.agent, rule, rule.number - 1);
    if (index >= 0) change(draft, index);
    else if (!isCopy) throw new Refusal(`That rule is no longer there: ${wordNamedRule(rule)}.`);
  });
}

export const addRule = (operator: Operator, list: RuleList, rule: Rule): Promise<Outcome> =>
  editRules(
    operator,
    `Already a ${wordRuleKind(list)}: ${wordNamedRule(rule)}.`,
    (edit) => {
      const where = putTyped(edit, list, rule);
      return `Added ${wordRuleKind(list)}: ${wordNamedRule(rule)}${wordBreadth(rule)}${where}`;
    },
    rule.decision !== "allow",
  );

const REACH: Record<RuleScope, string> = {
  personal: "this project, for you",
  project: "this project",
  global: "every project",
};

export const saveOffered = (operator: Operator, scope: RuleScope, offered: OfferedRule[]): Promise<Outcome> =>
  editRules(operator, "Those rules are in force already.", (edit) => {
    edit.permissions(scope, (draft) => {
      for (const each of offered) {
        const index = offeredIndex(draft.rules(each.agent), each);
        if (index !== undefined) draft.insert(each.agent, index, [{ ...each.rule, decision: "allow" }]);
      }
    });
    return `Allowed in ${REACH[scope]}: ${wordOffered(offered).join("; ")}`;
  });

export const removeRule = (operator: Operator, rule: Placed): Promise<Outcome> =>
  editRules(
    operator,
    "Nothing was removed.",
    (edit) => {
      atRule(edit, rule, (draft, index) => draft.remove(rule.agent, index));
      return `Removed ${wordRuleKind(rule)}: ${wordNamedRule(rule)}`;
    },
    rule.decision === "allow",
  );

/** In its own list the rule keeps its place. In another it is placed as a typed one, and is added there before it is removed here. */
export const replaceRule = (operator: Operator, rule: Placed, list: RuleList, next: Rule): Promise<Outcome> =>
  editRules(operator, "The rule is unchanged.", (edit) => {
    if (list.scope === rule.scope && list.agent === rule.agent) {
      atRule(edit, rule, (draft, index) => draft.replace(rule.agent, index, next));
      return `Changed ${wordRuleKind(list)} to: ${wordNamedRule(next)}`;
    }
    const where = putTyped(edit, list, next);
    atRule(edit, rule, (draft, index) => draft.remove(rule.agent, index));
    return `Changed a ${wordRuleKind(rule)} to a ${wordRuleKind(list)}: ${wordNamedRule(next)}${where}`;
  });

/** Swaps the rule with its neighbour. */
export const moveRule = (operator: Operator, rule: Placed, step: -1 | 1): Promise<Outcome> =>
  editRules(operator, `It is the ${step < 0 ? "first" : "last"} ${wordRuleKind(rule)} already.`, (edit) => {
    let neighbour: Rule | undefined | null = null;
    atRule(edit, rule, (draft, index) => {
      if (neighbour === null) neighbour = draft.rules(rule.agent)[index + step];
      const to = neighbour ? draft.indexOf(rule.agent, neighbour, index + step) : -1;
      if (to === index + step && to >= 0) draft.move(rule.agent, index, to);
    });
    return `Moved ${step < 0 ? "up" : "down"} ${wordRuleKind(rule)}: ${wordNamedRule(rule)}`;
  });

/** Adds `glob`, removes `old`, or both. */
export const changeProtected = (
  operator: Operator,
  scope: Scope,
  glob: string | undefined,
  old?: { scope: Scope; glob: string },
): Promise<Outcome> =>
  editRules(operator, "The protected paths are unchanged.", (edit) => {
    if (glob !== undefined) edit.permissions(scope, (draft) => draft.protect(glob));
    if (old && (old.glob !== glob || old.scope !== scope))
      edit.permissions(old.scope, (draft) => draft.unprotect(old.glob));
    return glob === undefined
      ? `Removed ${old?.scope} protected path: ${old?.glob}`
      : `Added ${scope} protected path: ${glob}`;
  });

/** `elsewhere` names other working folders whose projects' edits may be taken back too. */
export async function undo(operator: Operator, elsewhere: string[] = []): Promise<Outcome> {
  const { piFolders } = operator;
  const label = `Undid: ${await undoEdit(
    piFolders,
    [piFolders.cwd, ...elsewhere].map((cwd) => locateProject({ ...piFolders, cwd }).folder),
  )}`;
  return { changed: true, message: `${label}.${logChange(operator, "rules_changed", label)}` };
}

/** An empty permissions.json, for an editor to open. */
export const createFile = (operator: Operator, scope: RuleScope): Promise<unknown> =>
  commitEdit(operator.piFolders, (edit) => {
    edit.create(scope);
    return `Created the ${scope} permissions.json`;
  });
