// A process in the sandbox's network namespace, but not among its processes, where a call could kill it.
import { writeFileSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { join } from "../network/join.ts";
import { dissolveTemp } from "../session-temp.ts";
import type { Endpoint, PorterOrder } from "./porter-messages.ts";

/** The sandbox's processes die with Pi, but not in the same instant. */
const SETTLE_MS = 100;

const published = new Map<number, Server>();

/**
 * A new network namespace inherits the host's congestion control. One that paces, as BBR does, sets a timer for each
 * packet on a loopback that has nothing to congest. Every kernel has Reno.
 */
function stopPacing(): void {
  try {
    writeFileSync("/proc/sys/net/ipv4/tcp_congestion_control", "reno");
  } catch {
    // A container may show these settings read-only. Only speed is lost.
  }
}

function listen({ address, port }: Endpoint): void {
  const server = createServer().on("error", () => process.send?.({}));
  server.listen({ host: address, port, ipv6Only: true }, () => process.send?.({}, server, {}, () => server.close()));
}

function publish(server: Server, { address, port }: Endpoint): void {
  published.set(port, server);
  server.on("connection", (client) => join(client.setNoDelay(), connect({ host: address, port, noDelay: true })));
}

stopPacing();

process.on("message", (order: PorterOrder, server) => {
  if (order.kind === "listen") return listen(order.at);
  if (order.kind === "publish") publish(server as Server, order.to);
  else published.get(order.port)?.close();
  process.send?.({});
});

// Pi has gone without closing the sandbox.
process.on("disconnect", () => {
  for (const server of published.values()) server.close();
  setTimeout(() => {
    dissolveTemp(process.argv[2] ?? "");
    process.exit();
  }, SETTLE_MS);
});
