// Where the gate's own files really lie, so that a write through a link or to its far end is seen.

import { childOf } from "../matching/paths.ts";
import { globalFolder, PERMISSIONS_FILE, STATE_FILE } from "../model/layout.ts";
import { DiskMemo } from "./disk-memo.ts";

const PI_SETUP = ["settings.json", "extensions", "mcp.json", "trust.json"];

/** Real paths. */
export interface GuardedPlaces {
  /** The policy folders in force, and the far ends of the links among their files. */
  policy: string[];
  /** The far ends of the links among Pi's settings. Only a write needs them, so they are looked up when asked for. */
  piSetup(): string[];
}

function farEnds(folder: string, names: string[], disk: DiskMemo): string[] {
  return names.flatMap((name) => {
    const path = childOf(folder, name);
    const real = disk.realPath(path);
    return real === path ? [] : real;
  });
}

function piSetupLinks(agentDir: string): () => string[] {
  let disk: DiskMemo | undefined;
  let ends: string[] = [];
  return () => {
    if (disk?.isCurrent()) return ends;
    disk = new DiskMemo([agentDir]);
    ends = farEnds(agentDir, PI_SETUP, disk);
    return ends;
  };
}

export function findGuardedPlaces(agentDir: string, projectFolder: string, disk: DiskMemo): GuardedPlaces {
  const folders = [globalFolder({ agentDir }), projectFolder].map((folder) => disk.realPath(folder));
  return {
    policy: folders.flatMap((folder) => [folder, ...farEnds(folder, [PERMISSIONS_FILE, STATE_FILE], disk)]),
    piSetup: piSetupLinks(agentDir),
  };
}
