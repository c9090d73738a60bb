// One fresh process that loads one gate through Pi and times each call: gate-run.js GATE RULES CALLS.json
import { openHost } from "../tests/support/host.ts";
import { makeScene, put, ROOT, readJson } from "../tests/support/scene.ts";
import { generateRules } from "./data.js";
import { quantile } from "./measure.js";

const [gate, total, callsFile] = process.argv.slice(2);
const scene = makeScene();
const rules = generateRules(Number(total));
const mapOf = (tool) =>
  Object.fromEntries([
    ["*", "allow"],
    ...rules.filter((rule) => rule.tool === tool).map(({ match, decision }) => [match, decision]),
  ]);
scene.setGlobal([...rules, "allow bash", "allow external_directory"], "acceptEdits");
put(`${scene.agentDir}/extensions/pi-permission-system/config.json`, {
  permission: { "*": "allow", bash: mapOf("bash"), read: mapOf("read"), path: { "*": "allow", "*.env": "deny" } },
});
put(`${scene.root}/package.json`, { type: "module" });
put(`${scene.root}/empty.js`, 'export default (pi) => pi.on("tool_call", () => undefined);');
const extension = {
  ours: ROOT,
  peer: `${ROOT}/node_modules/@gotgenes/pi-permission-system`,
  empty: `${scene.root}/empty.js`,
}[gate];

const calls = scene.fill(readJson(callsFile));
const host = await openHost(scene, { extensions: [extension], choose: () => undefined });
const times = [];
for (const call of calls) {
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
