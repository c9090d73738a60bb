// A path passes four layers: protected, sensitive, boundary, tool. The strictest finding stands.

import type { Place } from "../matching/place.ts";
import type { Facts, PathFact } from "../model/fact.ts";
import { type Finding, strictness } from "../model/verdict.ts";
import { isSecret } from "../secrets/files.ts";
import { allow, ask, byRule, firmAsk, stricter } from "./finding.ts";
import { holdsFor, type JudgedPath, liesIn, type PathName, toJudgedPath } from "./judged-path.ts";
import { compileGlob, isRooted } from "./path-match.ts";
import { isPiSetup, runsLater } from "./places.ts";
import { decidingRule, type RuleMatch } from "./precedence.ts";
import { protectedLayer } from "./protected-layer.ts";
import type { PolicyReading } from "./reading.ts";
import { type Matcher, ruleIndexOf } from "./rule-index.ts";

/** `lastRun` is the finding of the run before this fact, which an operand belongs to. */
export function judgePath(fact: PathFact, call: Facts, reading: PolicyReading, lastRun?: Finding): Finding {
  const path = toJudgedPath(fact, reading);
  const guarded = path.writes ? protectedLayer(path, call.facts) : undefined;
  if (guarded?.decision === "deny") return guarded;

  const command = fact.via === "operand" ? lastRun : undefined;
  const toolMatch = toolRule(path, call.tool);
  // A `path` rule may open what is protected outside the project, but nothing inside it.
  const foreign = guarded?.cause === "foreign-protected" ? guarded : undefined;
  const outerLayers = [
    boundaryLayer(path, toolMatch, command),
    sensitiveLayer(path, foreign),
    foreign ? undefined : guarded,
  ];
  let finding = toolLayer(path, toolMatch, command);
  for (const layer of outerLayers) if (layer) finding = stricter(layer, finding);
  return finding;
}

function sensitiveLayer(path: JudgedPath, foreign: Finding | undefined): Finding | undefined {
  const match = ruleFor(path, "path");
  const restricted = match && match.rule.decision !== "allow" ? byRule(path.fact, match) : undefined;
  if (match && !restricted && namesSomething(match)) return undefined;
  const guard = sensitiveGuard(path) ?? foreign;
  return guard ? stricter(guard, restricted) : restricted;
}

const STARS_AND_SLASHES = /^[*/]+$/;
const namesSomething = ({ catchAll, rule }: RuleMatch): boolean =>
  !catchAll && !STARS_AND_SLASHES.test(rule.match ?? "");

function sensitiveGuard({ fact, reading, names, writes }: JudgedPath): Finding | undefined {
  const { agentDir } = reading.policy;
  if (writes && (fact.zone === "pi-setup" || names.some(({ place }) => isPiSetup(place, agentDir))))
    return firmAsk(fact, "pi-setup");
  if (fact.access === "list") return undefined;
  const byName = !fact.implied && !writes;
  const secret = (byName && fact.zone === "secret") || names.some(({ place }) => isSecret(place, agentDir, byName));
  return secret ? firmAsk(fact, "secret") : undefined;
}

function boundaryLayer(
  path: JudgedPath,
  toolMatch: RuleMatch | undefined,
  command: Finding | undefined,
): Finding | undefined {
  const { fact, reading } = path;
  const target = path.target.place;
  if (liesIn(target.path, reading.policy.cwd, fact.anyCase === true)) return undefined;
  const match = ruleFor(path, "external_directory");
  const onlyBlanketRestriction = match?.catchAll && match.rule.decision !== "allow";
  if (fact.zone === "pi-reading" && (!match || onlyBlanketRestriction)) return allow(fact, "pi-reading");
  const asksOfAll = onlyBlanketRestriction && match.rule.decision === "ask";
  if (fact.zone === "scratch" && (!match || asksOfAll)) return allow(fact, "scratch");
  if (match) return { ...byRule(fact, match), boundary: true };
  if (allowsFromRoot(toolMatch) || commandRuleNames(command, target)) return undefined;
  return { ...ask(fact, "outside"), boundary: true };
}

const ANCHORED_AT_ROOT = /^\^\\?\//;

/** The tool's own allow names the place from `/` or `~`. */
function allowsFromRoot(match: RuleMatch | undefined): boolean {
  if (match?.rule.decision !== "allow") return false;
  const { rule } = match;
  return rule.match === undefined ? ANCHORED_AT_ROOT.test(rule.pattern ?? "") : isRooted(rule.match);
}

/** The rule that allows the command names the place, from `/` or `~`, as one of its words. */
function commandRuleNames(command: Finding | undefined, target: Place): boolean {
  if (command?.decision !== "allow") return false;
  const operands = command.rule?.match?.split(" ").slice(1) ?? [];
  return operands.some((word) => isRooted(word) && compileGlob(word, false)(target));
}

