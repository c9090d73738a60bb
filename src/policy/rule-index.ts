// One list of rules, indexed so that a call meets only the rules that could match it.

import { baseName } from "../matching/paths.ts";
import type { Place } from "../matching/place.ts";
import { compileRegex } from "../matching/regex.ts";
import { compileWildcard, onlyStars } from "../matching/wildcard.ts";
import type { Rule } from "../model/policy.ts";
import { isCatchAll } from "../model/rule.ts";
import { type Certainty, compileRestriction, type Spelling } from "./command-match.ts";
import { intendedCommands, intendedGlobs, intendedHosts, intendedTexts } from "./intended-match.ts";
import { compileGlob, requiredName } from "./path-match.ts";

type Test<T> = (value: T) => boolean;
/** The ways to understand a `match`, the one as written first. */
type Meanings = (match: string) => string[];

const commandTexts: Meanings = (match) => intendedCommands(match).map(({ text }) => text);

/** An allow means only what is written. */
const meaningsOf = ({ decision }: Rule, match: string, intended: Meanings): string[] =>
  decision === "allow" ? [match] : intended(match);

function anyOf<T>(tests: Test<T>[]): Test<T> {
  const [only] = tests;
  return only && tests.length === 1 ? only : (value) => tests.some((test) => test(value));
}

const BETWEEN_REGEX_WORDS = /\\[a-z]|[^\w.-]/i;
const REGEX_FROM_ROOT = /^\^?\\?\//;

/** A rule with its tests, each compiled when it is first needed. */
export class Matcher {
  readonly rule: Rule;
  readonly index: number;
  readonly catchAll: boolean;
  private textTest: Test<string> | undefined;
  private commandTextTest: Test<string> | undefined;
  private hostTest: Test<string> | undefined;
  private spellingTest: ((spelling: Spelling) => Certainty | undefined) | undefined;
  private pathTest: Test<Place> | undefined;

  constructor(rule: Rule, index: number) {
    this.rule = rule;
    this.index = index;
    this.catchAll = isCatchAll(rule);
  }

  matchesText(text: string): boolean {
    this.textTest ??= this.compileText(intendedTexts);
    return this.textTest(text);
  }

  /** As `matchesText`, but a deny or an ask may group words by quotes, and end in `:*`. */
  matchesCommandText(text: string): boolean {
    if (this.rule.match === undefined) return this.matchesText(text);
    this.commandTextTest ??= this.compileText(commandTexts);
    return this.commandTextTest(text);
  }

  /** `host` is in lower case, and may end in a port. */
  matchesHost(host: string): boolean {
    const { match } = this.rule;
    if (match === undefined) return this.matchesText(host);
    this.hostTest ??= anyOf(meaningsOf(this.rule, match.toLowerCase(), intendedHosts).map(compileWildcard));
    return this.hostTest(host);
  }

  restricts(spelling: Spelling): Certainty | undefined {
    const { match, pattern = "" } = this.rule;
    if (match !== undefined) {
      this.spellingTest ??= compileRestriction(match);
      return this.spellingTest(spelling);
    }
    if (spelling.texts.some((text) => this.matchesText(text))) return "yes";
    if (spelling.known) return undefined;
    // An unknown word could complete a regex that names this program.
    const [program = ""] = spelling.operands;
    return pattern.split(BETWEEN_REGEX_WORDS).includes(program) ? "might" : undefined;
  }

  matchesPath(place: Place): boolean {
    const { match, pattern = "", decision } = this.rule;
    if (match !== undefined) {
      this.pathTest ??= this.compilePath(match);
      return this.pathTest(place);
    }
    if (place.inProject && this.matchesText(place.inProject.join("/"))) return true;
    // The folders above the project must not make an allow match all of it by chance.
    const triesFullPath = !place.inProject || decision !== "allow" || REGEX_FROM_ROOT.test(pattern);
    return triesFullPath && this.matchesText(place.path);
  }

  private compileText(intended: Meanings): Test<string> {
    const { match, pattern = "" } = this.rule;
    if (this.catchAll) return () => true;
    if (match === undefined) return compileRegex(pattern);
    return anyOf(meaningsOf(this.rule, match, intended).map(compileWildcard));
  }

