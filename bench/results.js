// What the gate adds after a tool has run: masking its result twice, and logging its outcome.
import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { openHost } from "../tests/support/host.ts";
import { makeScene, put, ROOT, read } from "../tests/support/scene.ts";
import { median, ms, row } from "./measure.js";

const ROUNDS = 31;
const SECRETS = 30;
const FOLDERS = 2000;
/** Pi cuts the output of its own tools at 50 KB. */
const KILOBYTES = [5, 50, 500];
/** A folder that has just changed is listed again at every look. */
const SETTLED_MS = 1100;

async function timeResult({ runner, call }, toolCallId, text) {
  const input = { command: "cat README.md" };
  const of = { toolCallId, toolName: "bash" };
  const result = { content: [{ type: "text", text }], details: {}, isError: false };
  await runner.emit({ type: "tool_execution_start", ...of, args: input });
  await call(input.command, { toolCallId });
  const started = performance.now();
  await runner.emitToolResult({ type: "tool_result", ...of, input, ...result });
  await runner.emit({ type: "tool_execution_end", ...of, result, isError: false, durationMs: 1 });
  await runner.emitMessageEnd({ type: "message_end", message: { role: "toolResult", ...of, ...result } });
  return performance.now() - started;
}

export async function benchResults() {
  const scene = makeScene();
  for (let number = 0; number < FOLDERS; number++) put(`${scene.project}/p${number % 40}/d${number}/a.ts`, "");
  const keys = Array.from({ length: SECRETS }, (_, number) => `KEY_${number}=${randomBytes(24).toString("hex")}`);
  put(`${scene.project}/.env`, keys.join("\n"));
  await setTimeout(SETTLED_MS);
  const host = await openHost(scene);
  const sample = read(`${ROOT}/package-lock.json`);
  for (const kilobytes of KILOBYTES) {
    const text = "".padEnd(kilobytes * 1000, sample);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timeResult(host, `${kilobytes}-${round}`, text));
    row(`A result of ${kilobytes} KB, masked and logged`, ms(median(times)));
  }
  await host.close();
  scene.remove();
}
