// A contained call beside @anthropic-ai/sandbox-runtime, and the proxy beside the plain loopback.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime";
import { probeSandbox } from "../src/sandbox/linux/probe.ts";
import { wordObstacle } from "../src/wording/sandbox.ts";
import { openSandbox } from "../tests/sandbox/open-sandbox.ts";
import { makeScene, put, ROOT, read } from "../tests/support/scene.ts";
import { median, ms, row, verdict } from "./measure.js";

const ROUNDS = 31;
const PAUSE_MS = 50;
/** By the number of files, how many times as fast a call should be. */
const GOALS = [
  [300, 4],
  [30_000, 6],
];
const BUILT_FILES = 100_000;
const OUTSIDE_FILES = 90_000;
const DOWNLOAD_MB = 2048;
const DOWNLOAD_ROUNDS = 3;
const DOWNLOADS = [
  { name: "Download through a tunnel of the proxy, as for HTTPS", flags: "--proxytunnel", framing: "sized" },
  { name: "… by plain HTTP", flags: "", framing: "sized" },
  { name: "… by plain HTTP, in chunks", flags: "", framing: "chunked" },
];

/** Each call follows a pause, as it follows the model's turn. */
async function timed(act) {
  await setTimeout(PAUSE_MS);
  const started = performance.now();
  await act();
  return performance.now() - started;
}

/** How long `act` takes, and the longest time for which it holds up the event loop. */
async function timedWithPause(act) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  // The monitor sees a pause only between two of its own ticks, so it needs one on either side.
  await setTimeout(5);
  const time = await timed(act);
  await setTimeout(5);
  delay.disable();
  return { time, pause: delay.max / 1e6 };
}

/** A call that failed would be timed as a quick one. */
async function mustSucceed(running) {
  const { code, ending, output } = await running;
  if (code !== 0) throw new Error(JSON.stringify(ending));
  return output;
}

async function inShell(command, cwd) {
  const [code] = await once(spawn("bash", ["-c", command], { cwd, stdio: ["ignore", "ignore", "inherit"] }), "exit");
  if (code !== 0) throw new Error(`${command.slice(0, 80)} failed with ${code}`);
}

/** The library hides what it is told to, so it is told of the same secrets. */
async function withLibrary(scene, use) {
  const from = process.cwd();
  process.chdir(scene.project);
  await SandboxManager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead: [`${scene.home}/.ssh`, "**/.env"], allowWrite: ["."], denyWrite: [] },
  });
  try {
    return await use(async (command) => {
      await inShell(await SandboxManager.wrapWithSandbox(command), scene.project);
      SandboxManager.cleanupAfterCommand();
    });
  } finally {
    await SandboxManager.reset();
    process.chdir(from);
  }
}

function fill(root, files) {
  for (let number = 0; number < files; number++) {
    const folder = Math.floor(number / 10);
    put(`${root}/packages/p${Math.floor(folder / 50)}/d${folder}/f${number}.ts`, "");
  }
}

async function benchCall(files, goal) {
  const scene = makeScene({ sandbox: true });
  fill(scene.project, files);
  const { sandbox, run } = openSandbox(scene);
  const contained = (basis, variables = {}) => mustSucceed(run("ls", { basis, env: { ...scene.env, ...variables } }));
  const first = await timed(() => contained("read-only"));
  const times = { bare: [], reading: [], unasked: [], fresh: [], library: [] };
  await withLibrary(scene, async (inLibrary) => {
    for (let round = 0; round < ROUNDS; round++) {
      times.bare.push(await timed(() => inShell("ls", scene.project)));
      times.reading.push(await timed(() => contained("read-only")));
      times.unasked.push(await timed(() => contained("unasked")));
      times.fresh.push(await timed(() => contained("read-only", { ROUND: String(round) })));
      times.library.push(await timed(() => inLibrary("ls")));
    }
  });
  await sandbox.close();
  scene.remove();
  const [bare, reading, unasked, fresh, library] = Object.values(times).map(median);
  const reference = `sandbox-runtime ${ms(library)}; no sandbox ${ms(bare)}`;
  const met = verdict(`${goal} times as fast`, library / reading >= goal);
  row(`Contained \`ls\`, ${files} files`, `${ms(reading)} (${(library / reading).toFixed(1)} times)`, reference, met);
  row("… unasked; with bounds that no earlier call had; a session's first", [unasked, fresh, first].map(ms).join("; "));
}

