// Which values of variables are worth masking, and finding them in text.
import { asVariableName, isNamedLikeAKey } from "./names.ts";
import type { TextRange } from "./spans.ts";
import { credentialsInQueries, credentialsInUrls } from "./urls.ts";

export interface NamedValue {
  name: string;
  value: string;
}

/** A shorter value would be found in too many innocent places. */
const SHORTEST = 8;
/** Plain words joined by dashes pass for a name up to this length. */
const LONGEST_PLAIN_NAME = 19;

const COMMON_WORD =
  /^(true|false|null|none|undefined|(en|dis)abled|required|optional|default|development|production|staging|test(ing)?|local(host)?|postgres(ql)?|mysql|mariadb|mongo(db)?|redis|rabbitmq|minio(admin)?|elastic(search)?|keycloak|wordpress|database|admin(istrator)?|root|guest|user(name)?|(my|db)?[_-]?(pass(w(or)?d)?|pwd|secret|token)|(api|access|secret)[_-]?(key|token)|bearer|authorization|example|dummy|redacted|placeholder|change[_-]?(me|this|it))$/i;
const PLACEHOLDER =
  /^(\$[({]|\$[A-Z_]+$|[{<[].*[}>\]]$|%\(?\w*\)?s$|#\{|(.)\2*$|(your|replace|insert)[_ -][a-z_ -]*$)/i;
const PATH = /^(~|\.{1,2}|[A-Z]:)?[/\\][\w.@ /\\:-]*$/;
const URL = /^[a-z][\w+.:-]*:\/\/\S*$/i;
const HOST_OR_EMAIL = /^([\w.+-]+@)?[a-z\d-]+(\.[a-z\d-]+)+(:\d+)?$/;
const NUMBER = /^[\d.,:_ +-]{1,15}[a-z]{0,3}$/i;
const PLAIN_WORDS = /^[\p{L}\d_ .,:/@*'<>()=-]+$/u;
/** The last word of a name whose value describes the set-up. */
const SETTING =
  /(^|_)(NAME|MODEL|REGION|ZONE|HOST|HOSTS|DOMAIN|BUCKET|ENV|LEVEL|USER|USERNAME|DATABASE|DB|VERSION|TITLE|DESCRIPTION|IMAGE|PATH|FILE|DIR|FROM|EMAIL|ORIGINS?|OPTIONS|OPTS|FLAGS|TYPE|MODE|HEADER|PROVIDER|METHOD|ALGORITHM|SCOPES?|TTL|TIMEOUT|PREFIX)$/;

/** Whether some stretch of it changes between letters, capitals and digits more often than words do. */
export function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
    return run.length >= 32 || (pieces >= 4 && run.length / pieces < 4);
  });
}

/** A word that everyone uses, or that stands in for a value. */
export const isStandIn = (value: string): boolean => COMMON_WORD.test(value) || PLACEHOLDER.test(value);

function isOrdinary({ name, value }: NamedValue): boolean {
  if (value.length < SHORTEST || isStandIn(value)) return true;
  const isSetting = SETTING.test(asVariableName(name));
  // A key in base64 may start with a slash.
  if (PATH.test(value)) return isSetting || value.includes(".") || !looksRandom(value);
  if (URL.test(value)) return !looksRandom(value.replace(/^.*?:\/\/([^@]*@)?[^/]*/, ""));
  if (isNamedLikeAKey(name) && !isSetting) return false;
  if (HOST_OR_EMAIL.test(value) || NUMBER.test(value)) return true;
  if (looksRandom(value)) return false;
  return isSetting || (PLAIN_WORDS.test(value) && (value.length <= LONGEST_PLAIN_NAME || /[ ,/]/.test(value)));
}

/** The secrets in one variable: its value unless that is ordinary, each line of a key, and a URL's credentials. */
export function secretsOf({ name, value }: NamedValue): string[] {
  const inUrls = [...credentialsInUrls(value).map(({ span }) => span), ...credentialsInQueries(value)];
  const parts = inUrls
    .map((span) => value.slice(...span))
    .filter((part) => part.length >= SHORTEST && !isStandIn(part));
  if (isOrdinary({ name, value })) return parts;
  const lines = value.split(/\r?\n|\\n/).map((line) => line.trim());
  return [value, ...parts, ...lines.filter((line) => line !== value && line.length >= 16 && looksRandom(line))];
}

const ASSIGNED_NAME = String.raw`^[ \t]*(?:#[ \t]*)?(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*(?:=|: )[ \t]*`;
const ASSIGNED_VALUE = String.raw`"((?:\\.|[^"\\]){0,16384})"|'([^']{0,16384})'|(.*)`;
const ASSIGNMENT = new RegExp(`${ASSIGNED_NAME}(?:${ASSIGNED_VALUE})`, "gm");

/** Every assignment in an env file. Those that are overridden or commented out count too: they may still be live keys. */
export function variablesIn(text: string): NamedValue[] {
  return [...text.replace(/^\uFEFF/, "").matchAll(ASSIGNMENT)].map(([, name = "", double, single, bare = ""]) => ({
    name,
    value: double?.replace(/\\(["\\$])/g, "$1") ?? single ?? (bare.split(/\s#/, 1)[0] ?? "").trim(),
  }));
}

/** How a value may be printed: as it is, inside JSON, or inside a URL. */
const spellingsOf = (value: string): string[] => [
  value,
  JSON.stringify(value).slice(1, -1),
  encodeURIComponent(value.replace(/\p{Cs}/gu, "")),
];

/** A hash of the last four characters: each step shifts an older one out. */
const roll = (hash: number, code: number): number => ((hash << 4) ^ code) & 0xffff;

function sharedLength(value: string, text: string, start: number): number {
  let length = 0;
  while (length < value.length && value[length] === text[start + length]) length++;
  return length;
}

/**
 * How much of the value stands at `start`, if it was cut short there, as by `cut` or a limit on lines. Else 0. Keys of
 * one kind begin alike, so at least half must be there, and the text must not go on as another key would.
 */
function lengthIfCutShort(value: string, text: string, start: number): number {
  const length = sharedLength(value, text, start);
  const endsThere = !/[A-Za-z\d]/.test(text[start + length] ?? "");
  return endsThere && 2 * length >= value.length && looksRandom(value.slice(0, length)) ? length : 0;
}

/** Secret values with their names. A search passes over the text once, however many there are. */
export class SecretValues {
  /** By their first `SHORTEST` characters. */
  private readonly byStart = new Map<string, NamedValue[]>();
  private startHashes: Uint8Array | undefined;

  /** `value` is one that `secretsOf` gave. */
  add({ name, value }: NamedValue): void {
    this.startHashes ??= new Uint8Array(0x10000);
    for (const spelling of spellingsOf(value)) {
      const start = spelling.slice(0, SHORTEST);
      const alike = this.byStart.get(start) ?? [];
      if (alike.some((known) => known.value === spelling)) continue;
      this.byStart.set(
        start,
        [...alike, { name, value: spelling }].sort((a, b) => b.value.length - a.value.length),
      );
      this.startHashes[start.split("").reduce((hash, char) => roll(hash, char.charCodeAt(0)), 0)] = 1;
    }
  }

  findIn(text: string): { span: TextRange; name: string }[] {
    const found: { span: TextRange; name: string }[] = [];
    const { startHashes } = this;
    if (!startHashes) return found;
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (startHashes[hash] === 0 || end < SHORTEST) continue;
      const start = end - SHORTEST;
      for (const { name, value } of this.byStart.get(text.slice(start, end)) ?? []) {
        const length = text.startsWith(value, start) ? value.length : lengthIfCutShort(value, text, start);
        if (length > 0) found.push({ span: [start, start + length], name });
      }
    }
    return found;
  }

  /** Where the longest end of the text starts that is the beginning of a value. The text's length if there is none. */
  startOfUnfinished(text: string): number {
    let earliest = text.length;
    for (const { value } of [...this.byStart.values()].flat())
      for (let start = Math.max(0, text.length - value.length); start < earliest; start++)
        if (start + sharedLength(value, text, start) === text.length) earliest = start;
    return earliest;
  }
}
