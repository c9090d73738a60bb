import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { outcomeOfChanges } from "../../src/checkpoints/changed-files.ts";
import { Checkpoints } from "../../src/checkpoints/checkpoints.ts";
import { outcomeLines } from "../../src/log/outcomes.ts";
import { logFolder } from "../../src/log/segments.ts";
import { LogWriter } from "../../src/log/writer.ts";
import { entry } from "../support/entries.ts";
import { put, read, scratch } from "../support/scratch.ts";
import { ok, stateOf } from "./project.ts";

/** Keeps, runs and logs calls as the gate does. */
function agentAtWork() {
  const scene = scratch();
  const checkpoints = new Checkpoints({ ...scene, root: scene.project });
  const log = new LogWriter(logFolder(scene));
  async function call(command, session = "s") {
    const allowed = entry(command, { session, cwd: scene.project });
    log.append(allowed);
    ok(await checkpoints.begin({ id: allowed.id, agent: session, project: true }));
    execFileSync("sh", ["-c", command], { cwd: scene.project });
    const changed = outcomeOfChanges(ok(await checkpoints.finish(allowed.id)).call.changes, scene.project);
    for (const line of outcomeLines(allowed, { failed: false, durationMs: 1, ...changed })) log.append(line);
    return allowed.id;
  }
  return { ...scene, call };
}

test("diff shows a call as text, and revert takes it back and can be reverted, from any folder", async () => {
  const scene = agentAtWork();
  const before = stateOf(scene.project);
  const id = await scene.call("printf '\\t\\033[2Jnew\\n' >> README.md; rm -r docs");
  const after = stateOf(scene.project);
  const { stdout } = scene.cli(["diff", id]);
  expect(stdout).toContain("changed README.md  +1 -0\nremoved docs/guide.md  +0 -1\n");
  expect(stdout).toContain("+\t\\e[2Jnew\n");

  const reverted = scene.cli(["revert", id, "--json"], { cwd: scene.outside }).json();
  expect(stateOf(scene.project)).toEqual(before);
  expect(scene.entries().at(-1)).toMatchObject({ id: reverted.id, resolution: "reverted", reverts: [id] });
  expect(scene.cli(["revert", id]).stdout).toContain("taken back already");
  expect(scene.cli(["revert", reverted.id]).status).toBe(0);
  expect(stateOf(scene.project)).toEqual(after);
});

test("--since goes on from a call that changed nothing, and keeps to that agent", async () => {
  const scene = agentAtWork();
  await scene.call("echo 1 > earlier");
  const id = await scene.call("ls");
  await scene.call("echo 1 > later");
  await scene.call("echo 1 > others", "another");
  await scene.call("echo 2 >> later");
  expect(scene.cli(["diff", id]).stdout).toBe("No file was changed.\n");
  expect(scene.cli(["diff", "--since", id, "--json"]).json().changes).toMatchObject([{ path: "later", added: 2 }]);
  expect(scene.cli(["revert", "--since", id]).stdout).toContain("Took back 2 calls");
  expect(["earlier", "later", "others"].map((name) => fs.existsSync(`${scene.project}/${name}`))).toEqual([
    true,
    false,
    true,
  ]);
});

test("a conflict, a wrong id and an agent's own attempt are refused", async () => {
  const scene = agentAtWork();
  const id = await scene.call("echo agent > README.md");
  const env = { PI_SESSION_ID: "s", GATEHOUSE_AGENT_DIR: scene.agentDir };
  expect(scene.cli(["revert", id], { env }).stderr).toContain("A command that Pi runs cannot");
  expect(scene.cli(["diff", id], { env }).stdout).toBe("changed README.md  +1 -1\n");
  put(`${scene.project}/README.md`, "operator\n");
  expect(scene.cli(["revert", id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("README.md (changed since)"),
  });
  expect(read(`${scene.project}/README.md`)).toBe("operator\n");
  expect(scene.cli(["diff", "../x"]).stderr).toContain('No call has the id "../x"');
  expect(scene.cli(["revert"]).stderr).toContain("Give either");
});

test("log finds a call by its id", async () => {
  const scene = agentAtWork();
  await scene.call("touch one");
  const id = await scene.call("touch two");
  expect(scene.cli(["log", id]).stdout.trim().split("\n")).toEqual([expect.stringContaining("touch two")]);
});

test("an editor's save that passed for the call's work is named by the revert, and can be brought back", async () => {
  const scene = agentAtWork();
  const id = await scene.call("touch built; echo saved by the operator > README.md");
  const { stdout } = scene.cli(["revert", id]);
  expect(stdout).toMatch(/^changed README.md {2}\+1 -1\nremoved built\nTook back /);
  scene.cli(["revert", /gatehouse revert (\S+)/.exec(stdout)[1]]);
  expect(read(`${scene.project}/README.md`)).toBe("saved by the operator\n");
});
