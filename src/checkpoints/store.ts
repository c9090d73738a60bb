// One project's store: a bare git repository for the contents, and beside them a small JSON file for each call.
import { existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import * as z from "zod/mini";
import { fileText, statsOf } from "../git/stamps.ts";
import { baseName } from "../matching/paths.ts";
import { tryJson } from "../model/json.ts";
import { globalFolder } from "../model/layout.ts";
import { LOCKS_FOLDER } from "./lock.ts";
import { blobId, Objects, replaceFile } from "./objects.ts";
import { namesIn } from "./on-disk.ts";
import type { SavedTree } from "./tree.ts";
import { changeSchema } from "./version.ts";

const savedTreeSchema = z.object({ mode: z.number(), listing: z.string() });
const callFields = { v: z.literal(1), id: z.string(), agent: z.nullable(z.string()), startedAt: z.number() };

const runningSchema = z.object({
  ...callFields,
  pid: z.number(),
  tree: z.optional(savedTreeSchema),
  /** The single paths, each with its `before`. */
  paths: z.array(changeSchema),
  writesOnly: z.optional(z.array(z.string())),
  /** The tree holds nothing but `writesOnly`. */
  isPartial: z.optional(z.boolean()),
});

const recordSchema = z.object({
  ...callFields,
  endedAt: z.number(),
  /** Whether the whole project was compared, or only paths that the call named. */
  covers: z.enum(["project", "paths"]),
  /** Its end was not seen, so it was compared with the project as found later. */
  interrupted: z.optional(z.boolean()),
  /** For a revert, the calls that it took back. */
  reverts: z.optional(z.array(z.string())),
  changes: z.array(changeSchema),
});

export type UnfinishedCall = z.infer<typeof runningSchema>;
export type CallRecord = z.infer<typeof recordSchema>;

/** What the name of a record's file tells. */
export interface RecordName {
  id: string;
  startedAt: number;
  endedAt: number;
  file: string;
}

const RECORD_NAME = /^([\d.]+)\+([\d.]+)\+(.*)\.json$/;
const GIT_CONFIG = "[core]\n\tbare = true\n\tcompression = 1\n\tquotePath = false\n";

export const storesFolder = (folders: { agentDir: string }): string => `${globalFolder(folders)}/checkpoints`;

function listed(folder: string): string[] {
  const names = namesIn(folder);
  return typeof names === "string" ? [] : names;
}

const readJson = <T>(file: string, schema: z.ZodMiniType<T>): T | undefined =>
  schema.safeParse(tryJson(fileText(file) ?? "")).data;

let lastTime = 0;

/** The time, but never the same twice in one process, so that calls keep their order. */
export function nextTime(): number {
  lastTime = Math.max(Date.now(), Math.round(lastTime * 100 + 1) / 100);
  return lastTime;
}

export class CheckpointStore {
  readonly folder: string;
  readonly objects: Objects;

  constructor(folder: string) {
    this.folder = folder;
    this.objects = new Objects(folder);
  }

  static of(project: { root: string; agentDir: string }): CheckpointStore {
    const readable = baseName(project.root).replace(/\W+/g, "-").slice(0, 40);
    return new CheckpointStore(
      `${storesFolder(project)}/${readable}-${blobId(Buffer.from(project.root)).slice(0, 16)}`,
    );
  }

  static all(folders: { agentDir: string }): CheckpointStore[] {
    const top = storesFolder(folders);
    return listed(top).flatMap((name) =>
      name === LOCKS_FOLDER || name[0] === "." ? [] : new CheckpointStore(`${top}/${name}`),
    );
  }

  /** Does nothing if it is there. The file that marks a whole store is written last. */
  create(root: string): void {
    if (existsSync(`${this.folder}/project`)) return;
    for (const name of ["objects/pack", "refs", "calls", "running"])
      mkdirSync(`${this.folder}/${name}`, { recursive: true, mode: 0o700 });
    replaceFile(`${this.folder}/HEAD`, "ref: refs/heads/none\n");
    replaceFile(`${this.folder}/config`, GIT_CONFIG);
    replaceFile(`${this.folder}/project`, root);
  }

  /** What names contents goes before the contents, so that a kill leaves no promise that cannot be kept. */
  remove(): void {
    for (const name of ["latest.json", "calls", "running", "project", ""])
      rmSync(`${this.folder}/${name}`, { recursive: true, force: true });
  }

  root(): string | undefined {
    return fileText(`${this.folder}/project`);
  }

  /** The newest snapshot, from which the next one starts. */
  latest(): SavedTree | undefined {
    return readJson(`${this.folder}/latest.json`, savedTreeSchema);
  }

  setLatest({ mode, listing }: SavedTree): void {
    replaceFile(`${this.folder}/latest.json`, JSON.stringify({ mode, listing }));
  }

  running(): UnfinishedCall[] {
    return listed(`${this.folder}/running`).flatMap((name) =>
      name.endsWith(".json") ? (readJson(`${this.folder}/running/${name}`, runningSchema) ?? []) : [],
    );
  }

  addRunning(call: UnfinishedCall): void {
    replaceFile(this.runningFile(call.id), JSON.stringify(call));
  }

  /** Notes that the call still runs. A beat that is missed only makes a later revert more careful. */
  beat(id: string): void {
    try {
      utimesSync(this.runningFile(id), new Date(), new Date());
    } catch {}
  }

  /** When the call was last known to run. */
  lastBeat(id: string): number | undefined {
    return statsOf(this.runningFile(id))?.mtimeMs;
  }

  removeRunning(id: string): void {
    rmSync(this.runningFile(id), { force: true });
  }

  /** Oldest first, by when they ended. */
  recordNames(): RecordName[] {
    const names = listed(`${this.folder}/calls`).flatMap((name) => {
      const [, startedAt, endedAt, id] = RECORD_NAME.exec(name) ?? [];
      if (id === undefined) return [];
      const file = `${this.folder}/calls/${name}`;
      return { id: decodeURIComponent(id), startedAt: Number(startedAt), endedAt: Number(endedAt), file };
    });
    return names.sort((a, b) => a.endedAt - b.endedAt);
  }

  /** One that is damaged, or was pruned a moment ago, is passed over. */
  records(names: readonly RecordName[]): CallRecord[] {
    return names.flatMap(({ file }) => readJson(file, recordSchema) ?? []);
  }

  addRecord(record: CallRecord): void {
    const name = [record.startedAt, record.endedAt, encodeURIComponent(record.id)].join("+");
    replaceFile(`${this.folder}/calls/${name}.json`, JSON.stringify(record));
  }

  /** The revert that is being applied, or that a kill cut short. */
  journal(): CallRecord | undefined {
    return readJson(`${this.folder}/reverting.json`, recordSchema);
  }

  setJournal(record: CallRecord | undefined): void {
    if (record) replaceFile(`${this.folder}/reverting.json`, JSON.stringify(record));
    else rmSync(`${this.folder}/reverting.json`, { force: true });
  }

  private runningFile(id: string): string {
    return `${this.folder}/running/${encodeURIComponent(id)}.json`;
  }
}
