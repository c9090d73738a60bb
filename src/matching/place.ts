import { below, isWithin } from "./paths.ts";

/** The folders that a glob may start from. */
export interface Anchors {
  root: string;
  home: string;
}

/** A path, cut up once for all the globs that it meets. */
export interface Place extends Anchors {
  path: string;
  names: string[];
  /** Undefined outside the project. */
  inProject: string[] | undefined;
  /** It and its anchors are in lower case. */
  folded: boolean;
}

export function toPlace(given: string, anchors: Anchors, folded: boolean): Place {
  const path = folded ? given.toLowerCase() : given;
  const root = folded ? anchors.root.toLowerCase() : anchors.root;
  const home = folded ? anchors.home.toLowerCase() : anchors.home;
  return { path, root, home, folded, names: path.slice(1).split("/"), inProject: namesBelow(path, root) };
}

function namesBelow(path: string, folder: string): string[] | undefined {
  if (!isWithin(path, folder)) return undefined;
  return path === folder ? [] : below(path, folder).split("/");
}

export const lastName = ({ names }: Place): string => names[names.length - 1] ?? "";

export const atHome = ({ path, home, folded }: Place, places: string[]): boolean =>
  path.startsWith(home) && places.some((place) => isWithin(path, `${home}/${folded ? place.toLowerCase() : place}`));
