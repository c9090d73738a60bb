// Looks at the disk for all that one call's bounds depend on.
import { realDisk } from "../../facts/disk.ts";
import { gitIgnores } from "../../git/path-status.ts";
import { findRepository, repositoryAt } from "../../git/repository.ts";
import { fileText } from "../../git/stamps.ts";
import { baseName, childOf, isWithin, parentOf } from "../../matching/paths.ts";
import type { Containment } from "../../model/containment.ts";
import { LIMITS } from "../../model/limits.ts";
import { SECRETS_AT_HOME } from "../../secrets/files.ts";
import { HIDDEN_FILE } from "../../wording/sandbox.ts";
import { FaultError } from "../backend.ts";
import { TEMP } from "../temp-names.ts";
import type { BoundPath, PathAccess } from "./bounds.ts";
import type { BoundsInput, GrantedPath, PathOnDisk } from "./compute.ts";
import { withoutCredentials } from "./credentials.ts";
import { variablesInside } from "./environment.ts";
import { type GrantedPaths, grantedPathsOf, judgeExisting } from "./granted.ts";
import { holdsHiddenFile } from "./history.ts";
import { followLinks, ownStatsOf } from "./links.ts";
import type { Listings } from "./listings.ts";
import type { CheckedPath, PathJudge } from "./path-judge.ts";
import { dataFoldersOf } from "./repositories.ts";
import { rootOfRule } from "./rule-roots.ts";
import { Survey, type SurveyOrder } from "./survey.ts";
import type { Toolchains } from "./toolchains.ts";

/** The most entries that are looked through for secrets: in the project, in a folder that the call names, and in any other. */
export const SURVEY_LIMITS = { project: LIMITS.folderEntries, named: LIMITS.folderEntries, outside: 100_000 };

const ABSOLUTE_PATH = /(?<![\w.~$}:/-])(~?\/[\w@%+=.,/-]+)/g;
const MOST_MENTIONS = 32;
/** A tree that keeps changing must not hold a call up for ever, so the last round puts nothing off. */
const MOST_ROUNDS = 3;
const PACKAGE_CONFIG = /^\.(npmrc|yarnrc\.yml)$/;
/** Never shown whole because a rule allows it: they hold the sockets and the devices of the whole machine. */
const MACHINE_FOLDERS = [TEMP, "/run", "/var", "/dev", "/proc"];

export interface BoundsRequest {
  command: string;
  /** As Pi names it, links and all. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  containment: Containment;
  judge: PathJudge;
  /** Real paths that a checkpoint could not save. */
  leftOut?: readonly string[] | undefined;
}

/** What a session keeps from call to call. */
export interface SessionPlaces {
  listings: Listings;
  toolchains: Toolchains;
  tempFolder: string;
  /** Folders that no call may see: the gate's sockets, and the sandbox's own files. */
  sealed: string[];
}

function existingAs(access: PathAccess, paths: readonly string[]): BoundPath[] {
  return paths.flatMap((path) => {
    const stats = ownStatsOf(path);
    return stats && !stats.isSymbolicLink() ? { path, access, isFolder: stats.isDirectory() } : [];
  });
}

export interface Gathered {
  input: BoundsInput;
  /** The folders that were looked through. */
  orders: SurveyOrder[];
  sockets: { found: string[]; granted: string[] };
}

/**
 * A large folder that is new would freeze Pi, so it is first looked through in steps, and the gathering begins again.
 * Throws a `FaultError` if the project, or a folder that the call names, is too large.
 */
export async function gather(request: BoundsRequest, places: SessionPlaces): Promise<Gathered> {
  for (let round = 1; ; round++) {
    await places.listings.catchUp();
    request.judge.lookAfresh();
    const gathering = new Gathering(request, places, round < MOST_ROUNDS);
    const input = gathering.input();
    if (gathering.putOff.length === 0) return { input, orders: gathering.orders, sockets: gathering.sockets() };
    for (const survey of gathering.putOff) await survey.warmUp();
  }
}

class Gathering {
  readonly orders: SurveyOrder[] = [];
  /** With any of these, `input` lacks what they would find, and must not be used. */
  readonly putOff: Survey[] = [];
  private readonly mayPutOff: boolean;
  private readonly grants: GrantedPaths;
  private readonly found = new Map<string, CheckedPath>();
  private readonly request: BoundsRequest;
  private readonly places: SessionPlaces;
  private readonly judge: PathJudge;

  constructor(request: BoundsRequest, places: SessionPlaces, mayPutOff: boolean) {
    this.mayPutOff = mayPutOff;
    this.request = request;
    this.places = places;
    this.judge = request.judge;
    const judgePath = (path: string) => this.judgePath(path);
    this.grants = grantedPathsOf(request.containment, { judge: this.judge, judgePath, tempFolder: places.tempFolder });
  }

