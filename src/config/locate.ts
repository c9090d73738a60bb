import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { baseName, childOf, isWithin, parentOf } from "../matching/paths.ts";
import { codeOf } from "../model/errors.ts";
import { globalFolder, PERSONAL_FOLDER, PI_FOLDER, PROJECT_POLICY_FOLDER } from "../model/layout.ts";

/** Where a Pi, a pane or a command works. All three are real paths. */
export interface PiFolders {
  cwd: string;
  home: string;
  agentDir: string;
}

/** Resolves the links in as much of the path as exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === "/" ? path : childOf(realPath(parentOf(path)), baseName(path));
}

export function piFoldersAt(cwd: string, environment: NodeJS.ProcessEnv = process.env): PiFolders {
  const home = realPath(resolve(environment.HOME || homedir()));
  const agentDir = (environment.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, () => home);
  return { cwd: realPath(resolve(cwd)), home, agentDir: realPath(resolve(agentDir)) };
}

/** The folders under `trust` mirror the projects' own paths. */
export const copyFile = (piFolders: PiFolders, owner: string): string =>
  `${globalFolder(piFolders)}/trust${childOf(owner, "accepted.json")}`;

export interface CheckoutPair {
  /** The checkout that holds the working folder. */
  checkout: string;
  /** The same, unless that is a linked worktree. */
  main: string;
}

export interface Project {
  /** The folder that holds, or will hold, the policy folder. */
  owner: string;
  folder: string;
  exists: boolean;
  /** Inside the global folder, and the same for every worktree. */
  personalFolder: string;
  /** Where relative paths start. In a worktree that uses its main checkout's files, the worktree. */
  root: string;
  /** The accepted copy in force, and where its paths start. */
  copy: { file: string | undefined; root: string };
  repository: CheckoutPair | undefined;
}

/** Every look that a project's place rests on goes through this, so that a memo can tell when it may have moved. */
export interface DiskLooks {
  /** Follows links. */
  exists(path: string): boolean;
  isFolder(path: string): boolean;
  answerOf<T extends string | boolean | undefined>(look: () => T): T;
}

export const DIRECT_LOOKS: DiskLooks = {
  exists: existsSync,
  isFolder: (path) => existsSync(`${path}/.`),
  answerOf: (look) => look(),
};

/** One that cannot be looked at counts as there, and so as broken. */
function hasEntry(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return codeOf(error) !== "ENOTDIR";
  }
}

const holdsPolicy = (folder: string, disk: DiskLooks): boolean =>
  disk.exists(childOf(folder, PI_FOLDER)) && disk.answerOf(() => hasEntry(childOf(folder, PROJECT_POLICY_FOLDER)));

const GIT_FILE_POINTER = /^gitdir: (.+)/;
const WORKTREE_RECORD = /^(.+)\/\.git\/worktrees\/[^/]+$/;

/** The main checkout of a linked worktree. Git's own back link must agree, since anyone can write a `.git` file. */
function mainCheckout(checkout: string): string | undefined {
  const gitFile = `${checkout}/.git`;
  try {
    const record = resolve(checkout, GIT_FILE_POINTER.exec(readFileSync(gitFile, "utf8"))?.[1] ?? "");
    const backLink = resolve(record, readFileSync(`${record}/gitdir`, "utf8").trim());
    return realPath(backLink) === gitFile ? WORKTREE_RECORD.exec(realPath(record))?.[1] : undefined;
  } catch {
    return undefined;
  }
}

/** The first folder at or above `from` that passes. */
function nearest(from: string, test: (folder: string) => boolean): string | undefined {
  for (let folder = from; ; folder = parentOf(folder)) {
    if (test(folder)) return folder;
    if (folder === "/") return undefined;
  }
}

/** The home folder is a project only for a Pi that runs in it. */
const mayBeProject = (folder: string, { cwd, home }: PiFolders): boolean => folder !== home || cwd === home;

function repositoryAt(piFolders: PiFolders, disk: DiskLooks): CheckoutPair | undefined {
  const isCheckout = (folder: string) => mayBeProject(folder, piFolders) && disk.exists(childOf(folder, ".git"));
  const checkout = nearest(piFolders.cwd, isCheckout);
  if (checkout === undefined) return undefined;
  const main = disk.isFolder(childOf(checkout, ".git")) ? undefined : disk.answerOf(() => mainCheckout(checkout));
  return { checkout, main: main ?? checkout };
}

type CopyTest = (folder: string) => boolean;

/** Whether the operator has accepted files for a folder. Each folder is looked up once. */
function copyTest(piFolders: PiFolders, disk: DiskLooks): CopyTest {
  if (!disk.exists(`${globalFolder(piFolders)}/trust`)) return () => false;
  const known = new Map<string, boolean>();
  return (folder) => {
    const has = known.get(folder) ?? (mayBeProject(folder, piFolders) && disk.exists(copyFile(piFolders, folder)));
    known.set(folder, has);
    return has;
  };
}

export function locateProject(piFolders: PiFolders, disk = DIRECT_LOOKS): Project {
  const hasCopy = copyTest(piFolders, disk);
  // An accepted copy marks a project too, or a branch switch could take its denies away with the folder.
  const isProject = (folder: string) =>
    (mayBeProject(folder, piFolders) && holdsPolicy(folder, disk)) || hasCopy(folder);
  const repository = repositoryAt(piFolders, disk);
  const found = nearest(piFolders.cwd, isProject);
  const isInCheckout = repository !== undefined && found !== undefined && isWithin(found, repository.checkout);
  const usesMain = isWorktree(repository) && !isInCheckout && isProject(repository.main);

  const owner = usesMain ? repository.main : (found ?? repository?.checkout ?? piFolders.cwd);
  const root = usesMain ? repository.checkout : owner;
  const copy = copyInForce(owner, root, repository, hasCopy);
  return {
    owner,
    folder: childOf(owner, PROJECT_POLICY_FOLDER),
    personalFolder: `${globalFolder(piFolders)}/${PERSONAL_FOLDER}${inMainCheckout(owner, repository)}`,
    exists: usesMain || found !== undefined,
    root,
    copy: { file: copy.owner && copyFile(piFolders, copy.owner), root: copy.root },
    repository,
  };
}

function inMainCheckout(folder: string, repository: CheckoutPair | undefined): string {
  if (!isWorktree(repository) || !isWithin(folder, repository.checkout)) return folder;
  return repository.main + folder.slice(repository.checkout.length);
}

const isWorktree = (repository: CheckoutPair | undefined): repository is CheckoutPair =>
  repository !== undefined && repository.main !== repository.checkout;

/** The project's own copy; else that of the same folder in the main checkout, of that checkout, or of a folder above. */
function copyInForce(
  owner: string,
  root: string,
  repository: CheckoutPair | undefined,
  hasCopy: CopyTest,
): { owner: string | undefined; root: string } {
  if (hasCopy(owner)) return { owner, root };
  const checkout = repository && isWithin(owner, repository.checkout) ? repository.checkout : undefined;
  if (isWorktree(repository)) {
    const sameInMain = checkout && inMainCheckout(owner, repository);
    if (sameInMain && hasCopy(sameInMain)) return { owner: sameInMain, root };
    if (hasCopy(repository.main)) return { owner: repository.main, root: repository.checkout };
  }
  const above = nearest(owner, hasCopy);
  return { owner: above, root: above ?? checkout ?? root };
}
