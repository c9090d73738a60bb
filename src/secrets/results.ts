// Masking what a tool returns. The model works with this text, so only what is surely secret goes, under a mask that
// says what stood there and can be recognised if it comes back.
import { isObject } from "../model/json.ts";
import { mapStrings } from "./map-strings.ts";
import { isNamedLikeAKey } from "./names.ts";
import { type Masked, replaceSpans } from "./spans.ts";
import { credentialsInQueries, credentialsInUrls } from "./urls.ts";
import { isStandIn, looksRandom, type SecretValues, secretsOf } from "./values.ts";

const MASK_START = "[masked secret: ";
const MASK_NAME = /\[masked secret: ([\w. -]{1,100})\]/g;
const maskOf = (name: string): string => `${MASK_START}${name.slice(0, 100)}]`;

const SHORTEST_URL_PASSWORD = 4;
const SHORTEST_URL_TOKEN = 16;
/** `NAME=value` as `env`, `set` or `docker inspect` print it. */
const PRINTED_VARIABLE = /=(?<=(?<![\w$])([A-Z][A-Z\d_]{1,80})=)["']?([\w+/.~!@#%^*:-]{8,4096}={0,2})(?![^\s"',;])/dg;
const BEFORE_CREDENTIAL = /:\/\/|([\w.-]{1,81})=/g;
const LONGEST_CREDENTIAL = 4200;

function urlCredentials(text: string): Masked[] {
  if (!text.includes("://")) return [];
  const passwords = credentialsInUrls(text).filter(({ span, user }) => {
    const value = text.slice(...span);
    if (user === undefined) return looksRandom(value);
    return value.length >= SHORTEST_URL_PASSWORD && value !== user && !isStandIn(value);
  });
  const tokens = credentialsInQueries(text).filter((span) => {
    const value = text.slice(...span);
    return value.length >= SHORTEST_URL_TOKEN && looksRandom(value) && !isStandIn(value);
  });
  return [...passwords.map(({ span }) => span), ...tokens].map((span) => ({ span, mask: maskOf("URL credential") }));
}

/** Variables that Pi never had, such as a container's. Source code looks the same, so the value must hold a digit. */
function printedVariables(text: string): Masked[] {
  return [...text.matchAll(PRINTED_VARIABLE)].flatMap(({ 1: name = "", 2: value = "", indices }) => {
    const isLiteral = /\d/.test(value) && /[a-z]/i.test(value);
    const isSecret = isLiteral && isNamedLikeAKey(name) && secretsOf({ name, value })[0] === value;
    return isSecret && indices?.[2] ? [{ span: indices[2], mask: maskOf(name) }] : [];
  });
}

function secretsInResult(text: string, values: SecretValues): Masked[] {
  const known = values.findIn(text).map(({ span, name }) => ({ span, mask: maskOf(name) }));
  return [...known, ...urlCredentials(text), ...printedVariables(text)];
}

export const maskResult = (text: string, values: SecretValues): string =>
  replaceSpans(text, secretsInResult(text, values));

/** A URL's credential and a printed variable are recognised only once they are whole. */
function startOfUnfinishedCredential(text: string): number {
  const lastWord = text.slice(-LONGEST_CREDENTIAL).split(/\s/).at(-1) ?? "";
  const lead = [...lastWord.matchAll(BEFORE_CREDENTIAL)].find(({ 1: name }) => !name || isNamedLikeAKey(name));
  return lead ? text.length - lastWord.length + lead.index + lead[0].length : text.length;
}

/** For output that is still coming. An end that may turn out to be the start of a secret is held back. */
export function maskUnfinished(text: string, values: SecretValues): string {
  const start = Math.min(values.startOfUnfinished(text), startOfUnfinishedCredential(text));
  return replaceSpans(text, [...secretsInResult(text, values), { span: [start, text.length], mask: "" }]);
}

const isImage = (item: unknown): boolean => isObject(item) && item.type === "image";

/** Masks every text in a JSON value, images aside. What holds no secret is returned itself, not a copy. */
export const maskResultValue = <T>(value: T, values: SecretValues): T =>
  mapStrings(value, (text) => maskResult(text, values), isImage);

const isText = (part: unknown): part is { text: string } => isObject(part) && typeof part.text === "string";

/** A tool's update holds its output so far as `content`, and may repeat that in its details. */
export function maskUpdate(update: Record<string, unknown>, values: SecretValues): Record<string, unknown> {
  const { content, ...rest } = update;
  if (!Array.isArray(content)) return maskResultValue(update, values);
  const outputs = new Map(content.filter(isText).map(({ text }) => [text, maskUnfinished(text, values)]));
  return {
    ...mapStrings(rest, (text) => outputs.get(text) ?? maskResult(text, values), isImage),
    content: content.map((part) =>
      isText(part) ? { ...part, text: outputs.get(part.text) } : maskResultValue(part, values),
    ),
  };
}

/** The names of the masks in a call's input. Running such a call would put a mask where the secret belongs. */
export function masksIn(input: unknown): string[] {
  const names = new Set<string>();
  mapStrings(input, (text) => {
    if (text.includes(MASK_START)) for (const [, name = ""] of text.matchAll(MASK_NAME)) names.add(name);
    return text;
  });
  return [...names];
}
