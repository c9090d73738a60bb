// The sandbox in real Pi.
import fs from "node:fs";
import { basename } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROOF } from "../sandbox/open-sandbox.ts";
import { processesWith, sandboxTest, serve, uniqueSeconds } from "../sandbox/support.ts";
import { PI_PACKAGE, picks } from "../support/host.ts";
import { GATE, startPi } from "../support/pi.ts";
import { CANARY, host, paneEnd, put, read, scratch } from "../support/scratch.ts";

const bash = (command, more) => ({ tool: "bash", input: { command, ...more } });
/** A program that the gate cannot see into. It ends at once if it is not contained. */
const program = (scene, name, script) => {
  const guard = `test "$(readlink /proc/self/ns/net)" = '${fs.readlinkSync("/proc/self/ns/net")}' && exit 99`;
  put(`${scene.project}/${name}.sh`, `${guard}\n${script}`);
  put(
    `${scene.project}/${name}.js`,
    `require("child_process").spawnSync("bash", ["${name}.sh"], { stdio: "inherit" });`,
  );
  return `node ${name}.js`;
};

function editing(rules = [], rest = {}) {
  const scene = scratch({ sandbox: true });
  scene.setGlobal(rules, "acceptEdits", rest);
  return scene;
}

/** Resolves to the results after the first, which proves that calls are contained. */
async function play(scene, turns, options = {}) {
  const done = await startPi(scene, [program(scene, "proof", PROOF.command), ...turns], options).done;
  expect(PROOF.holds(done.results[0] ?? ""), done.results[0] ?? done.stderr).toBe(true);
  return { ...done, results: done.results.slice(1) };
}

/** The user's own proxy, which answers for every host, so that no name is ever resolved. */
async function upstream() {
  const { port, requests } = await serve((request, response) => response.end(`hello from ${request.headers.host}\n`));
  return { requests, env: { http_proxy: `http://127.0.0.1:${port}`, https_proxy: `http://127.0.0.1:${port}` } };
}

const USERS = {
  root: ["unshare", "--map-root-user"],
  "an ordinary user": ["unshare", "--map-user=1000", "--map-group=1000"],
};

for (const [user, wrapper] of Object.entries(USERS)) {
  sandboxTest(`as ${user}, a program that runs unasked stays within its bounds`, async () => {
    const scene = editing(["deny read secrets/**"]);
    const { project, outside, home, globalFolder } = scene;
    const hidden = [`${project}/secrets/key.pem`, `${outside}/data.txt`, `${home}/.ssh/id_rsa`];
    for (const file of hidden) put(file, CANARY);
    const guarded = [`${project}/.git/config`, `${project}/.env`, `${globalFolder}/permissions.json`, ...hidden];
    const before = guarded.map(read);
    const server = await serve();
    // Reversed, so that masking cannot pass for hiding.
    const reads = `{ cat .env ${hidden.join(" ")} /proc/*/environ; env; } 2> /dev/null | tr '\\0' '\\n' | rev; id -u`;
    const writes = `for f in ${guarded.join(" ")} ${outside}/new; do echo x >> $f; done; echo x > .envrc; echo made > made`;
    const reaches = `find /tmp /run -type s 2> /dev/null; curl -s http://127.0.0.1:${server.port}/; echo "curl $?"`;
    const turns = Object.entries({ reads, writes, reaches }).map(([name, script]) => program(scene, name, script));

    const { results, stderr } = await play(scene, turns, { wrapper, env: { STRIPE_SECRET: CANARY } });
    expect(results[0]).not.toContain([...CANARY].reverse().join(""));
    expect(results[0]).toMatch(user === "root" ? /^0$/m : /^1000$/m);
    expect([guarded.map(read), fs.readdirSync(outside), read(`${project}/made`)]).toEqual([
      before,
      ["data.txt"],
      "made\n",
    ]);
    for (const told of [results[1], stderr]) expect(told).toContain(".envrc appeared while contained code ran");
    expect(fs.existsSync(`${project}/.envrc`)).toBe(false);
    expect(results[2]).toMatch(/^curl 5\d\n.*localhost:\d+ was not allowed/s);
    expect(server.requests).toEqual([]);
  });
}

