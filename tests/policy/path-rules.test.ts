import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { TEMP_FOLDER } from "../../src/judge/judge.ts";
import { decide } from "../../src/policy/decide.ts";
import { put, rule, scratch, sharedScratch } from "../support/scratch.ts";
import { expectVerdicts, link, read, write } from "./verdicts.ts";

const scene = sharedScratch();
const allowPattern = (tool, pattern) => ({ tool, pattern, decision: "allow" });

test.each([
  // A catch-all holds for its own tool.
  [["deny write"], "acceptEdits", write("a"), "deny"],
  [["ask read"], "acceptEdits", read("README.md"), "ask"],
  [["ask write"], "acceptEdits", write("a"), "allow"],
  [["allow bash"], "manual", write("a"), "ask"],
  [["allow bash"], "manual", "echo > a", "allow"],
  [["ask edit", "allow *"], "manual", "echo > a", "ask"],
  [["allow write", "deny edit"], "manual", "echo > a", "deny"],

  // An allow reaches outside only where it names the place.
  [["allow bash cat {outside}/*", "allow write"], "manual", "cat {outside}/data.txt; echo > {outside}/a", "ask"],
  [["allow bash {outside}/* *"], "manual", "{outside}/cat {outside}/data.txt", "ask"],
  [[allowPattern("read", "[^/]+\\.txt$")], "manual", read("{outside}/data.txt"), "ask"],
  [[allowPattern("write", "project/")], "manual", write("a"), "ask"],
  [["allow write **/*.md", "allow external_directory"], "manual", write("{outside}/a.md"), "ask"],
  [["allow external_directory .."], "manual", read("{outside}/data.txt"), "allow"],
  [["allow external_directory .."], "manual", read("/opt/data.txt"), "ask"],
  [["allow external_directory *.txt"], "manual", read("{outside}/data.txt"), "allow"],

  [["deny read *~"], "bypass", read("src/app.ts~"), "deny"],
  [["deny read ~"], "bypass", read("~/notes.md"), "deny"],
  [["deny read ~/../outside/**"], "bypass", read("{outside}/data.txt"), "deny"],
  [[`deny read 'a'.txt `], "bypass", read("'a'.txt"), "deny"],
  [["deny read \u00e9"], "bypass", read("e\u0301/a"), "deny"],
  [[], "manual", 'echo > "$NAME"-clone/.git/config', "firm"],
  [["allow bash"], "manual", "echo worktree add; cp .env packages/web/.env", "deny"],
  [[], "acceptEdits", write("src/echo/a.ts"), "allow"],
  [[], "acceptEdits", "rm README.md && rm-stale-branches", "ask"],
])("under %j in %s, %j: %s", (rules, mode, call, verdict) => {
  scene.setGlobal(rules, mode);
  expect(scene.verdict(call)).toBe(verdict);
});

test("a protected name is protected outside the project too", () => {
  scene.setGlobal([], "bypass", { protectedPaths: ["*.pem"] });
  expect(scene.verdict(write("{outside}/key.pem"))).toBe("deny");
});

test("with no checkpoint, a temporary file does not take a project's file along unasked", () => {
  scene.setGlobal([], "acceptEdits");
  const temporary = `${TEMP_FOLDER}/gatehouse-test-never-made`;
  const rows = [
    ["allow", `rm ${temporary}`],
    ["ask", `rm ${temporary} README.md`],
  ];
  expectVerdicts(scene, rows, { noCheckpoint: true });
});

test("acceptEdits asks before a write that another program would run, at home and through a link", () => {
  const own = scratch();
  own.setGlobal(["allow external_directory"], "acceptEdits");
  link(`${own.project}/hooks`, ".husky");
  const paths = [
    ...["hooks/pre-commit", ".cargo/config", "~/.config/git/config", "~/.config/fish/conf.d/a.fish"],
    ...["~/.config/autostart/a.desktop", "~/.config/systemd/user/a.service", "~/Library/LaunchAgents/a.plist"],
  ];
  expectVerdicts(own, [...paths.map((path) => ["ask", write(path)]), ["allow", write("~/.config/other/a")]]);
});

test("a policy folder is protected before it exists, and where it is a link", () => {
  const own = scratch();
  link(`${own.project}/packages/web/.pi/echo`, "../../../docs");
  const calls = ["rm -r ~/.pi/agent", write("packages/web/.pi/echo/state.json")];
  expectVerdicts(
    own,
    calls.map((call) => ["deny", call]),
    { mode: "bypass" },
  );
});

test.each([
  ["*.key", "{project}/docs/server.key", "../secrets/key.pem", "docs/server.key"],
  ["v*/key.pem", "{project}/vault", "secrets", "secrets/key.pem"],
  ["**/config/private", "{project}/config/private", "../secrets", "secrets/key.pem"],
  ["~/host/**/*.pem", "{home}/host", "/", "secrets/key.pem"],
])("deny read %s holds where %s is a link to %s", (glob, path, target, file) => {
  const own = scratch();
  own.setGlobal([`deny read ${glob}`]);
  link(own.fill(path), target);
  expectVerdicts(own, [
    ["deny", read(file)],
    ["allow", read("README.md")],
  ]);
});

test("an allow for the worktrees does not lift an earlier deny of the project inside them", () => {
  const own = scratch();
  own.setGlobal(["deny write src/**", "allow write trees/**"]);
  own.git("commit", "-qm", "one", "--allow-empty");
  own.git("worktree", "add", "-q", "trees/a");
  expectVerdicts(own, [
    ["deny", write("trees/a/src/a.ts")],
    ["allow", write("trees/a/docs/a.md")],
  ]);
});

test("on a disk that ignores case, a restriction holds in any capitals", () => {
  const own = scratch({ agentName: "work" });
  own.setGlobal(["deny write {Docs,Notes}/**", "deny write ~/Vault/**", "deny write ~/Private/**"], "bypass");
  link(`${own.home}/Vault`, `${own.project}/secrets`);
  const decisionOn = (path) => {
    const { facts, policy } = own.judged(write(path));
    const onSuchADisk = facts.facts.map((fact) => ({ ...fact, anyCase: true as const }));
    return decide({ ...facts, facts: onSuchADisk }, policy, { now: 0 }).decision;
  };
  const denied = ["DOCS/a", "SECRETS/a", "~/PRIVATE/a", "~/.PI/Work/Echo/state.json", "~/.PI/Work/Settings.json"];
  expect([...denied, "SRC/a"].filter((path) => decisionOn(path) !== "deny")).toEqual(["SRC/a"]);
});

describe("a folder that was searched before is judged anew", () => {
  async function atRest() {
    const own = scratch();
    put(`${own.project}/app/.env`, "");
    put(`${own.project}/app/main.ts`, "");
    // What was found is kept only for folders that have not just changed.
    await setTimeout(60);
    return own;
  }

  test("once a grant has ended", async () => {
    const own = await atRest();
    const sessions = [{ grants: [rule("allow path .env")] }, { grants: [] }];
    expect(sessions.map((session) => own.verdict("grep -r x app", session))).toEqual(["allow", "firm"]);
  });

  test("once a parent's project denies a file in it", async () => {
    const [own, parent] = [await atRest(), scratch()];
    const verdict = () => own.verdict("grep -r x src", { parentPolicies: [parent.reader.read()] });
    parent.setProject(["deny read other.ts"]);
    expect(verdict()).toBe("allow");
    parent.setProject(["deny read util.ts"]);
    expect(verdict()).toBe("deny");
  });
});
