import type { SandboxObstacle } from "../model/containment.ts";
import type { Policy, Session } from "../model/policy.ts";
import { sandboxSetting } from "../policy/sandbox-setting.ts";
import { probeSandbox } from "../sandbox/linux/probe.ts";

/**
 * Outside Pi: the session for a call of `tool`, with whether the sandbox works. The first bash call starts one to find
 * out, unless it is off or the caller knows an obstacle.
 */
export function withSandbox(session: Session, tool: string, policy: Policy, known?: SandboxObstacle): Session {
  if (tool !== "bash" || sandboxSetting(policy, session) === "off") return session;
  const obstacle = known ?? probeSandbox({ cwd: policy.cwd, env: process.env }).obstacle;
  return { ...session, sandbox: obstacle ?? "available" };
}
