import fs from "node:fs";
import { expect, test } from "vitest";
import { Checkpoints } from "../../src/checkpoints/checkpoints.ts";
import { recoveryOf, recoveryOfFile } from "../../src/checkpoints/recovery.ts";
import { COMMIT, ok, project } from "./project.ts";

const FILES = {
  ".gitignore": "dist/\ndata/\n*.log\n.env\n*.tfvars\n/target\n",
  "src/a.ts": "source",
  "src/__pycache__/a.pyc": "unwanted",
  "src/target/kept.rs": "source",
  "build/script.sh": "not ignored",
  "dist/out.js": "unwanted",
  "dist/tracked.js": "tracked",
  "target/x": "unwanted",
  "node_modules/x/index.js": "unwanted",
  ".venv/pyvenv.cfg": "unwanted",
  ".venv/.gitignore": "*",
  "debug.log": "unwanted",
  "data/notes": "ignored work",
  "data/big.db": "unwanted".repeat(200),
  ".env": "A=unwanted",
  "a.tfvars": "unwanted",
  ".env.test": "A=committed",
  ".env.edited": "A=committed too",
  "old/wip": "unwanted",
  ".pi/echo/state.json": "unwanted",
};

function mixed() {
  const p = project(FILES, { limits: { fileBytes: 1000 } });
  p.sh(`git add -f dist/tracked.js .env.test .env.edited; ${COMMIT.replace("git add -A && ", "")}`);
  p.sh("git init -q old; echo B=unwanted >> .env.edited");
  return p;
}

const told = (recovery) =>
  recovery.kind === "lost" ? recovery.lost.map(({ reason }) => reason).join() : recovery.kind;

test("the verdict's answer for each kind of path", () => {
  const p = mixed();
  const expected = {
    ...Object.fromEntries(
      ["src", "build", "dist/tracked.js", "data/notes", ".env.test", "absent"].map((name) => [name, "recoverable"]),
    ),
    ...Object.fromEntries(
      ["dist/out.js", "target", "node_modules/x", ".venv", "debug.log"].map((name) => [name, "disposable"]),
    ),
    ...{ data: "large-file", ".env": "secret", "a.tfvars": "secret", ".env.edited": "secret", ".pi": "policy" },
    ...{ old: "repository", "old/wip": "repository", ".git/HEAD": "repository" },
  };
  const names = Object.keys(expected);
  const answers = recoveryOf(
    names.map((name) => `${p.root}/${name}`),
    p.checkpoints.project,
  );
  expect(Object.fromEntries(names.map((name, at) => [name, told(answers[at])]))).toEqual(expected);
  expect(told(recoveryOf([p.top], p.checkpoints.project)[0])).toBe("outside-project");
  expect(told(recoveryOfFile(`${p.root}/old/wip`, p.checkpoints.project))).toBe("recoverable");
});

test("a snapshot keeps exactly what the verdict calls recoverable, and names the rest that is of worth", async () => {
  const p = mixed();
  const names = Object.keys(FILES);
  const answers = recoveryOf(
    names.map((name) => `${p.root}/${name}`),
    p.checkpoints.project,
  );
  const call = await p.call("find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +");
  expect(p.stored()).not.toContain("unwanted");
  expect(call.unprotected.map(({ path }) => path.slice(p.root.length + 1)).sort()).toEqual([
    ".env",
    ".env.edited",
    ".git",
    ".pi/echo",
    "a.tfvars",
    "data/big.db",
    "old",
  ]);
  ok(await p.revert(call));
  const back = names.filter((name) => fs.existsSync(`${p.root}/${name}`));
  expect(back).toEqual(names.filter((_, at) => answers[at].kind === "recoverable"));
});

test("outside git, only names that nobody works under are left out", async () => {
  const p = project({ "dist/a": "kept", "node_modules/a": "unwanted", "a.log": "kept" }, { git: false });
  ok(await p.revert(await p.call("rm -r ./*")));
  expect(Object.keys(p.state())).toEqual(["a.log", "dist/", "dist/a"]);
});

test("a project past a limit, or the home folder, is refused, while a file tool still works", async () => {
  const p = project({ a: "x".repeat(100), b: "x" }, { limits: { projectBytes: 50 } });
  for (const checkpoints of [p.checkpoints, p.open({ root: p.top })]) {
    expect(await checkpoints.begin({ id: "x", agent: "a", project: true })).toMatchObject({ cause: "too-large" });
    expect(checkpoints.problem.cause).toBe("too-large");
  }
  ok(await p.revert(await p.call("rm b", { files: [`${p.root}/b`] })));
  expect(p.read("b")).toBe("x");
});

