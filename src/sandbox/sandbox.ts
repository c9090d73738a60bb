// One Pi session's sandbox: from a verdict to bounds, through the back end, to what must be told afterwards.
import { mkdirSync } from "node:fs";
import type { PiFolders } from "../config/locate.ts";
import { baseName } from "../matching/paths.ts";
import type { SandboxFault, SandboxHint, SandboxNotice } from "../model/containment.ts";
import { codeOf, messageOf } from "../model/errors.ts";
import { globalFolder } from "../model/layout.ts";
import { type Backend, FaultError, type ProcessEnding, type ShellCommand } from "./backend.ts";
import type { Bounds } from "./bounds/bounds.ts";
import { computeBounds } from "./bounds/compute.ts";
import { type BoundsRequest, gather, type SessionPlaces } from "./bounds/gather.ts";
import { ownStatsOf } from "./bounds/links.ts";
import { Listings } from "./bounds/listings.ts";
import { Toolchains } from "./bounds/toolchains.ts";
import { hintFor } from "./hints.ts";
import { LateGuards } from "./late-guards.ts";
import { LinuxBackend } from "./linux/linux-backend.ts";
import type { SandboxPrograms } from "./linux/probe.ts";
import { CallNetwork, type NetworkPolicy, OpenAsks } from "./network/admission.ts";
import { type Outside, SYSTEM_NETWORK } from "./network/proxy.ts";
import { NewPathWatch, type WatchedCall } from "./new-path-watch.ts";
import { Placeholders } from "./placeholders.ts";
import { noteUse, pruneSandboxes } from "./prune.ts";
import { dissolveTemp, SessionTemp, tempNamesIn } from "./session-temp.ts";
import { shortHash } from "./short-hash.ts";
import { TEMP } from "./temp-names.ts";

const OUTPUT_FOR_HINTS = 32 * 1024;
const NOTE_USE_EVERY_MS = 60 * 60_000;

export interface SandboxOptions {
  piFolders: PiFolders;
  programs: SandboxPrograms;
  /** Gatehouse's own package. */
  ownFolder: string;
  /** Where the gate's sockets lie. */
  socketFolder: string;
  outside?: Partial<Outside>;
}

export interface ContainedCall extends ShellCommand, BoundsRequest, WatchedCall {
  network: NetworkPolicy;
  /** Entries of the real /tmp that the session's other tools have made. */
  ownTempNames?: string[] | undefined;
}

export interface ContainedResult {
  ending: ProcessEnding;
  hint?: SandboxHint | undefined;
  notices: SandboxNotice[];
}

function faultOf(error: unknown, stateFolder: string): SandboxFault {
  if (error instanceof FaultError) return error.fault;
  const isFull = codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT";
  if (isFull) return { kind: "disk-full", path: (error as NodeJS.ErrnoException).path ?? stateFolder };
  return { kind: "mount-failed", detail: messageOf(error) };
}

export class Sandbox {
  private readonly options: SandboxOptions;
  private readonly sandboxesFolder: string;
  private readonly stateFolder: string;
  private readonly listings = new Listings();
  private readonly asks = new OpenAsks();
  private readonly newPaths: NewPathWatch;
  private readonly lateGuards: LateGuards;
  private parts: { temp: SessionTemp; backend: Backend } | undefined;
  private toolchains: Toolchains | undefined;
  private useNotedAt = 0;
  private pruning: AbortController | undefined;

  /** Starts nothing, and writes nothing. */
  constructor(options: SandboxOptions) {
    const { cwd } = options.piFolders;
    this.options = options;
    this.sandboxesFolder = `${globalFolder(options.piFolders)}/sandbox`;
    this.stateFolder = `${this.sandboxesFolder}/${baseName(cwd).slice(0, 40)}-${shortHash(cwd)}`;
    this.newPaths = new NewPathWatch(this.listings, `${this.stateFolder}/set-aside`);
    this.lateGuards = new LateGuards(cwd);
  }

  /** Where the session's /tmp really lies, once it has one. */
  get tempFolder(): string | undefined {
    return this.parts?.temp.folder;
  }

  /** Runs the call contained, or not at all. Never rejects. */
  async run(call: ContainedCall): Promise<ContainedResult> {
    const notices: SandboxNotice[] = [];
    let placeholders: Placeholders | undefined;
    try {
      placeholders = new Placeholders(call.containment, call.judge, this.tempFolder);
      return { ...(await this.runWithin(call, notices)), notices };
    } catch (error) {
      return { ending: { kind: "fault", fault: faultOf(error, this.stateFolder) }, notices };
    } finally {
      placeholders?.removeUnused();
      this.pruneOnce();
    }
  }

