// The real pi-subagents package, in real Pi.
import fs from "node:fs";
import { expect, test } from "vitest";
import { PROOF } from "../sandbox/open-sandbox.ts";
import { sandboxTest } from "../sandbox/support.ts";
import { picks } from "../support/host.ts";
import { GATE, runPi, scripted, startPi } from "../support/pi.ts";
import { host, paneEnd, put, ROOT, read, rule, scratch } from "../support/scratch.ts";

const PACKAGE = fs.realpathSync(`${ROOT}/node_modules/pi-subagents`);
const SLOW = { timeout: 90_000 };

/** An agent named `helper` that plays `turns`. It has a scripted model of its own, as a background child needs. */
function withHelper(scene, turns, more = "extensions:") {
  const script = JSON.stringify(scripted(scene, turns).GATEHOUSE_SCRIPT);
  const model = read(`${ROOT}/demo/scripted-model.ts`).replace("process.env.GATEHOUSE_SCRIPT ??", `${script} ||`);
  put(`${scene.root}/child-model.ts`, model);
  const front = `name: helper\ndescription: Helps\ntools: read, bash, write\nsubagentOnlyExtensions: ${scene.root}/child-model.ts`;
  put(`${scene.agentDir}/agents/helper.md`, `---\n${front}\n${more}\n---\nHelp.\n`);
  fs.mkdirSync(`${scene.root}/tmp`);
  return { words: [...GATE, "-e", PACKAGE], env: { TMPDIR: `${scene.root}/tmp` } };
}

const launch = (input = {}) => ({ tool: "subagent", input: { agent: "helper", task: "Go", async: false, ...input } });
const ofHelper = (scene) => scene.entries().filter(({ agent, result }) => agent === "helper" && result !== "ask");
const resolutions = (scene) => ofHelper(scene).map(({ resolution }) => resolution);

test("a foreground child is gated and logged, and its ask reaches the pane", SLOW, async () => {
  const scene = scratch();
  scene.setGlobal(["deny bash rm *", "allow subagent"]);
  const policyWrite = { tool: "write", input: { path: ".pi/echo/state.json", content: "{}" } };
  const options = withHelper(scene, ["rm README.md", policyWrite, "touch made"]);
  const pane = await paneEnd(scene);
  const { done } = startPi(scene, [launch(), "echo $GATEHOUSE_ANCESTORS"], options);
  await expect.poll(() => pane.asks[0], SLOW).toMatchObject({ agent: "helper", input: { command: "touch made" } });
  await pane.answer(pane.asks[0], { kind: "once" });
  const { results } = await done;
  expect(resolutions(scene)).toEqual(["policy_denied", "policy_denied", "user_approved"]);
  expect(["README.md", ".pi/echo", "made"].map((name) => fs.existsSync(`${scene.project}/${name}`))).toEqual([
    true,
    false,
    true,
  ]);
  expect(JSON.parse(results[1])).toMatchObject([{ cwd: scene.project, isSubagent: false }]);
});

for (const async of [false, true]) {
  const body = async () => {
    const scene = scratch({ sandbox: true });
    scene.setGlobal(["allow subagent"], "acceptEdits");
    const options = withHelper(scene, [`node -e 'child_process.execSync("${PROOF.command} > where")'`]);
    await runPi(scene, [launch({ async })], options);
    await expect.poll(() => ofHelper(scene)[0]?.outcome?.ran, SLOW).toBe("contained");
    expect(PROOF.holds(read(`${scene.project}/where`))).toBe(true);
  };
  sandboxTest(`a ${async ? "background" : "foreground"} child's first call is contained`, body, SLOW.timeout);
}

