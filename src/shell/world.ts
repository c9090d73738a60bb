import type { Access, Fact, PathFact } from "../model/fact.ts";

export interface Entry {
  /** The names from the root of the walk down to the entry. */
  names: readonly string[];
  isFolder: boolean;
}

/** Which entries below a folder a program reaches. */
export interface Walk {
  /** `ignored` leaves out what ignore files name; `untracked`, what git's index lacks. */
  skip?: "ignored" | "untracked" | undefined;
  skipHidden?: boolean;
  followLinks?: boolean;
  /** True or false overrules `skip` and `skipHidden`. */
  admits?(entry: Entry): boolean | undefined;
  enters?(folder: Entry): boolean;
  /** Whether an admitted entry is used. By default every one is. */
  takes?(entry: Entry): boolean;
}

export interface Touch {
  access: Access;
  /** Absolute. A `..` is left in, since the kernel applies it after links. */
  path: string;
  via: PathFact["via"];
  /** The path is only the root: the access goes to the entries of this walk. */
  found?: Walk | undefined;
  /** The names are split at blanks on their way to the program, which runs in this folder. */
  splitIn?: string | undefined;
  /** The folder that the program goes through instead if nothing is found. */
  ifNone?: string | undefined;
  /** If the path is a folder, the program goes through it. */
  walk?: Walk | undefined;
  /** The folder whose contents land here. */
  from?: string | undefined;
  /** Only looks like a path, so it counts only if it or its folder exists. */
  mention?: "name" | "path" | undefined;
  /** Not opened now, but reachable under a new name afterwards. */
  renamed?: "moved" | "linked" | undefined;
}

/** All that the description of a script asks of the disk, and where its facts go. */
export interface World {
  readonly home: string;
  readonly cwd: string;
  hasVariable(name: string): boolean;
  namesIn(folder: string): readonly string[];
  kindOf(path: string): "folder" | "file" | undefined;
  realPath(path: string): string;
  gitRoot(folder: string): string | undefined;
  /** Which of the two a file is the program of, whatever it is called. */
  programAt(path: string): "gatehouse" | "pi" | undefined;
  /** The script makes this link, so later paths go through it. */
  link(path: string, target: string): void;
  touch(touch: Touch): void;
  /** A program that is not understood is started in this folder. */
  workIn(folder: string): void;
  add(fact: Fact): void;
}
