import { toEntry } from "../../src/log/entry.ts";

export const entry = (command, more = {}) =>
  toEntry({
    ...{
      session: "s",
      cwd: "/work/shop",
      agent: null,
      toolCallId: "c",
      tool: "bash",
      input: { command },
      mode: "manual",
    },
    ...{ result: "allow", resolution: "policy_allow", by: "policy", waitMs: 0, facts: [] },
    ...more,
  });

export const DENIED = { result: "deny", resolution: "policy_denied" };
