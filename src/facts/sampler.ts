import { baseName, parentOf } from "../matching/paths.ts";
import type { Access, Fact, PathFact } from "../model/fact.ts";
import { PI_FOLDER } from "../model/layout.ts";
import { mayBeSecret } from "../secrets/files.ts";
import type { CallContext, Concern } from "./call-context.ts";
import type { FileKind } from "./disk.ts";
import { type Answers, answersFor, type Interest, type ResolvedPath } from "./folder-cache.ts";

const EXAMPLES_OF_A_CONCERN = 3;

/** Tells one way of making facts from every other: the access, and whatever else they depend on. */
type Purpose = readonly [Access, ...(string | boolean | undefined)[]];

interface Sampling {
  purpose: Purpose;
  factOf(entry: ResolvedPath): PathFact;
  onlyAmong?(entry: ResolvedPath, kind: FileKind): boolean;
  alsoMatters?(entry: ResolvedPath, kind: FileKind): boolean;
  takesFolders?: boolean;
}

/** Their zone depends on what they hold, so it is worked out anew in each call. */
function dependsOnContents(path: string): boolean {
  const name = baseName(path);
  return mayBeSecret(name) || name.toLowerCase() === PI_FOLDER;
}

/** Of many files, adds as facts a few examples of each concern. */
export class Sampler {
  private readonly context: CallContext;
  private readonly facts: Fact[];
  private readonly forSearch: boolean;
  private readonly folder: PathFact | undefined;
  private readonly ofFolder: Concern | undefined;
  private readonly examples = new Map<Concern, number>();
  private basis: string[] | undefined;

  constructor(context: CallContext, facts: Fact[], folder: PathFact | undefined, forSearch: boolean) {
    this.context = context;
    this.facts = facts;
    this.forSearch = forSearch;
    this.folder = folder;
    this.ofFolder = folder && context.concern(folder);
  }

  /** False once the call is sure to be denied, so that the rest need no look. */
  offer(fact: PathFact): boolean {
    const concern = this.context.concern(fact);
    if (!concern) return true;
    const shown = this.examples.get(concern) ?? 0;
    if (concern !== this.ofFolder && shown < EXAMPLES_OF_A_CONCERN)
      this.facts.push(this.forSearch ? { ...fact, walked: true } : fact);
    this.examples.set(concern, shown + 1);
    return !concern.denied;
  }

  /** Lets a walk pass over the entries that `offer` would. Undefined if nothing can be kept between calls. */
  interest({ purpose, factOf, onlyAmong, alsoMatters, takesFolders }: Sampling): Interest | undefined {
    const answers = this.answersFor(purpose);
    const { home } = this.context;
    const inHome = `${home}/`;
    return (
      answers && {
        answers,
        takesFolders,
        matters: (entry, kind) =>
          onlyAmong?.(entry, kind) !== false &&
          (alsoMatters?.(entry, kind) || dependsOnContents(entry.real) || this.matters(factOf(entry))),
        // `Zones` counts what a call clears out of these.
        takesWhole: (folder) => folder === home || (folder.startsWith(inHome) && parentOf(folder) === home),
      }
    );
  }

  /** Quick for a list that it has seen before. */
  anyMatters(paths: readonly string[], purpose: Purpose, factOf: (path: string) => PathFact): boolean {
    if (paths.length === 0) return false;
    const kept = this.answersFor(purpose)?.ofLists;
    const suspects = kept?.get(paths) ?? paths.filter((path) => dependsOnContents(path) || this.matters(factOf(path)));
    kept?.set(paths, suspects);
    return suspects.some((path) => this.matters(factOf(path)));
  }

  private matters(fact: PathFact): boolean {
    const concern = this.context.concern(fact);
    return concern !== undefined && (concern !== this.ofFolder || concern.denied);
  }

  private answersFor(purpose: Purpose): Answers | undefined {
    this.basis ??= this.context.concernBasis?.();
    if (!this.basis) return undefined;
    const guarded = purpose[0] === "read" || [this.context.policyPlaces, this.context.setupPlaces()];
    const own = [purpose, this.ofFolder && this.folder, guarded];
    return answersFor([JSON.stringify(own), ...this.basis]);
  }
}
