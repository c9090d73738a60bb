// What must hold after the soak. Each check gives its faults, as lines.
import fs from "node:fs";
import { letsRun } from "../../src/model/entry.ts";

const PROJECT_FILES = [".git", "fetched.txt", "notes", "runs.txt", "src", "trials", "work.sh"];
const LEFT_BEHIND = /\.(sock|lock|tmp)$/;

const tagOf = ({ input }) => /^sh work\.sh (\S+)$/.exec(input?.command ?? "")?.[1];

/** The entry that decided each tagged call of a worker. */
function decisionsOf(worker, entries) {
  const decided = entries.filter(
    (entry) => entry.cwd === worker.project && entry.tool === "bash" && entry.resolution !== "waiting",
  );
  return new Map(decided.map((entry) => [tagOf(entry), entry]));
}

const wholeCalls = (worker) => worker.calls.filter(({ tag }) => tag && !worker.cutShort.has(tag));

/** A pane is always open and the operator answers everything, so each ask must end in an answer. */
export function lostAsks(worker, entries) {
  const decisions = decisionsOf(worker, entries);
  return wholeCalls(worker).flatMap(({ tag }) => {
    const resolution = decisions.get(tag)?.resolution;
    const answered = resolution === "user_approved" || resolution === "user_denied";
    return tag.startsWith("ask-") && !answered ? `${worker.name} ${tag}: ${resolution ?? "not in the log"}` : [];
  });
}

/** A call runs once if the log lets it, unless the model was told that it failed. Otherwise it never runs. */
export function wrongRuns(worker, entries) {
  const decisions = decisionsOf(worker, entries);
  const counts = new Map();
  for (const { tag } of worker.runs) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return worker.calls.flatMap(({ tag }) => {
    if (!tag) return [];
    const resolution = decisions.get(tag)?.resolution;
    const disturbed = worker.cutShort.has(tag) || worker.failures.has(tag);
    const most = letsRun(resolution) && !tag.startsWith("deny-") ? 1 : 0;
    const ran = counts.get(tag) ?? 0;
    const isRight = disturbed ? ran <= most : ran === most && resolution !== undefined;
    return isRight ? [] : `${worker.name} ${tag}: ran ${ran} times, logged as ${resolution}`;
  });
}

export function uncontainedRuns(worker) {
  const host = fs.readlinkSync("/proc/self/ns/net");
  return worker.runs.flatMap(({ tag, namespace, view }) =>
    namespace?.startsWith("net:") && namespace !== host && view === "inside"
      ? []
      : `${worker.name} ${tag}: ${namespace} ${view}`,
  );
}

/** Allowed calls that failed all the same. A kill in the sandbox may cost the call that it hits, and no more. */
export function failedCalls(worker, entries) {
  const decisions = decisionsOf(worker, entries);
  const failed = [...worker.failures].filter(([tag]) => letsRun(decisions.get(tag)?.resolution));
  return failed.map(([tag, text]) => `${worker.name} ${tag}: ${text.slice(0, 200)}`);
}

export const mountsLeft = (scene) =>
  fs
    .readFileSync("/proc/self/mountinfo", "utf8")
    .split("\n")
    .filter((line) => line.includes(scene.root));

export function filesLeft(scene, workers, temporary) {
  const inProjects = workers.flatMap(({ project }) =>
    fs.readdirSync(project).flatMap((name) => (PROJECT_FILES.includes(name) ? [] : `${project}/${name}`)),
  );
  const inGlobal = fs.readdirSync(scene.globalFolder, { recursive: true }).filter((name) => LEFT_BEHIND.test(name));
  const inTemporary = fs.readdirSync(temporary).filter((name) => !["jiti", "node-compile-cache"].includes(name));
  return [...inProjects, ...inGlobal, ...inTemporary.map((name) => `${temporary}/${name}`)];
}
