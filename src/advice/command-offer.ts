// The rules to offer for a command.
import { escapeStars } from "../matching/wildcard.ts";
import type { OfferedRule } from "../model/ask.ts";
import type { RunFact } from "../model/fact.ts";
import type { Rule } from "../model/policy.ts";
import { findFamily } from "../shell/programs/families.ts";
import { companionsOf } from "./families.ts";

const FEWEST_STEMS = 4;

/** The command's first words with a final star, from the longest to the program alone. */
function stemsOf(text: string, intent: string | undefined): string[] {
  const words = escapeStars(text).split(" ");
  const most = Math.max(FEWEST_STEMS, intent?.split(" ").length ?? 0);
  return words
    .slice(0, most)
    .map((_, index) => `${words.slice(0, index + 1).join(" ")} *`)
    .reverse();
}

/** It covers only commands of that same intent, and none that an ask rule names. */
export const allowIntent = (match: string): Rule => ({ tool: "bash", match, decision: "allow", offered: true });

/** The command's family, and the one that does less. `steering` stands in front of each. */
function familyOffer(name: string, steering: string): OfferedRule[] | undefined {
  const { label, lesser } = findFamily(name) ?? {};
  const names = lesser ? [name, lesser] : [name];
  if (!label) return undefined;
  return names.map((each) => ({
    rule: allowIntent(steering + each),
    group: steering ? `${label}, with ${steering.trim()}` : label,
  }));
}

function groupOffer(fact: RunFact, steering: string): OfferedRule[] | undefined {
  const { family, intent } = fact;
  const takesSteering = !steering || (!steering.includes("…") && findFamily(family ?? "")?.anyLauncher);
  const offer = family !== undefined && takesSteering ? familyOffer(family, steering) : undefined;
  if (offer || steering) return offer;
  const companions = intent && !fact.unsaid ? companionsOf(intent) : undefined;
  if (!companions) return undefined;
  return companions.matches.map((match) => ({ rule: allowIntent(match), group: companions.label }));
}

/** How much may be offered: all that goes with the command's intent, that intent alone, or only the very command. */
export type Reach = "group" | "intent" | "exact";

/** Undefined if no rule could say what the command does. */
export function commandOffer(fact: RunFact, reach: Reach): OfferedRule[] | undefined {
  const steering = (fact.steering ?? []).map((assignment) => `${escapeStars(assignment)} `).join("");
  const intent = reach === "exact" ? undefined : fact.intent;
  const group = reach === "group" ? groupOffer(fact, steering) : undefined;
  if (group) return group;

  const steeringIsUnknown = steering.includes("…") || (!intent && /[$`]/.test(steering));
  if (fact.unsaid || steeringIsUnknown) return undefined;
  const text = withoutGitPlace(fact);
  const exact = escapeStars(text);
  const stems = stemsOf(text, fact.intent);
  const ladder = [exact, ...(intent && !stems.includes(intent) ? [intent] : []), ...stems];
  const rule: Rule = intent
    ? allowIntent(steering + intent)
    : { tool: "bash", match: steering + exact, decision: "allow" };
  return [{ rule, ladder: ladder.map((match) => steering + match) }];
}

/** The command's text, less the `-C dir` that an allow passes over. */
function withoutGitPlace({ words, alike }: RunFact): string {
  const hasPlace = words[0] === "git" && words.slice(1, 3).some((word) => /^(-C|-P|--no-pager)$/.test(word));
  return (hasPlace ? alike?.[0] : undefined) ?? words.join(" ");
}