  /** For a bash call on the host. Resolves to the function to call with its output once it has ended. */
  async hostCallStarts(command: string): Promise<(output: string) => Promise<SandboxNotice[]>> {
    const notices = await this.sweep();
    const mentioned = tempNamesIn(command);
    const lent = this.parts?.temp.lend(mentioned) ?? [];
    const absent = mentioned.filter((name) => !ownStatsOf(`${TEMP}/${name}`));
    const startedAt = Date.now();
    return async (output) => {
      await this.newPaths.hostCallEnded();
      const isNew = (name: string) => (ownStatsOf(`${TEMP}/${name}`)?.birthtimeMs ?? 0) >= startedAt;
      const made = [...lent, ...absent, ...tempNamesIn(output).filter(isNew)];
      const names = made.filter((name) => ownStatsOf(`${TEMP}/${name}`));
      if (names.length > 0) this.started().temp.adopt(names);
      return notices;
    };
  }

  /** Deals with what background jobs have made since the last call. */
  async sweep(): Promise<SandboxNotice[]> {
    return [...(await this.newPaths.sweep()), ...(this.parts?.temp.reconcile() ?? [])];
  }

  /** Ends all background jobs. */
  async close(): Promise<SandboxNotice[]> {
    const { parts } = this;
    this.parts = undefined;
    this.pruning?.abort();
    await parts?.backend.close();
    const notices = await this.newPaths.sweep();
    this.listings.close();
    parts?.temp.reconcile();
    if (parts) dissolveTemp(parts.temp.folder);
    return notices;
  }

  private async runWithin(call: ContainedCall, notices: SandboxNotice[]): Promise<Omit<ContainedResult, "notices">> {
    const { temp, backend } = this.started();
    temp.adopt(call.ownTempNames ?? []);
    notices.push(...(await this.sweep()));
    const { input, orders, sockets } = await gather(call, this.placesFor(call, temp));
    const { judged } = input;
    const bounds = computeBounds(input, call.containment);
    this.listings.dropIdle([...orders.map(({ root }) => root.path), ...this.newPaths.roots()]);
    const absent = tempNamesIn(call.command).filter((name) => !ownStatsOf(`${TEMP}/${name}`));
    const ended = this.newPaths.callStarts(call, orders);

    let output = "";
    const onData = (data: Buffer) => {
      output = (output + data.subarray(-OUTPUT_FOR_HINTS)).slice(-OUTPUT_FOR_HINTS);
      call.onData(data);
    };
    const network = new CallNetwork(call.command, call.network, this.asks);
    let hasJobs = () => false;
    try {
      await this.lateGuards.restrictJobs(judged);
      const result = await backend.run({ ...call, onData, bounds, network, sockets });
      hasJobs = result.hasJobs;
      const { containment, judge } = call;
      this.lateGuards.callEnded({ hasJobs, restrict: result.restrict, containment, judge, bounds, judged });
      notices.push(...result.notices);
      if (bounds.paths.some(({ path }) => path === TEMP)) temp.adopt(absent);
      return { ending: result.ending, hint: network.refusal ?? this.hintFor(call, result.ending, bounds, output) };
    } finally {
      notices.push(...(await ended(hasJobs)));
      notices.push(...temp.reconcile());
    }
  }

  private placesFor(call: ContainedCall, temp: SessionTemp): SessionPlaces {
    const { piFolders, socketFolder } = this.options;
    const sealed = [this.sandboxesFolder, socketFolder, `${TEMP}/gatehouse-${process.getuid?.()}`];
    for (const folder of [this.stateFolder, socketFolder]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.noteUse();
    if (!this.toolchains?.holdsFor(call.env)) this.toolchains = new Toolchains(piFolders, call.env, call.shell);
    return { listings: this.listings, toolchains: this.toolchains, tempFolder: temp.folder, sealed };
  }

  private noteUse(): void {
    if (Date.now() - this.useNotedAt < NOTE_USE_EVERY_MS) return;
    this.useNotedAt = Date.now();
    noteUse(this.stateFolder, this.options.piFolders.cwd);
  }

  /** In the background: no call waits for it. */
  private pruneOnce(): void {
    if (this.pruning || !this.parts) return;
    this.pruning = new AbortController();
    void pruneSandboxes(this.sandboxesFolder, this.pruning.signal);
  }

  private hintFor(call: ContainedCall, ending: ProcessEnding, bounds: Bounds, output: string): SandboxHint | undefined {
    if (ending.kind === "fault" || ending.kind === "aborted") return undefined;
    const { cwd, home } = this.options.piFolders;
    const failed = ending.kind !== "exited" || ending.code !== 0;
    return hintFor({ ...call, output, failed, bounds, cwd, home, tempFolder: this.tempFolder });
  }

  private started(): { temp: SessionTemp; backend: Backend } {
    if (this.parts) return this.parts;
    const { piFolders, programs, ownFolder } = this.options;
    const temp = new SessionTemp();
    const backend = new LinuxBackend({
      programs,
      outside: { env: process.env, ...SYSTEM_NETWORK, ...this.options.outside },
      temp,
      stateFolder: this.stateFolder,
      home: piFolders.home,
      porterScript: `${ownFolder}/dist/porter.js`,
    });
    this.parts = { temp, backend };
    return this.parts;
  }
}
