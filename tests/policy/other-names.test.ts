import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { piFoldersAt } from "../../src/config/locate.ts";
import { PolicyReader } from "../../src/config/reader.ts";
import { trust } from "../../src/edits/trust.ts";
import { judge } from "../../src/judge/judge.ts";
import { deniesOutright } from "../../src/policy/decide.ts";
import { decisive, wordWhy } from "../../src/wording/findings.ts";
import { bash, put, rule, scratch } from "../support/scratch.ts";
import { expectVerdicts, link, read, write } from "./verdicts.ts";

/** The same scene, for a Pi that works in another folder. */
function from(scene, cwd, environment = scene.env) {
  const reader = new PolicyReader(piFoldersAt(cwd, environment));
  const judged = (call, session) =>
    judge(scene.fill(typeof call === "string" ? bash(call) : call), reader, { now: 0, ...session }).verdict;
  const verdict = (call, session) => {
    const { decision, findings } = judged(call, session);
    return decision === "ask" && findings.some(({ firm }) => firm) ? "firm" : decision;
  };
  return { reader, judged, verdict };
}

describe("a place that is named through a link", () => {
  test.each([
    ["~/work/secrets/**", "{home}/work", "{project}"],
    ["$HOME/work/{a,secrets}/*.pem", "{home}/work", "../project"],
    ["${HOME}/{a,work}/secrets", "{home}/work", "{project}"],
    ["~/work/**/key.pem", "{home}/work", "{project}"],
    ["~/code/*/secrets", "{home}/code/shop", "{project}"],
    ["{outside}/a/b/key.pem", "{outside}/a/b", "../../project/secrets"],
    ["../outside/vault", "{outside}/vault", "{project}/secrets"],
    ["config/private/**", "{project}/config/private", "../secrets"],
    ["vault", "{project}/vault", "secrets"],
    ["**/vault/**", "{project}/vault", "secrets"],
    ["./server.pem", "{project}/server.pem", "secrets/key.pem"],
    ['"~/work/secrets" ', "{home}/work", "{project}"],
  ])("%s holds for the real path", (glob, path, target) => {
    const scene = scratch();
    scene.setGlobal([`deny read ${glob}`]);
    expect(scene.verdict("cat secrets/key.pem")).toBe("allow");
    link(scene.fill(path), scene.fill(target));
    expectVerdicts(scene, [
      ["deny", "cat secrets/key.pem"],
      ["deny", "grep -r x secrets"],
      ["allow", "cat README.md"],
    ]);
  });

  test("a link that is made, bent or removed in a folder long at rest counts at once", async () => {
    const scene = scratch();
    scene.setGlobal(["ask * ~/a/b/**"]);
    fs.mkdirSync(`${scene.home}/a`);
    const afterRest = async () => {
      await setTimeout(40);
      return scene.verdict(read("docs/guide.md"));
    };
    await afterRest();
    const policy = scene.reader.read();
    put(`${scene.home}/a/other`, "");
    expect(await afterRest()).toBe("allow");
    expect(scene.reader.read()).toBe(policy);
    link(`${scene.home}/a/b`, `${scene.outside}/hop`);
    await afterRest();
    link(`${scene.outside}/hop`, `${scene.project}/docs`);
    expect([scene.verdict(read("docs/guide.md")), await afterRest()]).toEqual(["ask", "ask"]);
    link(`${scene.outside}/hop`, `${scene.outside}/hop`);
    expect(scene.verdict(read("docs/guide.md"))).toBe("allow");
  });

  test("so do the rules of a project and an agent, and protected paths, but no allow", () => {
    const scene = scratch();
    for (const name of ["docs", "src", "build", "packages"]) link(`${scene.home}/${name}`, `${scene.project}/${name}`);
    scene.setGlobal(["allow write ~/packages"], "manual", { agents: { a: { rules: [rule("deny write ~/src")] } } });
    scene.setProject(["deny write ~/docs"], { protectedPaths: ["~/build/"] });
    const rows = [...["docs/a", "src/a", "build/a"].map((path) => ["deny", write(path)]), ["ask", write("packages/a")]];
    expectVerdicts(scene, rows, { agent: "a" });
  });

  test("a linked home folder", () => {
    const scene = scratch();
    link(`${scene.root}/me`, scene.home);
    scene.setGlobal([`deny read ${scene.root}/me/notes/**`], "bypass");
    expectVerdicts(from(scene, scene.project, { ...scene.env, HOME: `${scene.root}/me` }), [
      ["deny", "cat {home}/notes/a"],
      ["deny", "cat ~/notes/a"],
      ["deny", `touch ${scene.root}/me/.ssh/config`],
      ["allow", "cat ~/other"],
    ]);
  });

  test.each([
    ["{home}/.aws", "firm", "allow"],
    ["{home}/.config/gcloud", "firm", "allow"],
    ["{home}/.ssh", "firm", "deny"],
    ["{home}/.ssh/conf.d", "firm", "deny"],
  ])("the far end of %s is guarded", (path, onRead, onWrite) => {
    const scene = scratch();
    scene.setGlobal([], "acceptEdits");
    link(scene.fill(path), `${scene.project}/docs`);
    expect(scene.verdict("cat docs/guide.md")).toBe(onRead);
    expect(scene.verdict("echo > docs/guide.md") === "deny").toBe(onWrite === "deny");
    expect(scene.verdict("cat src/app.ts > src/b.ts")).toBe("allow");
  });

  test("the far end of a linked env file is secret and protected", () => {
    const scene = scratch();
    scene.setGlobal([], "acceptEdits");
    link(`${scene.project}/.env.local`, "docs/guide.md");
    expectVerdicts(scene, [
      ["firm", read("docs/guide.md")],
      ["deny", write("docs/guide.md")],
    ]);
  });
});

