import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { SecretWatch } from "../facts/secret-watch.ts";
import type { PiEnd } from "../link/pi-end.ts";
import { saveStatus } from "../link/roster.ts";
import type { PiStatus } from "../model/ask.ts";
import { agentOf, type Policy } from "../model/policy.ts";
import { modeInForce } from "../policy/mode.ts";
import { maskValue } from "../secrets/mask.ts";
import { Activity } from "./activity.ts";
import type { Judging } from "./judging.ts";
import type { PiSession } from "./pi-session.ts";

interface ReporterNeeds {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  state: PiSession;
  judging: Pick<Judging, "reader" | "session">;
  link: Pick<PiEnd, "name" | "tell">;
  logProblem(): string | undefined;
  /** The session of the Pi that started this one. */
  parent?(): string | undefined;
  sandbox?(): PiStatus["sandbox"];
  secrets?: Pick<SecretWatch, "known">;
}

function wordFooter({ mode, paused, logProblem, sandbox }: PiStatus, { problems }: Policy): string {
  const parts = [mode === "bypass" ? "BYPASS" : mode];
  if (sandbox === "on" && mode !== "bypass") parts.push("sandboxed");
  if (sandbox === "unavailable") parts.push("no sandbox");
  if (paused) parts.push("paused");
  if (problems.length > 0) parts.push("policy broken");
  if (logProblem) parts.push("no log");
  return `gate: ${parts.join(", ")}`;
}

/** Tells Pi's footer and the panes how this Pi stands. */
export class Reporter {
  readonly activity: Activity;
  private readonly needs: ReporterNeeds;
  private told = { status: "", footer: "", standing: "" };

  constructor(needs: ReporterNeeds) {
    this.needs = needs;
    this.activity = new Activity((text) => maskValue(text, [], needs.secrets?.known()));
    this.activity.noteBranchAt(needs.ctx.cwd);
  }

  status(policy = this.needs.judging.reader.read()): PiStatus {
    const { pi, ctx, state, judging, link, logProblem, parent, sandbox } = this.needs;
    const session = judging.session();
    return {
      id: link.name,
      pid: process.pid,
      session: ctx.sessionManager.getSessionId(),
      name: pi.getSessionName(),
      agent: agentOf(session),
      cwd: policy.cwd,
      headless: !ctx.hasUI,
      mode: modeInForce(policy, session).mode,
      ownMode: state.mode,
      until: state.until,
      paused: state.paused,
      counts: state.counts,
      grants: state.grants.map(({ id, label }) => ({ id, label })),
      logProblem: logProblem(),
      parent: parent?.(),
      sandbox: sandbox?.(),
      ...this.activity.forStatus(policy),
    };
  }

  changeState(state: "working" | "idle"): void {
    this.activity.noteState(state);
    this.publish();
    this.save();
  }

  /** For the Pis that this one has started, and for panes that open after it has gone. */
  save(): void {
    const policy = this.needs.judging.reader.read();
    if (this.activity.hasWorked) saveStatus(policy.agentDir, this.status(policy));
  }

  /** Sends only what has changed. */
  publish(): void {
    const { ctx, judging, link } = this.needs;
    const policy = judging.reader.read();
    const status = this.status(policy);
    const standing = JSON.stringify([status.ownMode, status.until, status.paused]);
    const now = { status: JSON.stringify(status), footer: wordFooter(status, policy), standing };
    if (now.standing !== this.told.standing) this.save();
    if (now.status !== this.told.status) link.tell({ type: "status", status });
    if (now.footer !== this.told.footer && ctx.hasUI) ctx.ui.setStatus("gatehouse", now.footer);
    this.told = now;
  }
}
