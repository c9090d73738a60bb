// What a checkpoint keeps and what it leaves out. Snapshots and verdicts both ask here, so they agree.

import { accessSync, constants, type Stats } from "node:fs";
import { IgnoreRules } from "../git/ignore-rules.ts";
import { gitIgnores, gitTracks } from "../git/path-status.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { runGit } from "../git/run-git.ts";
import { contentOf, fileText } from "../git/stamps.ts";
import { type TrackedPaths, trackedPaths } from "../git/tracked.ts";
import { namesOf } from "../matching/glob.ts";
import { baseName, below, isWithin, parentOf } from "../matching/paths.ts";
import { toPlace } from "../matching/place.ts";
import type { LeftOutReason } from "../model/checkpoint.ts";
import { globalFolder, PROJECT_POLICY_FOLDER } from "../model/layout.ts";
import { isSecret, isSecretOnDisk } from "../secrets/files.ts";
import type { CheckpointLimits } from "./limits.ts";
import { blobId } from "./objects.ts";
import { SecretCopies } from "./secret-copies.ts";

/** The paths are real. */
export interface CheckpointedProject {
  root: string;
  home: string;
  agentDir: string;
  limits: CheckpointLimits;
}

type ByName = [reason: LeftOutReason, names: RegExp][];

/** Nobody keeps work under these names. */
const FOLDERS_UNLESS_TRACKED: ByName = [
  ["dependencies", /^(node_modules|bower_components|\.pnpm-store|\.tox|\.nox)$/],
  ["cache", /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.(parcel|sass|zig)-cache|\.turbo|\.nyc_output)$/],
];
/** These names are disposable only on the word of an ignore file. */
const FOLDERS_IF_IGNORED: ByName = [
  ["build-output", /^(_?build|\.build|dist|dist-newstyle|target|obj|zig-out|cmake-build-.+|.+\.egg-info|DerivedData)$/],
  ["build-output", /^(\.(next|nuxt|output|svelte-kit|astro|docusaurus)|_site|storybook-static)$/],
  ["build-output", /^(coverage|htmlcov|test-results|playwright-report)$/],
  ["dependencies", /^(vendor|deps|Pods|\.eggs|\.stack-work|\.dart_tool|elm-stuff)$/],
  ["cache", /^(\.?cache|\.(gradle|angular|vite|nx|expo|direnv|hypothesis))$/],
  ["log", /^logs?$/],
];
const FILES_IF_IGNORED: ByName = [
  ["build-output", /\.(o|py[co]|class|tsbuildinfo|gc(da|no))$|^\.coverage$/],
  ["cache", /^\.(eslintcache|stylelintcache|DS_Store)$/],
  ["log", /\.log(\.\d+)?$/],
];

const reasonByName = (table: ByName, name: string): LeftOutReason | undefined =>
  table.find(([, names]) => names.test(name))?.[0];

/** Tools mark the folders that they own. */
function reasonByMarker(names: readonly string[]): LeftOutReason | undefined {
  if (names.includes("pyvenv.cfg")) return "dependencies";
  return names.includes("CACHEDIR.TAG") ? "cache" : undefined;
}

const OWNER_MAY_READ = 0o400;
const OWN_UID = process.getuid?.();