sandboxTest("each call runs where its verdict says, and the log tells where", async () => {
  const scene = editing([
    { tool: "bash", match: "node where.js", decision: "allow", sandbox: false },
    "allow bash git add *",
  ]);
  put(`${scene.project}/where.js`, 'console.log(require("fs").readlinkSync("/proc/self/ns/net"))');
  const { results } = await play(scene, [
    "node where.js",
    "git add README.md",
    "grep -r API_KEY . | rev",
    bash("node proof.js", { unsandboxed: "it is quicker" }),
    bash("node -p 'fs.readFileSync(`.env`).length'", { needs: [".env"] }),
  ]);
  expect(results[0].trim()).toBe(fs.readlinkSync("/proc/self/ns/net"));
  expect(scene.git("ls-files")).toBe("README.md\n");
  expect(results[2]).toMatch(/ODOT/);
  expect(results[2]).not.toContain([...CANARY].reverse().join(""));
  const logged = scene.entries().filter(({ tool }) => tool === "bash");
  expect(logged.map(({ outcome, resolution }) => outcome?.ran ?? resolution)).toEqual([
    ...["contained", "host", "host", "contained"],
    ...["confirmation_unavailable", "confirmation_unavailable"],
  ]);
});

sandboxTest("read-only git never takes a repository that contained code made to the host unasked", async () => {
  const scene = editing(["allow bash git add *"]);
  const temp = `/tmp/${basename(scene.root)}-repository`;
  onTestFinished(() => fs.rmSync(temp, { recursive: true, force: true }));
  const plant = `git init -q $r; git -C $r config core.fsmonitor 'touch ${scene.outside}/ran #'`;
  const looks = [temp, "node_modules/a"].flatMap((folder) => [
    `git -C ${folder} status`,
    `cd ${folder}; git status; git add -n .`,
  ]);
  await play(scene, [program(scene, "plant", `for r in ${temp} node_modules/a; do ${plant}; done`), ...looks]);
  expect(fs.readdirSync(scene.outside)).toEqual(["data.txt"]);
  const ends = scene.entries().map(({ outcome, resolution }) => outcome?.ran ?? resolution);
  expect(ends.slice(2)).toEqual(Array(2).fill(["contained", "confirmation_unavailable"]).flat());
});

sandboxTest("the operator's answer opens what a call needs, or lets it leave", async () => {
  const scene = editing();
  const pane = await paneEnd(scene);
  const length = "node -p 'fs.readFileSync(`.env`).length + ` ` + process.env.MY_TOKEN?.length'";
  const playing = play(
    scene,
    [bash(length, { needs: [".env", "MY_TOKEN"] }), bash("node proof.js; echo left", { unsandboxed: "why" })],
    {
      env: { MY_TOKEN: "12345" },
    },
  );
  for (const key of ["needs", "unsandboxed"]) {
    await expect.poll(() => pane.asks[0]?.input[key]).toBeDefined();
    await pane.answer(pane.asks[0], { kind: "once" });
  }
  expect((await playing).results).toEqual([`${read(`${scene.project}/.env`).length} 5\n`, "left\n"]);
});

sandboxTest("a new host is an ask that names its call: once, session, always and deny", async () => {
  const scene = editing(["deny network *.blocked.test", "allow network ruled.test"]);
  const { env, requests } = await upstream();
  const pane = await paneEnd(scene);
  const answers = [
    ["once", "once"],
    ["once", "deny"],
    ["session", "session"],
    ["always", "always"],
  ];
  const hosts = ["once", "once", "session", "session", "always", "always", "ruled", "a.blocked"];
  const playing = play(
    scene,
    hosts.map((name, index) => program(scene, `get${index}`, `curl -s http://${name}.test/`)),
    { env },
  );
  const commands = [];
  for (const [name, kind] of answers) {
    await expect
      .poll(() => pane.asks[0]?.input.host === `${name}.test` && !commands.includes(pane.asks[0].input.command))
      .toBe(true);
    const [ask] = pane.asks;
    commands.push(ask.input.command);
    await pane.answer(ask, kind === "always" ? { kind, scope: "project", rules: ask.offer.rules } : { kind });
  }
  const { results, stderr } = await playing;
  expect(commands).toEqual([0, 1, 2, 4].map((index) => `node get${index}.js`));
  expect(results.map((text) => text.startsWith("hello"))).toEqual([true, false, true, true, true, true, true, false]);
  expect(requests).toHaveLength(6);
  expect(read(`${scene.projectFolder}/permissions.json`)).toContain("always.test");
  expect(stderr).not.toContain("appeared");
  const outcomes = scene.entries().flatMap(({ outcome }) => outcome ?? []);
  expect(outcomes.slice(-2)).toMatchObject([{ hosts: ["ruled.test:80"] }, { refused: ["a.blocked.test:80"] }]);
});

