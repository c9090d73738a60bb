import type { Access, Call, Facts, ToolFact } from "../model/fact.ts";
import { isObject } from "../model/json.ts";
import { PastLimit } from "../model/limits.ts";
import { masksIn } from "../secrets/results.ts";
import { describeScript } from "../shell/interpreter/describe-script.ts";
import { type Description, describeScriptQuickly } from "../shell/interpreter/known-scripts.ts";
import { shellQuote } from "../wording/visible.ts";
import type { CallContext } from "./call-context.ts";
import { Collector } from "./collector.ts";
import { proxiedCall } from "./mcp-proxy.ts";
import { resolveLikePi } from "./pi-path.ts";
import { requestsOf } from "./sandbox-requests.ts";

const FILE_TOOLS = new Map<string, Access>([
  ["read", "read"],
  ["grep", "read"],
  ["find", "list"],
  ["ls", "list"],
  ["write", "write"],
  ["edit", "write"],
]);

const textAt = (input: unknown, key: string | undefined): string | undefined => {
  const value = key !== undefined && isObject(input) ? input[key] : undefined;
  return typeof value === "string" ? value : undefined;
};

const inFolder = (folder: string | undefined, script: string): string =>
  folder ? `cd -- ${shellQuote(folder)} || exit\n${script}` : script;

/** The script that a call hands to bash, if it does. */
function scriptOf({ tool, input }: Call, context: CallContext): string | undefined {
  if (tool === "bash") return textAt(input, "command") ?? "";
  const shellTool = context.shellTool(tool);
  if (!shellTool) return undefined;
  const given = input[shellTool.commandArgument];
  const script = Array.isArray(given)
    ? given.map((word) => shellQuote(String(word))).join(" ")
    : textAt(input, shellTool.commandArgument);
  return script === undefined ? undefined : inFolder(textAt(input, shellTool.workdirArgument), script);
}

function describeFileTool({ tool, input }: Call, access: Access, context: CallContext, collector: Collector): void {
  const path = textAt(input, "path");
  collector.touch({ access, path: resolveLikePi(path || ".", tool !== "write", context), via: "tool" });
  // Before 1.11, Pi dropped a leading `@`.
  if (path?.[0] === "@")
    collector.touch({ access, path: resolveLikePi(path.slice(1), tool !== "write", context), via: "input" });
}

/** A tool that the gate does not know is taken to read and change the `path` that it is given. */
function describeOtherTool(call: Call, context: CallContext, collector: Collector): void {
  const { tool, input } = call;
  const fact: ToolFact = proxiedCall(call, context) ?? { kind: "tool", name: tool, text: JSON.stringify(input) };
  if (context.isReadOnly(fact.name)) fact.nature = "read-only";
  collector.add(fact);
  const path = textAt(fact.proxy ? JSON.parse(fact.text) : input, "path");
  if (!path) return;
  const resolved = resolveLikePi(path, false, context);
  collector.touch({ access: "read", path: resolved, via: "input" });
  if (!fact.nature) collector.touch({ access: "write", path: resolved, via: "input" });
}

/** The adapter adds the server to a file that Pi starts servers from. */
function describeMcpInstall({ input }: Call, { cwd, agentDir }: CallContext, collector: Collector): void {
  const file = input.target === "project" ? `${cwd}/.mcp.json` : `${agentDir}/mcp.json`;
  collector.add({ ...collector.pathFact("write", file, collector.realPath(file), "input"), zone: "pi-setup" });
}

/** pi-subagents itself runs the commands that check a child's work, and writes its `output`. No child's gate sees them. */
function describeSubagent(call: Call, context: CallContext, collector: Collector): void {
  const { gate, acceptance, commands } = call.input;
  const ungated = context.ungatedChild?.(call);
  if (ungated) collector.add({ kind: "unknown", what: "code", text: ungated, hazard: "ungated-child" });
  const verify = isObject(acceptance) ? acceptance.verify : undefined;
  for (const check of [gate, verify, commands].flat()) {
    const script = typeof check === "string" ? check : textAt(check, "command");
    if (script) describeScript(inFolder(textAt(call.input, "cwd"), inFolder(textAt(check, "cwd"), script)), collector);
  }
  // A plain relative path lands among the package's own files.
  const output = textAt(call.input, "output") ?? "";
  if (/^[/~]|(^|\/)\.\.\//.test(output))
    collector.touch({ access: "write", path: resolveLikePi(output, false, context), via: "input" });
}

function describeTool(call: Call, context: CallContext, collector: Collector): void {
  const { tool, input } = call;
  const access = FILE_TOOLS.get(tool);
  if (access) describeFileTool(call, access, context, collector);
  else if (tool === "skill" && typeof input.name === "string") collector.add({ kind: "skill", name: input.name });
  else if (tool === "powershell")
    collector.add({ kind: "tool", name: tool, text: textAt(input, "command") ?? "", nature: "opaque" });
  else describeOtherTool(call, context, collector);
  if (tool === "mcp" && input.action === "install") describeMcpInstall(call, context, collector);
  if (tool === "subagent" || tool === "subagent_launch") describeSubagent(call, context, collector);
}

/** A mask that comes back in a call would be put where the secret belongs. A search for one is harmless. */
function describeMasks({ tool, input }: Call, collector: Collector): void {
  if ((FILE_TOOLS.get(tool) ?? "write") !== "write") return;
  for (const name of masksIn(input)) collector.add({ kind: "unknown", what: "write", text: name, hazard: "mask" });
}

function describeCommand(call: Call, command: string, context: CallContext, collector: Collector): Description {
  const { tool, input } = call;
  if (tool !== "bash") collector.add({ kind: "tool", name: tool, text: JSON.stringify(input), nature: "shell" });
  if (describeScriptQuickly(command, collector) === "outdated") return "outdated";
  if (tool === "bash") for (const fact of requestsOf(call, context, collector)) collector.add(fact);
  return "described";
}

/** What a call will run, read and write. What cannot be known is a fact too. */
export function describe(call: Call, context: CallContext): Facts {
  const collector = new Collector(context);
  const { tool } = call;
  const command = scriptOf(call, context);
  try {
    describeMasks(call, collector);
    if (command === undefined) describeTool(call, context, collector);
    else if (describeCommand(call, command, context, collector) === "outdated") return describe(call, context);
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
    collector.add({
      kind: "unknown",
      what: "limit",
      text: error instanceof PastLimit ? error.message : "too large to follow",
    });
  }
  return command === undefined ? { tool, facts: collector.facts } : { tool, command, facts: collector.facts };
}
