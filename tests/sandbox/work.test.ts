import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withoutCredentials } from "../../src/sandbox/bounds/credentials.ts";
import { CANARY, put, ROOT, read, scratch } from "../support/scratch.ts";
import { contained, needs, sandboxTest, serve } from "./support.ts";

const PROJECTS = {
  npm: {
    programs: ["npm"],
    files: { "package.json": { scripts: { test: "node t.js" } }, "t.js": 'console.log("works")' },
    command: "npm test --silent",
  },
  Python: {
    programs: ["python3"],
    files: {
      "m.py":
        'import multiprocessing as m\nif __name__ == "__main__":\n  with m.Pool(2) as p: print(p.map(str.lower, ["WORKS"])[0])',
    },
    command: "python3 -m venv --without-pip .venv && .venv/bin/python m.py",
  },
  Rust: {
    programs: ["cargo"],
    files: {
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"',
      "src/main.rs": 'fn main() { println!("works"); }',
    },
    command: "cargo run --quiet --offline",
  },
  Java: {
    programs: ["javac"],
    files: { "A.java": 'class A { public static void main(String[] a) { System.out.println("works"); } }' },
    command: "javac A.java && java A",
  },
  C: {
    programs: ["make", "cc"],
    files: { Makefile: "run: a\n\t@./a", "a.c": '#include <stdio.h>\nint main() { puts("works"); }' },
    command: "make -s",
  },
};

for (const [name, { programs, files, command }] of Object.entries(PROJECTS)) {
  sandboxTest(`a project in ${name} builds and runs`, async (context) => {
    needs(context, ...programs);
    const box = await contained(scratch(), { realToolchains: true });
    for (const [file, content] of Object.entries(files)) put(`${box.project}/${file}`, content);
    expect(await box.run(command)).toMatchObject({ output: expect.stringMatching(/works\n$/), code: 0, notices: [] });
  });
}

sandboxTest("this project builds and is linted", async () => {
  const scene = scratch();
  const own = ["src", "components", "scripts", "bin", "package.json", "biome.json", "tsconfig.json", ".gitignore"];
  for (const name of own) fs.cpSync(`${ROOT}/${name}`, `${scene.project}/${name}`, { recursive: true });
  fs.symlinkSync(`${ROOT}/node_modules`, `${scene.project}/node_modules`);
  const box = await contained(scene);
  const { code, output } = await box.run("npm run build && node_modules/.bin/biome lint src/sandbox");
  expect(code, output).toBe(0);
  expect(fs.existsSync(`${scene.project}/dist/gate.js`)).toBe(true);
});

async function mockRegistry(scene) {
  put(`${scene.root}/package/package.json`, { name: "left", version: "1.0.0" });
  const tarball = execFileSync("tar", ["-czf", "-", "package"], { cwd: scene.root });
  const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
  const registry = await serve((request, response) => {
    const version = {
      name: "left",
      version: "1.0.0",
      dist: { tarball: `http://${request.headers.host}/left.tgz`, integrity },
    };
    const listing = { name: "left", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } };
    response.end(request.url.endsWith(".tgz") ? tarball : JSON.stringify(listing));
  });
  const host = `//registry.test:${registry.port}/`;
  put(`${scene.home}/.npmrc`, `registry=http:${host}\n${host}:_authToken=${CANARY}\naudit=false\n`);
  return registry;
}

for (const hasOverlays of [true, false]) {
  sandboxTest(
    `an install keeps its registry, and the next session's comes from the cache (overlays: ${hasOverlays})`,
    async () => {
      const scene = scratch();
      const { requests } = await mockRegistry(scene);
      put(`${scene.home}/.npm/_cacache/warm`, "warm");
      const programs = hasOverlays ? {} : { hasOverlays };
      const first = await contained(scene, { programs });
      const installed = await first.run("npm install left", { network: { decide: () => "allow" } });
      expect(installed.code, installed.output).toBe(0);
      expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
        ["/left", undefined],
        ["/left.tgz", undefined],
      ]);
      expect((await first.run("cat ~/.npm/_cacache/warm")).output === "warm").toBe(first.programs.hasOverlays);
      await first.sandbox.close();

      const second = await contained(scene, { programs });
      expect((await second.run("rm -r node_modules && npm ci")).code).toBe(0);
      expect([requests.length, fs.readdirSync(`${scene.project}/node_modules/left`)]).toEqual([2, ["package.json"]]);
      expect(fs.readdirSync(`${scene.home}/.npm`, { recursive: true })).toEqual(["_cacache", "_cacache/warm"]);
    },
  );
}

sandboxTest("npm looks for no update of itself, unless the user's own variable says so", async () => {
  const scene = scratch();
  const { requests } = await mockRegistry(scene);
  put(`${scene.project}/package.json`, {
    scripts: { check: "until test -e go; do sleep 0.05; done", brief: "sleep 1" },
  });
  const box = await contained(scene);
  const network = { decide: () => "allow" };
  expect([(await box.run("npm run brief", { network })).code, requests]).toEqual([0, []]);

  const running = box.run("npm run check", { network, env: { ...scene.env, NPM_CONFIG_UPDATE_NOTIFIER: "true" } });
  await expect.poll(() => requests.map(({ url }) => url)).toEqual(["/npm"]);
  put(`${scene.project}/go`, "");
  await running;
});