  input(): BoundsInput {
    const { cwd, home, agentDir } = this.judge.policy;
    const { env, containment, leftOut = [] } = this.request;
    const { toolchains, sealed } = this.places;
    this.addProject();
    this.addToolchains();
    for (const path of this.candidatesOutside()) this.addIfAllowed(path);
    for (const grant of this.grants.granted) this.addGranted(grant);
    this.addKnownSecrets();

    const { granted: sockets } = this.sockets();
    const isBound = ({ path, kind }: CheckedPath) => kind !== "link" && (kind !== "socket" || sockets.includes(path));
    const judged = [...this.found.values()].filter(isBound);
    const repositories = this.repositoryData(judged);
    const privateHome: BoundPath[] = isWithin(home, cwd) ? [] : [{ path: home, access: "private", isFolder: true }];
    const closed = [...toolchains.systemSecrets, "/run", agentDir].filter((path) => !isWithin(cwd, path));
    return {
      defaults: [...privateHome, ...this.toolchainsNow(), ...existingAs("read", repositories.shown)],
      judged: judged.flatMap((each) => this.onDisk(each)),
      granted: this.grants.granted,
      closed: existingAs("hidden", [...closed, ...repositories.hidden]),
      sealed: existingAs("hidden", sealed),
      leftOut: existingAs("read", leftOut),
      links: [...toolchains.links, ...followLinks(this.request.cwd).links, ...this.grants.links],
      creatable: this.grants.creatable,
      variables: variablesInside(env, containment.variables),
    };
  }

  /** To connect to a socket is to write to it. */
  sockets(): Gathered["sockets"] {
    const pathsOf = (paths: CheckedPath[]) => paths.flatMap(({ path, kind }) => (kind === "socket" ? path : []));
    const written = this.grants.granted.filter(({ access }) => access === "write");
    return { found: pathsOf([...this.found.values()]), granted: pathsOf(written) };
  }

  private judgePath(path: string): CheckedPath | undefined {
    return judgeExisting(path, this.judge, this.places.toolchains.covers(path));
  }

  private add(paths: readonly (CheckedPath | undefined)[]): void {
    for (const each of paths) if (each) this.found.set(each.path, each);
  }

  private survey(root: CheckedPath, limit: number): { paths: CheckedPath[]; isWhole: boolean } {
    if (root.kind !== "folder") return { paths: [root], isWhole: true };
    const order = { root, limit, inToolchain: this.places.toolchains.covers(root.path) };
    this.orders.push(order);
    const survey = new Survey(this.places.listings, this.judge, order);
    const surveyed = this.mayPutOff ? survey.runIfQuick() : survey.run();
    if (surveyed) return { paths: [root, ...surveyed.exceptions], isWhole: surveyed.isWhole };
    this.putOff.push(survey);
    return { paths: [root], isWhole: true };
  }

  private addProject(): void {
    const limit = SURVEY_LIMITS.project;
    const { paths, isWhole } = this.survey(this.judge.judge(this.judge.policy.cwd, "folder"), limit);
    if (!isWhole) throw new FaultError({ kind: "unavailable", obstacle: { kind: "too-many-files", limit } });
    this.add(paths);
  }

  /** Only what is kept from programs is added. The rest of a toolchain is read-only or cached by default. */
  private addToolchains(): void {
    const { toolchains } = this.places;
    const ruled = this.ruleRoots(false).filter((path) => toolchains.covers(path));
    const judged = [...toolchains.ownFolders, ...ruled].flatMap((path) => {
      const root = this.judgePath(path);
      return root ? this.survey(root, SURVEY_LIMITS.outside).paths : [];
    });
    const whole = toolchains.paths.map(({ path, isFolder }) =>
      this.judge.judgeToolchain(path, isFolder ? "folder" : "file"),
    );
    this.add([...whole, ...judged].filter(({ read }) => read !== undefined));
  }

  private toolchainsNow(): BoundPath[] {
    const { toolchains } = this.places;
    const configs = toolchains.configsNow().filter(({ path }) => !this.judge.judgeToolchain(path, "file").read?.denied);
    return [...toolchains.paths.filter(({ path }) => ownStatsOf(path)), ...configs, ...toolchains.account];
  }

  private ruleRoots(allowing: boolean): string[] {
    const rules = this.judge.rules.filter(({ rule }) => (rule.decision === "allow") === allowing);
    return [...new Set(rules.flatMap((rule) => rootOfRule(rule, this.judge.policy.home) ?? []))];
  }

  /** Real paths that the policy may let any program read: where rules point, skills, and what the command mentions. */
  private candidatesOutside(): string[] {
    const { home, agentDir } = this.judge.policy;
    const skillFiles = [...this.judge.context.skills().keys()];
    const skills = skillFiles.map((file) => (baseName(file) === "SKILL.md" ? parentOf(file) : file));
    const mentioned = (this.request.command.match(ABSOLUTE_PATH) ?? []).slice(0, MOST_MENTIONS);
    const named = [`${agentDir}/skills`, `${home}/.agents/skills`, ...mentioned].map((path) =>
      followLinks(path.replace(/^~/, () => home)),
    );
    for (const { real, links } of named) {
      if (links.length > 0 && !this.judge.concernOfReading(real)) this.grants.links.push(...links);
    }
    return [...this.ruleRoots(true), ...named.map(({ real }) => real), ...skills];
  }

