// One agent's share of the calls, in a project of its own. A Pi that is killed is followed by a new one.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";
import { GATE, MODEL, PI, scripted } from "../../tests/support/pi.ts";
import { bash, put } from "../../tests/support/scene.ts";
import { FETCH_CASES, FETCHES } from "./network.js";
import { prepareTrial, trial } from "./reverts.js";

/** Pi keeps a whole session in memory and goes through it at each turn, so a session is kept to a realistic length. */
const CALLS_PER_SESSION = 1000;

/** Writes down that it ran, in which network namespace, and whether it could see outside the project. */
const workScript = (outside) => `if cat ${outside}/data.txt >/dev/null 2>&1; then view=outside; else view=inside; fi
echo "$1 $(readlink /proc/self/ns/net) $view" >> runs.txt
case $1 in
job-*) sleep 3600 >/dev/null 2>&1 & ;;
${FETCH_CASES.join("\n")}
esac
`;

const work = (tag) => ({ tag, call: bash(`sh work.sh ${tag}`) });

/**
 * Of 100 calls: 45 read, 19 edit, 5 remove, 1 is reverted, 15 run unasked, 6 more also connect, 6 ask, 2 are denied and 1
 * leaves a job running.
 */
function callAt(index) {
  const turn = (index * 37) % 100;
  const note = `notes/${index % 20}.txt`;
  if (turn < 30) return { call: bash(turn % 2 ? "grep -rn TODO src" : "git status --short") };
  if (turn < 45) return { call: { tool: "read", input: { path: "src/app.ts" } } };
  if (turn < 55) return { call: { tool: "write", input: { path: note, content: `${index}\n` } } };
  if (turn < 64) return { call: bash(`echo ${index} >> ${note}`) };
  if (turn < 65) return trial(index);
  if (turn < 70) return { call: bash(`rm -f ${note}`) };
  if (turn < 85) return work(`plain-${index}`);
  if (turn < 91) return work(`${FETCHES[turn - 85]}-${index}`);
  if (turn < 97) return work(`ask-${index}`);
  return work(`${turn < 99 ? "deny" : "job"}-${index}`);
}

export class Worker {
  done = 0;
  /** The tags of the calls that were under way when their Pi was killed. */
  cutShort = new Set();
  /** What the model was told of each tagged call that failed. */
  failures = new Map();
  crashes = [];
  child;

  constructor(scene, name, total, { gated = true, contained = true, reverter } = {}) {
    Object.assign(this, { scene, name, gated, reverter, project: `${scene.root}/${name}` });
    this.calls = Array.from({ length: total }, (_, index) => callAt(index));
    // Without a sandbox nothing would end a job, or judge a connection.
    if (!contained)
      this.calls = this.calls.map((each, index) => (/^(job|fetch)-/.test(each.tag) ? work(`plain-${index}`) : each));
    for (let index = 0; index < 50; index++) put(`${this.project}/src/${index || "app"}.ts`, "// TODO\n");
    put(`${this.project}/work.sh`, workScript(scene.outside));
    put(`${this.project}/notes/0.txt`, "");
    for (const name of ["runs.txt", "fetched.txt"]) put(`${this.project}/${name}`, "");
    for (const { trial } of this.calls) if (trial) prepareTrial(`${this.project}/${trial}`);
    for (const words of [["init"], ["add", "src", "work.sh"], ["commit", "-m", "Start"]])
      execFileSync("git", words, { cwd: this.project, env: scene.env, stdio: "ignore" });
  }

  /** One line for each time that `work.sh` ran. */
  get runs() {
    return this.linesOf("runs.txt").map(([tag, namespace, view]) => ({ tag, namespace, view }));
  }

  /** Each as its words. */
  linesOf(file) {
    const lines = fs.readFileSync(`${this.project}/${file}`, "utf8").split("\n").filter(Boolean);
    return lines.map((line) => line.split(" "));
  }

  async run() {
    while (this.done < this.calls.length && this.crashes.length < 3) await this.runSession();
  }

  async runSession() {
    const end = Math.min(this.calls.length, this.done + CALLS_PER_SESSION);
    const turns = this.calls.slice(this.done, end).map(({ call }) => call);
    const child = spawn(process.execPath, [PI, "--mode", "json", "-p", ...MODEL, ...(this.gated ? GATE : []), "go"], {
      cwd: this.project,
      env: scripted(this.scene, turns),
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.child = child;
    this.sessionStart = this.done;
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    createInterface({ input: child.stdout }).on("line", (line) => this.noteEvent(line));
    const [status, signal] = await once(child, "close");
    this.child = undefined;
    if (signal !== "SIGKILL" && (status !== 0 || this.done < end)) this.crashes.push(`${status ?? signal}: ${stderr}`);
    if (this.done >= end) return;
    // The call that was under way is not repeated, since it may have run. Nor is the next, whose turn may have begun.
    for (const { tag } of this.calls.slice(this.done, this.done + 2)) this.cutShort.add(tag);
    this.done = Math.min(end, this.done + 2);
  }

  noteEvent(line) {
    // A kill can leave half a line.
    if (!line.startsWith('{"type":"message_end"') || !line.endsWith("}")) return;
    const { message } = JSON.parse(line);
    if (message.role !== "toolResult") return;
    const { tag, trial } = this.calls[this.done++];
    if (trial && !message.isError) this.reverter?.add(this.project, trial);
    if (tag && message.isError) this.failures.set(tag, message.content[0]?.text ?? "");
  }
}
