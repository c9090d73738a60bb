import { isWithin } from "../matching/paths.ts";
import type { Access, Fact, PathFact } from "../model/fact.ts";
import type { DiskAccess, PathUse } from "../shell/disk-access.ts";
import type { GitSetup } from "../shell/git-effect.ts";
import type { CallContext } from "./call-context.ts";
import { DiskSnapshot } from "./disk-snapshot.ts";
import { FactList } from "./fact-list.ts";
import { PathFacts } from "./path-facts.ts";
import { gitSetupIn, ripgrepConfig } from "./program-config.ts";
import { ScriptChanges } from "./script-changes.ts";
import { Zones } from "./zones.ts";

const PI_PROGRAM = /\/pi-coding-agent\/dist\/(.*\/)?cli\.js$/;
const GATEHOUSE_PROGRAM = /\/pi-gatehouse(\/(dist|bin)\/.*)?$|\/bin\/gatehouse(\.js)?$/;

const changesUnnamedFiles = (fact: Fact): boolean =>
  fact.kind === "run"
    ? fact.use === "acts"
    : fact.kind === "unknown" && (fact.what === "code" || fact.what === "write");

/** What the description of one call talks to. Each question and report goes to the part that knows. */
export class Collector implements DiskAccess {
  readonly home: string;
  readonly agentDir: string;
  readonly cwd: string;
  readonly snapshot: DiskSnapshot;
  private readonly context: CallContext;
  private readonly changes = new ScriptChanges();
  private readonly zones: Zones;
  private readonly list: FactList;
  private readonly paths: PathFacts;

  constructor(context: CallContext) {
    this.context = context;
    this.home = context.home;
    this.agentDir = context.agentDir;
    this.cwd = context.cwd;
    this.snapshot = new DiskSnapshot(context.disk, context.cwd, context.agentDir);
    this.zones = new Zones(this.snapshot, context);
    this.list = new FactList(context, this.zones);
    this.paths = new PathFacts(context, this.list, this.snapshot, this.zones, this.changes);
  }

  get facts(): Fact[] {
    return this.list.facts;
  }

  get tmpdirVariable(): string | undefined {
    return this.context.tmpdirVariable();
  }

  get revision(): number {
    return this.changes.revision;
  }

  get hasUnseenChanges(): boolean {
    return this.changes.unseen;
  }

  hasVariable(name: string): boolean {
    return this.context.hasVariable(name);
  }

  namesIn(folder: string): string[] {
    return this.snapshot.entries(this.snapshot.resolve(folder)).map(({ name }) => name);
  }

  kindOf(path: string): "folder" | "file" | undefined {
    return this.snapshot.kindOf(path);
  }

  textOf(path: string): string | undefined {
    return this.snapshot.disk.bytes(this.snapshot.resolve(path));
  }

  realPath(path: string): string {
    return this.snapshot.resolve(path);
  }

  gitRoot(folder: string): string | undefined {
    return this.snapshot.gitRoot(folder);
  }

  gitSetup(folder: string): GitSetup {
    return gitSetupIn(this.snapshot.resolve(folder), this.home, this.changes);
  }

  ripgrepConfig(): string[] | undefined {
    return ripgrepConfig(this.snapshot, this.changes);
  }

  programAt(path: string): "gatehouse" | "pi" | undefined {
    const real = this.snapshot.resolve(path);
    if (PI_PROGRAM.test(real)) return "pi";
    return isWithin(real, `${this.context.ownFolder}/dist`) || GATEHOUSE_PROGRAM.test(real) ? "gatehouse" : undefined;
  }

  link(path: string, target: string): void {
    this.snapshot.link(path, target);
  }

  add(fact: Fact): void {
    if (changesUnnamedFiles(fact)) this.changes.noteUnseen();
    this.list.add(fact);
  }

  /** Another call, with these facts, may run before this one. */
  assumeChanged(facts: readonly Fact[]): void {
    for (const fact of facts) {
      if (changesUnnamedFiles(fact)) this.changes.noteUnseen();
      if (fact.kind !== "path") continue;
      if (fact.access === "write") this.changes.noteWrite(fact.real ?? fact.path);
      if (fact.access === "remove") this.changes.noteReplacement(fact.real ?? fact.path);
    }
  }

  touch(use: PathUse): void {
    this.paths.add(use);
  }

  workIn(folder: string): void {
    const real = this.snapshot.resolve(folder);
    if (!isWithin(real, this.cwd) || this.zones.isPolicy(real)) this.add(this.pathFact("write", folder, real, "input"));
  }

  /** Builds the fact without adding it. */
  pathFact(access: Access, path: string, real: string, via: PathFact["via"]): PathFact {
    return this.list.pathFact(access, path, real, via);
  }
}
