// How often each gate prompts, with no rules of the user's.
import { openHost, picks } from "../tests/support/host.ts";
import { makeScene } from "../tests/support/scene.ts";
import { EXTENSIONS, setUpGates } from "./gates.js";
import { row } from "./measure.js";

const once = picks(/^(allow once|yes)$/i);
const longest = (options) => picks(/^always allow/i)(options) ?? picks(/session/i)(options) ?? once(options);

/** Each project starts afresh, and each `session` in it is a Pi of its own. */
async function per100(gate, projects, mode, choose) {
  let [prompts, denials] = [0, 0];
  for (const calls of projects) {
    const scene = makeScene();
    setUpGates(scene, [], mode);
    for (const session of Map.groupBy(scene.fill(calls), (call) => call.session).values()) {
      const host = await openHost(scene, { extensions: [EXTENSIONS[gate]], choose });
      for (const call of session) if (await host.call(call)) denials++;
      prompts += host.seen.dialogs.length;
      await host.close();
    }
    scene.remove();
  }
  const rate = (total) => ((100 * total) / projects.flat().length).toFixed(1);
  return `${rate(prompts)}; ${rate(denials)}`;
}

export async function benchPrompts(projects) {
  for (const [what, mode, choose] of [
    ["manual", "manual", once],
    ["acceptEdits", "acceptEdits", once],
    ["acceptEdits, taking every offer", "acceptEdits", longest],
  ]) {
    const [ours, peer] = [await per100("ours", projects, mode, choose), await per100("peer", projects, mode, choose)];
    row(`Prompts; denials per 100 calls, ${what}`, ours, `peer ${peer}`);
  }
}