function canRead(path: string, { uid, mode }: Stats): boolean {
  if (uid === OWN_UID && mode & OWNER_MAY_READ) return true;
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** A tracked secret that was edited since, or that a filter encrypts, has bytes which git never saw. */
function gitHoldsBytes(path: string): boolean {
  const content = gitTracks(path) ? contentOf(path) : undefined;
  return content !== undefined && runGit(parentOf(path), ["cat-file", "-e", blobId(content)]).ok;
}

const isPolicy = (path: string, project: CheckpointedProject): boolean =>
  `${path}/`.includes(`/${PROJECT_POLICY_FOLDER}/`) || isWithin(path, globalFolder(project));

/** Why something that is no folder cannot be kept, wherever it lies. */
export function whyNotKept(
  path: string,
  stats: Stats,
  project: CheckpointedProject,
  copies = SecretCopies.now(project),
): LeftOutReason | undefined {
  if (isPolicy(path, project)) return "policy";
  if (stats.isSymbolicLink()) return undefined;
  if (!stats.isFile()) return "special-file";
  if (stats.size > project.limits.fileBytes) return "large-file";
  if (!canRead(path, stats)) return "unreadable";
  const onDisk = { isIgnored: () => gitIgnores(path, project.home), text: () => fileText(path) ?? "" };
  const secret =
    isSecret(toPlace(path, project, false), project.agentDir, true) ||
    isSecretOnDisk(baseName(path), onDisk) ||
    copies.has(path, stats.size);
  return secret && !gitHoldsBytes(path) ? "secret" : undefined;
}

/** A folder on the way down from the project's root. */
export interface Branch {
  path: string;
  parent?: Branch | undefined;
  /** It is entered only for the tracked files in it. The rest is left out for this reason. */
  disposable?: LeftOutReason | undefined;
  rules?: IgnoreRules;
  isIgnored?: boolean;
}

/** Good for one pass over the project. Git's files are read only when a name calls for it. */
export class Selection {
  private readonly project: CheckpointedProject;
  private readonly repository: Repository | undefined;
  private readonly copies: SecretCopies;
  private tracked: TrackedPaths | "unknown" | undefined;

  constructor(project: CheckpointedProject) {
    this.project = project;
    this.repository = findRepository(project.root);
    this.copies = SecretCopies.now(project);
  }

  /** The branch to go on with, or why the folder is left out. `names` is what it holds. */
  enter(parent: Branch, path: string, names: readonly string[]): Branch | LeftOutReason {
    if (isPolicy(path, this.project)) return "policy";
    if (baseName(path) === ".git" || names.includes(".git")) return "repository";
    const disposable = parent.disposable ?? this.whyDisposable(parent, path, names);
    return disposable && !this.isTracked(path) ? disposable : { path, parent, disposable };
  }

  /** For anything but a folder. */
  whyLeftOut(parent: Branch, path: string, stats: Stats): LeftOutReason | undefined {
    const name = baseName(path);
    if (name === ".git") return "repository";
    const byName = reasonByName(FILES_IF_IGNORED, name);
    const disposable = parent.disposable ?? (byName && this.ignores(parent, path, false) ? byName : undefined);
    return disposable && !this.isTracked(path) ? disposable : whyNotKept(path, stats, this.project, this.copies);
  }

  private whyDisposable(parent: Branch, path: string, names: readonly string[]): LeftOutReason | undefined {
    const name = baseName(path);
    const certain = reasonByName(FOLDERS_UNLESS_TRACKED, name);
    if (certain) return certain;
    const marked = reasonByMarker(names);
    // `python -m venv .` marks a folder that holds work too.
    if (marked && (!this.repository || names.includes(".gitignore")) && /^\.?v?env$/.test(name)) return marked;
    const likely = reasonByName(FOLDERS_IF_IGNORED, name) ?? marked;
    return likely && this.ignores(parent, path, true) ? likely : undefined;
  }

  private isTracked(path: string): boolean {
    if (!this.repository) return false;
    this.tracked ??= trackedPaths(this.repository) ?? "unknown";
    return this.tracked === "unknown" || this.tracked.has(below(path, this.repository.root));
  }

  private ignores(parent: Branch | undefined, path: string, isFolder: boolean): boolean {
    if (!parent || !this.repository) return false;
    parent.isIgnored ??= this.ignores(parent.parent, parent.path, true);
    return parent.isIgnored || this.rulesIn(parent).ignores(namesOf(path), isFolder) === true;
  }

  private rulesIn(branch: Branch): IgnoreRules {
    const { path, parent } = branch;
    branch.rules ??= parent
      ? this.rulesIn(parent).enter(path, (name) => name !== ".git")
      : IgnoreRules.above(path, { program: "git", home: this.project.home }).enter(path);
    return branch.rules;
  }
}