function withWorktrees(rules, mode, rest = {}) {
  const scene = scratch();
  scene.setGlobal(rules, mode, rest);
  scene.git("add", ".");
  scene.git("commit", "-qm", "one");
  scene.verdict("true");
  for (const path of ["trees/a", ".git/trees/b", "../outside/c"]) scene.git("worktree", "add", "-q", path);
  return scene;
}

describe("worktrees", () => {
  test("the project's rules and guards hold in one that lies inside it", () => {
    const rules = ["allow read secrets/public.pem", "deny read secrets/**", "allow write src/**"];
    const scene = withWorktrees([...rules, "deny write .git/trees/b/src/old/**"], "manual", {
      protectedPaths: ["docs/", "!docs/drafts/**", "build/out.js"],
    });
    expectVerdicts(scene, [
      ["deny", read("trees/a/secrets/key.pem")],
      ["deny", "grep -rh x trees/a/secrets"],
      ["allow", read("trees/a/secrets/public.pem")],
      ["allow", read("trees/secrets/key.pem")],
      ["allow", write("trees/a/src/new.ts")],
      ["allow", write(".git/trees/b/src/new.ts")],
      ["deny", write(".git/trees/b/src/old/a.ts")],
      ["deny", write(".git/trees/b/.git")],
      ["deny", write(".git/trees/b/.env")],
      ["deny", write(".git/trees/other")],
      ["deny", write("trees/a/build/out.js")],
      ["ask", write("trees/a/docs/drafts/a.md")],
      ["ask", write("{outside}/c/src/new.ts")],
      ["firm", "rm -r trees/a/.git"],
    ]);
    scene.git("worktree", "move", "trees/a", "trees/moved");
    expect(scene.verdict(read("trees/moved/secrets/key.pem"))).toBe("deny");
  });

  test("the main checkout can be closed while its worktrees stay open", () => {
    const scene = withWorktrees(["allow write trees/**", "deny write src/**"], "bypass");
    expectVerdicts(scene, [
      ["deny", write("src/a.ts")],
      ["allow", write("trees/a/src/a.ts")],
      ["allow", write("{outside}/c/src/a.ts")],
    ]);
  });

  test("from a worktree, restrictions hold in the other checkouts, and allows do not", () => {
    const scene = withWorktrees(["deny read secrets/**", "allow write src/**", "allow external_directory"], "manual");
    expectVerdicts(from(scene, `${scene.project}/trees/a`), [
      ["deny", read("{project}/secrets/key.pem")],
      ["deny", read("{outside}/c/secrets/key.pem")],
      ["allow", write("src/a.ts")],
      ["ask", write("{project}/src/a.ts")],
      ["firm", "cp ../../.env .env"],
      ["deny", "cp .env.example .env"],
      ["deny", "rm .git"],
    ]);
  });

  test("the operator may approve a copy of the env file into one, and no other write of it", () => {
    const scene = withWorktrees(["allow bash", "allow path .env"], "acceptEdits");
    expectVerdicts(scene, [
      ["firm", "cp .env trees/a/.env"],
      ["firm", "cp .env .git/trees/b/"],
      ["firm", "cat .env > trees/a/.env"],
      ["firm", "git worktree add trees/new && cp .env trees/new/.env"],
      ["deny", "git worktree add trees/new && cp trees/a/.env .env"],
      ["deny", "git worktree list && cp .env trees/new/.env"],
      ["deny", "cp .env packages/web/.env"],
      ["deny", "cp {outside}/.env trees/a/.env"],
      ["deny", "cp README.md trees/a/.env"],
      ["deny", "ls .env; echo > trees/a/.env"],
      ["deny", "cat trees/a/.env; echo > trees/a/.env"],
      ["deny", "cp .git/config trees/a/node_modules/config"],
    ]);
  });
});

