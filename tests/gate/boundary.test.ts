// external_directory, through the real handler.
import { describe, expect, test } from "vitest";
import { picks } from "../support/host.ts";
import { host, rule, scratch } from "../support/scratch.ts";

const INPUTS = {
  read: {},
  write: { content: "x" },
  edit: { edits: [{ oldText: "a", newText: "b" }] },
  find: { pattern: "*" },
  grep: { pattern: "x" },
  ls: {},
};

const OUTCOMES = {
  allow: { rules: ["allow external_directory"], result: "allow", resolution: "policy_allow" },
  deny: {
    rules: ["deny external_directory"],
    result: "deny",
    resolution: "policy_denied",
    message: /Denied by policy/,
  },
  approved: { choose: picks(/once/), result: "allow", resolution: "user_approved" },
  denied: { choose: picks(/^Deny$/), result: "deny", resolution: "user_denied", message: /operator said no.*way\.$/ },
  "denied with a reason": {
    choose: picks(/reason/),
    result: "deny",
    resolution: "user_denied",
    message: /Reason: Not there\.$/,
  },
  "nobody to ask": { result: "deny", resolution: "confirmation_unavailable", message: /nobody to ask/ },
};

async function check(scene, pi, call, { result, resolution, message = undefined }, surface) {
  const block = await pi.call(call);
  if (message) expect(block).toMatch(message);
  else expect(block).toBeUndefined();
  expect(scene.entries().at(-1)).toMatchObject({ v: 1, tool: call.tool, result, resolution, cwd: scene.project });
  expect(pi.seen.decisions.at(-1)).toMatchObject({
    surface,
    result,
    resolution: resolution.replace("policy_denied", "policy_deny"),
  });
  return block;
}

describe.each(Object.entries(INPUTS))("%s", (tool, input) => {
  test.each(Object.entries(OUTCOMES))("%s", async (_name, outcome) => {
    const scene = scratch();
    scene.setGlobal(outcome.rules ?? [], "acceptEdits");
    const pi = await host(scene, { choose: outcome.choose, reason: "Not there" });
    const path = `${scene.outside}/data.txt`;
    const free = { result: "allow", resolution: "policy_allow" };

    await check(scene, pi, { tool, input: { ...input, path: "src/app.ts" } }, free, tool);
    if (/find|grep|ls/.test(tool)) await check(scene, pi, { tool, input }, free, tool);
    await check(scene, pi, { tool: "bash", input: { command: "pwd", path } }, free, "bash");
    expect(pi.seen.dialogs).toEqual([]);

    const block = await check(scene, pi, { tool, input: { ...input, path } }, outcome, "external_directory");
    if (block) expect(block).toMatch(new RegExp(`^\\[gatehouse\\] .*Do not retry ${path} by another way`));
    expect(pi.seen.decisions.at(-1).value).toBe(path);
    expect(pi.seen.prompts).toHaveLength(outcome.choose ? 1 : 0);
    expect(scene.entries().filter(({ result }) => result === "ask")).toHaveLength(outcome.choose ? 1 : 0);
  });

  test("an agent's own rule overrides", async () => {
    const scene = scratch();
    scene.setGlobal(["deny external_directory"], "acceptEdits", {
      agents: { scout: { rules: [rule("allow external_directory {outside}/*")] } },
    });
    const pi = await host(scene);
    const call = { tool, input: { ...input, path: `${scene.outside}/data.txt` } };
    await check(scene, pi, call, OUTCOMES.deny, "external_directory");
    pi.sessionManager.appendCustomEntry("active_agent", { name: "scout" });
    await check(scene, pi, call, OUTCOMES.allow, "external_directory");
    expect(pi.seen.decisions.at(-1)).toMatchObject({
      agentName: "scout",
      origin: "global",
      matchedPattern: `${scene.outside}/*`,
    });
    pi.sessionManager.appendCustomEntry("active_agent", { name: null });
    await check(scene, pi, call, OUTCOMES.deny, "external_directory");
  });
});