  private compilePath(match: string): Test<Place> {
    const { decision, tool } = this.rule;
    const reachesOutside =
      decision !== "allow" || tool === "external_directory" || (tool === "path" && match.startsWith("**/"));
    return anyOf(meaningsOf(this.rule, match, intendedGlobs).map((glob) => compileGlob(glob, reachesOutside)));
  }
}

/** What rules are tried on: one command, a path, a host, any other text, or a text that spans commands. */
export type MatchedOn = "command" | "path" | "host" | "text" | "span";

function requiredProgram(match: string): string | undefined {
  const [first = ""] = match.split(/\s/, 1);
  const namesOneProgram = first !== "" && !/[*=]/.test(first);
  return namesOneProgram ? baseName(first).toLowerCase() : undefined;
}

/** Each offer is tried in a new list, whose other rules are the same. */
const knownWords = {
  command: new WeakMap<Rule, (string | undefined)[]>(),
  path: new WeakMap<Rule, (string | undefined)[]>(),
};

/** Words of which a call must have one for the rule to match. Undefined if it could match without. */
function requiredWords(rule: Rule, on: MatchedOn): string[] | undefined {
  if (rule.match === undefined || (on !== "command" && on !== "path")) return undefined;
  let words = knownWords[on].get(rule);
  if (!words) {
    words =
      on === "command"
        ? meaningsOf(rule, rule.match, commandTexts).map(requiredProgram)
        : meaningsOf(rule, rule.match, intendedGlobs).map(requiredName);
    knownWords[on].set(rule, words);
  }
  return words.every((word) => word !== undefined) ? words : undefined;
}

/** The rules for one tool, in order. */
class RuleIndex {
  readonly all: Matcher[];
  private readonly byWord = new Map<string, Matcher[]>();
  private readonly needNoWord: Matcher[] = [];

  constructor(all: Matcher[], on: MatchedOn) {
    this.all = all;
    for (const matcher of all) {
      const words = requiredWords(matcher.rule, on);
      if (!words) this.needNoWord.push(matcher);
      for (const word of new Set(words)) {
        const withWord = this.byWord.get(word) ?? [];
        withWord.push(matcher);
        this.byWord.set(word, withWord);
      }
    }
  }

  /** The rules that a call with these words could match, in order. */
  candidates(words: () => readonly string[]): Matcher[] {
    let found = this.needNoWord;
    if (this.byWord.size === 0) return found;
    for (const word of words()) {
      const more = this.byWord.get(word);
      if (more && more !== found) found = mergedInOrder(found, more);
    }
    return found;
  }
}

const mergedInOrder = (some: Matcher[], more: Matcher[]): Matcher[] =>
  some.length === 0 ? more : [...new Set([...some, ...more])].sort((a, b) => a.index - b.index);

/** Only `*` itself reaches the boundary and the network, and no wildcard reaches `path` or `skill`. */
export function coversTool(ruleTool: string, tool: string): boolean {
  const named = ruleTool.toLowerCase();
  if (named === tool.toLowerCase()) return true;
  if (!named.includes("*") || tool === "path" || tool === "skill") return false;
  return tool === "external_directory" || tool === "network"
    ? onlyStars(named)
    : compileWildcard(named)(tool.toLowerCase());
}

/** Catch-alls are kept too, since no rule below one is reached. */
function spansCommands(rule: Rule): boolean {
  if (isCatchAll(rule)) return true;
  return rule.decision !== "allow" && (rule.match === undefined || rule.match.includes("|"));
}

type IndexesByTool = Record<MatchedOn, Map<string | undefined, RuleIndex>>;
const indexes = new WeakMap<readonly Rule[], IndexesByTool>();

/** Without a tool, the index holds the rules of every tool. */
export function ruleIndexOf(rules: readonly Rule[], tool: string | undefined, on: MatchedOn): RuleIndex {
  let built = indexes.get(rules);
  if (!built) {
    built = { command: new Map(), path: new Map(), host: new Map(), text: new Map(), span: new Map() };
    indexes.set(rules, built);
  }
  let index = built[on].get(tool);
  if (!index) {
    const isForTool = (rule: Rule) => tool === undefined || coversTool(rule.tool, tool);
    const applies = (rule: Rule) => isForTool(rule) && (on !== "span" || spansCommands(rule));
    const matchers = rules.flatMap((rule, position) => (applies(rule) ? new Matcher(rule, position) : []));
    index = new RuleIndex(matchers, on);
    built[on].set(tool, index);
  }
  return index;
}
