// A holder with all that lives as long as it does: the porter, the proxy, the ports, and the calls that still have processes.
import type { AddressInfo, Server, Socket } from "node:net";
import { HOST_LOOPBACK } from "../../model/containment.ts";
import { FaultError } from "../backend.ts";
import type { CallNetwork } from "../network/admission.ts";
import { join } from "../network/join.ts";
import { type Outside, SandboxProxy } from "../network/proxy.ts";
import type { CallProcess } from "./call-process.ts";
import type { Holder } from "./holder.ts";
import { Loopback } from "./loopback.ts";
import { Porter } from "./porter.ts";
import type { Endpoint } from "./porter-messages.ts";
import type { SandboxPrograms } from "./probe.ts";
import type { GuardedFiles } from "./remask.ts";
import { SocketTables } from "./socket-tables.ts";
import { type Prepared, Spares } from "./spares.ts";

const WATCH_MS = 200;
const SPARE_DELAY_MS = 10;

export interface LiveCall {
  /** The proxy's user name for this call. */
  token: string;
  process: CallProcess;
  network: CallNetwork;
  guardedFiles: GuardedFiles;
  hasEnded: boolean;
}

export interface NamespaceOptions {
  programs: SandboxPrograms;
  outside: Outside;
  /** The porter's script and its argument. */
  porterWords: string[];
}

const startPorter = (holder: Holder, { programs, porterWords }: NamespaceOptions): Porter =>
  new Porter(programs.nsenter, [...holder.entering("user", "net"), process.execPath, ...porterWords]);

export class Namespaces {
  readonly holder: Holder;
  readonly proxyPort: number;
  readonly loopback: Loopback;
  readonly spares = new Spares();
  /** Whether background jobs ran when that was last looked at. */
  hadJobs = false;
  private readonly options: NamespaceOptions;
  private readonly tables: SocketTables;
  /** Oldest first. */
  private calls: LiveCall[] = [];
  private porter: Porter;
  private isClosing = false;
  private timer: NodeJS.Timeout | undefined;

  private constructor(holder: Holder, porter: Porter, listener: Server, options: NamespaceOptions) {
    this.holder = holder;
    this.porter = porter;
    this.options = options;
    this.tables = new SocketTables(holder.pid);
    this.proxyPort = (listener.address() as AddressInfo).port;
    this.loopback = new Loopback(this.tables, porter, this.proxyPort, (socket, at) => this.reachHost(socket, at));
    const proxy = new SandboxProxy(options.outside, {
      callOf: async (socket, token) =>
        (token ? this.calls.find((call) => call.token === token) : await this.ownerOf(socket))?.network,
      isPublished: (port) => this.loopback.published.has(port),
    });
    listener.unref().on("connection", (socket) => proxy.accept(socket.unref()));
    void holder.ended.then(() => {
      listener.close();
      for (const { process } of this.spares.all) process.discard();
      this.loopback.close();
      void this.loopback.update("no");
    });
  }

  static async around(holder: Holder, options: NamespaceOptions): Promise<Namespaces> {
    const porter = startPorter(holder, options);
    const listener = await porter.order({ kind: "listen", at: { address: "127.0.0.1", port: 0 } });
    if (listener) return new Namespaces(holder, porter, listener, options);
    porter.dismiss();
    await holder.stop();
    throw new FaultError({ kind: "start-failed", detail: porter.complaint.trim() });
  }

  get isIdle(): boolean {
    return this.calls.length === 0;
  }

  add(call: LiveCall): void {
    if (!this.porter.isAlive) {
      this.porter = startPorter(this.holder, this.options);
      this.loopback.replacePorter(this.porter);
    }
    this.calls.push(call);
    this.watchSoon();
  }

  /** Once the call's result is on its way. If a path has gone meanwhile, a mount on it would leave a stub. */
  keepSpare(key: string, keyNow: () => string, prepare: () => Prepared): void {
    const keep = () => {
      try {
        if (!this.isClosing && this.holder.isAlive && keyNow() === key) this.spares.keep(key, prepare);
      } catch {
        // The next call makes its own, and tells what goes wrong.
      }
    };
    setTimeout(keep, SPARE_DELAY_MS).unref();
  }

  has(call: LiveCall): boolean {
    this.dropFinished();
    return this.calls.includes(call);
  }

  guard({ process, guardedFiles }: LiveCall): Promise<void> {
    return guardedFiles.restore(process.mounts, this.holder, this.options.programs);
  }

  /** A call's token holds for as long as it has a process. */
  dropFinished(): void {
    const live = new Set(this.holder.pids().map((pid) => this.holder.mountsOf(pid)));
    for (const { process } of this.spares.all) live.delete(process.mounts);
    // The kernel gives the number of a namespace that has gone to a later one.
    const isNewest = ({ process }: LiveCall, index: number) =>
      !this.calls.slice(index + 1).some((later) => later.process.mounts === process.mounts);
    const hasJobs = (call: LiveCall, index: number) =>
      call.process.mounts !== undefined && live.has(call.process.mounts) && isNewest(call, index);
    this.calls = this.calls.filter((call, index) => !call.hasEnded || hasJobs(call, index));
    this.hadJobs ||= this.calls.some(({ hasEnded }) => hasEnded);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    clearTimeout(this.timer);
    await this.holder.stop();
    this.porter.dismiss();
  }

  private watchSoon(): void {
    this.timer ??= setTimeout(() => this.watch(), WATCH_MS).unref();
  }

  private async watch(): Promise<void> {
    this.dropFinished();
    for (const call of this.calls) void this.guard(call);
    if (this.holder.isAlive) await this.loopback.update(this.isIdle ? "no" : "if-changed");
    // The processes of a holder that is killed go before it does.
    if (this.hadJobs && this.isIdle && (await this.holder.answers())) this.hadJobs = !this.isIdle;
    this.timer = undefined;
    if (this.holder.isAlive && !this.isIdle) this.watchSoon();
  }

  /** The call of the process at the other end. */
  private async ownerOf(socket: Socket): Promise<LiveCall | undefined> {
    const { remoteAddress, remotePort, localPort } = socket;
    const peer = (await this.tables.tcp()).find(
      ({ address, port, peerPort }) => address === remoteAddress && port === remotePort && peerPort === localPort,
    );
    const pid = peer && this.holder.pidWithSocket(peer.inode);
    const mounts = pid && this.holder.mountsOf(pid);
    return mounts ? this.calls.findLast(({ process }) => process.mounts === mounts) : undefined;
  }

  private async reachHost(socket: Socket, { address, port }: Endpoint): Promise<void> {
    socket.allowHalfOpen = true;
    socket.unref().on("error", () => socket.destroy());
    const call = await this.ownerOf(socket);
    const isWaiting = () => call !== undefined && this.has(call) && !socket.readableEnded;
    const isAllowed = await call?.network.admits({ host: HOST_LOOPBACK, port }, isWaiting).catch(() => false);
    if (isAllowed && !socket.destroyed) join(socket.setNoDelay(), this.options.outside.dial([address], port).unref());
    else socket.destroy();
  }
}
