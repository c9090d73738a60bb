// The secret values that a session could come across: those of Pi's environment and of secret files.
import { statSync } from "node:fs";
import { baseName } from "../matching/paths.ts";
import { isTemplate, keysIn, variablesToMask } from "../secrets/files.ts";
import { isNamedLikeAKey } from "../secrets/names.ts";
import { looksRandom, type NamedValue, SecretValues, secretsOf, variablesIn } from "../secrets/values.ts";
import { realDisk } from "./disk.ts";

const DEEPEST = 4;
const MOST_FOLDERS = 1000;
/** So many folders, nearest the top first, are checked for new files on each look. The others wait for a sweep. */
const FOLDERS_CHECKED_ALWAYS = 48;
const SWEEP_MS = 5000;
/** A file's times are coarse, so one that changed this recently may change again and keep them. */
const SETTLED_MS = 1000;
const LARGEST_ENV_FILE = 1024 * 1024;
const NOT_THE_PROJECTS =
  /^(\.(?!devcontainer$|docker$|config$|envs?$|vercel$).*|node_modules|vendor|venv|target|dist|build|__pycache__)$/;

/** A path, and its state when it was last read. */
interface Watched {
  path: string;
  stamp?: string | undefined;
}

/** Notes the present state. Undefined if the path is gone or as it was. */
function changeOf(watched: Watched, now: number): { size: number } | undefined {
  try {
    const stats = statSync(watched.path, { throwIfNoEntry: false });
    const stamp = stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    if (!stats || stamp === watched.stamp) return undefined;
    watched.stamp = Math.abs(now - stats.ctimeMs) > SETTLED_MS ? stamp : undefined;
    return stats;
  } catch {
    return undefined;
  }
}

/** A value that was once seen stays secret, though its file is moved or removed. Nothing here throws. */
export class SecretWatch {
  private readonly values = new SecretValues();
  private readonly env: Record<string, string | undefined>;
  private readonly folders = new Map<string, Watched & { depth: number }>();
  private readonly files = new Map<string, Watched>();
  /** Values that are no secret in this project, though a secret name may have them too: `DB_PASSWORD=shop_dev`. */
  private readonly publicValues = new Set<string>();
  private readonly seenInEnv = new Map<string, string | undefined>();
  /** The variables of the environment that hold no secret, whatever their value. */
  private readonly plainNames = new Set<string>();
  private sweptAt: number | undefined;

  constructor({ folders, env }: { folders: string[]; env: Record<string, string | undefined> }) {
    this.env = env;
    for (const path of folders) {
      this.folders.set(path, { path, depth: 0 });
      this.publicValues.add(baseName(path));
    }
  }

  /** For secret files that the search for env files may not come to. They are read at the next look. */
  watch(paths: readonly string[]): void {
    for (const path of paths) if (!this.files.has(path)) this.files.set(path, { path });
  }

  /** The values as of the last look. */
  known(): SecretValues {
    return this.sweptAt === undefined ? this.current() : this.values;
  }

  /** Looks again, and reads only what has changed. */
  current(): SecretValues {
    const now = Date.now();
    const sweeps = this.sweptAt === undefined || Math.abs(now - this.sweptAt) > SWEEP_MS;
    if (sweeps) this.sweptAt = now;
    let checked = 0;
    // Listing a folder adds to the map, and the loop goes on into what was added.
    for (const folder of this.folders.values()) {
      const isDue = sweeps || checked++ < FOLDERS_CHECKED_ALWAYS || folder.stamp === undefined;
      if (isDue && changeOf(folder, now)) this.list(folder);
    }
    const changed = [...this.files.values()].filter(
      (file) => (changeOf(file, now)?.size ?? Infinity) <= LARGEST_ENV_FILE,
    );
    this.readFiles(changed.map(({ path }) => path));
    this.readEnv();
    return this.values;
  }

  private list({ path: folder, depth }: Watched & { depth: number }): void {
    for (const { name, kind } of realDisk.entries(folder)) {
      const path = `${folder}/${name}`;
      if (this.files.has(path) || this.folders.has(path)) continue;
      if (kind !== "folder" && variablesToMask(name)) this.files.set(path, { path });
      const hasRoom = depth < DEEPEST && this.folders.size < MOST_FOLDERS;
      if (kind === "folder" && hasRoom && !NOT_THE_PROJECTS.test(name))
        this.folders.set(path, { path, depth: depth + 1 });
    }
  }

  private readFiles(paths: string[]): void {
    const candidates = paths.flatMap((path) => {
      const name = baseName(path);
      const text = Buffer.from(realDisk.bytes(path) ?? "", "latin1").toString();
      return variablesToMask(name) ? this.sortVariables(name, text) : keysIn(text);
    });
    for (const variable of candidates) this.learn(variable);
  }

  /** Notes the public values of an env file, and returns the variables that may be secret. */
  private sortVariables(fileName: string, text: string): NamedValue[] {
    const candidates: NamedValue[] = [];
    const takesAll = variablesToMask(fileName) === "all";
    for (const variable of variablesIn(text)) {
      const isNamed = isNamedLikeAKey(variable.name);
      if (isTemplate(fileName) || (!isNamed && secretsOf(variable).length === 0)) this.publicValues.add(variable.value);
      else if (takesAll || isNamed) candidates.push(variable);
    }
    return candidates;
  }

  private readEnv(): void {
    // Each value of `process.env` is a call into Node, and `Object.keys` makes one for each name too.
    for (const name of Object.getOwnPropertyNames(this.env)) {
      if (this.plainNames.has(name)) continue;
      const value = this.env[name] ?? "";
      if (this.seenInEnv.get(name) === value) continue;
      this.seenInEnv.set(name, value);
      if (isNamedLikeAKey(name)) this.learn({ name, value });
      else this.plainNames.add(name);
    }
  }

  private learn(variable: NamedValue): void {
    for (const value of secretsOf(variable))
      if (!this.publicValues.has(value) || looksRandom(value)) this.values.add({ name: variable.name, value });
  }
}
