// The HTTP proxy through which contained programs reach the network.
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse, STATUS_CODES } from "node:http";
import { connect, isIP, type LookupFunction, type OnReadOpts, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import type { Writable } from "node:stream";
import { type Destination, HOST_LOOPBACK } from "../../model/containment.ts";
import { messageOf } from "../../model/errors.ts";
import { wordProxyRefusal } from "../../wording/sandbox.ts";
import { destinationOf, isLinkLocal, leadsHome } from "./addresses.ts";
import type { CallNetwork } from "./admission.ts";
import { AnswerRelay } from "./answer-relay.ts";
import { Download } from "./download.ts";
import { join } from "./join.ts";
import { isSocks, requestTo, tunnelThrough, upstreamFor } from "./upstream.ts";

/** The world beyond the proxy. */
export interface Outside {
  /** Holds the user's own proxy variables. */
  env: NodeJS.ProcessEnv;
  resolve(name: string): Promise<string[]>;
  /** Connects to one of the addresses, and to no other. */
  dial(addresses: string[], port: number, onread?: OnReadOpts): Socket;
}

/** What only the back end knows. */
export interface ProxyClients {
  /** The call that holds this token or, for a client that sends none, this connection. */
  callOf(socket: Socket, token: string | undefined): Promise<CallNetwork | undefined>;
  /** Whether this port of the host's loopback leads back into the sandbox. */
  isPublished(port: number): boolean;
}

export const SYSTEM_NETWORK: Omit<Outside, "env"> = {
  resolve: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),
  dial(addresses, port, onread) {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    const checkedOnly: LookupFunction = (_name, _options, done) => done(null, found);
    return connect({
      host: "checked.invalid",
      port,
      lookup: checkedOnly,
      autoSelectFamily: true,
      noDelay: true,
      onread,
    });
  },
};

const HOP_HEADERS = /^(proxy-.*|connection|keep-alive)$/i;
const LOGIN_HEADER = { "proxy-authenticate": 'Basic realm="gatehouse"' };

class ProxyRefusal extends Error {
  readonly status: number;

  constructor(status: 400 | 403 | 407, destination?: Destination) {
    super(wordProxyRefusal(status, destination));
    this.status = status;
  }
}

const statusOf = (error: unknown): number => (error instanceof ProxyRefusal ? error.status : 502);

function tokenOf({ headers }: IncomingMessage): string | undefined {
  const login = /^basic (.+)/i.exec(headers["proxy-authorization"] ?? "")?.[1];
  return login && Buffer.from(login, "base64").toString().split(":")[0];
}

/** Takes and gives names and values in turn. */
const passedHeaders = (raw: string[]): string[] =>
  raw.flatMap((name, index) => (index % 2 === 0 && !HOP_HEADERS.test(name) ? [name, raw[index + 1] ?? ""] : []));

const ownAddresses = (): string[] =>
  Object.values(networkInterfaces()).flatMap((each = []) => each.map(({ address }) => address));

export class SandboxProxy {
  private readonly server = createServer({ requestTimeout: 0, requireHostHeader: false });
  private readonly outside: Outside;
  private readonly clients: ProxyClients;

  constructor(outside: Outside, clients: ProxyClients) {
    this.outside = outside;
    this.clients = clients;
    this.server.on("request", (incoming, response) => this.forward(incoming, response));
    this.server.on("connect", (incoming, _socket, head) => this.tunnel(incoming, head));
  }

  accept(socket: Socket): void {
    socket.setNoDelay();
    this.server.emit("connection", socket);
  }

  private async tunnel(incoming: IncomingMessage, head: Buffer): Promise<void> {
    const client = incoming.socket.on("error", () => client.destroy());
    try {
      const port = Number(/:(\d+)$/.exec(incoming.url ?? "")?.[1] ?? 443);
      const { destination, call } = await this.admit(incoming, destinationOf(`http://${incoming.url}`, port));
      const upstream = this.upstreamFor(destination, "https");
      const server = await (upstream ? tunnelThrough(upstream, destination) : this.connect(destination, call, client));
      if (client.destroyed) return void server.destroy();
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      server.write(head);
      join(client, server.unref());
    } catch (error) {
      const status = statusOf(error);
      const login = status === 407 ? `Proxy-Authenticate: ${LOGIN_HEADER["proxy-authenticate"]}\r\n` : "";
      client.end(
        `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${login}Connection: close\r\n\r\n${messageOf(error)}\n`,
      );
    }
  }

