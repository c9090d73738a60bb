// Each Pi and each pane listens on a socket of its own, in a folder that only this user can enter.

import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import type * as z from "zod/mini";
import { parentOf } from "../matching/paths.ts";
import { codeOf, Refusal } from "../model/errors.ts";
import { tryJson } from "../model/json.ts";
import { globalFolder } from "../model/layout.ts";
import { LIMITS } from "../model/limits.ts";
import { randomName } from "../model/random-name.ts";

export type SocketKind = "pi" | "pane";

/** macOS allows 104 bytes for a socket's path, of which a name takes up to 27. */
const LONGEST_FOLDER = 75;
const NAME = /^(pi|pane)-(\d+)-[\da-f]+\.sock$/;

export function socketFolder(agentDir: string): string {
  const folder = `${globalFolder({ agentDir })}/run`;
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER) return folder;
  // The folder's place on its disk is a short name that no other agent dir has.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { dev, ino } = statSync(folder, { bigint: true });
  return `/tmp/gatehouse-${process.getuid?.() ?? 0}/${dev}-${ino}`;
}

function ensurePrivate(folder: string): void {
  for (const each of folder.startsWith("/tmp/gatehouse-") ? [parentOf(folder), folder] : [folder]) {
    const stats = lstatSync(each);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.())
      throw new Refusal(`${each} is not a folder of your own, so it cannot hold the link's sockets.`);
    if (stats.mode & 0o077) chmodSync(each, 0o700);
  }
}

export const newSocketName = (kind: SocketKind): string => `${kind}-${process.pid}-${randomName()}.sock`;

export function listen(folder: string, name: string, onConnection: (socket: Socket) => void): Promise<Server> {
  return new Promise((resolve, reject) => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    ensurePrivate(folder);
    const server = createServer((socket) => onConnection(socket.on("error", () => socket.destroy())));
    server.on("error", reject).listen(`${folder}/${name}`, () => resolve(server));
    chmodSync(`${folder}/${name}`, 0o600);
  });
}

export function socketsIn(folder: string, kind: SocketKind): string[] {
  if (!existsSync(folder)) return [];
  ensurePrivate(folder);
  return readdirSync(folder).filter((name) => NAME.exec(name)?.[1] === kind);
}

export const pidOf = (name: string): number => Number(NAME.exec(name)?.[2]);

export function isDead(name: string): boolean {
  try {
    return !process.kill(pidOf(name), 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** Undefined if nobody listens. The socket of a process that has died is removed. */
export function reach(folder: string, name: string): Promise<Socket | undefined> {
  if (!NAME.test(name)) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const socket = connect(`${folder}/${name}`, () => resolve(socket));
    socket.on("error", (error) => {
      socket.destroy();
      resolve(undefined);
      try {
        if (codeOf(error) === "ECONNREFUSED" && isDead(name)) rmSync(`${folder}/${name}`, { force: true });
      } catch {
        // A stale socket that stays costs one failed connection.
      }
    });
  });
}

/** One JSON value a line. A peer that has stopped reading is dropped before its backlog grows without bound. */
export function send(socket: Socket, message: object): void {
  if (socket.writableLength > 4 * LIMITS.linkMessageBytes) socket.destroy();
  else if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** A line that is not a message is ignored. One past the limit ends the connection. */
export function receive<T>(
  socket: Pick<Socket, "setEncoding" | "on" | "destroy">,
  schema: z.ZodMiniType<T>,
  onMessage: (message: T) => void,
): void {
  let pending = "";
  socket.setEncoding("utf8");
  socket.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    if (pending.length > LIMITS.linkMessageBytes) {
      pending = "";
      socket.destroy();
    }
    for (const line of lines) {
      const { data } = schema.safeParse(tryJson(line));
      if (data !== undefined) onMessage(data);
    }
  });
}