async function benchOutsideFolder() {
  const scene = makeScene({ sandbox: true });
  fill(scene.outside, OUTSIDE_FILES);
  const { sandbox, run } = openSandbox(scene);
  const naming = () => mustSucceed(run(`ls ${scene.outside}`, { basis: "allowed", cleared: true }));
  await run("ls");
  const first = await timedWithPause(naming);
  await run("ls");
  row(
    `A call that names a folder of ${OUTSIDE_FILES} files outside: at first; after another call`,
    `${ms(first.time)}; ${ms(await timed(naming))}`,
    `longest pause of Pi ${ms(first.pause)}`,
  );
  await sandbox.close();
  scene.remove();
}

async function benchLargeBuild() {
  const scene = makeScene({ sandbox: true });
  const { sandbox, run } = openSandbox(scene);
  await run("ls");
  const build = `for n in {1..100}; do mkdir -p out/$n; touch out/$n/{1..${BUILT_FILES / 100}}.o; done`;
  const { pause } = await timedWithPause(() => mustSucceed(run(build)));
  row(`The longest pause of Pi after a call that makes ${BUILT_FILES} files`, ms(pause));
  await sandbox.close();
  scene.remove();
}

const SERVER = `const chunk = Buffer.alloc(1 << 20);
const server = require("http").createServer(async (request, response) => {
  const [, megabytes, framing] = request.url.split("/");
  if (framing !== "chunked") response.setHeader("content-length", chunk.length * megabytes);
  for (let left = megabytes; left > 0; left--) if (!response.write(chunk)) await require("events").once(response, "drain");
  response.end();
}).listen(0, "127.0.0.1", () => console.log(server.address().port));`;

export async function benchProxy() {
  const server = spawn(process.execPath, ["-e", SERVER]);
  const port = Number(await once(server.stdout, "data"));
  const scene = makeScene({ sandbox: true });
  const outside = {
    env: {},
    resolve: async () => ["192.0.2.1"],
    dial: (_addresses, _port, onread) => connect({ host: "127.0.0.1", port, onread }),
  };
  const { sandbox, run } = openSandbox(scene, { outside });
  const curl = (host, megabytes, framing) =>
    `curl -sfo /dev/null -w '%{speed_download}' http://${host}:${port}/${megabytes}/${framing}`;
  const proxied = async ({ flags, framing }, megabytes = DOWNLOAD_MB) => {
    const command = `${curl("files.test", megabytes, framing)} ${flags}`;
    return Number(await mustSucceed(run(command, { network: { decide: () => "allow" } })));
  };
  const direct = async ({ framing }) => {
    const command = `${curl("127.0.0.1", DOWNLOAD_MB, framing)} --noproxy '*'`;
    return Number((await promisify(execFile)("bash", ["-c", command])).stdout);
  };

  for (const download of DOWNLOADS) await proxied(download, DOWNLOAD_MB / 8);
  // One that paces, as BBR does, slows the reference.
  const congestionControl = read("/proc/sys/net/ipv4/tcp_congestion_control").trim();
  const before = process.memoryUsage.rss();
  let most = before;
  const sampler = setInterval(() => {
    most = Math.max(most, process.memoryUsage.rss());
  }, 20);
  for (const download of DOWNLOADS) {
    const speeds = { proxied: [], direct: [] };
    for (let round = 0; round < DOWNLOAD_ROUNDS; round++) {
      speeds.proxied.push(await proxied(download));
      speeds.direct.push(await direct(download));
    }
    const [ours, plain] = Object.values(speeds).map((each) => Math.round(median(each) / 2 ** 20));
    const share = `${Math.round((100 * ours) / plain)}%`;
    row(
      download.name,
      `${ours} MB/s (${share})`,
      `loopback ${plain} MB/s, with ${congestionControl}`,
      verdict("half", ours >= plain / 2),
    );
  }
  clearInterval(sampler);
  server.kill();
  await sandbox.close();
  scene.remove();
  const gigabytes = (DOWNLOADS.length * DOWNLOAD_ROUNDS * DOWNLOAD_MB) / 1024;
  row(`… growth in memory over ${gigabytes} GB`, `${Math.round((most - before) / 2 ** 20)} MB`);
}

export async function benchSandbox() {
  const { obstacle } = probeSandbox({ cwd: ROOT, env: process.env });
  if (obstacle) return row("Sandbox", `not measured: ${wordObstacle(obstacle)}`);
  await benchProxy();
  for (const [files, goal] of GOALS) await benchCall(files, goal);
  await benchOutsideFolder();
  await benchLargeBuild();
}
