// What only the disk can tell about a place.

import { gitIgnores } from "../git/path-status.ts";
import { baseName, childOf, isWithin, parentOf } from "../matching/paths.ts";
import type { PathFact } from "../model/fact.ts";
import { PI_FOLDER, POLICY_FOLDER, PROJECT_POLICY_FOLDER } from "../model/layout.ts";
import { isSecretOnDisk, mayBeSecret } from "../secrets/files.ts";
import type { CallContext } from "./call-context.ts";
import type { DiskSnapshot } from "./disk-snapshot.ts";

const PI_MANUAL = /\/node_modules\/@[\w-]+\/pi-coding-agent\/(docs|examples|README\.md|CHANGELOG\.md)(\/|$)/;
const SAVED_OUTPUT = /^pi-[a-z]+-[\da-f]{16}\.\w+$/;
const PASTED_IMAGE = /^pi-clipboard-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.(png|jpe?g|gif|webp)$/;
const SOCKET_FOLDER = /^\/tmp\/gatehouse-\d+(\/|$)/i;
const SKILL_FILE = /\/skills\/(?:.*\/)?([^/]+)\/SKILL\.md$/;
/** The folders that Linux and macOS make in a home folder, in lower case. */
const PERSONAL_FOLDERS = new Set(
  "desktop documents downloads library movies music pictures videos .config .local".split(" "),
);

/** For one call. */
export class Zones {
  private readonly snapshot: DiskSnapshot;
  private readonly context: CallContext;
  /** For the home folder and the personal ones: what the call has not removed of their bulk. */
  private readonly remaining = new Map<string, Set<string>>();

  constructor(snapshot: DiskSnapshot, context: CallContext) {
    this.snapshot = snapshot;
    this.context = context;
  }

  zoneOf({ access, path, real = path }: PathFact): PathFact["zone"] {
    if (access === "remove") return this.zoneOfRemoval(real);
    if (access === "write") return this.zoneOfWrite(real);
    if (access === "read" && this.holdsSecret(path, real)) return "secret";
    return this.isPiReading(real) ? "pi-reading" : undefined;
  }

  isPolicy(real: string): boolean {
    return (
      `${real.toLowerCase()}/`.includes(`/${PROJECT_POLICY_FOLDER}/`) ||
      SOCKET_FOLDER.test(real) ||
      this.context.policyPlaces.some((place) => isWithin(real, place))
    );
  }

  /** The skill that a read of this file loads. */
  skillAt(real: string): string | undefined {
    if (!real.endsWith(".md") || !/skill/i.test(real)) return undefined;
    return this.context.skills().get(real) ?? SKILL_FILE.exec(real)?.[1];
  }

  private zoneOfWrite(real: string): PathFact["zone"] {
    if (this.isPolicy(real)) return "policy";
    return this.context.setupPlaces().some((place) => isWithin(real, place)) ? "pi-setup" : undefined;
  }

  private zoneOfRemoval(real: string): PathFact["zone"] {
    const { snapshot } = this;
    const goesWithIt = (place: string) => isWithin(place, real) && snapshot.kindAt(place) !== undefined;
    const isPiFolder = baseName(real).toLowerCase() === PI_FOLDER;
    if (isPiFolder && snapshot.kindAt(childOf(snapshot.resolve(real), POLICY_FOLDER))) return "policy";
    if (this.context.policyPlaces.some(goesWithIt)) return "policy";
    const zone = this.zoneOfWrite(real);
    if (zone) return zone;
    if (this.context.setupPlaces().some(goesWithIt)) return "pi-setup";
    return this.takesPersonalFiles(real) ? "personal" : undefined;
  }

  /** A personal or top-level folder, or the last of what a glob or a walk clears out of one or out of the home folder. */
  private takesPersonalFiles(real: string): boolean {
    const folder = parentOf(real);
    if (folder === "/" || this.isPersonalFolder(real)) return this.snapshot.kindAt(real) === "folder";
    const holdsPersonalFiles = folder === this.context.home || this.isPersonalFolder(folder);
    if (!holdsPersonalFiles || !this.snapshot.wasListed(folder)) return false;
    const remaining = this.remaining.get(folder) ?? this.bulkOf(folder);
    this.remaining.set(folder, remaining);
    return remaining.delete(baseName(real)) && remaining.size === 0;
  }

  private isPersonalFolder(real: string): boolean {
    return parentOf(real) === this.context.home && PERSONAL_FOLDERS.has(baseName(real).toLowerCase());
  }

  /** Its visible folders, or with none its visible files. */
  private bulkOf(folder: string): Set<string> {
    const visible = this.snapshot.entries(folder).filter(({ name }) => name[0] !== ".");
    const folders = visible.filter(({ kind }) => kind === "folder");
    return new Set((folders.length > 0 ? folders : visible).map(({ name }) => name));
  }

  /** By its own name, or that of the link to it. */
  private holdsSecret(path: string, real: string): boolean {
    const isSecretAs = (named: string) =>
      mayBeSecret(baseName(named)) &&
      isSecretOnDisk(baseName(named), {
        isIgnored: () => gitIgnores(this.snapshot.resolve(named, false), this.context.home),
        text: () => this.snapshot.disk.bytes(real) ?? "",
      });
    return isSecretAs(real) || (path !== real && isSecretAs(path));
  }

  private isPiReading(real: string): boolean {
    const { cwd, home, agentDir, tempFolder } = this.context;
    if (isWithin(real, cwd)) return false;
    const name = baseName(real);
    if (parentOf(real) === tempFolder && (SAVED_OUTPUT.test(name) || PASTED_IMAGE.test(name))) return true;
    if (PI_MANUAL.test(real) || isWithin(real, `${agentDir}/skills`) || isWithin(real, `${home}/.agents/skills`))
      return true;
    // A skill's folder goes with it, unless that would open the whole home folder.
    const isInFolderOf = (file: string) =>
      baseName(file) === "SKILL.md" && isWithin(real, parentOf(file)) && !isWithin(home, parentOf(file));
    return [...this.context.skills().keys()].some((file) => real === file || isInFolderOf(file));
  }
}
