// Arithmetic on absolute, normalised paths. Nothing here touches the disk.

import { posix } from "node:path";

const NEEDS_NORMALISING = /\/\.{0,2}(\/|$)/;

/** For an absolute path. Most are normal already, which is quicker to see than to go through them. */
export const normalised = (path: string): string => (NEEDS_NORMALISING.test(path) ? posix.resolve(path) : path);

/** `folder` is absolute. */
export const resolveFrom = (folder: string, path: string): string =>
  normalised(path[0] === "/" ? path : `${folder}/${path}`);

export function isWithin(path: string, folder: string): boolean {
  const end = folder.length;
  if (path.length <= end) return path === folder;
  // Whole texts are compared faster than `startsWith` goes through one.
  return (path[end] === "/" || folder === "/") && path.slice(0, end) === folder;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || "/";

export const childOf = (folder: string, name: string): string => (folder === "/" ? `/${name}` : `${folder}/${name}`);

/** `path` must be within `folder`. */
export const below = (path: string, folder: string): string => path.slice(folder === "/" ? 1 : folder.length + 1);

export const fromHome = (path: string, home: string): string =>
  home !== "/" && isWithin(path, home) ? `~${path.slice(home.length)}` : path;

/** The shortest way to show a path to someone who works in `cwd`. */
export const shortPath = (path: string, { cwd, home }: { cwd: string; home: string }): string =>
  isWithin(path, cwd) && cwd !== "/" ? below(path, cwd) || "." : fromHome(path, home);
