// Keeps the values of secrets out of what tools return.

import { createReadStream } from "node:fs";
import { appendFile, rename, rm } from "node:fs/promises";
import type { SecretWatch } from "../facts/secret-watch.ts";
import { baseName } from "../matching/paths.ts";
import type { Resolution } from "../model/entry.ts";
import type { Fact } from "../model/fact.ts";
import { isObject } from "../model/json.ts";
import type { Finding } from "../model/verdict.ts";
import { maskResult } from "../secrets/results.ts";
import type { Ruling } from "./ruling.ts";
import { secretReadIn } from "./secrets-read.ts";

const BY_THE_OPERATOR = new Set<Resolution>(["user_approved", "user_approved_for_session", "session_approved"]);
const PRINTS_VARIABLES = new Set(["printenv", "echo", "printf"]);
const SAVED_OUTPUT = /^pi-[a-z]+-[\da-f]{16}\.\w+$/;
const CHUNK_BYTES = 8 * 1024 * 1024;

/** These need an answer only where they would print a secret variable, or all variables. */
function printsVariables(fact: Fact): boolean {
  if (fact.kind !== "run" || fact.use !== "acts") return false;
  const [program = "", ...rest] = fact.words;
  return PRINTS_VARIABLES.has(program) || (program === "env" && rest.length === 0);
}

function onlyShows(fact: Fact): boolean {
  if (fact.kind === "run") return fact.use !== "acts" || printsVariables(fact);
  return fact.kind !== "tool" && fact.kind !== "unknown";
}

/** A rule counts as the operator's word only where it names something: a catch-all and bypass do not. */
function isApprovedSecret(finding: Finding, wasAnswered: boolean): boolean {
  const { fact, rule } = finding;
  const isNamed = rule?.decision === "allow" && /[^*/]/.test(rule.match ?? rule.pattern ?? "");
  if (fact.kind === "run") return wasAnswered && printsVariables(fact);
  return (wasAnswered || isNamed) && secretReadIn(finding) !== undefined;
}

/** The operator agreed to show a secret, and the call runs no program that could print more than was asked about. */
export function showsApprovedSecret({ resolution, judgement }: Ruling): boolean {
  const findings = judgement?.verdict.findings ?? [];
  return (
    findings.some((finding) => isApprovedSecret(finding, BY_THE_OPERATOR.has(resolution))) &&
    findings.every(({ fact }) => onlyShows(fact))
  );
}

/** The file in which Pi keeps the whole of an output that it cut short. */
export function savedOutputIn(details: unknown): string | undefined {
  const path = isObject(details) ? details.fullOutputPath : undefined;
  return typeof path === "string" && SAVED_OUTPUT.test(baseName(path)) ? path : undefined;
}

/** Large pieces of a file that end at line ends, where it has any. */
async function* piecesOf(file: string): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf("\n") + 1 || bytes.length;
    rest = bytes.subarray(end);
    yield bytes.subarray(0, end);
  }
  yield rest;
}

/** Rewrites the file with masks. One that cannot be rewritten is removed. */
export async function maskSavedOutput(file: string, secrets: SecretWatch): Promise<void> {
  const draft = `${file}.masked`;
  try {
    let changed = false;
    for await (const piece of piecesOf(file)) {
      const text = piece.toString();
      const masked = maskResult(text, secrets.known());
      changed ||= masked !== text;
      await appendFile(draft, masked === text ? piece : masked, { mode: 0o600 });
    }
    if (changed) await rename(draft, file);
  } catch {
    await rm(file, { force: true });
  } finally {
    await rm(draft, { force: true });
  }
}
