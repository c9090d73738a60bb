import { expect, test } from "vitest";
import { containmentOf, decideNetwork } from "../../src/policy/containment.ts";
import { put, rule, scratch, sharedScratch } from "../support/scratch.ts";

const scene = sharedScratch();
put(`${scene.project}/.gitignore`, ".env\nprod.tfvars\n");
put(`${scene.project}/prod.tfvars`, "size = 1\n");

const available = { sandbox: "available" };
const MAKE_ON_HOST = { ...rule("allow bash make *"), sandbox: false };
const outcome = ({ verdict }) => `${verdict.decision} ${verdict.runs}`;

test.each([
  [[], "npx prisma migrate reset", "ask contained"],
  [[], "bundle exec rails db:drop", "ask contained"],
  [[], "sort -o .envrc README.md", "ask contained"],
  [["allow bash some-runner *", MAKE_ON_HOST], "some-runner sh -c make", "allow contained"],
])("under %j in acceptEdits, %s: %s", (rules, command, wanted) => {
  scene.setGlobal(rules, "acceptEdits");
  expect(outcome(scene.judged(command, available))).toBe(wanted);
});

test("a firm ask stays firm when its command would also leave the sandbox", () => {
  scene.setGlobal(["deny bash make deploy", "allow bash"]);
  expect(scene.verdict("make $TASK && git commit -m a", available)).toBe("firm");
});

test("neither a clone's files nor a personal file take a call out of the sandbox", () => {
  const changes = [
    (own) => put(`${own.projectFolder}/state.json`, { mode: "bypass" }),
    (own) => own.setProject([], { sandbox: "off" }),
    (own) => put(`${own.reader.project.personalFolder}/permissions.json`, { sandbox: "off" }),
  ];
  const outcomes = changes.map((change) => {
    const own = scratch();
    change(own);
    return outcome(own.judged("ls", available));
  });
  expect(outcomes).toEqual(["allow contained", "allow contained", "allow contained"]);
});

test("a call with a part that runs unasked sees no env files, though a rule names its command", () => {
  scene.setGlobal(["allow bash make *"], "acceptEdits");
  const sees = (command) => containmentOf(scene.judged(command, available).verdict).seesEnvFiles;
  expect(["make", "make; $TOOL"].map(sees)).toEqual([true, false]);
});

test.each([
  ["docs", {}, ["read", "write"]],
  ["docs", { claimedAgents: ["reviewer"] }, ["read"]],
  ["prod.tfvars", {}, ["read"]],
  ["secrets/id_rsa", {}, ["read"]],
  ["~/.aws/credentials", {}, ["read"]],
])("a call that needs %s, in the session %j, may %j it", (need, session, accesses) => {
  scene.setGlobal(["allow path prod.tfvars"], "manual", { agents: { reviewer: { rules: [rule("deny write docs")] } } });
  const call = { tool: "bash", input: { command: "make", needs: [need] } };
  const { paths } = containmentOf(scene.judged(call, { ...available, ...session }).verdict);
  expect(paths.filter(({ needed }) => needed).map(({ access }) => access)).toEqual(accesses);
});

const ANY_HOST = "allow network";

test.each([
  [["deny network a.test.", ANY_HOST], "make", "a.test", "deny"],
  [["deny network https://a.test/some/page", ANY_HOST], "make", "a.test", "deny"],
  [[{ tool: "network", pattern: "\\.test$", decision: "deny" }, ANY_HOST], "make", "a.test", "deny"],
  [["deny network [2001:db8::1]:443", ANY_HOST], "make", "2001:db8::1", "deny"],
  [["deny network [::1]:443"], "tool localhost:443", "localhost", "deny"],
  [[], "tool https://[2001:db8::1]/x", "2001:db8::1", "allow"],
  [[], "tool https://[2001:db8::1]/x", "2001:db8::2", "ask"],
])("under %j, a connection by %s to port 443 of %s: %s", (rules, command, host, decision) => {
  scene.setGlobal(rules);
  const { verdict, policy } = scene.judged(command, available);
  expect(decideNetwork({ host, port: 443 }, verdict, policy, { now: 0 }).decision).toBe(decision);
});

test("a contained call may list /tmp, which is its own, but not remove it", () => {
  scene.setGlobal(["allow bash"], "acceptEdits");
  expect(scene.verdict("ls /tmp", available)).toBe("allow");
  expect(scene.verdict("rm -r /tmp", available)).toMatch(/firm|deny/);
});
