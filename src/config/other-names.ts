// The other names that a restricted place has on this disk: at the far end of a link, or in another checkout.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { compileName } from "../matching/glob.ts";
import { childOf, parentOf } from "../matching/paths.ts";
import type { Checkouts, Link } from "../model/policy.ts";
import type { NamedPlace } from "../policy/path-match.ts";
import type { DiskMemo } from "./disk-memo.ts";
import type { CheckoutPair } from "./locate.ts";

export function linksAmong(places: NamedPlace[], disk: DiskMemo): Link[] {
  const paths = new Set<string>();
  const listed = new Set<string>();
  for (const { path, children } of places) {
    paths.add(path);
    if (children === undefined || listed.has(childOf(path, children))) continue;
    listed.add(childOf(path, children));
    for (const name of disk.namesIn(disk.realPath(path), compileName(children))) paths.add(childOf(path, name));
  }
  const links = [...paths].map((path) => ({ path, real: disk.realPath(path) }));
  return links.filter(({ path, real }) => real !== path);
}

/** Undefined unless the repository has linked worktrees. */
export function checkoutsOf({ main, checkout }: CheckoutPair, disk: DiskMemo): Checkouts | undefined {
  const records = childOf(main, ".git/worktrees");
  if (!disk.exists(records)) return undefined;
  const worktrees = disk.namesIn(records, () => true).flatMap((name) => worktreeOf(`${records}/${name}`, disk) ?? []);
  return worktrees.length > 0 ? { own: checkout, main, worktrees } : undefined;
}

/** Git keeps a record for each worktree, which names the worktree's `.git` file. */
function worktreeOf(record: string, disk: DiskMemo): string | undefined {
  try {
    const gitFile = resolve(record, readFileSync(`${record}/gitdir`, "utf8").trim());
    const worktree = disk.realPath(parentOf(gitFile));
    return disk.exists(worktree) ? worktree : undefined;
  } catch {
    // Git may still be writing the record. This look makes the memo notice when it has.
    disk.exists(`${record}/gitdir`);
    return undefined;
  }
}
