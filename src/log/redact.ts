// What of a call may reach the disk: no secrets, no file bodies, and nothing huge.
import type { Call } from "../model/fact.ts";
import type { Finding } from "../model/verdict.ts";
import { isSecretLabel } from "../secrets/in-commands.ts";
import { holdsSecret, maskValue, secretsIn } from "../secrets/mask.ts";
import type { SecretValues } from "../secrets/values.ts";
import { clip } from "../wording/visible.ts";
import { withoutFileBodies } from "./file-bodies.ts";

const LONGEST_TEXT = 4000;
const MOST_ITEMS = 200;
const MOST_ALLOWED_FINDINGS = 40;

/** Cuts texts a little past what is kept, so that a secret on the edge is still found whole. */
function shrink(value: unknown, longest: number, depth = 0): unknown {
  if (typeof value === "string") return clip(value, longest);
  if (typeof value !== "object" || value === null) return value;
  if (depth > 8) return "…";
  if (Array.isArray(value))
    return [
      ...value.slice(0, MOST_ITEMS).map((item) => shrink(item, longest, depth + 1)),
      ...(value.length > MOST_ITEMS ? ["…"] : []),
    ];
  return Object.fromEntries(
    Object.entries(value)
      .slice(0, MOST_ITEMS)
      .map(([key, item]) => [key, shrink(item, longest, depth + 1)]),
  );
}

function fewer(findings: Finding[]): Finding[] {
  if (findings.length <= MOST_ALLOWED_FINDINGS) return findings;
  const left = { allow: MOST_ALLOWED_FINDINGS, ask: MOST_ALLOWED_FINDINGS, deny: MOST_ALLOWED_FINDINGS };
  return findings.filter(({ decision }) => left[decision]-- > 0);
}

/** A tool fact repeats the input, bodies and all. */
function withoutInputText(finding: Finding): Finding {
  const { fact } = finding;
  if (fact.kind !== "tool" || fact.nature === "opaque") return finding;
  return { ...finding, fact: { ...fact, text: "", proxy: fact.proxy && { ...fact.proxy, text: "" } } };
}

const isLong = (text: unknown): boolean => typeof text === "string" && text.length > LONGEST_TEXT;

const areMany = (words: string[]): boolean => words.length > MOST_ITEMS || words.some(isLong);

const isLarge = ({ fact }: Finding): boolean =>
  fact.kind === "run" && (areMany(fact.words) || fact.spellings?.some(areMany) === true);

/** The keys that nearly every call has, and that need no test. */
const USUAL_KEYS = new Set(["command", "path", "pattern", "content", "edits"]);

const namesSecret = (key: string): boolean => !USUAL_KEYS.has(key) && isSecretLabel(key);

interface Redacted {
  input: Call["input"];
  facts: Finding[];
  reason: string | undefined;
}

function mayHoldSecret(value: unknown, values: SecretValues | undefined): boolean {
  return typeof value === "string" && (holdsSecret(value) || (values?.findIn(value).length ?? 0) > 0);
}

function secretsAmong({ input, reason }: Redacted): string[] {
  return [...Object.values(input), reason].filter((value) => typeof value === "string").flatMap(secretsIn);
}

export function redact(call: Call, findings: Finding[], reason?: string, values?: SecretValues): Redacted {
  const input = withoutFileBodies(call.input);
  const record: Redacted = { input, facts: fewer(findings).map(withoutInputText), reason };
  let mayBeLarge = isLong(reason) || record.facts.some(isLarge);
  // The facts come from the input, so they hold no secret unless it does.
  let isClean = !mayBeLarge && !mayHoldSecret(reason, values);
  for (const key in input) {
    const value = input[key];
    mayBeLarge ||= isLong(value) || typeof value === "object";
    isClean &&= !mayBeLarge && !namesSecret(key) && !mayHoldSecret(value, values);
  }
  if (isClean) return record;
  if (!mayBeLarge) return maskValue(record, secretsAmong(record), values);
  const small = shrink(record, 3 * LONGEST_TEXT) as Redacted;
  return shrink(maskValue(small, secretsAmong(small), values), LONGEST_TEXT) as Redacted;
}
