// node bench/soak.js [CALLS] [PIS], after a build. Linux only. The sandbox must work, unless SANDBOX=off leaves it out.
// Real Pis and two panes work through the calls, with connections and reverts, while each part is killed now and then.
// Exits 1 on any fault.
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { OperatorEnd } from "../src/link/operator-end.ts";
import { Refusal } from "../src/model/errors.ts";
import { probeSandbox } from "../src/sandbox/linux/probe.ts";
import { seeded } from "../tests/support/random.ts";
import { CLI, makeScene } from "../tests/support/scene.ts";
import { openTerminal } from "../tests/support/terminal.ts";
import { median, megabytes, row, verdict } from "./measure.js";
import * as checks from "./soak/checks.js";
import * as network from "./soak/network.js";
import { descendantsOf, isRunning, kill, sessionFoldersOf, unlessGone, workingIn } from "./soak/processes.js";
import { Reverter } from "./soak/reverts.js";
import { Worker } from "./soak/worker.js";

const [CALLS = 20_000, PIS = 8] = process.argv.slice(2).map(Number);
const CONTAINED = process.env.SANDBOX !== "off";
const KILLS = Math.max(30, Math.round(CALLS / 250));
const PANE_TURN_MS = 5000;
const TICK_MS = 100;
/** A run in which no call ends for this long has hung. */
const STALL_MS = 120_000;
/** What a heap may swing by between two collections. */
const MEMORY_SLACK_MB = 60;

const scene = makeScene({ sandbox: CONTAINED });
const temporary = `${scene.root}/tmp`;
fs.mkdirSync(temporary);
scene.env.TMPDIR = temporary;
const server = await network.startServer();
Object.assign(scene.env, server.env);
const rules = ["ask bash sh work.sh ask-*", "deny bash sh work.sh deny-*", ...network.NETWORK_RULES];
if (CONTAINED) scene.setGlobal(rules, "acceptEdits", { sandbox: "required" });
else scene.setGlobal([...rules, "allow bash sh work.sh *"], "acceptEdits", { sandbox: "off" });
const obstacle = CONTAINED && probeSandbox({ cwd: scene.project, env: scene.env }).obstacle;
if (obstacle) {
  scene.remove();
  throw new Error(`The sandbox does not work here: ${JSON.stringify(obstacle)}`);
}

const random = seeded(1);
const reverter = new Reverter(scene);
const workers = Array.from(
  { length: PIS },
  (_, index) => new Worker(scene, `agent-${index}`, Math.ceil(CALLS / PIS), { contained: CONTAINED, reverter }),
);
const callsDone = () => workers.reduce((sum, { done }) => sum + done, 0);
const running = () => workers.filter(({ child }) => child);

async function openPane(index) {
  const pane = openTerminal([CLI], { cwd: workers[index % PIS].project, env: scene.env });
  await pane.sees("? help", 60_000);
  return pane;
}
const panes = await Promise.all([0, 1].map(openPane));

/** Most asks are answered as the command line would. One in ten is left to a key in a pane. */
const operator = new OperatorEnd(scene.agentDir, "cli");
const answered = new Set();

/** A pane ignores an answer that comes hard on another key, or on an ask's arrival. */
let lastKey = 0;
function pressInPane() {
  if (Date.now() - lastKey < 1200) return;
  lastKey = Date.now();
  random.pick(panes).send("y");
}

async function answerAsks() {
  await operator.connectAll();
  for (const ask of operator.asks) {
    const isForPane = ask.time % 10 === 0;
    const waited = Date.now() - ask.time;
    if (isForPane && waited < PANE_TURN_MS) pressInPane();
    else if (!answered.has(ask.id)) {
      answered.add(ask.id);
      operator.answer(ask, { kind: random.below(4) === 0 ? "deny" : "once" }).catch((error) => {
        // A pane was quicker, or the Pi was killed.
        if (!(error instanceof Refusal)) throw error;
      });
    }
  }
}

