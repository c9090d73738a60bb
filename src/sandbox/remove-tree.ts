import { chmod, readdir, rmdir, unlink } from "node:fs/promises";
import { codeOf } from "../model/errors.ts";

const OWNER_ALL = 0o700;
const SLASH = Buffer.from("/");

/**
 * Follows no link, and opens folders that were closed, as Go's module cache is. It takes one entry at a time, so that
 * calls are not kept waiting for Node's threads. The path is bytes, since a program may have made names that are no text.
 */
export async function removeTree(path: Buffer, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  try {
    return await unlink(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return;
    if (codeOf(error) !== "EISDIR") throw error;
  }
  await chmod(path, OWNER_ALL);
  for (const name of await readdir(path, "buffer")) await removeTree(Buffer.concat([path, SLASH, name]), signal);
  await rmdir(path);
}
