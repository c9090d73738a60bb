import * as z from "zod/mini";
import { findChoice, nearMiss } from "../matching/choice.ts";
import { compileRegex } from "../matching/regex.ts";
import { messageOf } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { DECISIONS, MODES, RULE_TOOLS, type Rule, SANDBOX_SETTINGS } from "../model/policy.ts";
import { compileGlob } from "../policy/path-match.ts";
import { countEntries } from "./rule-lists.ts";

function about<T extends z.ZodMiniType>(schema: T, description: string): T {
  z.globalRegistry.add(schema, { description });
  return schema;
}

function usualSpelling(value: unknown, choices: readonly string[]): unknown {
  if (typeof value !== "string" || choices.includes(value)) return value;
  return findChoice(value.trim(), choices) ?? value.trim();
}

/** Takes a word whatever its capitals. */
export const anyCase = <const T extends readonly [string, ...string[]]>(choices: T) =>
  z.pipe(
    z.transform((value: unknown) => usualSpelling(value, choices)),
    z.enum(choices),
  );

const text = z.string().check(z.minLength(1), z.maxLength(LIMITS.ruleLength));
const DENIED_BY_MISTAKE = ["bash", "read", "write", "edit", "skill", "external_directory", "network"];

const CANNOT_RUN_REGEX =
  "the regex cannot be run (there is no lookaround or backreference: write an exception as a rule of its own, above)";

function attempt(what: string, compile: () => unknown): string | undefined {
  try {
    compile();
    return undefined;
  } catch (error) {
    return `${what}: ${messageOf(error)}`;
  }
}

const globProblem = (glob: string) =>
  glob.includes("{") ? attempt("the glob cannot be used", () => compileGlob(glob, true)) : undefined;

const globText = text.check(z.refine((glob) => globProblem(glob) === undefined, "its braces expand to too many globs"));
const MOST_NEEDS = 64;
export const LONGEST_PATTERN = 16 * LIMITS.ruleLength;

/** A misspelt deny would deny nothing. */
function toolProblem({ tool, decision }: Rule): string | undefined {
  if (decision === "allow" || RULE_TOOLS.includes(tool) || tool.includes("*")) return undefined;
  const meant = nearMiss(tool, DENIED_BY_MISTAKE);
  return meant && `"${tool}" is no tool. Did you mean "${meant}"?`;
}

export function matchProblem({ tool, match, pattern }: Rule): string | undefined {
  if (match !== undefined) return tool === "bash" ? undefined : globProblem(match);
  return pattern ? attempt(CANNOT_RUN_REGEX, () => compileRegex(pattern)) : undefined;
}

function extrasProblem({ tool, decision, sandbox, needs }: Rule): string | undefined {
  if ((sandbox === undefined && needs === undefined) || (tool === "bash" && decision === "allow")) return undefined;
  return `only an allow for bash takes "${needs ? "needs" : "sandbox"}"`;
}

export const ruleSchema = z
  .strictObject({
    tool: about(
      z.pipe(
        z.transform((value: unknown) => usualSpelling(value, RULE_TOOLS)),
        text,
      ),
      "A tool's name, a wildcard over names, or skill, path, external_directory or network.",
    ),
    match: z.optional(
      about(
        z.string().check(z.minLength(1), z.maxLength(LIMITS.ruleLength)),
        "A wildcard over a command's words, a gitignore-style glob over a path, or a wildcard over a host, with an optional :port.",
      ),
    ),
    pattern: z.optional(
      about(
        z.string().check(z.maxLength(LONGEST_PATTERN)),
        "An unanchored RE2 regex. It counts only where there is no match.",
      ),
    ),
    decision: anyCase(DECISIONS),
    reason: z.optional(about(z.string(), "For a deny: what the agent is told.")),
    sandbox: z.optional(about(z.literal(false), "For an allow of a command: it runs on the host.")),
    needs: z.optional(
      about(
        z.array(globText).check(z.maxLength(MOST_NEEDS)),
        "For an allow of a command: the variables, paths and localhost:PORTs that it gets inside the sandbox.",
      ),
    ),
    offered: z.optional(
      about(
        z.literal(true),
        "An ask offered this allow, so it lifts no ask rule and covers no command that goes further than its words.",
      ),
    ),
  })
  .check((context) => {
    const rule = context.value;
    const message = toolProblem(rule) ?? matchProblem(rule) ?? extrasProblem(rule);
    if (message) context.issues.push({ code: "custom", message, input: context.value });
  });

const rules = z._default(z.array(ruleSchema), () => []);

/** Keys that are not Gatehouse's are kept, unless they look like a slip that would drop a rule. */
function rejectSlips(known: string[]) {
  return (context: { value: Record<string, unknown>; issues: unknown[] }) => {
    for (const [key, value] of Object.entries(context.value)) {
      if (known.includes(key)) continue;
      const meant = nearMiss(key, known);
      const holdsRules =
        /^(deny|ask|decision|permissions?)$/i.test(key) || /"decision":"(deny|ask)"/i.test(JSON.stringify(value));
      const message = meant
        ? `unknown key "${key}". Did you mean "${meant}"?`
        : `"${key}" is not read; rules belong in "rules"`;
      if (meant || holdsRules) context.issues.push({ code: "custom", message, path: [key], input: value });
    }
  };
}

export const permissionsSchema = z
  .looseObject({
    rules: about(
      z._default(z.array(ruleSchema), () => []),
      "The first match wins.",
    ),
    protectedPaths: about(
      z._default(z.array(globText), () => []),
      "Globs that no mode may write. A leading ! lifts a default.",
    ),
    agents: about(
      z._default(z.record(z.string(), z.looseObject({ rules }).check(rejectSlips(["rules"]))), () => ({})),
      "Rules for one named agent, which come first.",
    ),
    shellTools: about(
      z._default(
        z.record(z.string(), z.strictObject({ commandArgument: text, workdirArgument: z.optional(text) })),
        () => ({}),
      ),
      "Other extensions' tools that run a shell command.",
    ),
    sandbox: z.optional(
      about(
        anyCase(SANDBOX_SETTINGS),
        "Whether bash calls run in the sandbox. The default, auto, uses it where it works.",
      ),
    ),
  })
  .check(rejectSlips(["rules", "protectedPaths", "agents", "shellTools", "sandbox"]), (context) => {
    const total = countEntries(context.value);
    if (total > LIMITS.rules)
      context.issues.push({ code: "custom", message: `more than ${LIMITS.rules} rules`, input: total });
  });

const modeStateSchema = z.object({
  mode: z.optional(anyCase(MODES)),
  timed: z.optional(z.object({ mode: anyCase(MODES), until: z.string() })),
});

export const stateSchema = z.looseObject(modeStateSchema.shape).check((context) => {
  const slip = context.value.mode
    ? undefined
    : Object.keys(context.value).find((key) => key !== "model" && nearMiss(key, ["mode"]));
  if (slip)
    context.issues.push({
      code: "custom",
      message: `unknown key "${slip}". Did you mean "mode"?`,
      path: [slip],
      input: slip,
    });
});

/** What the operator accepted of one project. `permissions` is the text of its file. */
export const copySchema = z.object({
  v: z.literal(1),
  project: z.string(),
  /** Where its relative paths start, if it was inherited from a folder above. */
  root: z.optional(z.string()),
  permissions: z.string(),
  state: modeStateSchema,
});
export type Copy = z.infer<typeof copySchema>;
