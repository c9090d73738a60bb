import { globalFolder, PERMISSIONS_FILE, STATE_FILE } from "../model/layout.ts";
import {
  type ModeState,
  NO_PERMISSIONS,
  type Permissions,
  type Policy,
  type Problem,
  type ProjectSettings,
} from "../model/policy.ts";
import { restrictedPlaces } from "../policy/named-places.ts";
import { DiskMemo } from "./disk-memo.ts";
import { decode, readBytes, stillHolds, wordFileError } from "./files.ts";
import { findGuardedPlaces, type GuardedPlaces } from "./guarded-places.ts";
import { type Parsed, parseJson } from "./json.ts";
import { locateProject, type PiFolders, type Project } from "./locate.ts";
import { checkoutsOf, linksAmong } from "./other-names.ts";
import { type Copy, copySchema, permissionsSchema, stateSchema } from "./schema.ts";
import { checkPermissions } from "./usual-rules.ts";

const NO_STATE: ModeState = {};

export function parsePermissions(text: string, file: string): Parsed<Permissions> {
  const { value, problem } = parseJson(text, file, permissionsSchema, checkPermissions);
  if (problem) return { problem };
  const { rules, protectedPaths, agents, shellTools, sandbox } = value;
  return { value: { rules, protectedPaths, agents, shellTools, ...(sandbox && { sandbox }) } };
}

export function parseState(text: string, file: string): Parsed<ModeState> {
  const { value, problem } = parseJson(text, file, stateSchema);
  return problem ? { problem } : { value: { mode: value.mode, timed: value.timed } };
}

export function parseCopy(text: string, file: string): Parsed<Copy & { accepted: Permissions }> {
  const { value, problem } = parseJson(text, file, copySchema);
  if (problem) return { problem: { ...problem, cause: `${problem.cause}; \`gatehouse trust\` writes it anew` } };
  const inner = parsePermissions(value.permissions, file);
  return inner.problem ? inner : { value: { ...value, accepted: inner.value } };
}

/** One file, read whole each time. It is parsed again only if its bytes differ. */
class PolicyFile<T> {
  /** The last content that was whole. */
  value: T | undefined;
  problem: Problem | undefined;
  private file: string | undefined;
  private bytes: Buffer | undefined;
  private readonly parse: (text: string, file: string) => Parsed<T>;

  constructor(parse: (text: string, file: string) => Parsed<T>) {
    this.parse = parse;
  }

  /** Returns whether anything changed. */
  refresh(file: string | undefined): boolean {
    if (file === this.file && this.isUnchanged()) return false;
    const { value, problem } = this;
    if (file !== this.file) this.value = undefined;
    this.file = file;
    this.bytes = undefined;
    if (file === undefined) this.problem = undefined;
    else this.load(file);
    return value !== this.value || problem !== this.problem;
  }

  private isUnchanged(): boolean {
    return this.file === undefined || (this.bytes !== undefined && stillHolds(this.file, this.bytes));
  }

  private load(file: string): void {
    try {
      const bytes = readBytes(file);
      const parsed = bytes && this.parse(decode(bytes), file);
      this.bytes = bytes;
      this.problem = parsed?.problem;
      if (!this.problem) this.value = parsed?.value;
    } catch (error) {
      const problem = { file, cause: `cannot be read: ${wordFileError(error)}` };
      // The same object for the same problem, so that it does not count as a change.
      if (!same(problem, this.problem)) this.problem = problem;
    }
  }
}

const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Equal texts are parsed once, and then share their rules. */
const samePermissions = (a: Permissions, b: Permissions): boolean =>
  same(a.rules, b.rules) && same({ ...a, rules: [] }, { ...b, rules: [] });

const liesTheSame = (a: Project, b: Project): boolean =>
  a.root === b.root &&
  a.folder === b.folder &&
  a.copy.root === b.copy.root &&
  a.repository?.checkout === b.repository?.checkout &&
  a.repository?.main === b.repository?.main;

