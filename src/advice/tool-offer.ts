// The rule to offer for a tool other than bash and the file tools.
import { escapeStars } from "../matching/wildcard.ts";
import type { OfferedRule } from "../model/ask.ts";
import type { ToolFact } from "../model/fact.ts";
import type { Rule } from "../model/policy.ts";
import { soundsDrastic, soundsLikeCode } from "../shell/programs/words.ts";
import { MCP_LOOKUP } from "../wording/offer-names.ts";

/** `mcp`, and `mcp__SERVER`, pass a call on to whichever tool their input names. */
const PROXY = /^mcp(__(?!.*__).+)?$/;
/** Input that says what a tool of many uses is to do. */
const ACTION = /"(action|operation|op|method|command|query|sql|script|code)":"(?<word>[\w-]*)/;

/** The words of a tool's own name, without its server's: `mcp__hub__deleteRepo` gives `delete` and `Repo`. */
const wordsOf = (name: string): string[] => name.replace(/^mcp__.+?__/, "").split(/[^a-zA-Z\d]+|(?<=[a-z\d])(?=[A-Z])/);

function mayDoAnything({ name, text, nature }: ToolFact): boolean {
  const words = [...wordsOf(name), ACTION.exec(text)?.groups?.word ?? ""];
  const isWeighty = (word: string) => soundsDrastic(word) || soundsLikeCode(word) || /^(run|merge|sql)$/i.test(word);
  return nature === "opaque" || PROXY.test(name) || words.some(isWeighty);
}

export function toolOffer(fact: ToolFact, exactOnly: boolean): OfferedRule[] {
  const { name, text } = fact;
  const rule: Rule = { tool: escapeStars(name), decision: "allow" };
  if (!exactOnly && PROXY.test(name) && new RegExp(MCP_LOOKUP).test(text))
    return [{ rule: { ...rule, pattern: MCP_LOOKUP } }];
  if (exactOnly || mayDoAnything(fact)) rule.match = escapeStars(text);
  else rule.offered = true;
  return [{ rule, ladder: [escapeStars(text), "*"] }];
}
