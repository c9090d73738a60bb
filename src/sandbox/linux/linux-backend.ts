// Enforces bounds with bubblewrap: one holder for the session, and for each call a sandbox within it.
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { baseName, parentOf } from "../../matching/paths.ts";
import type { SandboxNotice } from "../../model/containment.ts";
import { messageOf } from "../../model/errors.ts";
import { type Backend, type BackendResult, type BoundCommand, FaultError } from "../backend.ts";
import { type BoundPath, type Bounds, boundAt, parentsFirst } from "../bounds/bounds.ts";
import { followLinks, ownStatsOf } from "../bounds/links.ts";
import { moveAcross } from "../move-across.ts";
import type { Outside } from "../network/proxy.ts";
import { withProxy } from "../network/variables.ts";
import type { SessionTemp } from "../session-temp.ts";
import { TEMP, tempNameOf } from "../temp-names.ts";
import { CacheSlot } from "./cache-slot.ts";
import { CallProcess, FIRST_FREE_DESCRIPTOR, NODE_PRELOAD_FILE } from "./call-process.ts";
import { Holder } from "./holder.ts";
import { MountArguments, makeFolderIn } from "./mount-arguments.ts";
import { type Mount, mountsOf, sourceOf } from "./mounts.ts";
import { Namespaces } from "./namespaces.ts";
import type { SandboxPrograms } from "./probe.ts";
import { GuardedFiles } from "./remask.ts";
import { SocketTables } from "./socket-tables.ts";
import { Sources } from "./sources.ts";
import { type Prepared, setupKey } from "./spares.ts";

/** Bubblewrap takes 9,000 arguments, and reads the whole table of mounts for each one. */
export const MOST_MOUNTS = 2000;

export interface LinuxOptions {
  programs: SandboxPrograms;
  outside: Outside;
  temp: SessionTemp;
  /** The project's sandbox folder, which no call can see. */
  stateFolder: string;
  home: string;
  porterScript: string;
}

interface StartedSession {
  namespaces: Namespaces;
  slot: CacheSlot;
  overlaid: string[];
}

const tempNamesOf = (places: { path: string }[]): string[] => places.flatMap(({ path }) => tempNameOf(path) ?? []);

function hostSocketsIn(mounts: Mount[], { sockets }: BoundCommand): string[] {
  const served = new SocketTables("self").unixPaths();
  const names = new Set(served.map(baseName));
  // Another user's socket may be served from a container, which the host's table does not list.
  const isServed = (path: string) => names.has(baseName(path)) || ownStatsOf(path)?.uid !== process.getuid?.();
  const candidates = new Set([...served.filter((path) => path[0] === "/"), ...sockets.found.filter(isServed)]);
  return [...candidates].filter((path) => {
    const mount = boundAt(mounts, path);
    if (!mount || !("source" in mount) || sockets.granted.includes(path)) return false;
    const source = sourceOf(mount, path);
    return ownStatsOf(source)?.isSocket() && followLinks(source).links.length === 0;
  });
}

/** A path that may be made in an absent folder is made in a private one, and moved to its place afterwards. */
function withStaging(bounds: Bounds): { bounds: Bounds; staged: string[] } {
  const folders = new Set(bounds.creatable.map(parentOf));
  const staged = [...folders].filter((folder) => folder !== "/" && !boundAt(bounds.paths, folder));
  const added = staged.map((path): BoundPath => ({ path, access: "private", isFolder: true }));
  return { bounds: { ...bounds, paths: parentsFirst([...bounds.paths, ...added]) }, staged };
}

function deliver(path: string, mounts: Mount[]): SandboxNotice[] {
  const region = boundAt(mounts, path);
  const made = region?.kind === "private" ? sourceOf(region, path) : undefined;
  try {
    if (!made || !ownStatsOf(made) || followLinks(parentOf(made)).links.length > 0) return [];
    if (ownStatsOf(path)) throw new Error("another file is there now");
    moveAcross(made, path);
    return [];
  } catch (error) {
    return [{ kind: "not-delivered", path, detail: messageOf(error) }];
  }
}

export class LinuxBackend implements Backend {
  private readonly options: LinuxOptions;
  private starting: Promise<StartedSession> | undefined;
  private slot: CacheSlot | undefined;

  constructor(options: LinuxOptions) {
    this.options = options;
  }