const everSeen = new Map();
const sessionFolders = new Set();
function remember(each) {
  const key = `${each.pid} ${each.started}`;
  if (!everSeen.has(key)) for (const folder of sessionFoldersOf(each)) sessionFolders.add(folder);
  everSeen.set(key, each);
}

function stillRunning() {
  for (const each of workingIn(scene.root)) remember(each);
  return [...everSeen.values()].filter(isRunning);
}

const kills = { pi: 0, pane: 0, sandbox: 0 };
const KILLERS = {
  pi: () => random.pick(running())?.child.kill("SIGKILL"),
  // The first pane lives throughout, so that its memory can be followed.
  async pane() {
    await panes[1].close();
    panes[1] = await openPane(1);
    return true;
  },
  /** Whatever a Pi has running: the sandbox's holder, its network process, a call, or a checkpoint's git. */
  sandbox() {
    const target = random.pick(running().flatMap(({ child }) => descendantsOf(child.pid)));
    return target && kill(target);
  },
};

/** By process: its memory, each time with the number of calls that it has seen. */
const memory = { pane: [], sessions: new Map() };
function observe(watched) {
  for (const { child, done, sessionStart, gated } of watched) {
    for (const each of descendantsOf(child.pid)) remember(each);
    const session = memory.sessions.get(child) ?? { gated, samples: [] };
    memory.sessions.set(child, session);
    if (child.exitCode === null && !child.killed && done > sessionStart)
      session.samples.push({ calls: done - sessionStart, size: sizeOf(child.pid) });
  }
}