test.each([
  [{ calls: 4 }, 3],
  [{ storeBytes: 500_000 }, 2],
])("pruning to %j keeps the newest calls whole and drops the others' contents", async (limits, left) => {
  const p = project({}, { limits });
  for (let n = 1; n <= 6; n++) await p.call(`echo version-${n} > a; head -c 100000 /dev/urandom >> a`);
  ok(await p.checkpoints.prune());
  const { calls } = ok(await p.checkpoints.calls());
  expect(calls.length).toBeGreaterThanOrEqual(left);
  expect(p.stored()).not.toContain("version-1");
  expect(Checkpoints.usage(p)[0]).toMatchObject({ root: p.root, calls: calls.length });
  expect(Checkpoints.usage(p)[0].bytes).toBeLessThan(500_000);
  ok(await p.revert(calls));
  expect(p.read("a")).toMatch(new RegExp(`^version-${6 - calls.length}`));
});

test("old calls go, and so does the store of a project past the limit for all", async () => {
  const p = project({ a: "1" }, { limits: { ageMs: 60_000, allStoresBytes: 1 } });
  const call = await p.call("echo 2 > a");
  const calls = `${p.sh(`echo ${p.agentDir}/*/checkpoints/project-*`).trim()}/calls`;
  fs.renameSync(`${calls}/${fs.readdirSync(calls)[0]}`, `${calls}/1+2+${call.id}.json`);
  fs.mkdirSync(`${p.top}/second`);
  ok(await p.checkpoints.prune());
  expect(await p.revert(call)).toMatchObject({ cause: "unknown-call" });
  ok(await p.open({ root: `${p.top}/second` }).prune());
  expect(Checkpoints.usage(p)).toEqual([]);
  ok(await p.revert(await p.call("rm a")));
  expect(p.read("a")).toBe("2\n");
});

const modesIn = (p) => p.sh("ls -ld a .env .git node_modules | cut -c1-10");

test.each(["chmod -R 777 .", "chmod -R a-w ."])(
  "after `%s`, what is left out gets its own mode back",
  async (script) => {
    const p = project({ a: "1", ".env": "A=unwanted", "node_modules/x": "" });
    p.sh("chmod 600 .env");
    const before = modesIn(p);
    const call = await p.call(script);
    const after = modesIn(p);
    const { notRestored } = ok(await p.revert(call, { id: "back" }));
    expect(modesIn(p)).toBe(before);
    // The modes inside these are in no checkpoint.
    expect(notRestored.map(({ path }) => path.slice(p.root.length + 1))).toEqual([".git", "node_modules"]);
    ok(await p.revert({ id: "back" }));
    expect(modesIn(p)).toBe(after);
    p.sh("chmod -R u+w .");
    expect(p.stored()).not.toContain("unwanted");
  },
);

test("a left-out file keeps a mode that it was given later, and one that was rewritten too is named", async () => {
  const p = project({ ".env": "A=b", ".env.local": "A=b" });
  p.sh("chmod 600 .env .env.local");
  const call = await p.call("chmod 666 .env .env.local; echo C=d >> .env.local");
  p.sh("chmod 400 .env");
  expect(ok(await p.revert(call)).notRestored).toHaveLength(2);
  expect(p.state()).toEqual({ ".env": "400 A=b", ".env.local": "600 A=bC=d\n" });
});

// Root reads whatever the mode.
test.skipIf(process.getuid() === 0)("files that a call made unreadable come back once they are opened", async () => {
  const p = project({ "d/f": "1", "d/e/g": "2" });
  const before = p.state();
  const call = await p.call("chmod 000 d/e/g d/f d/e");
  const { conflicts } = await p.revert(call);
  p.sh("chmod -R u+rX d");
  expect(conflicts.map(({ cause }) => cause)).toEqual(["unreadable", "unreadable"]);
  ok(await p.revert(call));
  expect(p.state()).toEqual(before);
});

test("a folder that was removed outside the project is not passed off as restored", async () => {
  const p = project();
  p.sh("mkdir ../other; echo 1 > ../other/a");
  const call = await p.call("rm -r ../other", { files: [`${p.top}/other`] });
  expect(ok(await p.revert(call))).toMatchObject({
    changes: [],
    notRestored: [{ before: { reason: "outside-project" } }],
  });
});

test("logs are disposable, but results that lie among them are not", () => {
  const p = project({
    ".gitignore": "log/\nlogs/\n",
    ...{ "log/development.log": "", "log/old/app.log.1.gz": "", "log/.keep": "" },
    ...{ "logs/train.log": "", "logs/run1/model.pt": "" },
  });
  const paths = ["log", "logs/train.log", "logs", "logs/run1/model.pt"].map((name) => `${p.root}/${name}`);
  expect(recoveryOf(paths, p.checkpoints.project).map(told)).toEqual([
    "disposable",
    "disposable",
    "among-logs",
    "among-logs",
  ]);
});
