import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { destinationOf, isLinkLocal, leadsHome } from "../../src/sandbox/network/addresses.ts";
import { SYSTEM_NETWORK } from "../../src/sandbox/network/proxy.ts";
import { upstreamFor } from "../../src/sandbox/network/upstream.ts";
import { put, read, scratch } from "../support/scratch.ts";
import { contained, needs, sandboxTest, serve } from "./support.ts";

/** A network policy that asks about everything, and keeps the questions. */
function asking(answer) {
  const asked = [];
  const ask = async (destination) => {
    asked.push(`${destination.host}:${destination.port}`);
    return answer(destination);
  };
  return { asked, decide: () => "ask", ask };
}

const allowAll = { decide: () => "allow" };

test("an address that leads to this machine or to a link-local one is refused, however it is spelt", () => {
  const refused = [
    "127.0.0.1",
    "127.9.9.9",
    "0.0.0.0",
    "::1",
    "::",
    "::ffff:127.0.0.1",
    "169.254.1.1",
    "::ffff:169.254.1.1",
    "fe80::1",
    "10.1.2.3",
  ];
  expect(refused.filter((address) => !leadsHome(address, ["10.1.2.3"]))).toEqual([]);
  expect(["192.0.2.1", "10.1.2.4", "2001:db8::1"].filter((address) => leadsHome(address, ["10.1.2.3"]))).toEqual([]);
  const hostOf = (host) => destinationOf(`http://${host}/`, 80)?.host;
  for (const host of ["169.254.1.1", "2851995905", "0xa9fe0101", "0251.0376.1.1", "[::ffff:a9fe:101]", "[fe80::1]"])
    expect(isLinkLocal(hostOf(host)), host).toBe(true);
  for (const host of ["127.1", "LOCALHOST.", "a.localhost", "[::1]", "0", "[::ffff:127.0.0.1]"])
    expect(hostOf(host), host).toBe("localhost");
  expect(["Example.TEST.", "bücher.test", "a*.test", "a b"].map(hostOf)).toEqual([
    "example.test",
    "xn--bcher-kva.test",
    undefined,
    undefined,
  ]);
});

test("the user's own proxy is used but for its exemptions", () => {
  const env = { HTTPS_PROXY: "proxy.test:3128", no_proxy: ".inner.test, other.test:8443,192.0.2.0/24" };
  const through = (host, port = 443) => upstreamFor({ host, port }, "https", env)?.host;
  expect([through("a.test"), through("other.test"), through("winner.test")]).toEqual(Array(3).fill("proxy.test:3128"));
  expect([through("a.inner.test"), through("other.test", 8443), through("192.0.2.7")]).toEqual(
    Array(3).fill(undefined),
  );
});

test("the real dial goes to the addresses that were checked", async () => {
  const { port } = await serve();
  const socket = SYSTEM_NETWORK.dial(["127.0.0.1"], port);
  await once(socket, "connect");
  expect(socket.remoteAddress).toBe("127.0.0.1");
  socket.destroy();
});

sandboxTest("a host is asked about once for a call, and a refused one is never looked up", async () => {
  const box = await contained();
  const { port, requests } = await serve();
  const network = asking(({ host }) => host === "good.test");
  const get = `curl -s http://good.test:${port}/a`;
  const allowed = await box.run(`${get} & ${get} -p -H "Host: x" & wait; ${get} -H "Host: other.test" -d body`, {
    network,
  });
  expect(allowed).toMatchObject({ output: "from the host".repeat(3), hint: undefined });
  expect(requests.at(-1).headers).toMatchObject({ host: `good.test:${port}`, "content-length": "4" });
  expect(requests.filter(({ headers }) => headers["proxy-authorization"])).toEqual([]);

  const refused = await box.run(`curl -sf http://bad.test:${port}/; curl -sp http://bad.test:${port}/`, { network });
  expect(refused.hint).toEqual({ kind: "host-denied", destination: { host: "bad.test", port } });
  await box.run(get, { network });
  expect(network.asked).toEqual(["good.test", "bad.test", "good.test"].map((host) => `${host}:${port}`));
  expect(box.resolved).not.toContain("bad.test");
});

sandboxTest("a large download reaches a slow client whole, however it is framed", async () => {
  const box = await contained();
  const content = randomBytes(24 * 2 ** 20);
  const { port } = await serve(({ url }, response) => {
    if (url === "/sized") response.setHeader("content-length", content.length);
    if (url === "/until-closed") response.setHeader("connection", "close").removeHeader("transfer-encoding");
    for (let at = 0; at < content.length; at += 70_001) response.write(content.subarray(at, at + 70_001));
    response.end();
  });
  const gets = ["-p", ""].flatMap((flag) =>
    ["sized", "chunked", "until-closed"].map(
      (path) => `{ curl -s ${flag} http://files.test:${port}/${path} || echo failed; } | { sleep 0.3; sha256sum; }`,
    ),
  );
  const { output } = await box.run(gets.join("; "), { network: allowAll });
  expect(output).toBe(`${createHash("sha256").update(content).digest("hex")}  -\n`.repeat(gets.length));
});

