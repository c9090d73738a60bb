// How the calls that a new rule matches relate to those of a stricter rule.
import { describe } from "../facts/describe.ts";
import { callContextOf } from "../judge/judge.ts";
import { hasGlob, namesOf } from "../matching/glob.ts";
import { baseName } from "../matching/paths.ts";
import { toPlace } from "../matching/place.ts";
import { hasStar, wildcardPieces } from "../matching/wildcard.ts";
import type { RunFact } from "../model/fact.ts";
import { NO_PERMISSIONS, PATH_TOOLS, type Policy, type Rule } from "../model/policy.ts";
import { isCatchAll, subjectOf } from "../model/rule.ts";
import { decide } from "../policy/decide.ts";
import { isRooted, matchesAtAnyDepth } from "../policy/path-match.ts";
import { coversTool, Matcher } from "../policy/rule-index.ts";
import { shellQuote } from "../wording/visible.ts";

/**
 * - `apart`: no call matches both.
 * - `within`: the new rule is plainly a narrower part of the other.
 * - `same`: they match the same calls.
 * - `crossing`: they share some calls, or that cannot be ruled out.
 */
export type Overlap = "apart" | "within" | "same" | "crossing";

/** Stands for text that a star could be, and that no rule names. */
const ANY_TEXT = "\u0001";

const withStarsAs = (match: string, filler: string): string => wildcardPieces(match).join(filler);

function absoluteGlob(glob: string, { home, project }: Policy): string {
  return isRooted(glob) ? glob.replace(/^[^/]+/, () => home) : `${project.root}/${glob}`;
}

/** Whether `wider` matches all that `match` says in words. */
export function coversMatch(wider: Matcher, { tool, match }: Rule, policy: Policy): boolean {
  if (wider.catchAll) return true;
  if (match === undefined) return false;
  const samples = [withStarsAs(match, ANY_TEXT), withStarsAs(match, `${ANY_TEXT}/${ANY_TEXT}`)];
  if (!PATH_TOOLS.has(tool)) {
    const bare = withStarsAs(match.replace(/ \*$/, ""), "");
    return [...samples, bare].every((sample) =>
      tool === "bash" ? wider.matchesCommandText(sample) : wider.matchesText(sample),
    );
  }
  const deeper = matchesAtAnyDepth(match) ? samples.map((sample) => `${ANY_TEXT}/${sample}`) : [];
  const anchors = { root: policy.project.root, home: policy.home };
  return [...samples, ...deeper].every((sample) => {
    const path = `/${namesOf(absoluteGlob(sample, policy)).join("/")}`;
    return wider.matchesPath(toPlace(path, anchors, false));
  });
}

const eitherStarts = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);

