import type { Arg } from "../argument.ts";
import type { Operand } from "../disk-access.ts";
import type { ReaderContext } from "../reader-context.ts";
import type { Family } from "./families.ts";
import type { RowFormat } from "./format.ts";
import { mayReachOut } from "./jq-filter.ts";
import type { Role } from "./role.ts";

/** Refines a use whose meaning lies in a language of the program's own, such as a sed script. */
export type Reader = (call: Invocation, context: ReaderContext, input: string) => void;

export type Row = RowFormat<Reader>;

/** One appearance of a known flag. */
export interface GivenFlag {
  /** The first of its names. */
  name: string;
  values: Arg[];
  /** Of the argument that it stands in. */
  index: number;
}

/** Something that a program starts. */
export type Inner = ({ args: Arg[] } | { code: Arg; parameters?: Arg[] }) & {
  carried?: boolean;
  /** `NAME=value` arguments. */
  environment?: Arg[];
  cleanEnvironment?: boolean;
  /** Its standard input, if that is not the program's own. */
  input?: string;
  /** It runs in a folder that cannot be known. */
  elsewhere?: boolean;
};

/** One use of a program, as its row reads it. */
export class Invocation {
  readonly args: Arg[];
  row: Row;
  use: Row["use"];
  /** The flags given, under their first name, with their values. */
  readonly flags = new Map<string, Arg[]>();
  /** The same, in order and with repeats. */
  readonly given: GivenFlag[] = [];
  /** The other names of the flags given. */
  readonly synonyms: string[] = [];
  /** Arguments that a flag takes. */
  readonly values = new Set<Arg>();
  /** Subcommands, by their usual names. */
  readonly subcommands = new Map<Arg, string>();
  /** Words that stand for others in the plainest way to write this use. */
  readonly plainWords = new Map<Arg, string[]>();
  /** Other commands that this one amounts to, which a deny or an ask also sees. */
  readonly otherSpellings: string[][] = [];
  /** Arguments that name a package, perhaps with a version. */
  readonly packages: Arg[] = [];
  /** Arguments before the subcommand that a deny sees through. */
  readonly leading = new Set<Arg>();
  operands: Arg[] = [];
  readonly files: Operand[] = [];
  /** Each is entered from the one before. */
  readonly folders = new Set<Arg>();
  readonly links: [link: string, target: string][] = [];
  readonly inners: Inner[] = [];
  /** How many arguments state the intent. Undefined offers only the exact call. */
  stem: number | undefined = 1;
  /** A normal form of the call, which an allow may match, and the `match` to offer for it. */
  normal?: { text: string; intent: string | undefined };
  /** The family that the use belongs to, if it has an intent at all. */
  family?: Family | undefined;
  /** When the use cannot work in a sandbox. */
  hostWhen: NonNullable<Row["host"]>;
  private markedDrastic = false;
  /** The words that hold a flag which the row does not list. */
  readonly unknownFlags: string[] = [];
  /** There is such a word, or one that may turn out to be. */
  hasUnknownFlag = false;
  /** A word so far needs a rule, whichever subcommand follows. */
  neverReadOnly = false;
  readsProgramFromInput = false;
  out?: string | undefined;

  constructor(args: Arg[], row: Row) {
    this.args = args;
    this.row = row;
    this.use = row.use;
    this.hostWhen = row.host ?? "never";
  }

  get needsHost(): boolean {
    return this.hostWhen === "always" || (this.hostWhen === "acting" && this.use === "acts");
  }

  /** Whether restoring the project's files might not undo it. */
  get isDrastic(): boolean {
    return this.use === "acts" && (this.markedDrastic || this.row.drastic === true);
  }

  markDrastic(): void {
    this.markedDrastic = true;
    this.needsRule("exact");
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.flags.has(name));
  }

  count(name: string): number {
    return this.given.filter((flag) => flag.name === name).length;
  }

  valuesOf(...names: string[]): Arg[] {
    return names.flatMap((name) => this.flags.get(name) ?? []);
  }

  needsRule(offer?: "exact"): void {
    if (this.use !== "self") this.use = "acts";
    if (offer) this.stem = undefined;
  }

  apply(role: Role, arg: Arg): void {
    const { value, written } = arg;
    switch (role) {
      case "dir":
        this.folders.add(arg);
        return;
      case "code":
        this.inners.push({ code: arg });
        return;
      case "program":
        this.inners.push({ code: { value: `${value} "$@"`, written } });
        return;
      case "jq":
        if (mayReachOut(value)) this.needsRule("exact");
        return;
      case "package":
        this.packages.push(arg);
        this.apply("mention", arg);
        return;
      default:
        this.files.push(...filesIn(role, arg));
    }
  }
}

const REVISION_AND_PATH = /^(?::\d:|[^:]*:(?![(/!^]))(?<path>.+)/s;
const FILE_AFTER_AT = /^(?:[^=@]*=[@<]|[\w.-]*@)(?<path>[^;]+)/s;

/** The paths that an argument in this role names. A lone `-` is a standard stream. */
function filesIn(role: Role, arg: Arg): Operand[] {
  const { value, written } = arg;
  switch (role) {
    case "list":
    case "write":
    case "remove":
      return [{ access: role, arg }];
    case "read":
      return value === "-" ? [] : [{ access: "read", arg }];
    case "search":
      return value === "-" ? [] : [{ access: "read", arg, walk: { followLinks: true } }];
    case "output":
      return value === "-" ? [] : [{ access: "write", arg, output: true }];
    case "change":
      return [{ access: "write", arg, mention: true }];
    case "mention":
      return pathsIn(value).map((path) => ({ access: "read", arg: { value: path, written }, mention: true }));
    case "rev": {
      const path = REVISION_AND_PATH.exec(value)?.groups?.path;
      return [{ access: "read", arg: { value: path ?? value, written }, mention: path === undefined }];
    }
    case "at": {
      const path = FILE_AFTER_AT.exec(value)?.groups?.path;
      return path === undefined ? [] : filesIn("read", { value: path, written });
    }
    default:
      return [];
  }
}

/** The texts in an argument of an unlisted program that could be a path. */
function pathsIn(value: string): string[] {
  if (value.length > 1024 || value.includes("\n")) return [];
  if (value.includes("://")) return /(?:^|=)file:\/\/(?:localhost)?(\/.*)/.exec(value)?.slice(1) ?? [];
  const inner = /^(?:-{0,2}[\w.-]+=@?|@|-[a-zA-Z](?=[./]))(.+)/.exec(value)?.slice(1) ?? [];
  return value[0] === "-" ? inner : [value, ...inner];
}
