// What may not be written in any mode, and the few such writes that the operator may approve.

import { baseName, isWithin } from "../matching/paths.ts";
import { lastName, type Place } from "../matching/place.ts";
import type { Fact, PathFact } from "../model/fact.ts";
import { PI_FOLDER } from "../model/layout.ts";
import type { Cause, Finding } from "../model/verdict.ts";
import { isEnvFile } from "../secrets/files.ts";
import { deny, firmAsk, stricter } from "./finding.ts";
import { intendedGlobs } from "./intended-match.ts";
import { checkoutOf, holdsFor, type JudgedPath, type PathName } from "./judged-path.ts";
import { compileGlob } from "./path-match.ts";
import {
  isGitLock,
  isPackageCache,
  isPolicyFolder,
  isSshFolder,
  isWholePackage,
  namesToJudge,
  protectedDefault,
} from "./places.ts";

/** A deny, a firm ask or nothing, for a path that is written or removed. `facts` are those of the whole call. */
export function protectedLayer(path: JudgedPath, facts: Fact[]): Finding | undefined {
  const { fact } = path;
  if (fact.zone === "policy") return policyDenied(fact);
  let finding = fact.zone === "personal" ? firmAsk(fact, "personal-files") : undefined;
  for (const name of path.names) {
    const next = guardOf(name, path, facts);
    if (next) finding = stricter(finding ?? next, next);
  }
  return finding;
}

const policyDenied = (fact: PathFact): Finding => ({ ...deny(fact, "protected"), protection: { kind: "policy" } });

const denied = (fact: PathFact, glob: string): Finding => ({
  ...deny(fact, "protected"),
  protection: { kind: "glob", glob },
});

const needsApproval = (fact: PathFact, cause: Cause, glob: string): Finding => ({
  ...firmAsk(fact, cause),
  protection: { kind: "glob", glob },
});

function guardOf(name: PathName, path: JudgedPath, facts: Fact[]): Finding | undefined {
  const { fact, reading } = path;
  if (isPolicyFolder(name.place, reading.policy.agentDir, fact.access === "remove" && !fact.implied))
    return policyDenied(fact);

  const { global, personal } = reading.policy;
  let isLifted = false;
  for (const permissions of [global.permissions, reading.project.permissions, personal]) {
    const entry = permissions && lastMatchingEntry(permissions.protectedPaths, name);
    if (entry && !entry.lifts) return denied(fact, entry.glob);
    if (entry) isLifted = true;
  }
  if (isLifted) return undefined;

  if (isSshFolder(name.place)) return denied(fact, "~/.ssh/");
  return fact.zone === "scratch" ? undefined : builtInGuard(name, path, facts);
}

/** For `.git/`, `node_modules/` and env files. A worktree inside the project is judged from its own root. */
function builtInGuard(name: PathName, path: JudgedPath, facts: Fact[]): Finding | undefined {
  const { fact } = path;
  const inNestedWorktree = name.place.inProject && name.inItsCheckout;
  const place = inNestedWorktree || name.place;
  const inOwnGit = !inNestedWorktree && place.inProject?.[0] === ".git";
  if (fact.access === "remove") return removalGuard(fact, place, inOwnGit);

  // A folder may be copied with the clones, packages and env files in it, but not over the project's own .git.
  const glob = fact.implied && !inOwnGit ? undefined : protectedDefault(place);
  if (!glob) return undefined;
  if (!place.inProject) return needsApproval(fact, "foreign-protected", glob);
  const isHousekeeping = glob === ".env" && copiesEnvIntoWorktree(place, path, facts);
  return isHousekeeping ? needsApproval(fact, "housekeeping", glob) : denied(fact, glob);
}

function removalGuard(fact: PathFact, place: Place, inOwnGit: boolean): Finding | undefined {
  const glob = protectedDefault(place);
  if (fact.implied && !inOwnGit)
    return glob && isLostWithItsFolder(place) ? needsApproval(fact, "holds-protected", glob) : undefined;
  if (!glob) return lastName(place) === PI_FOLDER ? needsApproval(fact, "housekeeping", `${PI_FOLDER}/`) : undefined;
  if (isPackageCache(place)) return undefined;
  if (!place.inProject) return needsApproval(fact, "foreign-protected", glob);
  const isVendoredGit = lastName(place) === ".git" && !inOwnGit;
  const isHousekeeping = isVendoredGit || isGitLock(place) || isWholePackage(place);
  return isHousekeeping ? needsApproval(fact, "housekeeping", glob) : denied(fact, glob);
}

/** Installed packages can be fetched again, whatever they hold. A clone's history and an env file cannot. */
const isLostWithItsFolder = (place: Place): boolean =>
  !namesToJudge(place).includes("node_modules") && (lastName(place) === ".git" || isEnvFile(place));

/** The call reads the project's env file, and writes one of that name in a worktree, which it may also add. */
function copiesEnvIntoWorktree(place: Place, { fact, reading }: JudgedPath, facts: Fact[]): boolean {
  const { checkouts } = reading.policy;
  const isOriginal = ({ path }: PathFact) =>
    path !== fact.path && baseName(path) === baseName(fact.path) && isWithin(path, checkouts?.main ?? reading.root);
  if (!facts.some((other) => other.kind === "path" && other.access === "read" && isOriginal(other))) return false;

  const checkout = checkouts && checkoutOf(fact.real ?? fact.path, checkouts, false);
  if (checkout && checkout !== checkouts.main) return true;
  const isOwnEnvFile = place.inProject?.length === 1;
  return !isOwnEnvFile && facts.some(addsWorktree);
}

function addsWorktree(fact: Fact): boolean {
  if (fact.kind !== "run") return false;
  const { words } = fact;
  return words[0] === "git" && words[words.indexOf("worktree") + 1] === "add";
}

interface ProtectedEntry {
  glob: string;
  /** It was written with a `!`. */
  lifts: boolean;
  matches(place: Place): boolean;
}

const compiledEntries = new WeakMap<readonly string[], ProtectedEntry[]>();

function compileEntry(written: string): ProtectedEntry {
  const lifts = written[0] === "!";
  const glob = lifts ? written.slice(1) : written;
  const tests = (lifts ? [glob] : intendedGlobs(glob)).map((each) => compileGlob(each, true));
  return { glob, lifts, matches: (place) => tests.some((test) => test(place)) };
}

function lastMatchingEntry(protectedPaths: readonly string[], name: PathName): ProtectedEntry | undefined {
  if (protectedPaths.length === 0) return undefined;
  const entries = compiledEntries.get(protectedPaths) ?? protectedPaths.map(compileEntry);
  compiledEntries.set(protectedPaths, entries);
  return entries.findLast(({ matches }) => holdsFor(name, matches));
}