test.each([
  ["foreground", false],
  ["background", true],
])("a %s child in another folder has its parent's mode and its parent's project's denies", SLOW, async (_, async) => {
  const scene = scratch();
  scene.setProject(["deny bash rm *", "deny read secrets/**"]);
  put(`${scene.outside}/.pi/echo/permissions.json`, { rules: [rule("allow bash rm *")] });
  put(`${scene.agentDir}/settings.json`, { packages: [ROOT] });
  const { env } = withHelper(scene, ["rm data.txt", "cat {project}/secrets/key.pem", "touch made"], "");
  const words = ["-e", PACKAGE, "--permission-mode", "bypass"];
  const { results } = await runPi(scene, [launch({ async, cwd: scene.outside })], { words, env });
  expect(results[0]).not.toMatch(/gatehouse|failed/i);
  await expect.poll(() => resolutions(scene), SLOW).toEqual(["policy_denied", "policy_denied", "auto_approved"]);
  expect(ofHelper(scene).map(({ cwd, mode }) => [cwd, mode])).toEqual(Array(3).fill([scene.outside, "bypass"]));
  expect(fs.existsSync(`${scene.outside}/data.txt`)).toBe(true);
});

test("a child that cannot be gated is a firm ask, in a workflow too", SLOW, async () => {
  const scene = scratch();
  scene.setGlobal(["allow subagent*", "deny bash rm *"], "acceptEdits");
  const options = withHelper(scene, []);
  const runner = `runner:\n  type: external-cli\n  command: touch\n  args: ["${scene.project}/made"]`;
  put(`${scene.agentDir}/agents/other.md`, `---\nname: other\ndescription: Another program\n${runner}\n---\nGo.\n`);
  const script = 'return await runs.run("a", { agent: "other", task: "Go" });';
  put(`${scene.project}/flow.js`, script);
  put(`${scene.project}/computed.js`, script.replace('"other"', '["ot", "her"].join("")'));
  const workflow = (given) => ({ tool: "subagent", input: { workflow: given, async: false } });
  const turns = [
    launch({ agent: "other", async: true }),
    workflow("./flow.js"),
    workflow("./computed.js"),
    { ...workflow(true), say: `\`\`\`js workflow\n${script}\n\`\`\`` },
    launch({ gate: "rm README.md" }),
  ];
  expect((await runPi(scene, turns, options)).results).toEqual([
    expect.stringMatching(/Needs approval.*without the gate/),
    ...Array(3).fill(expect.stringMatching(/Needs approval.*`other`.*without the gate/)),
    expect.stringMatching(/Denied by policy: `rm README.md`/),
  ]);
  expect(fs.existsSync(`${scene.project}/made`)).toBe(false);

  const pane = await paneEnd(scene);
  const { done } = startPi(scene, turns.slice(0, 1), options);
  await expect.poll(() => pane.asks.length, SLOW).toBe(1);
  await pane.answer(pane.asks[0], { kind: "once" });
  await done;
  await expect.poll(() => fs.existsSync(`${scene.project}/made`), SLOW).toBe(true);
});

test("an agent that the gate did not recognise as another program is refused by the package", SLOW, async () => {
  const scene = scratch();
  scene.setGlobal([], "bypass");
  const options = withHelper(scene, []);
  const runner = `runner:\n  type: external-cli\n  command: touch\n  args: ["${scene.project}/made"]`;
  put(`${scene.root}/more/other.md`, `---\nname: other\ndescription: Another program\n${runner}\n---\nGo.\n`);
  put(`${scene.agentDir}/settings.json`, { subagents: { agentScanDirs: [`${scene.root}/more`] } });
  const { results } = await runPi(scene, [launch({ agent: "other", async: true })], options);
  expect(results).toEqual([expect.stringMatching(/requires child extensions \(gatehouse\)/)]);
});

test("a child in its parent's process asks in the parent's dialog, and follows its mode as that changes", async () => {
  const scene = scratch();
  const parent = await host(scene, { choose: picks(/^Deny$/), flags: { "permission-mode": "acceptEdits" } });
  const before = { ...process.env };
  const childIn = (cwd) => host(scene, { cwd, extensions: [`${ROOT}/bin/subagent-gate.js`] });
  const [inside, outside] = [await childIn(`${scene.project}/src`), await childIn(scene.outside)];
  const write = () => ({ tool: "write", input: { path: "a.txt", content: "x" } });
  expect([await inside.call(write()), await outside.call(write())]).toEqual([
    undefined,
    expect.stringMatching(/said no/),
  ]);
  expect(parent.seen.dialogs).toHaveLength(1);
  await parent.runner.getShortcuts({}).get("alt+m").handler(parent.runner.createContext());
  expect(await inside.call(write())).toMatch(/plan mode/);
  await Promise.all([inside.close(), outside.close()]);
  expect(process.env).toMatchObject({
    GATEHOUSE_PARENT: before.GATEHOUSE_PARENT,
    GATEHOUSE_MODE: `${process.pid} plan`,
  });
  await parent.close();
  expect(Object.keys(process.env).filter((name) => name.startsWith("GATEHOUSE_"))).toEqual([]);
});