describe("a child in another folder", () => {
  function family(rules, rest = {}) {
    const scene = scratch();
    scene.setGlobal([], "bypass");
    scene.setProject(rules, rest);
    const child = from(scene, scene.outside);
    return { scene, child, session: () => ({ now: 0, parentPolicies: [scene.reader.read()] }) };
  }

  test("is under its parent's denies and protected paths, from both roots", () => {
    const { child, session } = family(["allow bash rm tmp", "deny bash rm *", "deny read secrets/**", "deny edit"], {
      protectedPaths: ["db/schema.sql"],
    });
    const denied = [
      ...["rm a", "$TOOL a", "cat secrets/a", "cat {project}/secrets/key.pem", "grep -r x {project}/secrets/.."],
      ...[write("db/schema.sql"), write("{project}/db/schema.sql")],
    ];
    const rows = [...denied.map((call) => ["deny", call]), ["allow", "make"], ["allow", "cat {home}/secrets/a"]];
    expectVerdicts(child, rows, session());
    expect(child.verdict("rm a")).toBe("allow");
    expect(wordWhy(decisive(child.judged("rm a", session()).findings))).toBe(
      "project rule 2: rm *; set for the Pi that started this one",
    );
    expect(["edit", "read"].map((tool) => deniesOutright(tool, child.reader.read(), session()))).toEqual([true, false]);
  });

  test("gains nothing from its parent's allows, and is not held by its asks", async () => {
    const { scene, child, session } = family(["allow bash make *", "ask bash ls *", "deny bash git push *"]);
    await trust(scene.operator);
    scene.setGlobal([], "manual");
    const rows = [
      ["ask", "make"],
      ["allow", "ls"],
      ["firm", "git $WHAT"],
    ];
    expectVerdicts(child, rows, session());
    expect(child.verdict("git push", { ...session(), grants: [rule("allow bash git push")] })).toBe("deny");
  });

  test("keeps a deny that the parent's files dropped unaccepted, and is held by a broken one", async () => {
    const { scene, child, session } = family(["deny read secrets/**"]);
    await trust(scene.operator);
    scene.setProject([]);
    expect(["cat secrets/a", "ls"].map((call) => child.verdict(call, session()))).toEqual(["deny", "allow"]);
    put(`${scene.projectFolder}/permissions.json`, "{");
    expect(child.verdict("ls", session())).toBe("deny");
  });
});

test("a restricted link to the root of the disk restricts all that it leads to", () => {
  const scene = scratch();
  scene.setGlobal(["deny read host", "allow external_directory"]);
  expect(scene.verdict("cat {outside}/data.txt")).toBe("allow");
  fs.symlinkSync("/", `${scene.project}/host`);
  expect(scene.verdict("cat {outside}/data.txt")).toBe("deny");
});
