// A project's allow comes before a global ask, but one that was offered must not lift it, however it is spelt.
import { expect, test } from "vitest";
import { offerFor } from "../../src/advice/offer-for-ask.ts";
import { saveOffered } from "../../src/edits/rules.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  ["npm install left-pad *", "npm i lodash", "npm i left-pad"],
  ["npm i left-pad *", "npm install lodash", "npm install left-pad"],
  ["pip install --pre *", "pip3 install requests", "pip3 install --pre requests"],
  ["make --jobs *", "make test", "make test --jobs 9"],
  ["go -race *", "go test ./a", "go test -race ./a"],
  ["git --amend *", "git add .", "git commit --amend"],
  ["/--amend/", "git add .", "git commit --amend"],
  ["/-race/", "go test ./a", "go test -race ./a"],
  ["/^go (test|run) -race/", "go test ./a", "go test -race ./a"],
  ["* --update-snapshots *", "npm run e2e", "npm run e2e -- --update-snapshots"],
  ["git commit *", "git add .", "git commit -m x"],
  ["mypy --install-types *", "pytest -q", "mypy --install-types"],
  [".venv/bin/mypy *", "pytest -q", ".venv/bin/mypy src"],
  ["poetry *", "pytest -q", "poetry run pytest"],
  ["pip3 list *", "ruff check", "pip list"],
  ["/usr/local/bin/go test -race *", "go test ./a", "go test -race ./a"],
  ["Go test -race *", "go test ./a", "go test -race ./a"],
  ["'go' test -race *", "go test ./a", "go test -race ./a"],
  ["yarn run build --prod *", "yarn build", "yarn build --prod"],
  ["pnpm build --prod *", "pnpm --filter web build", "pnpm --filter web build --prod"],
])("the ask on %s holds after the offer for %s is saved", async (ask, offered, asked) => {
  const scene = scratch();
  scene.setGlobal([`ask bash ${ask}`]);
  const ruleSays = () => scene.judged(asked).verdict.findings[0].rule?.decision;
  expect(ruleSays()).toBe("ask");
  await saveOffered(scene.operator, "project", offerFor(scene.judged(offered), { now: 0 }).rules);
  expect([scene.verdict(offered), ruleSays()]).toEqual(["allow", "ask"]);
});

test("the exact offer for the asked command lifts the ask for it alone, though it goes below the wide one", async () => {
  const scene = scratch();
  scene.setGlobal(["ask bash go test -race *"]);
  for (const command of ["go test ./a", "go test -race ./a"])
    await saveOffered(scene.operator, "project", offerFor(scene.judged(command), { now: 0 }).rules);
  expect(["go test -race ./a", "go test -race ./b"].map((command) => scene.verdict(command))).toEqual(["allow", "ask"]);
});

test("a family that was granted for the session lifts no ask rule", () => {
  const scene = scratch();
  scene.setProject(["ask bash git commit --amend *"]);
  const grants = offerFor(scene.judged("git add ."), { now: 0 }).rules.map(({ rule }) => rule);
  const verdicts = ["git commit -m x", "git commit --amend"].map((command) => scene.verdict(command, { grants }));
  expect(verdicts).toEqual(["allow", "ask"]);
});

const onPath = (tool, path) => ({ tool, input: { path, content: "" } });
const inChannel = (channel) => ({ tool: "mcp__chat__history", input: { channel } });

test.each([
  ["write src/billing/**", onPath("write", "src/a.ts"), onPath("write", "src/billing/a.ts")],
  ["write *.sql", onPath("write", "src/a.ts"), "echo x > src/a.sql"],
  ["read *.csv", onPath("read", "{outside}/data.txt"), onPath("read", "{outside}/pay.csv")],
  ["mcp__chat__history *private*", inChannel("general"), inChannel("private")],
])("the ask on %s holds after a folder or a whole tool is allowed", async (ask, offered, asked) => {
  const scene = scratch();
  scene.setGlobal([`ask ${ask}`]);
  await saveOffered(scene.operator, "project", offerFor(scene.judged(offered), { now: 0 }).rules);
  expect([offered, asked].map((call) => scene.verdict(call))).toEqual(["allow", "ask"]);
});
