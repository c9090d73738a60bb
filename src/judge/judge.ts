// A call in, a verdict out: the one path that the gate, `explain`, `test` and the pane's trial all take.
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import type { GuardedPlaces } from "../config/guarded-places.ts";
import { realPath } from "../config/locate.ts";
import type { PolicyReader } from "../config/reader.ts";
import type { CallContext, ShellTool } from "../facts/call-context.ts";
import { describe } from "../facts/describe.ts";
import { realDisk } from "../facts/disk.ts";
import { parentOf } from "../matching/paths.ts";
import type { Call, Facts } from "../model/fact.ts";
import type { Policy, Session } from "../model/policy.ts";
import type { Verdict } from "../model/verdict.ts";
import { concernBasisOf } from "../policy/concern-basis.ts";
import { concernsOf, decide } from "../policy/decide.ts";
import { markCircumstances } from "./circumstances.ts";
import { describePrefixed } from "./prefixed-command.ts";
import { otherShellFact, type ShellSettings, shellSettingsOf } from "./shell-settings.ts";

function packageFolder(): string {
  let folder = parentOf(fileURLToPath(import.meta.url));
  while (folder !== "/" && !existsSync(`${folder}/bin/gate.js`)) folder = parentOf(folder);
  return folder;
}

export const OWN_FOLDER = packageFolder();
const OWN_CODE = [`${OWN_FOLDER}/dist`, `${OWN_FOLDER}/bin`];
export const TEMP_FOLDER = realPath(tmpdir());

/** What only a running Pi knows. */
export type PiKnowledge = Partial<Pick<CallContext, "givenCwd" | "skills" | "isReadOnly" | "ungatedChild">> & {
  shell?: ShellSettings;
  /** Whether a real path lies under a temporary name that this Pi has made. */
  isOwnTemp?: (real: string) => boolean;
};

export interface Judged {
  policy: Policy;
  facts: Facts;
  verdict: Verdict;
}

const tmpdirVariable = (): string | undefined => process.env.TMPDIR;
const hasVariable = (name: string): boolean => name in process.env;

/** Calling a tool a shell can hide what it really does, so a project's word counts only once accepted. */
function shellToolOf(name: string, { global, project, accepted = project }: Policy): ShellTool | undefined {
  const { shellTools } = Object.hasOwn(global.permissions.shellTools, name) ? global.permissions : accepted.permissions;
  return Object.hasOwn(shellTools, name) ? shellTools[name] : undefined;
}

export function callContextOf(
  tool: string,
  policy: Policy,
  guarded: GuardedPlaces,
  session: Session,
  pi: PiKnowledge,
): CallContext {
  const { cwd, home, agentDir } = policy;
  let setupPlaces: string[] | undefined;
  return {
    disk: realDisk,
    cwd,
    givenCwd: pi.givenCwd ?? cwd,
    home,
    agentDir,
    policyPlaces: guarded.policy,
    setupPlaces() {
      setupPlaces ??= OWN_CODE.concat(guarded.piSetup());
      return setupPlaces;
    },
    ownFolder: OWN_FOLDER,
    tempFolder: TEMP_FOLDER,
    tmpdirVariable,
    skills: pi.skills ?? (() => new Map()),
    shellTool: (name) => shellToolOf(name, policy),
    isReadOnly: pi.isReadOnly ?? (() => false),
    ungatedChild: pi.ungatedChild,
    hasVariable,
    concernBasis: () => concernBasisOf(tool, policy, session),
    concern: concernsOf(tool, policy, session),
  };
}

function describeBash(
  call: Call,
  shell: ShellSettings,
  context: CallContext,
  verdictOf: (facts: Facts) => Verdict,
): Facts {
  const command = typeof call.input.command === "string" ? call.input.command : "";
  const described = shell.prefix ? describePrefixed(call, command, shell, context, verdictOf) : describe(call, context);
  const otherShell = otherShellFact(command, shell.path);
  if (otherShell) described.facts.push(otherShell);
  return described;
}

/** By default the policy is read fresh. */
export function judge(
  call: Call,
  reader: PolicyReader,
  session: Session,
  pi: PiKnowledge = {},
  policy = reader.read(),
): Judged {
  const context = callContextOf(call.tool, policy, reader.guarded, session, pi);
  const verdictOf = (facts: Facts) => decide(facts, policy, session);
  const facts =
    call.tool === "bash"
      ? describeBash(call, pi.shell ?? shellSettingsOf(policy), context, verdictOf)
      : describe(call, context);
  markCircumstances(facts, policy, session, context, pi.isOwnTemp);
  return { policy, facts, verdict: verdictOf(facts) };
}
