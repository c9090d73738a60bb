// The log says that a file was written, and never what was written.
import type { Call } from "../model/fact.ts";
import { isObject, tryJson } from "../model/json.ts";
import { count } from "../wording/visible.ts";

const DEEPEST = 9;
const BODY_KEY =
  /^((file_?|new_?)?contents?(_?(base64|b64))?|edits|patch|diff|(old|new|file|insert)_?(text|str|string|source|body|data))$/i;
/** These hold a file's body only beside a key that names the file. */
const BODY_KEY_BESIDE_PATH = /^(text|data|body|code|source|value|base64|bytes|lines|replacement)$/i;
const PATH_KEY = /^((file|target|relative|remote)_?)?path$|^file(_?name)?$/i;
/** Maps from a file's name to its body. */
const FILES_KEY = /^files$/i;

const WRITES_A_FILE = String.raw`(?=[^\n]{0,500}(?:\bcat\b[^\n]{0,500}>|\btee\b))`;
const OPENING_LINE = String.raw`[^\n]{0,500}?<<-? ?\\?(?<quote>["']?)(?<name>\w{1,100})\b\k<quote>[^\n]*\n`;
const CLOSING_LINE = String.raw`^\t*\k<name>$|$(?![\s\S])`;
const HERE_DOCUMENT = new RegExp(String.raw`^${WRITES_A_FILE}(${OPENING_LINE})([\s\S]*?)(${CLOSING_LINE})`, "gm");

const withoutHereDocuments = (command: string): string =>
  command.replace(
    HERE_DOCUMENT,
    (_, opening, _quote, _name, body, closing) =>
      `${opening}[${count(body.split("\n").length - 1, "line")}]\n${closing}`,
  );

function sizeOf(body: unknown): unknown {
  if (Array.isArray(body)) return `[${count(body.length, "edit")}]`;
  if (isObject(body)) return sizeOf(JSON.stringify(body));
  return typeof body === "string" ? `[${count(body.length, "character")}]` : body;
}

/** A proxy tool takes another tool's input as a string of JSON. */
function inText(text: string, depth: number): string {
  const nested = text[0] === "{" ? tryJson(text) : undefined;
  if (!isObject(nested)) return text.includes("<<") ? withoutHereDocuments(text) : text;
  const kept = JSON.stringify(inObject(nested, depth + 1));
  return kept === JSON.stringify(nested) ? text : kept;
}

function inValue(value: unknown, depth: number): unknown {
  if (typeof value === "string") return inText(value, depth);
  if (typeof value !== "object" || value === null) return value;
  if (depth > DEEPEST) return "…";
  return isObject(value) ? inObject(value, depth + 1) : (value as unknown[]).map((item) => inValue(item, depth + 1));
}

const isBody = (key: string, object: Call["input"]): boolean =>
  BODY_KEY.test(key) || (BODY_KEY_BESIDE_PATH.test(key) && Object.keys(object).some((other) => PATH_KEY.test(other)));

const sizesOf = (files: Call["input"]): Call["input"] =>
  Object.fromEntries(Object.entries(files).map(([name, body]) => [name, sizeOf(body)]));

function inObject(object: Call["input"], depth: number): Call["input"] {
  const kept = { ...object };
  for (const key in kept) {
    const value = kept[key];
    if (isBody(key, object)) kept[key] = sizeOf(value);
    else kept[key] = isObject(value) && FILES_KEY.test(key) ? sizesOf(value) : inValue(value, depth);
  }
  return kept;
}

export const withoutFileBodies = (input: Call["input"]): Call["input"] => inObject(input, 0);