  private async forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = incoming.url ?? "";
      const wanted = url.startsWith("http://") ? destinationOf(url, 80) : undefined;
      const { destination, call } = await this.admit(incoming, wanted);
      const relay = new AnswerRelay(response);
      const outgoing = await this.requestFor(incoming, destination, call, relay);
      response.on("close", () => outgoing.destroy());
      incoming.pipe(outgoing.on("error", () => response.headersSent && response.destroy()));
      const [answer] = (await once(outgoing, "response")) as [IncomingMessage];
      response.writeHead(answer.statusCode ?? 502, answer.statusMessage, passedHeaders(answer.rawHeaders));
      relay.passBody(answer);
    } catch (error) {
      const status = statusOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, status === 407 ? LOGIN_HEADER : {}).end(`${messageOf(error)}\n`);
    }
  }

  private async requestFor(incoming: IncomingMessage, destination: Destination, call: CallNetwork, relay: AnswerRelay) {
    const { host, pathname, search } = new URL(incoming.url ?? "");
    const sent = Object.entries(incoming.headers).filter(([name]) => !HOP_HEADERS.test(name));
    // The server must hear the name that was allowed, whatever the client put in its own header.
    const headers = { ...Object.fromEntries(sent), host };
    const upstream = this.upstreamFor(destination, "http");
    if (upstream && !isSocks(upstream)) {
      const proxy = requestTo(upstream);
      const path = `http://${host}${pathname}${search}`;
      return proxy.request({
        ...proxy.options,
        method: incoming.method,
        path,
        headers: { ...headers, ...proxy.headers },
      });
    }
    const server = upstream
      ? await tunnelThrough(upstream, destination)
      : relay.connectionTo(await this.connect(destination, call, relay.fromServer));
    return request({ method: incoming.method, path: pathname + search, headers, createConnection: () => server });
  }

  private async admit(incoming: IncomingMessage, destination: Destination | undefined) {
    const { socket } = incoming;
    const call = await this.clients.callOf(socket, tokenOf(incoming));
    if (!call) throw new ProxyRefusal(407);
    if (!destination) throw new ProxyRefusal(400);
    if (isLinkLocal(destination.host)) throw this.refuseLocal(destination, call);
    const staysInside = destination.host === HOST_LOOPBACK && this.clients.isPublished(destination.port);
    const isWaiting = () => socket.readable && !socket.readableEnded;
    if (!staysInside && !(await call.admits(destination, isWaiting))) throw new ProxyRefusal(403, destination);
    return { destination, call };
  }

  private upstreamFor(destination: Destination, scheme: "http" | "https"): URL | undefined {
    return destination.host === HOST_LOOPBACK ? undefined : upstreamFor(destination, scheme, this.outside.env);
  }

  /**
   * What the server sends goes to `receiver`, not to the socket's stream.
   * A name is resolved only once it is allowed, since a lookup alone can carry data out.
   */
  private async connect(destination: Destination, call: CallNetwork, receiver: Writable): Promise<Socket> {
    const { host, port } = destination;
    let addresses = host === HOST_LOOPBACK ? ["127.0.0.1"] : [host];
    if (host !== HOST_LOOPBACK && !isIP(host)) {
      addresses = await this.outside.resolve(host);
      const own = ownAddresses();
      if (addresses.some((address) => leadsHome(address, own))) throw this.refuseLocal(destination, call);
    }
    const download = new Download(receiver);
    const socket = this.outside.dial(addresses, port, download);
    download.from(socket);
    await once(socket, "connect");
    return socket;
  }

  private refuseLocal(destination: Destination, call: CallNetwork): ProxyRefusal {
    call.refuseLocal(destination);
    return new ProxyRefusal(403, destination);
  }
}
