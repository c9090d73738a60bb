// One fresh process that loads one gate through Pi and times each call: gate-run.js GATE RULES CALLS.json [PAUSE_MS]
import { setTimeout as sleep } from "node:timers/promises";
import { openHost } from "../tests/support/host.ts";
import { makeScene, put, readJson, rule } from "../tests/support/scene.ts";
import { generateRules } from "./data.js";
import { EXTENSIONS, setUpGates } from "./gates.js";
import { quantile } from "./measure.js";

const [gate, total, callsFile, pauseMs] = process.argv.slice(2);
const hasSandbox = gate === "sandboxed";
const scene = makeScene({ sandbox: hasSandbox });
setUpGates(
  scene,
  [...generateRules(Number(total)), rule("allow bash"), rule("allow external_directory")],
  "acceptEdits",
);
put(`${scene.root}/package.json`, { type: "module" });
put(`${scene.root}/empty.js`, 'export default (pi) => pi.on("tool_call", () => undefined);');
const extension = EXTENSIONS[hasSandbox ? "ours" : gate] ?? `${scene.root}/empty.js`;

const calls = scene.fill(readJson(callsFile));
const host = await openHost(scene, { extensions: [extension], choose: () => undefined });
const times = [];
for (const call of calls) {
  if (pauseMs) await sleep(Number(pauseMs));
  const started = performance.now();
  await host.call(call);
  times.push(performance.now() - started);
}
await host.close();
scene.remove();
console.log(
  JSON.stringify({
    load: host.loadMs,
    ready: host.loadMs + host.startMs + times[0],
    p50: quantile(times, 0.5),
    p99: quantile(times, 0.99),
  }),
);
process.exit();
