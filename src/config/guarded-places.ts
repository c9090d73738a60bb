// Where the gate's own files really lie, so that a write through a link or to its far end is seen.

import { childOf } from "../matching/paths.ts";
import { globalFolder, PERMISSIONS_FILE, STATE_FILE } from "../model/layout.ts";
import type { DiskMemo } from "./disk-memo.ts";

const PI_SETUP = ["settings.json", "extensions", "mcp.json", "trust.json"];

/** Real paths. */
export interface GuardedPlaces {
  /** The policy folders in force, and the far ends of the links among their files. */
  policy: string[];
  /** The far ends of the links among Pi's settings. */
  piSetup: string[];
}

function farEnds(folder: string, names: string[], disk: DiskMemo): string[] {
  return names.flatMap((name) => {
    const path = childOf(folder, name);
    const real = disk.realPath(path);
    return real === path ? [] : real;
  });
}

export function findGuardedPlaces(agentDir: string, projectFolder: string, disk: DiskMemo): GuardedPlaces {
  const folders = [globalFolder({ agentDir }), projectFolder].map((folder) => disk.realPath(folder));
  return {
    policy: folders.flatMap((folder) => [folder, ...farEnds(folder, [PERMISSIONS_FILE, STATE_FILE], disk)]),
    piSetup: farEnds(agentDir, PI_SETUP, disk),
  };
}
