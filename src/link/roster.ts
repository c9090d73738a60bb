// The last status of each recent Pi, on disk, so that a pane can list those that ended while it was closed, and a Pi
// can follow the one that started it.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { readText, writeAtomically } from "../config/files.ts";
import type { PiStatus } from "../model/ask.ts";
import { tryJson } from "../model/json.ts";
import { globalFolder } from "../model/layout.ts";
import { statusSchema } from "./messages.ts";

const KEPT_MS = 2 * 86_400_000;

/** `time` is when the status was last true. */
export interface PastStatus {
  status: PiStatus;
  time: number;
}

const folderOf = (agentDir: string): string => `${globalFolder({ agentDir })}/agents`;

const fileOf = (agentDir: string, session: string): string =>
  `${folderOf(agentDir)}/${encodeURIComponent(session)}.json`;

const statusIn = (file: string): PiStatus | undefined => statusSchema.safeParse(tryJson(readText(file) ?? "")).data;

function filesIn(folder: string): { file: string; time: number }[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => `${folder}/${name}`)
    .map((file) => ({ file, time: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
}

/** Never throws: a status that is not saved is only missing from the list. */
export function saveStatus(agentDir: string, status: PiStatus): void {
  const folder = folderOf(agentDir);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomically(fileOf(agentDir, status.session), JSON.stringify(status));
    for (const { file, time } of filesIn(folder)) if (time < Date.now() - KEPT_MS) rmSync(file, { force: true });
  } catch {
    // A disk that cannot be written is reported through the log.
  }
}

export function readStatus(agentDir: string, session: string): PiStatus | undefined {
  try {
    return statusIn(fileOf(agentDir, session));
  } catch {
    return undefined;
  }
}

export function readRoster(agentDir: string, since: number): PastStatus[] {
  try {
    return filesIn(folderOf(agentDir)).flatMap(({ file, time }) => {
      const status = time > since ? statusIn(file) : undefined;
      return status ? { status, time } : [];
    });
  } catch {
    return [];
  }
}
