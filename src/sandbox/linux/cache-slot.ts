// Where the changes to package caches are kept. An overlay's upper folder serves one Pi at a time.
import { once } from "node:events";
import { chmodSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { baseName } from "../../matching/paths.ts";
import { codeOf } from "../../model/errors.ts";
import { ownStatsOf } from "../bounds/links.ts";
import { shortHash } from "../short-hash.ts";

/** An abstract socket, which the kernel frees however the process ends. */
const lockOf = (folder: string): string => `\0gatehouse-${shortHash(realpathSync.native(folder))}`;

async function isLocked(folder: string): Promise<boolean> {
  const socket = connect(lockOf(folder));
  const failure = await once(socket, "connect").then(() => undefined, codeOf);
  socket.destroy();
  return failure !== "ECONNREFUSED";
}

/** One running Pi's share of a project's sandbox folder. The next Pi that gets it finds its caches warm. */
export class CacheSlot {
  readonly folder: string;
  private readonly lock: Server;

  private constructor(folder: string, lock: Server) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Whether a running Pi has a sandbox in this project. */
  static async isAnyClaimed(stateFolder: string): Promise<boolean> {
    const slots = `${stateFolder}/slots`;
    for (const name of ownStatsOf(slots) ? await readdir(slots) : [])
      if (await isLocked(`${slots}/${name}`)) return true;
    return false;
  }

  static async claim(stateFolder: string, number = 0): Promise<CacheSlot> {
    const folder = `${stateFolder}/slots/${number}`;
    mkdirSync(folder, { recursive: true });
    const lock = createServer((socket) => socket.destroy()).listen(lockOf(folder));
    try {
      await once(lock, "listening");
    } catch (error) {
      if (codeOf(error) === "EADDRINUSE") return CacheSlot.claim(stateFolder, number + 1);
      throw error;
    }
    const slot = new CacheSlot(folder, lock.unref());
    rmSync(slot.staging, { recursive: true, force: true });
    return slot;
  }

  /** Holds what calls make in folders that they cannot see. */
  get staging(): string {
    return `${this.folder}/staging`;
  }

  /** `changes`, or `merged` for where the holder mounts the overlay. */
  partOf(cache: string, part: "changes" | "work" | "merged"): string {
    return `${this.folder}/${baseName(cache)}-${shortHash(cache)}/${part}`;
  }

  overlayArguments(cache: string): string[] {
    const parts = (["changes", "work", "merged"] as const).map((part) => this.partOf(cache, part));
    for (const folder of parts) mkdirSync(folder, { recursive: true });
    return ["--overlay-src", cache, "--overlay", ...parts];
  }

  /** The kernel leaves a folder there that not even its owner could remove. */
  unlockWork(cache: string): void {
    chmodSync(`${this.partOf(cache, "work")}/work`, 0o700);
  }

  release(): void {
    this.lock.close();
  }
}