/** The text that all that a rule matches must start with. */
function fixedStart({ match, pattern = "" }: Rule): string {
  if (match !== undefined) return wildcardPieces(match.replace(/ \*$/, "*"))[0] ?? "";
  const outsideGroups = pattern.replace(/\\.|\([^()]*\)/g, "");
  return outsideGroups.includes("|") ? "" : (/^\^((?:[\w /-](?![?*{]))*)/.exec(pattern)?.[1] ?? "");
}

function globsAreApart(a: string, b: string, policy: Policy): boolean {
  const [endingA, endingB] = [a, b].map((glob) => /\.\w+$/.exec(glob)?.[0]);
  if (endingA && endingB && endingA !== endingB && (hasGlob(a) || hasGlob(b))) return true;
  if ([a, b].some((glob) => matchesAtAnyDepth(glob) || /\{|\.\./.test(glob))) return false;
  const fixedFolders = (glob: string) => {
    const names = namesOf(absoluteGlob(glob, policy));
    const firstOpen = names.findIndex(hasGlob);
    return `${names.slice(0, firstOpen < 0 ? undefined : firstOpen).join("/")}/`;
  };
  return !eitherStarts(fixedFolders(a), fixedFolders(b));
}

function areApart(a: Rule, b: Rule, policy: Policy): boolean {
  if (!PATH_TOOLS.has(a.tool)) return !eitherStarts(fixedStart(a), fixedStart(b));
  return a.match !== undefined && b.match !== undefined && globsAreApart(a.match, b.match, policy);
}

/** The commands of a bash rule as the gate would see them, with an unknown word for each star. */
interface Samples {
  runs: RunFact[];
  /** Each of their words, as a program's name. */
  names: Set<string>;
}

const programName = (word: string): string => baseName(word).toLowerCase();

const withOnly = (rules: Rule[], policy: Policy): Policy => ({
  ...policy,
  global: { permissions: { ...NO_PERMISSIONS, rules }, state: {} },
  project: { ...policy.project, permissions: NO_PERMISSIONS, state: {} },
  accepted: undefined,
  personal: undefined,
  problems: [],
});

function samplesOf(rule: Rule, policy: Policy): Samples {
  const match = rule.match ?? `${fixedStart(rule)}*`;
  const spell = (word: string) =>
    wildcardPieces(word)
      .map((piece) => piece && shellQuote(piece))
      .join("${ANY}");
  const call = { tool: "bash", input: { command: match.split(" ").map(spell).join(" ") } };
  // Only the runs count, so no place needs to be guarded.
  const context = callContextOf("bash", withOnly([], policy), { policy: [], piSetup: () => [] }, { now: 0 }, {});
  const { facts } = describe(call, context);
  const runs = facts.filter((fact) => fact.kind === "run");
  const words = runs.flatMap(({ words, spellings = [] }) => [words, ...spellings].flat());
  return { runs, names: new Set(words.map(programName)) };
}

/** Asks the gate itself, so that aliases and flags in any order count as they will when a call is judged. */
function commandOverlap({ runs, names }: Samples, other: Rule, policy: Policy): Overlap {
  if (runs.length === 0) return "crossing";
  const program = /^[\w./-]+(?= |$)/.exec(other.match ?? "")?.[0];
  if (program && !names.has(programName(program))) return "apart";
  const alone = withOnly([{ ...other, decision: "deny" }], policy);
  const { findings } = decide({ tool: "bash", facts: runs }, alone, { now: 0 });
  if (findings[0]?.cause === "rule") return "within";
  return findings.some(({ rule }) => rule) ? "crossing" : "apart";
}

function toolsMeet(a: string, b: string): boolean {
  if (hasStar(a) && hasStar(b)) return eitherStarts(wildcardPieces(a)[0] ?? "", wildcardPieces(b)[0] ?? "");
  return coversTool(a, b) || coversTool(b, a);
}

/** For a new rule: how it overlaps each other rule that it is given. */
export function overlapWith(rule: Rule, policy: Policy): (other: Rule) => Overlap {
  const matcher = new Matcher(rule, 0);
  let samples: Samples | undefined;

  function subjectOverlap(other: Rule): Overlap {
    if (subjectOf(rule) === subjectOf(other)) return "same";
    if (isCatchAll(other)) return "within";
    if (isCatchAll(rule)) return "crossing";
    if (rule.tool === "bash") {
      samples ??= samplesOf(rule, policy);
      return commandOverlap(samples, other, policy);
    }
    if (coversMatch(new Matcher(other, 0), rule, policy)) return "within";
    return areApart(rule, other, policy) ? "apart" : "crossing";
  }

  return (other) => {
    if (!toolsMeet(rule.tool, other.tool)) return "apart";
    const overlap = subjectOverlap(other);
    if (overlap === "apart" || overlap === "crossing") return overlap;
    if (!coversTool(other.tool, rule.tool)) return "crossing";
    const isAsWide = overlap === "same" || (!isCatchAll(other) && coversMatch(matcher, other, policy));
    return isAsWide && coversTool(rule.tool, other.tool) ? "same" : "within";
  };
}