/** Reads the policy fresh. While its bytes and links stay the same it returns the same object, with its compiled rules. */
export class PolicyReader {
  readonly piFolders: PiFolders;
  project: Project;
  private places: GuardedPlaces | undefined;
  private policy: Policy | undefined;
  private disk: DiskMemo | undefined;
  private readonly globalPermissions = new PolicyFile(parsePermissions);
  private readonly globalState = new PolicyFile(parseState);
  private readonly projectPermissions = new PolicyFile(parsePermissions);
  private readonly projectState = new PolicyFile(parseState);
  private readonly personal = new PolicyFile(parsePermissions);
  private readonly copy = new PolicyFile(parseCopy);

  constructor(piFolders: PiFolders) {
    this.piFolders = piFolders;
    this.project = locateProject(piFolders);
  }

  read(): Policy {
    const hasChanged = this.refresh();
    if (!this.policy || hasChanged || !this.disk?.isCurrent()) this.policy = this.withOtherNames(this.assemble());
    return this.policy;
  }

  /** As of the last read. */
  get guarded(): GuardedPlaces {
    if (this.places) return this.places;
    this.read();
    return this.guarded;
  }

  /** What the files say, without a look for links and other checkouts. Not for judging a path. */
  static filesAt(piFolders: PiFolders): Policy {
    const reader = new PolicyReader(piFolders);
    reader.refresh();
    return reader.assemble();
  }

  /** Returns whether anything changed. */
  private refresh(): boolean {
    const before = this.project;
    const project = locateProject(this.piFolders);
    const global = globalFolder(this.piFolders);
    this.project = project;
    // With Pi's agent dir at `.pi`, the two scopes would be one folder.
    const own = project.exists && project.folder !== global ? project.folder : undefined;
    const changes = [
      !liesTheSame(project, before),
      this.globalPermissions.refresh(`${global}/${PERMISSIONS_FILE}`),
      this.globalState.refresh(`${global}/${STATE_FILE}`),
      this.projectPermissions.refresh(own && `${own}/${PERMISSIONS_FILE}`),
      this.projectState.refresh(own && `${own}/${STATE_FILE}`),
      this.copy.refresh(project.copy.file),
      this.personal.refresh(`${project.personalFolder}/${PERMISSIONS_FILE}`),
    ];
    return changes.includes(true);
  }

  private withOtherNames(policy: Policy): Policy {
    const { repository } = this.project;
    const disk = new DiskMemo([policy.cwd, policy.home, policy.agentDir, repository?.main ?? policy.cwd]);
    this.disk = disk;
    this.places = findGuardedPlaces(policy.agentDir, this.project.folder, disk);
    const links = linksAmong(restrictedPlaces(policy), disk);
    return { ...policy, links, checkouts: repository && checkoutsOf(repository, disk) };
  }

  private assemble(): Policy {
    const { root, copy } = this.project;
    const project: ProjectSettings = {
      root,
      permissions: this.projectPermissions.value ?? NO_PERMISSIONS,
      state: this.projectState.value ?? NO_STATE,
    };
    const accepted: ProjectSettings = {
      root: this.copy.value?.root ?? copy.root,
      permissions: this.copy.value?.accepted ?? NO_PERMISSIONS,
      state: this.copy.value?.state ?? NO_STATE,
    };
    const sources = [
      this.globalPermissions,
      this.globalState,
      this.projectPermissions,
      this.projectState,
      this.copy,
      this.personal,
    ];
    const differs =
      accepted.root !== root ||
      !same(accepted.state, project.state) ||
      !samePermissions(accepted.permissions, project.permissions);
    return {
      ...this.piFolders,
      global: {
        permissions: this.globalPermissions.value ?? NO_PERMISSIONS,
        state: this.globalState.value ?? NO_STATE,
      },
      project,
      accepted: differs ? accepted : undefined,
      personal: this.personal.value,
      problems: sources.flatMap(({ problem }) => problem ?? []),
    };
  }
}
