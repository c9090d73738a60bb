import { openHost, picks } from "../tests/support/host.ts";
import { makeScene } from "../tests/support/scene.ts";
import { fillLog, generateRules } from "./data.js";

/** A scene with 100 rules, whose log holds so many entries like those that the gate writes for these calls. */
export async function sceneWithHistory(calls, total) {
  const scene = makeScene();
  scene.setGlobal(generateRules(100), "acceptEdits");
  const host = await openHost(scene, { choose: picks(/once/) });
  for (const call of scene.fill(calls)) await host.call(call);
  await host.close();
  fillLog(
    scene,
    scene.entries().filter(({ result }) => result !== "ask"),
    total,
  );
  return scene;
}