function toolLayer(path: JudgedPath, match: RuleMatch | undefined, command: Finding | undefined): Finding {
  const { fact, reading, writes } = path;
  if (fact.via === "input" && !fact.needed) return allow(fact, "default");
  const acceptsEdits = writes && reading.mode === "acceptEdits";
  const answeredByMode = acceptsEdits && match?.catchAll && match.rule.decision === "ask";
  if (match && !answeredByMode) return byRule(fact, match);
  if (!writes) return allow(fact, "reading");

  const byCommand = match ? undefined : writeAllowedByCommand(path, command);
  return byCommand ?? writeWithoutRule(path);
}

function writeWithoutRule({ fact, reading, names }: JudgedPath): Finding {
  if (fact.zone !== "scratch" && names.some(({ place }) => runsLater(place))) return ask(fact, "runs-later");
  if (reading.mode !== "acceptEdits") return ask(fact, "no-rule");
  return fact.loses?.length ? ask(fact, "unrecoverable") : allow(fact, "accepted-edit");
}

/** An operand goes with its command, unless only the mode allowed that. A redirect goes with a catch-all `bash` allow. */
function writeAllowedByCommand({ fact, reading }: JudgedPath, command: Finding | undefined): Finding | undefined {
  const onlyByMode = command?.cause === "accepted-edit" || command?.cause === "contained";
  if (fact.via === "operand") return onlyByMode ? undefined : allow(fact, "operand");
  if (fact.via !== "redirect") return undefined;
  const blanket = decidingRule(reading, {
    tool: "bash",
    on: "command",
    words: () => [],
    test: ({ catchAll }) => (catchAll ? "yes" : undefined),
  });
  return blanket?.rule.decision === "allow" ? byRule(fact, blanket) : undefined;
}

/** A path may meet the rules of two tools. Of their first matches, the one with more weight counts. */
function toolRule(path: JudgedPath, tool: string): RuleMatch | undefined {
  const tools = toolsMetBy(path, tool);
  const first = ruleFor(path, tools.own);
  const second = tools.also && ruleFor(path, tools.also);
  if (!first || !second) return first ?? second;
  return weightOf(second) > weightOf(first) ? second : first;
}

function toolsMetBy({ fact, writes }: JudgedPath, tool: string): { own: string; also: "edit" | "read" | undefined } {
  if (fact.via !== "tool") return writes ? { own: "write", also: "edit" } : { own: "read", also: undefined };
  return { own: tool, also: writes || tool === "read" ? undefined : "read" };
}

/** The stricter rule weighs more, but a catch-all that is not a tool's own deny yields to an allow. */
function weightOf({ rule, catchAll }: RuleMatch): number {
  if (catchAll && rule.tool.includes("*")) return 0;
  if (catchAll && rule.decision === "ask") return 1;
  return { allow: 2, ask: 3, deny: 4 }[rule.decision];
}

const hasPathRules = ({ lists }: PolicyReading, tool: string): boolean =>
  lists.some(({ rules }) => ruleIndexOf(rules, tool, "path").all.length > 0);

/** The project's rules hold in its other checkouts too, but lift no restriction that names the path where it lies. */
function ruleFor(path: JudgedPath, tool: string): RuleMatch | undefined {
  const { reading, target, names } = path;
  if (!reading.grants && !hasPathRules(reading, tool)) return undefined;
  const match = matchOf(path, tool);
  if (!target.inItsCheckout) return match;

  const [asItLies = target, ...others] = [target, ...names].map(({ place }) => ({ place, inItsCheckout: undefined }));
  const direct = matchOf({ ...path, target: asItLies, names: others }, tool);
  const restrictsByName = direct && !direct.catchAll && match && strictness(direct.rule) > strictness(match.rule);
  return restrictsByName ? direct : match;
}

function matchOf({ reading, target, names }: JudgedPath, tool: string): RuleMatch | undefined {
  const covers = (matcher: Matcher): boolean => {
    if (matcher.catchAll) return true;
    const test = (place: Place) => matcher.matchesPath(place);
    if (matcher.rule.decision !== "allow") return names.some((name) => holdsFor(name, test));
    return target.place.inProject ? holdsFor(target, test) : test(target.place);
  };
  return decidingRule(reading, {
    tool,
    on: "path",
    words: () => names.map(spelling).join("/").toLowerCase().split("/"),
    test: (matcher) => (covers(matcher) ? "yes" : undefined),
  });
}

/** Holds every name that a rule for this path could require. */
const spelling = ({ place, inItsCheckout }: PathName): string =>
  inItsCheckout ? `${place.path}/${inItsCheckout.inProject?.join("/")}` : place.path;
