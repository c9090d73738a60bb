// The stages for one `tool_call` event.

import type { ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { newId } from "../log/entry.ts";
import type { CheckpointFailure } from "../model/checkpoint.ts";
import type { Call } from "../model/fact.ts";
import { type Asking, nobodyToAsk } from "./asking.ts";
import { type Checkpointing, withFailure } from "./checkpointing.ts";
import { confirm } from "./confirm.ts";
import type { HeldCall } from "./held-call.ts";
import type { Judging } from "./judging.ts";
import type { Stages } from "./pass-call.ts";
import type { Recorder } from "./recorder.ts";
import { blockMessageOf, type CallSource, type Judgement, type Reply, type Ruling } from "./ruling.ts";
import type { Running, RunningCall } from "./running.ts";
import type { Siblings } from "./siblings.ts";

export interface StageParts {
  judging: Pick<Judging, "judge" | "session">;
  asking: Pick<Asking, "ask" | "asks">;
  running: Pick<Running, "prepare" | "get" | "renewCheckpoints" | "end" | "forget">;
  checkpointing: Pick<Checkpointing, "begin" | "willCover" | "hasSnapshot" | "lastFailure">;
  recorder: Pick<Recorder, "decided" | "ended">;
}

export class ToolCallStages implements Stages {
  /** Of the log entry that decides the call, and of its checkpoint. */
  private readonly id = newId();
  private readonly source: CallSource & { toolCallId: string };
  /** What the tool will get. */
  private readonly input: Call["input"];
  private readonly held: HeldCall;
  private readonly siblings: Siblings;
  private readonly parts: StageParts;
  private failure: CheckpointFailure | undefined;
  private hasAsked = false;

  constructor(
    event: ToolCallEvent,
    signal: AbortSignal | undefined,
    held: HeldCall,
    siblings: Siblings,
    parts: StageParts,
  ) {
    this.source = { toolCallId: event.toolCallId, parentCallId: event.parentToolCallId, signal };
    this.input = event.input;
    this.held = held;
    this.siblings = siblings;
    this.parts = parts;
  }

  judge(call: Call): Judgement {
    const { judging, checkpointing } = this.parts;
    const isTooLate = !this.held.canWait && !checkpointing.hasSnapshot(this.id);
    const judged = isTooLate ? judging.judge(call, { ...judging.session(), noCheckpoint: true }) : judging.judge(call);
    // A call that asks anyway names a failure that is likely to recur, so that one answer does for both.
    const wouldBeKept = judged.verdict.decision === "ask" && checkpointing.willCover(judged);
    const failure = this.failure ?? (wouldBeKept ? checkpointing.lastFailure : undefined);
    const judgement = failure ? withFailure(judged, failure) : judged;
    judgement.checkpointed = wouldBeKept && !failure;
    judgement.clashesWith = this.siblings.admit(this.source.toolCallId, judgement);
    return judgement;
  }

  async ask(judgement: Judgement): Promise<Reply> {
    this.hasAsked = true;
    return this.held.canWait ? this.parts.asking.ask(judgement, this.source) : nobodyToAsk(judgement);
  }

  async run(ruling: Ruling): Promise<Call | undefined> {
    const call = this.parts.running.prepare(this.id, this.source, ruling, this.input);
    const checkpoint = this.takeCheckpoint(call);
    if (checkpoint && (await checkpoint) === "judge-again") return ruling.call;
    return this.held.handOn((changed) => blockMessageOf(this.ruleAtOnce(changed, ruling)));
  }

  record(ruling: Ruling): void {
    const entry = this.parts.recorder.decided(ruling, this.source, this.id);
    const call = this.parts.running.get(this.source.toolCallId);
    if (call && entry?.result === "allow") call.entry = entry;
  }

  /** Pi starts the calls of a message once the last has passed, so those before this one have waited with it. */
  refreshSiblings(): Promise<void> | undefined {
    const { toolCallId, parentCallId } = this.source;
    const isOfMessage = parentCallId === undefined && this.siblings.has(toolCallId);
    return this.hasAsked && isOfMessage ? this.parts.running.renewCheckpoints(this.id) : undefined;
  }

  /** Only for a call whose end Pi will tell, and whose tool has not started. */
  private takeCheckpoint(call: RunningCall): Promise<"go-on" | "judge-again"> | undefined {
    const { judgement } = call.ruling;
    if (!judgement || !this.held.canWait || !this.siblings.has(this.source.toolCallId)) return undefined;
    return this.parts.checkpointing.begin(this.id, judgement)?.then((begun) => {
      if (begun.kind === "too-large") return "judge-again";
      if (begun.kind === "kept") call.leftOut = begun.leftOut;
      if (begun.kind === "kept" || this.failure || judgement.checkpointFailure) return "go-on";
      this.failure = begun.failure;
      return "judge-again";
    });
  }

  /** The ruling on a changed call where there is no time to ask. */
  private ruleAtOnce(changed: Call, earlier: Ruling): Ruling {
    const judgement = this.judge(changed);
    const unanswered: Ruling = { call: changed, judgement, resolution: "confirmation_unavailable", by: "policy" };
    return confirm(judgement, earlier.reply) ?? unanswered;
  }
}
