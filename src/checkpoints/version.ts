// What stood at a path, and what a call made of it. These shapes are stored.
import * as z from "zod/mini";
import { DISPOSABLE, IRREPLACEABLE, type LeftOutReason } from "../model/checkpoint.ts";

export const isDisposable = (reason: LeftOutReason): boolean => DISPOSABLE.some((each) => each === reason);

const versionSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("file"),
    mode: z.number(),
    blob: z.string().check(z.regex(/^[\da-f]{40}$/)),
    size: z.number(),
    /** Absent for a binary file. */
    lines: z.optional(z.number()),
  }),
  /** `target` has one character for each byte. */
  z.object({ kind: z.literal("link"), target: z.string() }),
  z.object({ kind: z.literal("folder"), mode: z.number() }),
  /** `stamp` differs when its content has changed in a way worth telling. */
  z.object({
    kind: z.literal("left-out"),
    reason: z.enum([...DISPOSABLE, ...IRREPLACEABLE]),
    stamp: z.string(),
    mode: z.optional(z.number()),
    /** Stays the same when it is moved. */
    identity: z.optional(z.string()),
  }),
]);

export type Version = z.infer<typeof versionSchema>;
export type VersionOf<Kind> = Extract<Version, { kind: Kind }>;

/** A missing version means that nothing was there. */
export const changeSchema = z.object({
  path: z.string(),
  before: z.optional(versionSchema),
  after: z.optional(versionSchema),
  /** Absent unless it is a text file on each side that has one. */
  lines: z.optional(z.object({ added: z.number(), removed: z.number() })),
  /** The call was known to write elsewhere only or to have ended, or an editor had the file open. */
  suspect: z.optional(z.enum(["not-its-path", "open-in-editor"])),
});

export type FileChange = z.infer<typeof changeSchema>;

export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  if (!a || !b) return a === b;
  switch (a.kind) {
    case "file":
      return b.kind === "file" && a.blob === b.blob && a.mode === b.mode;
    case "link":
      return b.kind === "link" && a.target === b.target;
    case "folder":
      return b.kind === "folder" && a.mode === b.mode;
    case "left-out":
      return b.kind === "left-out" && a.stamp === b.stamp && a.mode === b.mode;
  }
}

export const blobsOf = (versions: (Version | undefined)[]): string[] =>
  versions.flatMap((version) => (version?.kind === "file" ? version.blob : []));

/** A folder comes before what it holds. */
export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);