sandboxTest("a client keeps its connection through odd answers, and learns of a broken one", async () => {
  const box = await contained();
  const chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  const sized = (length) => `HTTP/1.1 200 OK\r\nContent-Length: ${length}\r\n\r\n`;
  const answers = {
    empty: "HTTP/1.1 204 No Content\r\n\r\nstray",
    interim: `HTTP/1.1 103 Early Hints\r\n\r\n${sized(2)}ok`,
    long: `${sized(2)}ok${sized(6)}forged`,
    trailer: `${chunked}2\r\nok\r\n0\r\nA: b\r\n\r\n`,
    head: sized(9),
    short: `${sized(9)}ok`,
    unfinished: `${chunked}2\r\nok\r\n`,
    malformed: `${chunked}2\r\nok\r\nzz\r\n`,
    garbage: "no HTTP\r\n\r\n",
    silent: "",
  };
  const { port } = await serve(({ url, socket }) => socket.end(answers[url.slice(1)]));
  const curl = async (words) =>
    (await box.run(`curl -s ${words.replace("/", `http://a.test:${port}/`)}`, { network: allowAll })).output;
  expect(await curl("-w ' %{http_code} %{num_connects},' '/{empty,interim,long,trailer,long}'")).toBe(
    ` 204 1,${"ok 200 0,".repeat(4)}`,
  );
  expect(await curl("-I '/{head,head}' | grep -c 'Length: 9'")).toBe("2\n");
  expect(await curl("-w '=%{exitcode},' '/{short,unfinished,malformed}'")).toMatch(/^((ok)?=[1-9]\d*,){3}$/);
  expect(await curl("-w '=%{http_code},' '/{garbage,silent}'")).toMatch(/^([^=]*=502,){2}$/);
});

sandboxTest("a large upload arrives whole, and a download that is given up is closed", async () => {
  const box = await contained();
  const content = randomBytes(8 * 2 ** 20);
  put(`${box.project}/upload`, content);
  const { port, requests } = await serve(async (request, response) => {
    if (request.method === "GET") return response.write(content);
    response.end(String(content.equals(await buffer(request))));
  });
  const url = `http://a.test:${port}/`;
  const command = `curl -sT upload ${url}; curl -s ${url} | head -c 1 | wc -c`;
  expect((await box.run(command, { network: allowAll })).output).toBe("true1\n");
  await expect.poll(() => requests[1].socket.destroyed).toBe(true);
});

sandboxTest("the sandbox's loopback is not paced, and the host's setting stays", async (context) => {
  const setting = "/proc/sys/net/ipv4/tcp_congestion_control";
  if (/ \/proc\/sys proc ro,/.test(read("/proc/mounts"))) context.skip("the kernel's settings are read-only here");
  const before = read(setting);
  const box = await contained();
  expect([(await box.run(`cat ${setting}`)).output, read(setting)]).toEqual(["reno\n", before]);
});

sandboxTest("an answer that comes after the client gave up covers the retry", async () => {
  const box = await contained();
  const { port } = await serve();
  const answer = Promise.withResolvers();
  const network = asking(() => answer.promise);
  const first = box.run(`curl -s http://slow.test:${port}/ & until test -e asked; do sleep 0.05; done; kill $!; wait`, {
    network,
  });
  await expect.poll(() => network.asked).toHaveLength(1);
  put(`${box.project}/asked`, "");
  expect((await first).hint.kind).toBe("host-unanswered");
  answer.resolve(true);
  expect((await box.run(`curl -s http://slow.test:${port}/`, { network })).output).toBe("from the host");
  expect(network.asked).toHaveLength(1);
});

sandboxTest("a name that resolves to the loopback, a wrong token and a direct connection get nowhere", async () => {
  const box = await contained(scratch(), { addresses: { "inner.test": ["192.0.2.1", "127.0.0.1"] } });
  const { port } = await serve();
  const rebinding = await box.run(`curl -sf http://inner.test:${port}/`, { network: allowAll });
  expect(rebinding).toMatchObject({ code: 22, hint: { kind: "host-local" } });
  const forged = `curl -so /dev/null -w '%{http_code}' -x http://guess:x@\${http_proxy#*@} http://a.test:${port}/`;
  expect((await box.run(forged, { network: allowAll })).output).toBe("407");
  expect(box.dialled).toEqual([]);
  expect((await box.run("awk -F: 'NR > 2 { print $1 }' /proc/net/dev; tail -n +2 /proc/net/route")).output).not.toMatch(
    /eth|en|wl|\t/,
  );
});

sandboxTest("requests pass on to the user's own proxy, with its login", async () => {
  const upstream = await serve((request, response) => response.end(`upstream ${request.url}\n`));
  const origin = await serve();
  upstream.server.on("connect", (request, client) => {
    upstream.requests.push(request);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(origin.port, "127.0.0.1")).pipe(client);
  });
  const url = `http://me:p%40ss@127.0.0.1:${upstream.port}`;
  const env = { http_proxy: url, https_proxy: url };
  const box = await contained(scratch(), { env, outside: { env } });
  const { output } = await box.run("curl -s http://a.test/x?y; curl -sp http://b.test/; env | grep -c p%40ss", {
    network: allowAll,
  });
  expect(output).toBe("upstream http://a.test/x?y\nfrom the host0\n");
  expect(upstream.requests.map(({ headers }) => atob(headers["proxy-authorization"].slice(6)))).toEqual([
    "me:p@ss",
    "me:p@ss",
  ]);
  expect(box.resolved).toEqual([]);
});

sandboxTest("requests pass on to the user's SOCKS proxy, by name", async () => {
  const origin = await serve();
  const names = [];
  const socks = createServer(async (client) => {
    await once(client, "data");
    client.write(Buffer.from([5, 0]));
    names.push((await once(client, "data"))[0].subarray(5, -2).toString());
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    pipeline(client, connect(origin.port, "127.0.0.1"), client, () => {});
  });
  await once(socks.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => socks.close());
  const box = await contained(scratch(), {
    outside: { env: { ALL_PROXY: `socks5://127.0.0.1:${socks.address().port}` } },
  });
  const { output } = await box.run("curl -s http://a.test/; curl -sp http://b.test/", { network: allowAll });
  expect([output, names, box.resolved]).toEqual(["from the host".repeat(2), ["a.test", "b.test"], []]);
});

sandboxTest("Node, Python and Java find the proxy, and their connections are tied to their call", async (context) => {
  needs(context, "python3", "java");
  const box = await contained(scratch(), { realToolchains: true });
  const { port } = await serve();
  const urlOf = (name) => `http://${name}.test:${port}/`;
  put(
    `${box.project}/Get.java`,
    `class Get { public static void main(String[] a) throws Exception { java.net.URI.create(a[0]).toURL().openStream().transferTo(System.out); } }`,
  );
  const network = asking(() => true);
  const { output } = await box.run(
    `node -e 'fetch("${urlOf("node")}").then((r) => r.text()).then((t) => process.stdout.write(t))'
    python3 -c 'import urllib.request as u; print(u.urlopen("${urlOf("python")}").read().decode(), end="")'
    java Get.java ${urlOf("java")} 2> /dev/null`,
    { network },
  );
  expect(output).toBe("from the host".repeat(3));
  expect(network.asked).toEqual(["node", "python", "java"].map((name) => `${name}.test:${port}`));
});

sandboxTest("a port of the host is granted to the call that asked, and to no other", async () => {
  const box = await contained();
  const { port, requests, close } = await serve();
  const get = `curl -s http://127.0.0.1:${port}/`;
  const refusing = asking(() => false);
  await box.run(`(until test -e go; do sleep 0.05; done; ${get}; echo $? > job) > /dev/null 2>&1 &`, {
    network: refusing,
  });

  const allowing = asking(() => true);
  const granted = await box.run(`${get}; touch go; until test -s job; do sleep 0.05; done; ${get}`, {
    network: allowing,
  });
  expect(granted.output).toBe("from the host".repeat(2));
  expect(read(`${box.project}/job`)).not.toBe("0\n");
  expect([allowing.asked, refusing.asked, requests.length]).toEqual([[`localhost:${port}`], [`localhost:${port}`], 2]);
  expect((await box.run(`${get} --noproxy ''; ${get}`)).hint).toEqual({
    kind: "host-denied",
    destination: { host: "localhost", port },
  });
  expect(requests).toHaveLength(2);

  close();
  const takes = `node -e 'net.createServer().listen(${port}, "127.0.0.1", () => process.exit())'`;
  await expect.poll(async () => (await box.run(takes)).code).toBe(0);
});

sandboxTest("a dev server outlives its call, and serves the next call and the host until it is killed", async () => {
  const box = await contained();
  const reserved = await serve();
  reserved.close();
  const { port } = reserved;
  put(
    `${box.project}/server.js`,
    `require("http").createServer((q, r) => { console.log(q.url); r.end("dev " + process.argv[2]); }).listen(${port}, () => require("fs").writeFileSync(process.argv[2], ""));`,
  );
  const fromHost = () =>
    fetch(`http://127.0.0.1:${port}/`).then(
      (response) => response.text(),
      () => "down",
    );
  for (const name of ["one", "two"]) {
    await box.run(`node server.js ${name} & until test -e ${name}; do sleep 0.05; done`);
    expect((await box.run(`curl -s http://127.0.0.1:${port}/; curl -s http://127.0.0.1:${port}/`)).output).toBe(
      `dev ${name}`.repeat(2),
    );
    await expect.poll(fromHost).toBe(`dev ${name}`);
    expect((await box.run("pkill -f server.js")).code).toBe(0);
    await expect.poll(() => isFree(port)).toBe(true);
  }
});

async function isFree(port) {
  const server = createServer().listen(port, "127.0.0.1");
  const free = await once(server, "listening").then(
    () => true,
    () => false,
  );
  await new Promise((done) => server.close(done));
  return free;
}
