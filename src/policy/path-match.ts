// The globs of path rules and of `protectedPaths`.

import { posix } from "node:path";
import { expandBraces, toAtoms } from "../matching/braces.ts";
import { compileNames, hasGlob, namesOf, unescapeGlob } from "../matching/glob.ts";
import { below, isWithin } from "../matching/paths.ts";
import type { Anchors, Place } from "../matching/place.ts";
import { onlyStars } from "../matching/wildcard.ts";

const MOST_ALTERNATIVES = 64;
const FROM_HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const BEYOND_ASCII = /[^ -~]/;

/** Whether the glob names a place from `/` or `~`. */
export const isRooted = (glob: string): boolean => glob[0] === "/" || FROM_HOME.test(glob);

interface ParsedGlob {
  /** `anywhere` is for a glob such as `*.pem`, which matches at any depth. */
  start: "top" | "home" | "project" | "anywhere";
  /** How many `..` lead up from there. */
  climbs: number;
  names: string[];
}

function parseGlob(glob: string): ParsedGlob {
  const all = namesOf(posix.normalize(glob.replace(FROM_HOME, ".")));
  const climbs = all.filter((name) => name === "..").length;
  // A match on a folder covers what is in it, and `dir/*` covers `dir`.
  const names = all.slice(climbs, onlyStars(all.at(-1) ?? "") ? -1 : undefined);
  if (glob[0] === "/") return { start: "top", climbs, names };
  if (FROM_HOME.test(glob)) return { start: "home", climbs, names };
  const isOneName = !glob.replace(/\/$/, "").includes("/");
  const floats = climbs === 0 && (isOneName || all[0] === "**");
  return { start: floats ? "anywhere" : "project", climbs, names };
}

export const matchesAtAnyDepth = (glob: string): boolean => parseGlob(glob).start === "anywhere";

function startFolder({ start, climbs }: ParsedGlob, { root, home }: Anchors): string {
  if (start === "top") return "/";
  const anchor = start === "home" ? home : root;
  return climbs === 0 ? anchor : posix.resolve(anchor, "../".repeat(climbs));
}

function compileParsed(glob: ParsedGlob, reachesOutside: boolean): (place: Place) => boolean {
  const { start, climbs, names } = glob;
  if (start === "anywhere") {
    const test = compileNames(["**", ...names, "**"]);
    return (place) => (place.inProject ? test(place.inProject) : reachesOutside && test(place.names));
  }
  const test = compileNames([...names, "**"]);
  if (start === "top") return (place) => test(place.names);
  if (start === "project" && climbs === 0) return ({ inProject }) => inProject !== undefined && test(inProject);
  return (place) => {
    const folder = startFolder(glob, place);
    return isWithin(place.path, folder) && test(namesOf(below(place.path, folder)));
  };
}

/** An accented letter has two encodings, and which one a name has depends on what made it. */
const accentForms = (glob: string): string[] =>
  BEYOND_ASCII.test(glob) ? [...new Set([glob, glob.normalize("NFC"), glob.normalize("NFD")])] : [glob];

function alternativesOf(glob: string): ParsedGlob[] {
  const fromTilde = glob.replace(FROM_HOME, "~");
  const expanded = fromTilde.includes("{") ? expandBraces(toAtoms(fromTilde), MOST_ALTERNATIVES) : [fromTilde];
  return expanded.flatMap(accentForms).map(parseGlob);
}

/** `reachesOutside` lets a glob such as `*.pem` match outside the project too. */
export function compileGlob(glob: string, reachesOutside: boolean): (place: Place) => boolean {
  const compile = (text: string) => alternativesOf(text).map((each) => compileParsed(each, reachesOutside));
  const exact = compile(glob);
  let folded: typeof exact | undefined;
  return (place) => {
    if (!place.folded) return exact.some((test) => test(place));
    folded ??= compile(glob.replace(FROM_HOME, "~").toLowerCase());
    return folded.some((test) => test(place));
  };
}

/** A name that every path that the glob matches must have, in lower case. */
export function requiredName(glob: string): string | undefined {
  if (glob.includes("{") || glob.includes("..")) return undefined;
  const isPlain = (name: string) => !hasGlob(name) && !BEYOND_ASCII.test(name);
  const name = namesOf(glob.replace(FROM_HOME, ".")).findLast(isPlain);
  return name && unescapeGlob(name).toLowerCase();
}

/** The start of a glob, as far as it leads to places that can be looked up. */
export interface NamedPlace {
  /** Absolute, with links left in. */
  path: string;
  /** A glob for names directly in that folder. */
  children?: string | undefined;
}

/** A glob that matches at any depth is looked up at the project's root only, and only if it spells a name out. */
export function placesNamedBy(glob: string, anchors: Anchors): NamedPlace[] {
  return alternativesOf(glob).map((parsed) => {
    const floats = parsed.start === "anywhere";
    const names = floats && parsed.names[0] === "**" ? parsed.names.slice(1) : parsed.names;
    const firstGlob = names.findIndex(hasGlob);
    const plain = firstGlob < 0 ? names : names.slice(0, firstGlob);
    const path = posix.join(startFolder(parsed, anchors), ...plain.map(unescapeGlob));
    return { path, children: floats ? undefined : names[firstGlob] };
  });
}
