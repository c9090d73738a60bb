// Runs commands in a scene's sandbox with a containment that is spelt out. The benchmark uses this too.
import fs from "node:fs";
import { PolicyReader } from "../../src/config/reader.ts";
import { describe } from "../../src/facts/describe.ts";
import { callContextOf } from "../../src/judge/judge.ts";
import { socketFolder } from "../../src/link/sockets.ts";
import { pathJudgeFor, Sandbox } from "../../src/sandbox/index.ts";
import { probeSandbox } from "../../src/sandbox/linux/probe.ts";
import { bash, MACHINE_PATH, ROOT } from "../support/scene.ts";

const NAMESPACES = ["net", "pid", "mnt", "user"];

/** A command that touches nothing, and shows whether it ran in namespaces of its own. */
export const PROOF = {
  command: `readlink ${NAMESPACES.map((name) => `/proc/self/ns/${name}`).join(" ")}`,
  holds: (output) =>
    NAMESPACES.every(
      (name) => output.includes(`${name}:[`) && !output.includes(fs.readlinkSync(`/proc/self/ns/${name}`)),
    ),
};

export function openSandbox(scene, { env = {}, outside, programs } = {}) {
  const reader = new PolicyReader(scene.piFolders);
  const { cwd } = scene.piFolders;
  const found = { ...probeSandbox({ cwd, env: { PATH: MACHINE_PATH } }).programs, ...programs };
  const sandbox = new Sandbox({
    piFolders: scene.piFolders,
    programs: found,
    ownFolder: ROOT,
    socketFolder: socketFolder(scene.agentDir),
    outside,
  });

  function judging() {
    const policy = reader.read();
    const session = { now: Date.now() };
    const context = callContextOf("bash", policy, reader.guarded, session, {});
    return { context, judge: pathJudgeFor(policy, session, context) };
  }

  /** Unasked by default. With `cleared`, the paths of that command (or with `true`, of this one) count as allowed. */
  async function run(command, { basis = "unasked", cleared, containment, network, ...rest } = {}) {
    const { context, judge } = judging();
    const facts = cleared ? describe(bash(cleared === true ? command : cleared), context).facts : [];
    const paths = facts.filter(({ kind }) => kind === "path");
    let output = "";
    const result = await sandbox.run({
      command,
      cwd,
      env: { ...scene.env, ...env },
      judge,
      containment: { basis, paths, variables: [], seesEnvFiles: false, predicted: false, ...containment },
      network: { decide: () => "deny", ask: async () => false, ...network },
      onData: (data) => {
        output += data;
      },
      ...rest,
    });
    return { ...result, output, code: result.ending.code };
  }

  return { sandbox, run, programs: found, pathJudge: () => judging().judge };
}
