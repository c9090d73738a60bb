// The record stage. A ruling goes to the log, the session's counts and `pi.events`.
import type { EventBus } from "@earendil-works/pi-coding-agent";
import { wordFileError } from "../config/files.ts";
import type { PiFolders } from "../config/locate.ts";
import type { SecretWatch } from "../facts/secret-watch.ts";
import { type Happening, toEntry } from "../log/entry.ts";
import { outcomeLines } from "../log/outcomes.ts";
import { logFolder } from "../log/segments.ts";
import { LogWriter } from "../log/writer.ts";
import type { Ask, PiStatus } from "../model/ask.ts";
import { type LogEntry, letsRun } from "../model/entry.ts";
import type { Call } from "../model/fact.ts";
import type { CallOutcome, OutcomeLine } from "../model/outcome.ts";
import { agentOf } from "../model/policy.ts";
import type { Finding } from "../model/verdict.ts";
import { decisive, wordWhy } from "../wording/findings.ts";
import type { CallSource, Judgement, Ruling } from "./ruling.ts";

function subject({ tool, input }: Call, finding: Finding | undefined): { surface: string; value: string } {
  const outside = finding?.boundary && finding.fact.kind === "path" ? finding.fact.path : undefined;
  const value = outside ?? input.command ?? input.path ?? (tool === "skill" ? input.name : undefined);
  return { surface: outside ? "external_directory" : tool, value: typeof value === "string" ? value : tool };
}

/** A ruling, or an ask that has opened. */
type Step = Omit<Ruling, "resolution"> & Pick<LogEntry, "resolution">;

interface RecorderNeeds {
  piFolders: PiFolders;
  session: string;
  events: EventBus;
  secrets: SecretWatch;
  counts: PiStatus["counts"];
  onBlocked(ruling: Ruling): void;
  warn(message: string): void;
}

export class Recorder {
  /** Why the last entry could not be written. */
  problem: string | undefined;
  private readonly log: LogWriter;
  private readonly needs: RecorderNeeds;

  constructor(needs: RecorderNeeds) {
    this.log = new LogWriter(logFolder(needs.piFolders));
    this.needs = needs;
  }

  opened({ id }: Ask, judgement: Judgement, source: CallSource): void {
    const waiting = { call: judgement.call, judgement, resolution: "waiting", by: "policy" } as const;
    this.writeEntry(this.happeningOf(waiting, "ask", source, id));
  }

  /** Never throws. Returns the entry, if it could be written. */
  decided(ruling: Ruling, source: CallSource, id?: string): LogEntry | undefined {
    const runs = letsRun(ruling.resolution);
    const happening = this.happeningOf(ruling, runs ? "allow" : "deny", source, id);
    this.needs.counts[runs ? "allowed" : "denied"]++;
    const entry = this.writeEntry(happening);
    try {
      if (!runs) this.needs.onBlocked(ruling);
      this.emitDecision(happening);
    } catch {
      // Pi refuses to be used once the session has ended, which is one way for an ask to be withdrawn.
    }
    return entry;
  }

  /** Never throws. */
  ended(entry: LogEntry, outcome: CallOutcome): void {
    this.write(() => outcomeLines(entry, outcome, this.needs.secrets.known()));
  }

  prompted(ask: Ask): void {
    const finding = decisive(ask.findings);
    const message = finding ? wordWhy(finding) : "";
    this.needs.events.emit("permissions:ui_prompt", {
      requestId: ask.id,
      source: "tool_call",
      ...subject(ask, finding),
      agentName: ask.agent ?? null,
      message,
    });
  }

  close(): void {
    this.log.close();
  }

  private happeningOf(step: Step, result: LogEntry["result"], source: CallSource, id: string | undefined): Happening {
    const { call, judgement, reply } = step;
    return {
      id,
      session: this.needs.session,
      cwd: this.needs.piFolders.cwd,
      agent: agentOf(judgement?.session) ?? null,
      toolCallId: source.toolCallId,
      tool: call.tool,
      input: call.input,
      mode: judgement?.verdict.mode ?? null,
      facts: judgement?.verdict.findings ?? [],
      result,
      resolution: step.resolution,
      by: step.by,
      reason: step.reason,
      ask: reply?.ask?.id,
      waitMs: reply?.ask ? Date.now() - reply.ask.time : 0,
    };
  }

  private writeEntry(happening: Happening): LogEntry | undefined {
    return this.write(() => [toEntry(happening, this.needs.secrets.known())])?.[0];
  }

  /** Never throws: a log that cannot be written changes no verdict. */
  private write<Line extends LogEntry | OutcomeLine>(make: () => Line[]): Line[] | undefined {
    try {
      const lines = make();
      for (const line of lines) this.log.append(line);
      this.problem = undefined;
      return lines;
    } catch (error) {
      const problem = wordFileError(error);
      if (problem !== this.problem)
        this.needs.warn(`the log cannot be written: ${problem}. Calls are still judged, but not recorded.`);
      this.problem = problem;
      return undefined;
    }
  }

  private emitDecision(happening: Happening): void {
    const { result, resolution, agent, facts } = happening;
    const finding = decisive(facts);
    const rule = finding?.rule;
    const { surface, value } = subject(happening, finding);
    this.needs.events.emit("permissions:decision", {
      surface,
      value,
      result,
      resolution: resolution === "policy_denied" ? "policy_deny" : resolution,
      origin: rule?.scope ?? "builtin",
      agentName: agent,
      matchedPattern: rule ? (rule.match ?? rule.pattern ?? "*") : null,
    });
  }
}
