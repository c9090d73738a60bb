import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => quantile(values, 0.5);
export const ms = (value) => `${value < 10 ? value.toPrecision(2) : Math.round(value)} ms`;

/** Wall time of a program, in milliseconds. */
export function timeProgram(program, words, { times = 15, ...options } = {}) {
  const once = () => {
    const started = performance.now();
    const { error } = spawnSync(program, words, { stdio: "ignore", ...options });
    return error ? Number.NaN : performance.now() - started;
  };
  return median(Array.from({ length: times }, once));
}

/** Linux only. */
export const megabytes = (pid, field = "VmRSS") =>
  Math.round(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024);
export const cpuMs = (pid) =>
  readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(" ")
    .slice(13, 15)
    .reduce((sum, ticks) => sum + 10 * Number(ticks), 0);

export function row(what, ours, reference = "", goal = "") {
  console.log(`| ${what} | ${ours} | ${reference} | ${goal} |`);
}

export const verdict = (goal, met) => `${goal}: ${met ? "met" : "missed"}`;
