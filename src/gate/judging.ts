// The judge stage: a call, against the policy on disk and what this Pi adds to it.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PiFolders } from "../config/locate.ts";
import { PolicyReader } from "../config/reader.ts";
import type { CallContext } from "../facts/call-context.ts";
import { callContextOf, judge } from "../judge/judge.ts";
import type { Lineage } from "../link/lineage.ts";
import { PLAN_TOOL } from "../model/ask.ts";
import type { SandboxObstacle } from "../model/containment.ts";
import type { Call, Facts } from "../model/fact.ts";
import type { Session } from "../model/policy.ts";
import { runningTimed } from "../policy/mode.ts";
import { sandboxSetting } from "../policy/sandbox-setting.ts";
import { AgentName } from "./agent-name.ts";
import { judgeConnection } from "./contained/connection.ts";
import { Inheritance } from "./inheritance.ts";
import type { Knowledge } from "./knowledge.ts";
import type { PiSession } from "./pi-session.ts";
import { asPlanHandOff } from "./plan-hand-off.ts";
import type { Judgement } from "./ruling.ts";

/** What an exact grant is kept under. The same input can come to mean other files, so the facts are part of it. */
export const grantKey = ({ tool, input }: Call, { facts }: Facts): string =>
  JSON.stringify([tool, input.command ?? input, facts]);

export class Judging {
  readonly reader: PolicyReader;
  readonly knowledge: Knowledge;
  readonly agentName = new AgentName();
  ownsPlanTool = false;
  sandboxObstacle: () => SandboxObstacle | undefined = () => ({ kind: "next-turn" });
  private readonly ctx: ExtensionContext;
  private readonly state: PiSession;
  private readonly inheritance: Inheritance;

  constructor(ctx: ExtensionContext, piFolders: PiFolders, state: PiSession, lineage: Lineage, knowledge: Knowledge) {
    this.ctx = ctx;
    this.state = state;
    this.reader = new PolicyReader(piFolders);
    this.knowledge = knowledge;
    this.inheritance = new Inheritance(lineage, this.reader);
  }

  session(): Session {
    const { mode, grantedRules, paused, noCheckpoint } = this.state;
    const now = Date.now();
    const inherited = this.inheritance.at(now);
    return {
      now,
      mode: mode ?? inherited.mode,
      inheritedMode: inherited.inheritedMode,
      parentPolicies: inherited.parentPolicies,
      grants: grantedRules,
      paused: paused || inherited.paused,
      noCheckpoint,
      ...this.agentName.find(this.ctx),
    };
  }

  judge(call: Call, given = this.session()): Judgement {
    const { reader, knowledge } = this;
    const policy = reader.read();
    const mayBeContained = call.tool === "bash" && sandboxSetting(policy, given) !== "off";
    const session: Session = mayBeContained ? { ...given, sandbox: this.sandboxObstacle() ?? "available" } : given;
    const { facts, verdict } =
      judgeConnection(call, policy, session) ?? judge(call, reader, session, knowledge, policy);
    const granted = !session.paused && this.state.hasGranted(() => grantKey(call, facts));
    const judgement = { call, session, policy, facts, verdict, granted };
    return call.tool === PLAN_TOOL && this.ownsPlanTool ? asPlanHandOff(judgement) : judgement;
  }

  contextOf(tool: string): CallContext {
    const { reader } = this;
    return callContextOf(tool, reader.read(), reader.guarded, this.session(), this.knowledge);
  }

  /** While each of these stays the same value, a waiting call need not be judged again. */
  basis(): unknown[] {
    const policy = this.reader.read();
    const { now, mode, inheritedMode, paused, noCheckpoint, parentPolicies = [] } = this.session();
    const timed = [policy.global, policy.project].map(({ state }) => runningTimed(state, now));
    return [policy, mode, inheritedMode, paused, noCheckpoint, this.state.grants, ...timed, ...parentPolicies];
  }
}