  private isSurveyed(path: string): boolean {
    const { agentDir } = this.judge.policy;
    // A survey does not enter the agent dir.
    const reaches = (root: string) => isWithin(path, root) && (!isWithin(path, agentDir) || isWithin(root, agentDir));
    return this.orders.some(({ root }) => reaches(root.path) && this.found.has(root.path));
  }

  private addIfAllowed(path: string): void {
    const { home } = this.judge.policy;
    const isTooWide = isWithin(home, path) || MACHINE_FOLDERS.includes(path) || /^\/(proc|dev|run)\//.test(path);
    const isShown = this.places.toolchains.covers(path) || isWithin(path, this.places.tempFolder);
    if (isTooWide || isShown || this.isSurveyed(path)) return;
    const root = this.judgePath(path);
    if (!root || (root.read && !this.ruleRoots(true).includes(path))) return;
    const { paths, isWhole } = this.survey(root, SURVEY_LIMITS.outside);
    if (isWhole) this.add(paths);
  }

  private addGranted(grant: GrantedPath): void {
    const root = this.judgePath(grant.path);
    if (!root) return;
    if (this.needsSurvey(grant)) this.addWhole(root);
    else if (!this.found.has(root.path)) this.add([root]);
  }

  private addWhole(root: CheckedPath): void {
    const limit = SURVEY_LIMITS.named;
    const { paths, isWhole } = this.survey(root, limit);
    if (!isWhole) throw new FaultError({ kind: "folder-too-large", path: root.path, limit });
    this.add(paths);
  }

  private needsSurvey(grant: GrantedPath): boolean {
    const { predicted } = this.request.containment;
    const isNamed = this.request.containment.paths.some(({ path, real = path }) => real === grant.path);
    // A predicted call opens no file in a folder that it lists, or that it only needs for a name in it.
    const opensNothing = predicted && (grant.access === "list" || !isNamed);
    const isKnown = this.isSurveyed(grant.path) || this.places.toolchains.covers(grant.path);
    return !opensNothing && !isKnown;
  }

  /** For the folders that are shown without a whole survey. */
  private addKnownSecrets(): void {
    const { home, agentDir } = this.judge.policy;
    const secrets = [...SECRETS_AT_HOME.map((name) => childOf(home, name)), `${agentDir}/auth.json`];
    const isShown = (path: string) => this.grants.granted.some((grant) => isWithin(path, grant.path));
    this.add([...secrets, ...this.ruleRoots(false)].filter(isShown).map((path) => this.judgePath(path)));
  }

  private repositoryData(judged: CheckedPath[]): { shown: string[]; hidden: string[] } {
    const { cwd } = this.judge.policy;
    const own = findRepository(cwd);
    const shown = (own && dataFoldersOf(own)) ?? [];
    const marker = own && !isWithin(own.root, cwd) ? [childOf(own.root, ".git")] : [];
    if (this.request.containment.basis !== "unasked") return { shown: [...marker, ...shown], hidden: [] };

    const markers = judged.filter(({ path }) => baseName(path) === ".git" && isWithin(parentOf(parentOf(path)), cwd));
    const repositories = [own, ...markers.map(({ path }) => repositoryAt(parentOf(path)))];
    const telling = repositories.flatMap((each) => (each && holdsHiddenFile(each, this.judge) ? each : []));
    const hidden = telling.flatMap((repository) => dataFoldersOf(repository) ?? []);
    return { shown: shown.filter((path) => !hidden.includes(path)), hidden };
  }

  /** Empty if the path has gone. A mount on it would leave a stub. */
  private onDisk(judged: CheckedPath): PathOnDisk[] {
    const { path, read, kind } = judged;
    if (!ownStatsOf(path)) return [];
    if (!read || !isWithin(path, this.judge.policy.cwd)) return [judged];
    if (kind === "folder") return [{ ...judged, standIn: this.gitWouldList(path) ? HIDDEN_FILE : undefined }];
    const keepsSettings = PACKAGE_CONFIG.test(baseName(path)) && !read.denied;
    const standIn = keepsSettings ? withoutCredentials(fileText(path) ?? "") : undefined;
    return [{ ...judged, isEnvFile: this.judge.isEnvFile(path), standIn }];
  }

  /** `git status` passes over an empty folder, so one that it would list must not look empty. */
  private gitWouldList(folder: string): boolean {
    const { home } = this.judge.policy;
    if (gitIgnores(folder, home, true)) return false;
    return realDisk.entries(folder).some(({ name, kind }) => {
      const path = childOf(folder, name);
      return kind === "folder" ? this.gitWouldList(path) : !gitIgnores(path, home);
    });
  }
}
