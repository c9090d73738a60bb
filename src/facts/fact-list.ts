import type { Access, Fact, PathFact } from "../model/fact.ts";
import type { CallContext } from "./call-context.ts";
import { ignoresCase } from "./disk-snapshot.ts";
import { Sampler } from "./sampler.ts";
import type { Zones } from "./zones.ts";

/** The facts of one call. */
export class FactList {
  readonly facts: Fact[] = [];
  private readonly context: CallContext;
  private readonly zones: Zones;
  private readonly anyCase: boolean;

  constructor(context: CallContext, zones: Zones) {
    this.context = context;
    this.zones = zones;
    this.anyCase = ignoresCase(context.disk, context.cwd);
  }

  add(fact: Fact): void {
    this.facts.push(fact);
  }

  /** Builds the fact without adding it. */
  pathFact(access: Access, path: string, real: string, via: PathFact["via"]): PathFact {
    const fact: PathFact = { kind: "path", access, path, via };
    if (real !== path) fact.real = real;
    const zone = this.zones.zoneOf(fact);
    if (zone) fact.zone = zone;
    if (this.anyCase) fact.anyCase = true;
    return fact;
  }

  /** For the many files of a folder. With `folder`, the concern that it raises itself is passed over. */
  sampler(folder?: PathFact, forSearch = false): Sampler {
    return new Sampler(this.context, this.facts, folder, forSearch);
  }
}
