// The commands that `gatehouse` and Pi's `/permissions` share, from their words on.

import { type Command, InvalidArgumentError, Option } from "commander";
import { choose } from "../matching/choice.ts";
import { Refusal } from "../model/errors.ts";
import { DECISIONS, type Decision, type RuleScope, SANDBOX_SETTINGS } from "../model/policy.ts";
import { parseDuration } from "../wording/duration.ts";
import { MODE_WORDS, modeHere, modeNamed, setMode, wordMode } from "./mode.ts";
import type { Operator, Outcome } from "./operator.ts";
import { addRule } from "./rules.ts";
import { setSandbox } from "./sandbox.ts";
import { type Typed, typedRule } from "./typed-rule.ts";

export const GLOBAL_FLAG = ["-g, --global", "in every project, not only this one"] as const;

export const scopeOf = ({ global }: { global?: boolean }) => (global ? "global" : "project");

export const personalFlag = (): Option =>
  new Option("--personal", "for you alone, in this project and its worktrees").conflicts("global");

export const ruleScopeOf = (options: { global?: boolean; personal?: boolean }): RuleScope =>
  options.personal ? "personal" : scopeOf(options);

export function agentName(name: string): string {
  if (name.trim() === "" || name === "__proto__") throw new InvalidArgumentError("That cannot be an agent's name.");
  return name;
}

export const SANDBOX_WORDS = [...SANDBOX_SETTINGS, "inherit"] as const;

type RuleOptions = Omit<Typed, "decision" | "tool" | "text"> & { global?: boolean; personal?: boolean; agent?: string };

function ruleCommand(program: Command, decision: Decision): Command {
  const command = program
    .command(decision)
    .description(`add a rule that ${{ allow: "allows", ask: "asks about", deny: "denies" }[decision]} a call`)
    .argument("<tool>", "bash, read, write, edit, network, skill, path, external_directory, or any tool's name")
    .argument("[match...]", 'a wildcard such as "npm test *", or a glob such as "docs/**"; quote it')
    .option(...GLOBAL_FLAG)
    .addOption(personalFlag())
    .option("--regex", "the match is a regex")
    .option("--reason <text>", "for a deny: what the agent is told")
    .option("--agent <name>", "only for this agent", agentName);
  if (decision !== "allow") return command;
  return command
    .option("--unsandboxed", "the command runs on the host")
    .option(
      "--needs <what>",
      "a variable, path or localhost:PORT that the command gets in the sandbox; may be repeated",
      (what, earlier: string[] = []) => [...earlier, what],
    )
    .option("--offered", "as an ask offers it: no drastic flag, no further task, and no ask rule lifted");
}

/** `showMode` answers a bare `mode`. */
export function addEditCommands(
  program: Command,
  operator: () => Operator,
  report: (outcome: Outcome) => void,
  showMode: () => void = () =>
    report({ changed: false, message: wordMode(modeHere(operator().piFolders), Date.now()) }),
): void {
  program
    .command("mode")
    .description("set the mode, or print it")
    .argument("[mode]", MODE_WORDS.join(", "))
    .option(...GLOBAL_FLAG)
    .option("--for <time>", "only for a while, such as 15m")
    .action(async (word: string | undefined, options: { global?: boolean; for?: string }) => {
      if (word === undefined && (options.global || options.for))
        throw new Refusal(`Name a mode: ${MODE_WORDS.join(", ")}.`);
      if (word === undefined) return showMode();
      report(
        await setMode(
          operator(),
          scopeOf(options),
          modeNamed(word),
          options.for === undefined ? undefined : parseDuration(options.for),
        ),
      );
    });
  program
    .command("sandbox")
    .description("say whether commands run in the sandbox")
    .argument("<setting>", SANDBOX_WORDS.join(", "))
    .option(...GLOBAL_FLAG)
    .action(async (word: string, options: { global?: boolean }) => {
      const setting = choose(word, SANDBOX_WORDS, "a sandbox setting");
      report(await setSandbox(operator(), scopeOf(options), setting === "inherit" ? undefined : setting));
    });
  for (const decision of DECISIONS) {
    ruleCommand(program, decision).action(async (tool: string, words: string[], options: RuleOptions) => {
      const rule = typedRule({ decision, tool, text: words.length > 0 ? words.join(" ") : undefined, ...options });
      report(await addRule(operator(), { scope: ruleScopeOf(options), agent: options.agent }, rule));
    });
  }
}
