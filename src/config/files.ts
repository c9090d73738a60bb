import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { LIMITS } from "../model/limits.ts";
import { codeOf, messageOf, Refusal } from "../text/choice.ts";
import { baseName, parentOf } from "../text/paths.ts";
import { randomName } from "../text/random.ts";

const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EFBIG: "the disk takes no file that large",
  EDQUOT: "the disk quota is used up",
  ENOENT: "it does not exist, or is a link that leads nowhere",
  ELOOP: "it is a link that leads in a circle",
  ENOTDIR: "a file stands where a folder should be",
  EEXIST: "a file stands where a folder should be",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text",
};

export const wordFileError = (error: unknown): string => CAUSES[codeOf(error) ?? ""] ?? messageOf(error);

let scratch = Buffer.alloc(0);

/**
 * Undefined if there is no such file. Throws if there is one that cannot be read, so a pipe never blocks.
 * The gate reads on every call, so the bytes are lent: the next read overwrites them.
 */
export function readBytes(file: string, largest: number = LIMITS.policyBytes): Buffer | undefined {
  const entry = lstatSync(file, { throwIfNoEntry: false });
  const stats = entry?.isSymbolicLink() ? statSync(file) : entry;
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > largest) throw new Error(`it is larger than ${largest / 1024 / 1024} MB`);
  if (scratch.length <= stats.size) scratch = Buffer.allocUnsafeSlow(2 * stats.size + 1);
  const descriptor = openSync(file, "r");
  try {
    const length = readSync(descriptor, scratch, 0, scratch.length, 0);
    return length === stats.size ? scratch.subarray(0, length) : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A BOM is kept, so that an edit keeps it too. */
export const decode = (bytes: Buffer): string =>
  new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);

export function readText(file: string, largest?: number): string | undefined {
  try {
    const bytes = readBytes(file, largest);
    return bytes && decode(bytes);
  } catch (error) {
    throw new Refusal(`${file} cannot be read: ${wordFileError(error)}.`);
  }
}

/**
 * Replaces a file in one step, through a link and with its permissions kept. The libraries for this hook the signals
 * of the process that loads them, and that process is Pi.
 */
export function writeAtomically(file: string, text: string, newMode = 0o600): void {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${randomName()}.tmp`;
  try {
    if (exists) accessSync(target, constants.W_OK);
    writeFileSync(draft, text, { mode: newMode, flag: "wx", flush: true });
    if (exists) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    throw Object.assign(error as Error, { path: file });
  } finally {
    // Writers that were killed have left their drafts too.
    const folder = parentOf(target);
    const isDraft = (name: string) => name.startsWith(`${baseName(target)}.`) && /\.[\da-f]{8}\.tmp$/.test(name);
    for (const name of readdirSync(folder).filter(isDraft)) rmSync(`${folder}/${name}`, { force: true });
  }
}
