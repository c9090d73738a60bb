import type { Loosening } from "../model/loosening.ts";
import { wordNamedRule } from "./offer-names.ts";
import { count } from "./visible.ts";

const forAgent = (agent: string | undefined): string => (agent === undefined ? "" : ` for ${agent}`);

function wordShellTool({ name, shell }: Extract<Loosening, { kind: "shell-tool" }>): string {
  if (!shell) return `stops judging ${name} as a shell command`;
  const folder = shell.workdirArgument ? `, run in its ${shell.workdirArgument}` : "";
  return `judges ${name} as the shell command in its ${shell.commandArgument}${folder}`;
}

function wordModeChange({ mode, from, until }: Extract<Loosening, { kind: "mode" }>): string {
  return `sets the mode to ${mode}${from ? ` from ${from}` : ""}${until ? ` until ${until}` : ""}`;
}

/** Follows "This …". It tells all that the value holds, since `trust` accepts only what reads as it was shown. */
export function wordLoosening(loosening: Loosening): string {
  switch (loosening.kind) {
    case "rule-added": {
      const { rule, agent, stricterBelow } = loosening;
      const place = stricterBelow > 0 ? `, above ${count(stricterBelow, "stricter rule")}` : "";
      const reach = rule.offered && rule.tool === "bash" ? ", as far as that intent goes" : "";
      return `adds ${wordNamedRule(rule)}${reach}${forAgent(agent)}${place}`;
    }
    case "rule-removed":
      return `removes ${wordNamedRule(loosening.rule)}${forAgent(loosening.agent)}`;
    case "rule-moved":
      return `moves ${wordNamedRule(loosening.rule)}${forAgent(loosening.agent)} above ${wordNamedRule(loosening.above)}`;
    case "unprotected":
      return `stops protecting ${loosening.glob}`;
    case "protection-overruled":
      return `lets ${loosening.by} overrule the protection of ${loosening.glob}`;
    case "shell-tool":
      return wordShellTool(loosening);
    case "mode":
      return wordModeChange(loosening);
    case "mode-cleared":
      return `clears the project's mode, ${loosening.mode}, so that the global one counts`;
    case "sandbox":
      if (loosening.setting) return `sets the sandbox to ${loosening.setting}`;
      return "clears the project's sandbox setting, so that the global one counts";
    case "root":
      return `starts relative paths at ${loosening.root}`;
  }
}
