import { afterAll, onTestFinished } from "vitest";
import { judge } from "../../src/commands/judge.ts";
import { PolicyReader } from "../../src/config/reader.ts";
import { bash, makeScene } from "./scene.ts";

export * from "./scene.ts";

function withGate(scene) {
  const reader = new PolicyReader(scene.site);
  const judged = (call, session = {}) =>
    judge(scene.fill(typeof call === "string" ? bash(call) : call), reader, { now: Date.now(), ...session });
  return {
    ...scene,
    reader,
    operator: { site: scene.site, by: "test" },
    judged,
    /** The decision, with a firm ask told apart. */
    verdict(call, session = {}) {
      const { decision, findings } = judged(call, session).verdict;
      return decision === "ask" && findings.some(({ firm }) => firm) ? "firm" : decision;
    },
  };
}

/** A scene for one test. */
export function scratch(options = {}) {
  const scene = makeScene(options);
  onTestFinished(scene.remove);
  return withGate(scene);
}

/** A scene for all the tests of a file. */
export function sharedScratch() {
  const scene = makeScene();
  afterAll(scene.remove);
  return withGate(scene);
}

/** The runs of a property test: quick and seeded, unless FUZZ_SECONDS asks for a long run. */
export const runs = (numRuns) =>
  process.env.FUZZ_SECONDS
    ? {
        numRuns: Number.MAX_SAFE_INTEGER,
        interruptAfterTimeLimit: 1000 * Number(process.env.FUZZ_SECONDS),
        seed: Number(process.env.FUZZ_SEED ?? 1),
      }
    : { numRuns, seed: 2027 };
