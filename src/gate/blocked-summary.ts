import { allowCommand } from "../advice/allow-command.ts";
import { offerFor } from "../advice/offer-for-ask.ts";
import { maskText } from "../secrets/mask.ts";
import { decisive, wordCall, wordWhy } from "../wording/findings.ts";
import { wordDestination } from "../wording/sandbox.ts";
import { clip, count, visible } from "../wording/visible.ts";
import { connectsTo } from "./contained/connection.ts";
import type { Judging } from "./judging.ts";
import type { Judgement, Ruling } from "./ruling.ts";

const MOST_SHOWN = 10;

/** The commands that would have let the call run, where only an answer was missing. */
function remediesFor(blocked: Judgement, judging: Pick<Judging, "judge">): string[] {
  const { call, session, verdict } = blocked;
  const asking =
    verdict.mode === "dontAsk"
      ? judging.judge(call, { ...session, mode: "manual", inheritedMode: undefined })
      : blocked;
  if (asking.verdict.decision !== "ask") return [];
  const offer = offerFor(asking, asking.session);
  return offer.trust ? ["gatehouse trust"] : offer.rules.map(allowCommand);
}

const wordLine = (what: string, why: string): string =>
  `  ${visible(clip(maskText(clip(what, 2000)), 100))}  (${visible(why)})`;

class Section {
  total = 0;
  readonly lines = new Set<string>();

  under(heading: string): string[] {
    return this.total === 0 ? [] : [`gatehouse: ${heading}`, ...this.lines];
  }
}

/** What a headless run says at its end, if calls were blocked or their connections refused. */
export class BlockedSummary {
  private readonly calls = new Section();
  private readonly connections = new Section();
  private readonly commands = new Set<string>();

  add({ call, resolution, by, reason, judgement }: Ruling, judging: Pick<Judging, "judge">): void {
    // The agent only has to send it again.
    if (resolution === "postponed") return;
    const destination = connectsTo(call);
    const section = destination ? this.connections : this.calls;
    section.total++;
    if (section.lines.size >= MOST_SHOWN) return;
    const finding = judgement && decisive(judgement.verdict.findings);
    if (resolution === "gate_error" || !judgement || !finding) {
      section.lines.add(wordLine(call.tool, `the gate failed: ${reason}`));
      return;
    }
    const what = wordCall(call, judgement.policy);
    section.lines.add(wordLine(destination ? `${wordDestination(destination)} for ${what}` : what, wordWhy(finding)));
    if (by !== "policy") return;
    for (const command of remediesFor(judgement, judging)) this.commands.add(`  ${visible(command)}`);
  }

  toString(): string {
    const { calls, connections } = this;
    const refusals = [
      ...calls.under(`${count(calls.total, "call was", "calls were")} blocked.`),
      ...connections.under(
        `${count(connections.total, "connection was", "connections were")} refused while commands ran.`,
      ),
    ];
    if (refusals.length === 0) return "";
    const advice = this.commands.size > 0 ? ["To allow what only lacked an answer:", ...this.commands] : [];
    return [...refusals, ...advice, "See `gatehouse log --review`.", ""].join("\n");
  }
}
