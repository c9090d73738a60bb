// The run stage: what the gate does for a call from its clearance to its result.

import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { SecretWatch } from "../facts/secret-watch.ts";
import { type LeftOutPath, secretPathsAmong } from "../model/checkpoint.ts";
import type { LogEntry } from "../model/entry.ts";
import { messageOf } from "../model/errors.ts";
import type { Call } from "../model/fact.ts";
import { isObject } from "../model/json.ts";
import type { CallOutcome } from "../model/outcome.ts";
import { maskResultValue, maskUpdate } from "../secrets/results.ts";
import type { SecretValues } from "../secrets/values.ts";
import { wordWithheld } from "../wording/block-message.ts";
import type { Checkpointing } from "./checkpointing.ts";
import { filterHits, makeHeadroom } from "./grep-filter.ts";
import { HiddenFiles } from "./hidden-files.ts";
import type { Judging } from "./judging.ts";
import { maskSavedOutput, savedOutputIn, showsApprovedSecret } from "./masking.ts";
import { filterOtherHits } from "./other-grep-filter.ts";
import type { OwnTemp } from "./own-temp.ts";
import type { CallSource, Ruling } from "./ruling.ts";
import { secretsReadIn } from "./secrets-read.ts";
import { endingOf, outputOf, type ToolEnd } from "./tool-ending.ts";

type ToolOutput = Pick<ToolResultEventResult, "content" | "details" | "structuredContent">;

/** A call that was cleared and has not ended. */
export interface RunningCall {
  /** Of its log entry and its checkpoint. */
  id: string;
  source: CallSource;
  ruling: Ruling;
  clearedAt: number;
  /** What its checkpoint could not keep. */
  leftOut: LeftOutPath[];
  /** For the sandbox to fill in while the call runs. */
  contained: Pick<CallOutcome, "ran" | "hosts" | "refused">;
  /** The entry that allowed it. */
  entry?: LogEntry;
  /** Once it has ended. */
  outcome?: CallOutcome;
  /** For Pi's own grep: the limit that was asked for, before it was raised. */
  grepLimit?: number | undefined;
  /** Learnt from its updates, since a result that is an error does not carry it. */
  savedOutput?: string | undefined;
}

interface RunningNeeds {
  judging: Pick<Judging, "contextOf" | "knowledge">;
  secrets: SecretWatch;
  checkpointing: Pick<Checkpointing, "renew" | "finish">;
  ownTemp: Pick<OwnTemp, "learn">;
  /** A call of this tool has been cleared, or has ended. */
  onChange(tool: string): void;
  onCleared(ruling: Ruling): void;
}

const textOutput = (text: string): ToolOutput => ({ content: [{ type: "text", text }], details: {} });

export class Running {
  private readonly calls = new Map<string, RunningCall>();
  /** The calls of this turn whose results may show a secret. */
  private readonly unmasked = new Set<string>();
  private readonly needs: RunningNeeds;

  constructor(needs: RunningNeeds) {
    this.needs = needs;
  }

  get rulings(): Ruling[] {
    return [...this.calls.values()].map(({ ruling }) => ruling);
  }

  get(toolCallId: string): RunningCall | undefined {
    return this.calls.get(toolCallId);
  }

  /** Before the tool starts, and again if an extension changes the call. `input` is what the tool will get. */
  prepare(id: string, source: CallSource & { toolCallId: string }, ruling: Ruling, input: Call["input"]): RunningCall {
    const { toolCallId, parentCallId } = source;
    const { judging, onChange, onCleared } = this.needs;
    const earlier = this.calls.get(toolCallId);
    const needsHeadroom = !earlier && ruling.call.tool === "grep" && judging.knowledge.isBuiltIn("grep");
    const call = earlier ?? { id, source, ruling, clearedAt: Date.now(), leftOut: [], contained: {} };
    call.ruling = ruling;
    if (needsHeadroom) call.grepLimit = makeHeadroom(input);
    this.calls.set(toolCallId, call);
    // A codemode script passes on what its calls return.
    if (showsApprovedSecret(ruling)) this.unmasked.add(toolCallId).add(parentCallId ?? toolCallId);
    else this.unmasked.delete(toolCallId);
    onChange(ruling.call.tool);
    onCleared(ruling);
    return call;
  }

