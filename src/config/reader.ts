import { globalFolder, PERMISSIONS_FILE, PERSONAL_FOLDER, STATE_FILE } from "../model/layout.ts";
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
import { DIRECT_LOOKS, type DiskLooks, locateProject, type PiFolders, type Project } from "./locate.ts";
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

  /** Undefined where there can be no such file. */
  moveTo(file: string | undefined): void {
    if (file === this.file) return;
    this.file = file;
    this.value = undefined;
    this.problem = undefined;
    this.bytes = undefined;
  }

  /** Returns whether anything changed. */
  refresh(): boolean {
    const { file, bytes, value, problem } = this;
    if (file === undefined || (bytes !== undefined && stillHolds(file, bytes))) return false;
    this.bytes = undefined;
    this.load(file);
    return value !== this.value || problem !== this.problem;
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
  private readonly files = [
    this.globalPermissions,
    this.globalState,
    this.projectPermissions,
    this.projectState,
    this.copy,
    this.personal,
  ];

  constructor(piFolders: PiFolders) {
    this.piFolders = piFolders;
    this.project = locateProject(piFolders);
  }

  read(): Policy {
    if (this.policy && this.disk?.isCurrent() && !this.refreshFiles()) return this.policy;
    // Should a step throw, the next read must not take the earlier policy for current.
    this.policy = undefined;
    const { cwd, home, agentDir } = this.piFolders;
    const disk = new DiskMemo([cwd, home, agentDir]);
    for (const folder of [cwd, globalFolder(this.piFolders)]) disk.watch(folder);
    this.findFiles(disk);
    this.refreshFiles();
    const policy = this.assemble();
    const { folder, repository } = this.project;
    const links = linksAmong(restrictedPlaces(policy), disk);
    this.disk = disk;
    this.places = findGuardedPlaces(agentDir, folder, disk);
    this.policy = { ...policy, links, checkouts: repository && checkoutsOf(repository, disk) };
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
    reader.findFiles(DIRECT_LOOKS);
    reader.refreshFiles();
    return reader.assemble();
  }

  private findFiles(disk: DiskLooks): void {
    const project = locateProject(this.piFolders, disk);
    const global = globalFolder(this.piFolders);
    this.project = project;
    // With Pi's agent dir at `.pi`, the two scopes would be one folder.
    const own = project.exists && project.folder !== global ? project.folder : undefined;
    const personal = disk.exists(`${global}/${PERSONAL_FOLDER}`) ? project.personalFolder : undefined;
    this.globalPermissions.moveTo(`${global}/${PERMISSIONS_FILE}`);
    this.globalState.moveTo(`${global}/${STATE_FILE}`);
    this.projectPermissions.moveTo(own && `${own}/${PERMISSIONS_FILE}`);
    this.projectState.moveTo(own && `${own}/${STATE_FILE}`);
    this.copy.moveTo(project.copy.file);
    this.personal.moveTo(personal && `${personal}/${PERMISSIONS_FILE}`);
  }

  /** Returns whether anything changed. */
  private refreshFiles(): boolean {
    let hasChanged = false;
    for (const file of this.files) if (file.refresh()) hasChanged = true;
    return hasChanged;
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
      problems: this.files.flatMap(({ problem }) => problem ?? []),
    };
  }
}
