// Connects the stages of one call to the parts of a session, and to the Pi event that the call came by.

import type { ToolCallEvent, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../model/errors.ts";
import type { Call } from "../model/fact.ts";
import { wordGateError } from "../wording/block-message.ts";
import { HeldCall } from "./held-call.ts";
import { passCall, type Stages } from "./pass-call.ts";
import { blockMessageOf, type CallSource } from "./ruling.ts";
import { Siblings } from "./siblings.ts";
import { type StageParts, ToolCallStages } from "./tool-call-stages.ts";
import type { ToolEnd } from "./tool-ending.ts";

/** Undefined if the call may run. Never rejects. */
async function blockAfterPass(call: Call, stages: ToolCallStages): Promise<string | undefined> {
  try {
    const ruling = await passCall(call, stages);
    await stages.refreshSiblings();
    return blockMessageOf(ruling);
  } catch (error) {
    return wordGateError(messageOf(error));
  }
}

const MOST_UNANNOUNCED = 32;

export class CallStages {
  private readonly parts: StageParts;
  private readonly siblings = new Siblings();
  private readonly passing = new Map<string, { held: HeldCall; ended: Promise<void> }>();
  /** A host that did not tell of a call's start will not tell of its end, so only the latest of these are kept. */
  private readonly unannounced: string[] = [];

  constructor(parts: StageParts) {
    this.parts = parts;
  }

  /** Pi has taken up the call, and will say when it is done with it. */
  start(toolCallId: string): void {
    this.siblings.start(toolCallId);
  }

  /** Resolves to what the `tool_call` handler returns. */
  passToolCall(event: ToolCallEvent, signal: AbortSignal | undefined): Promise<ToolCallEventResult | undefined> {
    if (!this.siblings.has(event.toolCallId)) this.noteUnannounced(event.toolCallId);
    const held = new HeldCall(event);
    const stages = new ToolCallStages(event, signal, held, this.siblings, this.parts);
    const ended = blockAfterPass(held.proposed, stages).then((block) => {
      this.passing.delete(event.toolCallId);
      held.finish(block);
    });
    this.passing.set(event.toolCallId, { held, ended });
    return held.result;
  }

  /** For a skill that the user types, which no tool runs. Resolves to the refusal, if there is one. */
  async passSkill(name: string): Promise<string | undefined> {
    const { judging, asking, recorder } = this.parts;
    const source: CallSource = { toolCallId: null, signal: undefined };
    const stages: Stages = {
      judge: (call) => judging.judge(call),
      ask: (judgement) => asking.ask(judgement, source),
      run: async () => undefined,
      record: (ruling) => recorder.decided(ruling, source),
    };
    return blockMessageOf(await passCall({ tool: "skill", input: { name } }, stages));
  }

  /** Pi is done with the call, whether it ran or not. It waits for this, so the next call's changes stay apart. */
  async end(end: ToolEnd): Promise<void> {
    const { asking, running, recorder } = this.parts;
    const { toolCallId } = end;
    const passing = this.passing.get(toolCallId);
    passing?.held.drop();
    this.siblings.end(toolCallId);
    // A codemode call that times out aborts nothing, so its nested asks are withdrawn here.
    asking.asks.endAll("withdrawn", ({ parentCallId }) => parentCallId === toolCallId);
    if (passing) await passing.ended;
    const call = await running.end(end);
    if (call?.entry && call.outcome) recorder.ended(call.entry, call.outcome);
  }

  private noteUnannounced(toolCallId: string): void {
    const oldest = this.unannounced.push(toolCallId) > MOST_UNANNOUNCED ? this.unannounced.shift() : undefined;
    if (oldest !== undefined) this.parts.running.forget(oldest);
  }
}
