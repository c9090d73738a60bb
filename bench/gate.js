import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { makeScene, put, ROOT } from "../tests/support/scene.ts";
import { median, ms, row, verdict } from "./measure.js";

/** A real session has few calls, and between them the code stays unoptimised and leaves the processor's caches. */
const SESSION = { calls: 100, pauseMs: 20 };

export function benchGate(calls) {
  const scene = makeScene();
  const step = Math.ceil(calls.length / SESSION.calls);
  put(`${scene.root}/calls.json`, calls);
  put(
    `${scene.root}/session.json`,
    calls.filter((_, index) => index % step === 0),
  );
  const atOnce = [`${scene.root}/calls.json`];
  const asInASession = [`${scene.root}/session.json`, String(SESSION.pauseMs)];
  const run = (gate, rules, pace) =>
    JSON.parse(
      execFileSync(process.execPath, [`${ROOT}/bench/gate-run.js`, gate, String(rules), ...pace], {
        encoding: "utf8",
        cwd: tmpdir(),
      }),
    );
  /** The gates take turns, so that a busy moment hits both. */
  const compare = (gates, rules, rounds, pace = atOnce) => {
    const results = Array.from({ length: rounds }, () => gates.map((gate) => run(gate, rules, pace)));
    return gates.map((_, index) => (key) => median(results.map((round) => round[index][key])));
  };
  const line = (what, ours, peer, factor, more = "") =>
    row(
      what,
      ms(ours),
      `peer ${ms(peer)}${more}`,
      verdict(`${(peer / ours).toFixed(1)}x, for ${factor}x`, peer / ours >= factor),
    );

  const [ours, peer, empty, sandboxed] = compare(["ours", "peer", "empty", "sandboxed"], 100, 5);
  line("A call, 100 rules, p50", ours("p50"), peer("p50"), 6, `; no gate ${ms(empty("p50"))}`);
  line("A call, 100 rules, p99", ours("p99"), peer("p99"), 4);
  const [oursPaused, peerPaused] = compare(["ours", "peer"], 100, 5, asInASession);
  row("A call after a pause, 100 rules, p50", ms(oursPaused("p50")), `peer ${ms(peerPaused("p50"))}`);
  const [oursLarge, peerLarge] = compare(["ours", "peer"], 1000, 3);
  line("A call, 1,000 rules, p50", oursLarge("p50"), peerLarge("p50"), 10);
  line(
    "Loading, up to the first verdict",
    ours("ready"),
    peer("ready"),
    3,
    `; an empty extension ${ms(empty("ready"))}`,
  );
  const figuresOf = (gate) => ["p50", "p99", "ready"].map((key) => ms(gate(key))).join("; ");
  row(
    "With the sandbox, if this machine has one: p50; p99; loading",
    figuresOf(sandboxed),
    `without: ${figuresOf(ours)}`,
  );
  const [huge] = compare(["ours"], 9998, 1);
  row("A call, 10,000 rules, p50; loading them", `${ms(huge("p50"))}; ${ms(huge("ready"))}`);
  scene.remove();
}