  async run(command: BoundCommand): Promise<BackendResult> {
    const notices: SandboxNotice[] = [];
    const started = await this.started(command.bounds, notices);
    const { namespaces } = started;
    const { bounds, staged } = withStaging(command.bounds);
    const { stateFolder, home, temp } = this.options;
    const sources = new Sources({ ...started, stateFolder, home, temp: temp.folder }, staged);
    const mounts = mountsOf(bounds, sources, (others) => hostSocketsIn(others, command));
    if (mounts.length > MOST_MOUNTS) throw new FaultError({ kind: "too-many-mounts", limit: MOST_MOUNTS });

    const keyNow = () => setupKey(mounts, [bounds.links, bounds.variables, command.cwd, command.shell]);
    const prepare = () => this.prepare(command, mounts, namespaces);
    const key = keyNow();
    const { token, process } = namespaces.spares.take(key) ?? prepare();
    const call = { token, process, network: command.network, guardedFiles: new GuardedFiles(mounts), hasEnded: false };
    namespaces.add(call);
    await namespaces.loopback.update("fresh");
    const ending = await process.finish(command);
    call.hasEnded = true;
    const hasJobs = () => namespaces.has(call);
    const restrict = (paths: readonly BoundPath[]) => {
      call.guardedFiles.restrict(paths);
      return namespaces.guard(call);
    };
    if (namespaces.holder.isAlive) await namespaces.loopback.update("no");
    else namespaces.hadJobs = false;

    const undelivered = bounds.creatable.flatMap((path) => deliver(path, mounts));
    const keepsStaging = hasJobs() || undelivered.length > 0;
    if (staged.length > 0 && !keepsStaging) rmSync(sources.staging, { recursive: true, force: true });
    const isReusable = ending.kind === "exited" && bounds.creatable.length === 0;
    if (isReusable && namespaces.spares.wants(key)) namespaces.keepSpare(key, keyNow, prepare);
    else if (namespaces.isIdle) temp.clearStubs(namespaces.spares.all.flatMap((spare) => tempNamesOf(spare.mounts)));
    return { ending, notices: [...notices, ...undelivered], hasJobs, restrict };
  }

  async close(): Promise<void> {
    const started = await this.starting?.catch(() => undefined);
    await started?.namespaces.close();
    this.slot?.release();
  }

  private prepare({ bounds, cwd, shell }: BoundCommand, mounts: Mount[], namespaces: Namespaces): Prepared {
    const { programs } = this.options;
    this.preparePrivateFolders(bounds, mounts);
    const links = [...bounds.links, { path: "/var/tmp", target: TEMP }];
    const isFree = (path: string) => !mounts.some((mount) => `${mount.path}/`.startsWith(`${path}/`));
    const firstDescriptor = programs.bindsDescriptors ? FIRST_FREE_DESCRIPTOR : undefined;
    const mountArguments = new MountArguments(
      mounts,
      links.filter(({ path }) => isFree(path)),
      firstDescriptor,
    );
    try {
      const token = randomUUID();
      const proxy = { port: namespaces.proxyPort, token, nodePreload: NODE_PRELOAD_FILE };
      // Without this, tar run by root fails on owners that do not exist inside.
      const own = process.getuid?.() === 0 ? { TAR_OPTIONS: "--no-same-owner" } : undefined;
      const variables = withProxy({ ...own, ...bounds.variables, ...this.tempVariables(bounds) }, proxy);
      const setup = { programs, holder: namespaces.holder, mounts: mountArguments, variables, cwd, shell };
      return { token, mounts, process: new CallProcess(setup) };
    } finally {
      mountArguments.closeDescriptors();
    }
  }

  private tempVariables({ variables }: Bounds): Record<string, string> {
    return Object.fromEntries(["TMPDIR", "TMP", "TEMP"].flatMap((name) => (name in variables ? [[name, TEMP]] : [])));
  }

  private preparePrivateFolders({ creatable, links }: Bounds, mounts: Mount[]): void {
    const { temp } = this.options;
    mkdirSync(temp.folder, { recursive: true, mode: 0o700 });
    for (const name of tempNamesOf([...mounts, ...links]))
      if (!ownStatsOf(`${temp.folder}/${name}`)) temp.stubs.add(name);
    for (const path of creatable) {
      const region = boundAt(mounts, path);
      if (region?.kind === "private") makeFolderIn(region, parentOf(path));
    }
  }

  /** Starts the holder on the first call, and again after it has died or failed to start. */
  private async started(bounds: Bounds, notices: SandboxNotice[]): Promise<StartedSession> {
    const known = this.starting;
    const last = await known?.catch(() => undefined);
    if (last?.namespaces.holder.isAlive) return last;
    if (this.starting !== known && this.starting) return this.starting;
    if (last?.namespaces.hadJobs) notices.push({ kind: "jobs-ended" });
    this.starting = this.start(bounds, last);
    return this.starting;
  }

  private async start(bounds: Bounds, last: StartedSession | undefined): Promise<StartedSession> {
    const { programs, outside, stateFolder, temp, porterScript } = this.options;
    await last?.namespaces.close();
    this.slot ??= await CacheSlot.claim(stateFolder);
    const caches = bounds.paths.flatMap(({ path, access }) => (access === "cache" && programs.hasOverlays ? path : []));
    const { holder, overlaid } = await this.startHolder(this.slot, caches);
    const namespaces = await Namespaces.around(holder, { programs, outside, porterWords: [porterScript, temp.folder] });
    return { namespaces, slot: this.slot, overlaid };
  }

  /** Some kernels and file systems allow no overlay. The caches are private then. */
  private async startHolder(slot: CacheSlot, caches: string[]): Promise<{ holder: Holder; overlaid: string[] }> {
    const overlays = caches.flatMap((cache) => slot.overlayArguments(cache));
    try {
      const holder = await Holder.start(this.options.programs, overlays);
      for (const cache of caches) slot.unlockWork(cache);
      return { holder, overlaid: caches };
    } catch (error) {
      if (caches.length === 0 || !(error instanceof FaultError)) throw error;
      return this.startHolder(slot, []);
    }
  }
}