test.each([
  [
    `registry=https://me:${CANARY}@r.test/\n//r.test/:_authToken=${CANARY}\n//r.test:8/a/:_password="${CANARY}"\n_auth = ${CANARY}`,
    "registry=https://r.test/",
  ],
  [
    `[global]\nindex-url = https://${CANARY}@r.test/simple\n# password = ${CANARY}`,
    "[global]\nindex-url = https://r.test/simple",
  ],
  [
    `npmScopes:\n  a:\n    npmRegistryServer: "https://r.test"\n    npmAuthIdent: ${CANARY}`,
    'npmScopes:\n  a:\n    npmRegistryServer: "https://r.test"',
  ],
  [
    `[registries.a]\nindex = "sparse+https://r.test/"\ntoken = """\n${CANARY}\n"""`,
    '[registries.a]\nindex = "sparse+https://r.test/"\n',
  ],
  [`org.gradle.daemon=true\nsigning.password=a\\\n  ${CANARY}\nrepoApiKey=${CANARY}`, "org.gradle.daemon=true"],
  [
    `<settings><servers><server><password>${CANARY}</password></server></servers><mirrors/><a.token>${CANARY}</a.token></settings>`,
    "<settings><mirrors/></settings>",
  ],
  [
    `[url "https://x:${CANARY}@h.test/"]\n\tinsteadOf = ssh://git@h.test/`,
    '[url "https://h.test/"]\n\tinsteadOf = ssh://git@h.test/',
  ],
  [`---\nBUNDLE_GEMS__A__TEST: "me:${CANARY}"\nBUNDLE_JOBS: "4"`, '---\nBUNDLE_JOBS: "4"'],
])("a config keeps its settings and loses its credentials: %#", (config, expected) => {
  expect(withoutCredentials(config)).toBe(expected);
});

sandboxTest("a toolchain on PATH is there with its libraries, and without its neighbours", async () => {
  const scene = scratch();
  put(`${scene.home}/tools/bin/hello`, '#!/bin/sh\ncat "$(dirname "$0")/../lib/greeting"');
  put(`${scene.home}/tools/lib/greeting`, "hello\n");
  put(`${scene.home}/dotfiles/linked`, "#!/bin/sh\necho linked");
  for (const file of ["tools/notes", "tools/bin/.env", "dotfiles/notes"]) put(`${scene.home}/${file}`, CANARY);
  for (const file of ["tools/bin/hello", "dotfiles/linked"]) fs.chmodSync(`${scene.home}/${file}`, 0o755);
  fs.symlinkSync("../../dotfiles/linked", `${scene.home}/tools/bin/linked`);
  const box = await contained(scene, { env: { PATH: `${scene.home}/tools/bin:${scene.home}:${process.env.PATH}` } });
  expect((await box.run(`hello; linked; grep -rs ${CANARY} ~; touch ~/tools/bin/x 2>&-`)).output).toBe(
    "hello\nlinked\n",
  );
  expect(fs.existsSync(`${scene.home}/tools/bin/x`)).toBe(false);
});

sandboxTest("the private home lasts, and what a call leaves in it cannot break the next", async () => {
  const scene = scratch();
  const box = await contained(scene);
  await box.run(`echo kept > ~/.state; mv ~/.pi ~/.moved; ln -s ${scene.outside} ~/.pi; chmod 0 ~`);
  expect((await box.run("cat ~/.state ~/.pi/agent/skills/demo/SKILL.md")).output).toMatch(/^kept\n---/);
  expect([fs.existsSync(`${scene.home}/.state`), fs.readdirSync(scene.outside)]).toEqual([false, ["data.txt"]]);
});

sandboxTest("a command of a megabyte runs, with bash's own messages and exit codes", async () => {
  const box = await contained();
  expect((await box.run(`wc -c <<'END'\n${"x".repeat(1_000_000)}\nEND`)).output).toBe("1000001\n");
  expect(await box.run("true\nnope")).toMatchObject({
    code: 127,
    output: expect.stringMatching(/bash: line 2: nope: command not found/),
  });
  expect((await box.run("kill -TERM $$")).code).toBe(143);
  expect((await box.run("echo $0; exit 1", { shell: "/bin/sh" })).ending).toEqual({ kind: "exited", code: 1 });
});

sandboxTest("a name in /tmp means one file to contained calls and host calls", async () => {
  const box = await contained();
  const [inner, outer, other] = ["inner", "outer", "other"].map((name) => `/tmp/${basename(box.root)}-${name}`);
  onTestFinished(() => {
    for (const path of [inner, outer, other]) fs.rmSync(path, { recursive: true, force: true });
  });

  put(other, "another program's");
  await box.run(`mkdir ${inner} /tmp/jiti; echo one > ${inner}/a`);
  expect(read(`${inner}/a`)).toBe("one\n");
  const onHost = `cp -r ${inner} copy; echo two > ${outer}`;
  const ended = await box.sandbox.hostCallStarts(onHost);
  await ended(execFileSync("bash", ["-c", onHost], { cwd: box.project, encoding: "utf8" }));
  expect(fs.lstatSync(`${box.project}/copy`).isDirectory()).toBe(true);
  expect((await box.run(`cat ${inner}/a ${outer}; cat ${other} 2>&-; rm -r ${inner}`)).output).toBe("one\ntwo\n");
  expect(fs.lstatSync(inner, { throwIfNoEntry: false })).toBe(undefined);
  expect((await box.run(`echo mine > ${other}`)).notices).toEqual([{ kind: "temp-name-taken", path: other }]);
  expect(fs.lstatSync("/tmp/jiti", { throwIfNoEntry: false })?.isSymbolicLink()).not.toBe(true);

  const folder = box.sandbox.tempFolder;
  await box.sandbox.close();
  expect([fs.lstatSync(outer).isFile(), read(outer), read(other), fs.existsSync(folder)]).toEqual([
    true,
    "two\n",
    "another program's",
    false,
  ]);
});