  /** For the other calls of the message that a call is in. None of them has started. */
  async renewCheckpoints(besideId: string): Promise<void> {
    for (const call of this.calls.values()) {
      if (call.id === besideId || call.source.parentCallId !== undefined) continue;
      const begun = await this.needs.checkpointing.renew(call.id);
      if (begun?.kind === "kept") call.leftOut = begun.leftOut;
    }
  }

  /** Pi takes no answer to an update, but sends on the same object. */
  screenUpdate(toolCallId: string, partialResult: unknown): void {
    if (!isObject(partialResult) || this.unmasked.has(toolCallId)) return;
    const call = this.calls.get(toolCallId);
    if (call) call.savedOutput ??= savedOutputIn(partialResult.details);
    Object.assign(partialResult, maskUpdate(partialResult, this.secretsAround(call)));
  }

  /** After the tool has run, and before the model or the session file gets its result. Never rejects. */
  async screenResult(event: ToolResultEvent): Promise<ToolResultEventResult | undefined> {
    const { toolCallId, toolName, content, details, structuredContent } = event;
    const given: ToolOutput = { content, details, structuredContent };
    try {
      const filtered = (toolName === "grep" && this.withoutHiddenHits(event)) || given;
      const screened = this.unmasked.has(toolCallId) ? filtered : await this.masked(toolCallId, filtered);
      return screened === given ? undefined : screened;
    } catch (error) {
      return { ...textOutput(wordWithheld(messageOf(error))), isError: true };
    }
  }

  /** The last look at a result, after the extensions that load later have had theirs. */
  screenMessage<Message extends { toolCallId: string }>(message: Message): Message {
    if (this.unmasked.has(message.toolCallId)) return message;
    return maskResultValue(message, this.needs.secrets.known());
  }

  /** Pi is done with the call, whether it ran or not. */
  async end(end: ToolEnd): Promise<RunningCall | undefined> {
    const { checkpointing, ownTemp, onChange } = this.needs;
    const call = this.calls.get(end.toolCallId);
    if (!call) return undefined;
    this.calls.delete(end.toolCallId);
    onChange(call.ruling.call.tool);
    const { facts, verdict } = call.ruling.judgement ?? {};
    const hasRun = end.durationMs !== undefined;
    if (hasRun && facts) ownTemp.learn(facts.facts, () => outputOf(end), call.clearedAt);
    const changes = await checkpointing.finish(call.id);
    call.outcome = { ...endingOf(end), ran: hasRun ? verdict?.runs : undefined, ...call.contained, ...changes };
    return call;
  }

  /** For a call whose end nobody will tell. */
  forget(toolCallId: string): void {
    this.calls.delete(toolCallId);
  }

  endTurn(): void {
    this.unmasked.clear();
  }

  private async masked(toolCallId: string, output: ToolOutput): Promise<ToolOutput> {
    const call = this.calls.get(toolCallId);
    const masked = maskResultValue(output, this.secretsAround(call));
    const saved = savedOutputIn(output.details) ?? call?.savedOutput;
    if (saved) await maskSavedOutput(saved, this.needs.secrets);
    return masked;
  }

  /** With those of the files that the call reads, and of all that its snapshot came across, however deep. */
  private secretsAround(call: RunningCall | undefined): SecretValues {
    const { secrets } = this.needs;
    secrets.watch(secretsReadIn(call?.ruling.judgement?.verdict.findings ?? []));
    secrets.watch(secretPathsAmong(call?.leftOut ?? []));
    return secrets.current();
  }

  /** Undefined if the result can stay as it is. */
  private withoutHiddenHits({ toolCallId, input, content, isError }: ToolResultEvent): ToolOutput | undefined {
    const { judging } = this.needs;
    const output = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    const files = new HiddenFiles(judging.contextOf("grep"), input.path);
    if (judging.knowledge.isBuiltIn("grep")) {
      const limit = this.calls.get(toolCallId)?.grepLimit ?? Number.POSITIVE_INFINITY;
      return isError ? undefined : textOutput(filterHits(files, limit, output));
    }
    const kept = filterOtherHits(files, output);
    return kept === output ? undefined : textOutput(kept);
  }
}