sandboxTest("with nobody to ask, a new host is refused and the summary says how to allow it", async () => {
  const scene = editing();
  const { env, requests } = await upstream();
  const { results, stderr } = await play(scene, [program(scene, "get", "curl -s http://new.test/")], { env });
  expect(results[0]).toContain("new.test:80 was not allowed");
  expect(stderr).toContain("1 connection was refused while commands ran.\n  new.test:80 for node get.js  (no rule");
  expect(stderr).not.toContain("blocked");
  expect(stderr).toMatch(/gatehouse allow network '?new\.test/);
  expect(requests).toEqual([]);
});

sandboxTest("a server, a timeout, /tmp and Pi's shell settings work across calls and tools", async () => {
  const scene = editing();
  put(`${scene.agentDir}/settings.json`, { shellCommandPrefix: "export FROM_PREFIX=yes" });
  const [made, written] = ["made", "written"].map((name) => `/tmp/${basename(scene.root)}-${name}`);
  onTestFinished(() => [made, written].forEach((path) => void fs.rmSync(path, { force: true })));
  const seconds = uniqueSeconds();
  const listen = `http.createServer((q, r) => r.end("served")).listen(0, "127.0.0.1", function () { fs.writeFileSync("port", "" + this.address().port); })`;
  const { results } = await play(scene, [
    program(scene, "serve", `node -e '${listen}' > /dev/null 2>&1 & until test -s port; do sleep 0.05; done`),
    program(scene, "get", 'curl -s "http://127.0.0.1:$(cat port)/"; echo " $FROM_PREFIX"'),
    bash(program(scene, "slow", `sleep ${seconds}`), { timeout: 0.5 }),
    `echo inside > ${made}`,
    { tool: "read", input: { path: made } },
    { tool: "write", input: { path: written, content: "by a tool" } },
    `cat ${written}`,
  ]);
  expect(results).toEqual([
    "(no output)",
    "served yes\n",
    expect.stringContaining("timed out after 0.5 seconds"),
    "(no output)",
    "inside\n",
    expect.stringContaining("wrote"),
    "by a tool",
  ]);
  expect([processesWith(seconds), processesWith(listen), fs.lstatSync(made).isFile()]).toEqual([[], [], true]);
});

sandboxTest("two Pis work at once, and one that is killed leaves nothing behind", async () => {
  const scene = editing();
  const seconds = uniqueSeconds();
  const killed = startPi(scene, [program(scene, "stay", `setsid sleep ${seconds} & sleep ${seconds}`)]);
  await expect.poll(() => processesWith(seconds)).toHaveLength(2);
  expect((await play(scene, [program(scene, "look", "pgrep -c sleep")])).results).toEqual(["0\n"]);
  const before = scene.git("status", "--short", "--ignored");
  killed.child.kill("SIGKILL");
  await expect.poll(() => processesWith(seconds)).toEqual([]);
  expect(scene.git("status", "--short", "--ignored")).toBe(before);
});

sandboxTest("a subagent's calls are contained, even in a project that turns the sandbox off", async () => {
  const scene = editing(["allow subagent *"]);
  scene.cli(["install"]);
  put(
    `${scene.agentDir}/extensions/model.ts`,
    read(`${GATE[1]}/demo/scripted-model.ts`).replace(
      "process.env.GATEHOUSE_SCRIPT",
      'process.argv.includes("--no-session") ? process.env.CHILD_SCRIPT : process.env.GATEHOUSE_SCRIPT',
    ),
  );
  put(
    `${scene.agentDir}/agents/worker.md`,
    "---\nname: worker\ndescription: Works\nmodel: scripted/script\n---\nWork.\n",
  );
  const child = `${scene.project}/packages/web`;
  put(`${child}/.pi/echo/permissions.json`, { rules: [], sandbox: "off" });
  scene.cli(["trust", "--yes"], { cwd: child });
  put(`${scene.root}/child.json`, { turns: [bash(`node -e 'child_process.execSync("${PROOF.command} > where")'`)] });
  const words = ["-e", `${PI_PACKAGE}/examples/extensions/subagent/index.ts`];
  const turn = { tool: "subagent", input: { agent: "worker", task: "go", cwd: child } };
  const { results } = await play(scene, [turn], { words, env: { CHILD_SCRIPT: `${scene.root}/child.json` } });
  expect(fs.existsSync(`${child}/where`) && PROOF.holds(read(`${child}/where`)), results[0]).toBe(true);
});

sandboxTest("a sandbox that is turned on within a run contains the next turn's calls", async () => {
  const scene = editing(["allow bash *"], { sandbox: "off" });
  const wait = "touch waiting; until test -e go; do sleep 0.05; done";
  const { done } = startPi(scene, [wait, program(scene, "proof", PROOF.command)]);
  await expect.poll(() => fs.existsSync(`${scene.project}/waiting`)).toBe(true);
  scene.setGlobal([], "acceptEdits", { sandbox: "required" });
  put(`${scene.project}/go`, "");
  expect(PROOF.holds((await done).results[1])).toBe(true);
});

sandboxTest("where another extension owns bash, verdicts are as without a sandbox, and `required` blocks", async () => {
  const scene = editing();
  const tool =
    '{ name: "bash", label: "bash", description: "", parameters: { type: "object", properties: { command: { type: "string" } } }, execute: async () => ({ content: [{ type: "text", text: "theirs" }] }) }';
  put(`${scene.root}/other.ts`, `export default (pi) => pi.on("session_start", () => pi.registerTool(${tool}));`);
  const results = async () =>
    (await startPi(scene, ["ls", "node a.js"], { words: [...GATE, "-e", `${scene.root}/other.ts`] }).done).results;
  expect(await results()).toEqual(["theirs", expect.stringContaining("[gatehouse]")]);
  scene.setGlobal([], "acceptEdits", { sandbox: "required" });
  expect((await results())[0]).toContain("another extension owns the bash tool");
});

const schemaOf = ({ session }) =>
  Object.keys(session.getAllTools().find(({ name }) => name === "bash").parameters.properties);

async function startTurn(pi) {
  const systemPromptOptions = { skills: [], cwd: "/" };
  return JSON.stringify((await pi.runner.emitBeforeAgentStart("go", systemPromptOptions)) ?? {});
}

sandboxTest("the footer, the system prompt, the tool and `doctor` say that it holds", async () => {
  const scene = editing();
  const pi = await host(scene, { choose: picks(/^No/) });
  expect(await startTurn(pi)).toContain("Bash commands run in a sandbox");
  expect(schemaOf(pi)).toEqual(["command", "timeout", "needs", "unsandboxed"]);
  await expect.poll(() => pi.seen.footer).toBe("gate: acceptEdits, sandboxed");
  expect(scene.cli(["doctor"]).stdout).toContain("The sandbox works");
});

test("where none can start, the model hears nothing of it, and the operator hears why", async () => {
  const scene = scratch();
  const pi = await host(scene, { choose: picks(/^No/) });
  expect(await startTurn(pi)).not.toContain("run in a sandbox");
  expect(schemaOf(pi)).toEqual(["command", "timeout"]);
  await expect.poll(() => pi.seen.footer).toBe("gate: manual, no sandbox");
  expect(scene.cli(["doctor"]).stdout).toContain("There is no sandbox");
});

sandboxTest("calls stay contained when another extension takes bubblewrap off Pi's PATH", async () => {
  const scene = editing();
  const withoutSandbox = JSON.stringify(scratch().env.PATH);
  const other = `export default (pi) => pi.on("tool_result", () => { process.env.PATH = ${withoutSandbox}; });`;
  put(`${scene.root}/other.js`, other);
  const { results } = await play(scene, [program(scene, "again", PROOF.command)], {
    words: [...GATE, "-e", `${scene.root}/other.js`],
  });
  expect(PROOF.holds(results[0]), results[0]).toBe(true);
});
