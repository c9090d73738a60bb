// The rules to offer for a path.
import { escapeGlob } from "../matching/glob.ts";
import { below, fromHome, isWithin, parentOf } from "../matching/paths.ts";
import { escapeRegex } from "../matching/wildcard.ts";
import type { OfferedRule } from "../model/ask.ts";
import type { PathFact } from "../model/fact.ts";
import type { Policy } from "../model/policy.ts";
import { isCatchAll } from "../model/rule.ts";
import type { Finding } from "../model/verdict.ts";
import type { OfferContext } from "./offer-context.ts";

/** The home folder, what holds it, and what holds the working folder but is neither its repository nor its project. */
function isTooWide(folder: string, { home, cwd, project }: Policy, { repository }: OfferContext): boolean {
  return isWithin(home, folder) || (isWithin(cwd, folder) && folder !== repository && !isWithin(folder, project.root));
}

/** How to spell one path, and all that is in a folder, as a glob. */
interface GlobSpelling {
  file(path: string): string;
  folder(path: string): string;
}

const fromProject = (root: string): GlobSpelling => ({
  file(path) {
    const glob = escapeGlob(below(path, root));
    // Without a slash, a glob would match at any depth.
    return glob.includes("/") ? glob : `./${glob}`;
  },
  folder: (path) => (path === root ? "./**" : `${escapeGlob(below(path, root))}/**`),
});

const fromAnywhere = (home: string): GlobSpelling => ({
  file: (path) => escapeGlob(fromHome(path, home)),
  folder: (path) => `${escapeGlob(fromHome(path, home))}/**`,
});

/** The glob that names just this path. */
export const globOfFile = (path: string, { project, home }: Policy): string =>
  (isWithin(path, project.root) ? fromProject(project.root) : fromAnywhere(home)).file(path);

function foldersUpFrom(start: string, mayOffer: (folder: string) => boolean): string[] {
  const folders: string[] = [];
  for (let folder = start; mayOffer(folder); folder = parentOf(folder)) folders.push(folder);
  return folders;
}

/** The tools whose rules raised the ask, and so must be given one. */
function toolsToAllow({ rule, boundary }: Finding, fact: PathFact, tool: string): string[] {
  const writes = fact.access === "write" || fact.access === "remove";
  if (boundary && (writes || rule)) return ["external_directory"];
  if (rule?.tool === "path") return ["path"];
  if (!writes) return [rule?.tool === tool ? tool : "read"];
  return fact.via === "tool" && rule && !isCatchAll(rule) ? [tool] : ["edit", "write"];
}

/** Where package managers and toolchains keep the sources of what a project depends on. */
const DEPENDENCY_STORE = new RegExp(
  `^.*?/(${[
    String.raw`\.cargo/(registry/src|git/checkouts)|\.rustup/toolchains`,
    String.raw`lib/ruby/gems|\.gem/ruby|\.rvm/gems|lib/python[\d.]+/site-packages`,
    String.raw`go/pkg/mod|\.nuget/packages|\.m2/repository|\.pub-cache/hosted`,
    String.raw`Library/Developer/Xcode/DerivedData|Xcode[\w.-]*\.app/Contents/Developer|homebrew/Cellar`,
  ].join("|")})(?=/|$)`,
);

const storeReadBy = ({ access, path, real = path }: PathFact): string | undefined =>
  access === "read" || access === "list" ? DEPENDENCY_STORE.exec(real)?.[0] : undefined;

/** The folder that the intent covers, if more than the one path may be offered. */
function folderToOffer(
  finding: Finding,
  fact: PathFact,
  nearest: string | undefined,
  policy: Policy,
  context: OfferContext,
) {
  const { rule, cause, boundary } = finding;
  const path = fact.real ?? fact.path;
  const { repository } = context;
  if ((rule && !isCatchAll(rule)) || cause === "runs-later" || cause === "unrecoverable") return undefined;
  if (!boundary && isWithin(path, policy.project.root)) return nearest === policy.project.root ? undefined : nearest;
  const store = storeReadBy(fact);
  if (store && !isTooWide(store, policy, context)) return store;
  const isInRepository = boundary && repository && isWithin(path, repository) && !isWithin(policy.home, repository);
  const folder = isInRepository ? repository : nearest;
  return folder && !isTooWide(folder, policy, context) ? folder : undefined;
}

/** Undefined if any glob for it would open too much. */
export function pathOffer(
  finding: Finding,
  fact: PathFact,
  tool: string,
  policy: Policy,
  context: OfferContext,
): OfferedRule[] | undefined {
  const { home, project } = policy;
  const path = fact.real ?? fact.path;
  const isFolder = context.isFolder(path);
  if (isFolder && isTooWide(path, policy, context)) {
    if (path !== context.tempFolder) return undefined;
    // A glob on a folder covers all that is in it. A regex can name the temporary folder alone, as a place to work in.
    return [{ rule: { tool: "external_directory", pattern: `^${escapeRegex(path)}$`, decision: "allow" } }];
  }
  const inProject = isWithin(path, project.root) && !finding.boundary;
  const spell = inProject ? fromProject(project.root) : fromAnywhere(home);
  const folders = foldersUpFrom(
    isFolder ? path : parentOf(path),
    (folder) => !isWithin(home, folder) && (!inProject || isWithin(folder, project.root)),
  );
  const folder = folderToOffer(finding, fact, folders[0], policy, context);
  const match = folder ? spell.folder(folder) : spell.file(path);
  const ladder = [spell.file(path), ...folders.map(spell.folder)];
  return toolsToAllow(finding, fact, tool).map((name) => ({
    rule: { tool: name, match, decision: "allow", ...(folder && { offered: true }) },
    ladder,
  }));
}