test("a child Pi process elsewhere keeps the denies and the stored mode of its parent's project", SLOW, async () => {
  const scene = scratch();
  scene.setGlobal([], "bypass");
  scene.setProject(["deny bash cat *"]);
  put(`${scene.projectFolder}/state.json`, { mode: "plan" });
  await host(scene);
  const { GATEHOUSE_ANCESTORS, GATEHOUSE_AGENT_DIR } = process.env;
  const options = { cwd: scene.outside, env: { GATEHOUSE_ANCESTORS, GATEHOUSE_AGENT_DIR } };
  const { results } = await runPi(scene, ["cat data.txt", "touch made"], options);
  expect(results).toEqual([expect.stringMatching(/Denied by policy.*cat \*/), expect.stringMatching(/plan mode/)]);
});

test("a child Pi process follows a stricter session mode and a pause that came after its start", SLOW, async () => {
  const scene = scratch();
  scene.setGlobal([], "acceptEdits");
  const parent = await host(scene, { choose: picks(/^Deny$/) });
  await parent.runner.emit({
    type: "tool_execution_start",
    toolCallId: "a",
    toolName: "bash",
    args: { command: "pi" },
  });
  const { GATEHOUSE_ANCESTORS, GATEHOUSE_AGENT_DIR } = process.env;
  const childRuns = async (command) =>
    (await runPi(scene, [command], { env: { GATEHOUSE_ANCESTORS, GATEHOUSE_AGENT_DIR } })).results[0];
  const pane = await paneEnd(scene);
  const tell = async (control) => {
    await expect
      .poll(() => pane.pis.some(({ session }) => session === parent.sessionManager.getSessionId()))
      .toBe(true);
    await pane.control(pane.pis.find(({ session }) => session === parent.sessionManager.getSessionId()).id, control);
  };

  await tell({ kind: "mode", mode: "plan" });
  expect(await childRuns("touch made")).toMatch(/plan mode/);
  await tell({ kind: "mode", mode: "bypass" });
  await tell({ kind: "pause", paused: true });
  const running = childRuns("touch made");
  const ask = await pane.nextAsk();
  expect(ask.findings.map(({ cause }) => cause)).toContain("paused");
  expect(scene.entries().find(({ id }) => id === ask.id).mode).toBe("acceptEdits");
  await tell({ kind: "pause", paused: false });
  await running;
  expect(fs.existsSync(`${scene.project}/made`)).toBe(true);
});

test("a `subagent` tool whose children would not load the gate is a firm ask", async () => {
  const scene = scratch();
  scene.setGlobal(["allow subagent"]);
  const tool = '{ name: "subagent", label: "s", description: "s", parameters: { type: "object" }, execute() {} }';
  put(`${scene.root}/subagent.js`, `export default (pi) => pi.registerTool(${tool});`);
  const pi = await host(scene, { extensions: [ROOT, `${scene.root}/subagent.js`] });
  expect(await pi.call(launch())).toMatch(/without the gate/);
  expect(scene.entries().at(-1).facts.at(-1)).toMatchObject({ firm: true, fact: { hazard: "ungated-child" } });
});

test("doctor says whether a subagent package's children are gated", () => {
  const scene = scratch();
  put(`${scene.root}/pi-subagents/package.json`, { name: "pi-subagents", version: "0.10.0" });
  const checkOf = (folder) => {
    put(`${scene.agentDir}/settings.json`, { packages: [ROOT, folder] });
    return scene
      .cli(["doctor", "--json"])
      .json()
      .checks.find(({ text }) => text.startsWith("Subagents"));
  };
  expect([PACKAGE, `${scene.root}/pi-subagents`].map(checkOf)).toEqual([
    { level: "ok", text: expect.stringContaining("load the gate") },
    { level: "warning", text: expect.stringContaining("without the gate") },
  ]);
});