function sizeOf(pid) {
  const hasMemory = unlessGone(() => fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.includes("VmRSS");
  return hasMemory ? unlessGone(() => megabytes(pid)) : undefined;
}

/** From the second quarter of a life, when it has warmed up, to the last. */
function growth(samples) {
  const sizes = samples.map(({ size }) => size).filter(Boolean);
  const quarter = (index) =>
    median(sizes.slice(Math.floor((sizes.length * index) / 4), Math.ceil((sizes.length * (index + 1)) / 4)));
  return { from: quarter(1), to: quarter(3), calls: samples.at(-1).calls };
}

async function untilSettled(work, onTick) {
  let settled = false;
  const finished = work.finally(() => {
    settled = true;
  });
  while (!settled) await Promise.all([onTick(), setTimeout(TICK_MS)]);
  await finished;
}

let progress = { calls: 0, time: Date.now() };
async function tick() {
  const calls = callsDone();
  if (calls > progress.calls) progress = { calls, time: Date.now() };
  if (Date.now() - progress.time > STALL_MS) throw new Error(`Stalled after ${calls} calls. See ${scene.root}`);
  await answerAsks();
  observe(running());
  memory.pane.push({ calls, size: sizeOf(panes[0].pty.pid) });
  const killed = kills.pi + kills.pane + kills.sandbox;
  const part = Object.keys(kills)[killed % 3];
  if (killed < KILLS && calls > ((killed + 1) * CALLS) / (KILLS + 2) && (await KILLERS[part]())) kills[part]++;
}

process.on("exit", () => {
  for (const { child } of running()) child.kill("SIGKILL");
  for (const pane of panes) pane.pty.kill("SIGKILL");
  for (const each of stillRunning()) kill(each);
});

const started = Date.now();
await untilSettled(Promise.all(workers.map((worker) => worker.run())), tick);
await reverter.finished;
const seconds = Math.round((Date.now() - started) / 1000);

// What a killed Pi leaves is cleared by the next one, so each project gets a last session that ends by itself.
for (const worker of workers)
  worker.calls.push({ tag: "plain-last", call: { tool: "bash", input: { command: "sh work.sh plain-last" } } });
await untilSettled(Promise.all(workers.map((worker) => worker.run())), answerAsks);
operator.close();
for (const pane of panes) pane.pty.kill("SIGTERM");
await Promise.all(panes.map(({ exited }) => exited));
await setTimeout(2000);

const entries = scene.entries();
const each = (check) => workers.flatMap((worker) => check(worker, entries));
const fetches = workers.flatMap((worker) => network.fetchesOf(worker, entries, server));
const failed = [...each(checks.failedCalls), ...network.failedFetches(fetches), ...reverter.refusals];
const faults = {
  "Pis that crashed": workers.flatMap(({ name, crashes }) => crashes.map((crash) => `${name}: ${crash}`)),
  "Asks lost": each(checks.lostAsks),
  "Calls that ran against the log": each(checks.wrongRuns),
  ...(CONTAINED && { "Calls uncontained": each(checks.uncontainedRuns) }),
  "Connections made against the log": network.wrongConnections(fetches),
  "Reverts that left other files than before": reverter.wrongReverts,
  "Allowed calls, fetches and reverts that failed, beyond one for each kill in a sandbox":
    failed.length > kills.sandbox ? failed : [],
  "Processes left": stillRunning().map(({ pid, name }) => `${pid} ${name}`),
  "Mounts left": checks.mountsLeft(scene),
  "Files left": [
    ...checks.filesLeft(scene, workers, temporary),
    ...[...sessionFolders].filter((path) => fs.existsSync(path)),
  ],
};

// Pi's own history grows with each call, so the longest session is set beside one of a Pi with no gate.
const longest = (gated) =>
  [...memory.sessions.values()]
    .filter((session) => session.gated === gated && session.samples.length > 0)
    .map(({ samples }) => growth(samples))
    .reduce((a, b) => (b.calls > a.calls ? b : a));
const gated = longest(true);
const control = new Worker(scene, "ungated", gated.calls, { gated: false, contained: false });
await untilSettled(control.run(), () => observe(control.child ? [control] : []));
const ungated = longest(false);
const pane = growth(memory.pane);

const asks = entries.filter(({ resolution }) => resolution === "waiting").length;
const byPane = entries.filter(({ by, ask }) => by === "pane" && ask).length;
const runs = workers.reduce((sum, worker) => sum + worker.runs.length, 0);
console.log(
  `${callsDone()} calls by ${PIS} Pis in ${seconds} s: ${asks} asks (${byPane} answered in a pane), ${runs} runs checked.`,
);
const downloads = fetches.filter(({ isWhole }) => isWhole).length;
console.log(
  `${fetches.length} connections (${downloads} downloads came whole), ${reverter.reverted.length} reverts. ${failed.length} calls, fetches or reverts failed.`,
);
if (!CONTAINED) console.log("With no sandbox: bounds, connections and background jobs were not tried.");
console.log(
  `Killed: ${kills.pi} Pis, ${kills.pane} panes, ${kills.sandbox} processes below a Pi. Sandboxes seen: ${sessionFolders.size}.\n`,
);
row("What", "Gatehouse", "Reference", "Goal");
row("---", "---", "---", "---");
for (const [what, lines] of Object.entries(faults)) row(what, lines.length, "", verdict("none", lines.length === 0));
const sizes = ({ from, to }) => `${from} to ${to} MB`;
const piIsFlat = gated.to - gated.from <= Math.max(0, ungated.to - ungated.from) + MEMORY_SLACK_MB;
const paneIsFlat = pane.to - pane.from <= MEMORY_SLACK_MB;
row(`A Pi's memory over ${gated.calls} calls`, sizes(gated), `no gate ${sizes(ungated)}`, verdict("flat", piIsFlat));
row(`A pane's memory over ${pane.calls} calls`, sizes(pane), "", verdict("flat", paneIsFlat));

if (failed.length > 0) console.log(`\nFailed:\n  ${failed.slice(0, 10).join("\n  ")}`);
const found = Object.entries(faults).filter(([, lines]) => lines.length > 0);
for (const [what, lines] of found) console.log(`\n${what}:\n  ${lines.slice(0, 10).join("\n  ")}`);
if (found.length === 0) scene.remove();
else console.log(`\nIts files are kept in ${scene.root}`);
process.exit(found.length === 0 && piIsFlat && paneIsFlat ? 0 : 1);
