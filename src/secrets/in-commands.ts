// Finds tokens, keys and passwords in a command. Every pattern is bounded, so the time is linear.
import { isNamedLikeAKey, SECRET_NAME_HINT } from "./names.ts";
import type { TextRange } from "./spans.ts";
import { credentialsInQueries, credentialsInUrls } from "./urls.ts";

/** Stands between the words of one command, so that a flag and its value are seen together. */
export const WORD_GAP = "\u2029";

const DOUBLE_QUOTED = String.raw`"((?:\\.|[^"\\]){1,4096})"`;
const ESCAPED_QUOTED = String.raw`\\"([^"\\]{1,4096})`;
const SINGLE_QUOTED = String.raw`\$?'((?:'\\''|[^']){1,4096})'`;
const BARE = String.raw`((?:\\[^"'n]|,(?=[^\s"'=:]{1,200}(?:\s|$))|[^\s"'&;|,)}\\]){1,4096})`;
const VALUE = `(?:${DOUBLE_QUOTED}|${ESCAPED_QUOTED}|${SINGLE_QUOTED}|${BARE})`;
/** More words of the same command. */
const ARGUMENTS = String.raw`[^\n|;]{0,300}?`;

const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{2,80})`;
const ASSIGNED = String.raw`\\?["']?(?:=(?!=)| = |\s{0,3}:\s{0,3}(?=\\?["']))`;
const NAME_THEN_VALUE = String.raw`${NAME}(?:${ASSIGNED}|(?<colon>:\s)|(?<=(?:^|\s)--[\w.-]{2,80})\s(?!-))`;
const SETTING_THEN_VALUE = String.raw`\b(?:config(?:ure)?|env|variables?)\sset\s(?:-\S{1,20}\s){0,3}(?<name>\S{2,120})\s(?!-)`;

const STORES_SECRET = String.raw`\bsecrets?\s(?:set|put|create|add)\b`;
const READS_SECRET = [
  String.raw`--[\w-]{0,20}(?:password|passphrase|token|secret|key)-(?:stdin|fd)\b`,
  String.raw`--with-token\b`,
  String.raw`\bsudo\s(?:-\w{1,5}\s){0,3}(?:-\w{0,5}S|--stdin)\b`,
  String.raw`\b(?:chpasswd|passwd|vercel\senv\sadd)\b`,
  STORES_SECRET,
].join("|");
const READS_SECRET_HINT = /-stdin|-fd|with-token|sudo|passwd|secret|vercel/;
const READS_SECRET_IN_ANY_CASE = new RegExp(READS_SECRET_HINT, "i");
const PRINTS = String.raw`\b(?:echo(?:\s-[neE]{1,3})?|printf(?:\s["']?%s(?:\\{1,2}n)?["']?)?)\s{1,5}`;
const HERE_DOCUMENT = String.raw`<<-?\s?["'\\]?(?<end>\w{1,50})\b[^\n]{0,300}\n([\s\S]{1,4096}?)\n\t{0,9}\k<end>\b`;

const TOKEN_PREFIX = String.raw`gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abprs]-|npm_(?!config)|pypi-|hf_|AIza|ya29\.`;
const TOKEN_SHAPES = [
  String.raw`(?:${TOKEN_PREFIX})(?=[\w-]{0,60}\d)[\w-]{16,4096}`,
  String.raw`gh[pousr]_\w{20,255}`,
  String.raw`(?:AKIA|ASIA)[A-Z\d]{16}`,
  String.raw`eyJ[\w-]{8,4096}\.[\w-]{8,8192}\.[\w-]{0,4096}`,
].join("|");

/** One way to write a secret. The quick `hint` spares most text the search. */
interface SecretForm {
  hint: RegExp;
  find(text: string): TextRange[];
}

const lastGroup = (match: RegExpMatchArray | null): TextRange[] =>
  match?.indices
    ?.slice(1)
    .filter((span) => span !== undefined)
    .slice(-1) ?? [];

/** The last group of the pattern that took part is the secret. It is compiled once a text has both hints. */
function form(hint: RegExp, pattern: string, secondHint?: RegExp): SecretForm {
  let compiled: RegExp | undefined;
  return {
    hint,
    find(text) {
      if (secondHint?.test(text) === false) return [];
      compiled ??= new RegExp(pattern, "dgi");
      return [...text.matchAll(compiled)].flatMap(lastGroup);
    },
  };
}

const VALUE_HERE = new RegExp(VALUE, "dy");
/** In code and in other programs' flags, these words are rarely about a secret: `sort --key=2`. */
const EVERYDAY_NAME =
  /^-*(keys?|Keys?|pat)$|[a-z]Keys?$(?<!(api|access|private|secret|signing|license|encryption|account|master|auth)Keys?)/;
/** `PASS: parses dates` is a test's report. */
const EVERYDAY_LABEL = /^(pass|auth|key|pat|cookie|authorization)s?$/i;
/** A URL has forms of its own, and a path only says where the secret is. */
const LOCATION = /^([a-z][\w+.-]*:\/\/|(~|\.{1,2})\/)/i;

export const isSecretLabel = (name: string): boolean => isNamedLikeAKey(name) && !EVERYDAY_NAME.test(name);

/** The value after each secret name. The pattern ends where the value starts, so a value may hold more names. */
function namedForm(hint: RegExp, pattern: string): SecretForm {
  const compiled = new RegExp(pattern, "g");
  const find = (text: string) =>
    [...text.matchAll(compiled)].flatMap(({ 0: lead, index, groups: { name = "", colon } = {} }) => {
      if (!isSecretLabel(name) || (colon && EVERYDAY_LABEL.test(name))) return [];
      VALUE_HERE.lastIndex = index + lead.length;
      return lastGroup(VALUE_HERE.exec(text)).filter((span) => !LOCATION.test(text.slice(...span)));
    });
  return { hint, find };
}

const FORMS: SecretForm[] = [
  namedForm(SECRET_NAME_HINT, NAME_THEN_VALUE),
  namedForm(/\sset\s/, SETTING_THEN_VALUE),
  form(
    /(authorization|key|token|auth|secret)["']?\s?:/i,
    String.raw`\b(?:authorization|x-[\w-]{0,30}(?:key|token|auth|secret)|api-key|private-token)["']?\s?:\s?["']?(?:(?:bearer|basic|token|digest) )?([^\s"'\\]{1,4096})`,
  ),
  form(/cookie:/i, String.raw`\b(?:set-)?cookie: ?([^"'\n${WORD_GAP}]{1,4096})`),
  form(/bearer /i, String.raw`\bbearer ([\w.~+/=-]{8,4096})`),
  { hint: /:\/\//, find: (text) => credentialsInUrls(text).map(({ span }) => span) },
  { hint: /[?&][\w.-]{3,60}=/, find: credentialsInQueries },
  form(/curl/, String.raw`\bcurl\b[^\n|;]{0,500}?\s(?:-u\s?|--user[\s=])["']?[^\s:"']{0,100}:([^\s"']{1,500})`, /-u/i),
  form(/mysql|mariadb/, String.raw`\b(?:mysql\w{0,5}|mariadb)\b${ARGUMENTS}\s-p${VALUE}`),
  form(/sshpass|login/, String.raw`\b(?:sshpass|(?:docker|podman|helm registry|az)\slogin${ARGUMENTS})\s-p\s?${VALUE}`),
  form(/redis-cli/, String.raw`\bredis-cli\b${ARGUMENTS}\s-a\s${VALUE}`),
  form(/\spass:/, String.raw`\s-pass(?:in|out)?\spass:${VALUE}`),
  form(/identified by|with password/i, String.raw`\s(?:identified by|with password)\s(?!-)${VALUE}`),
  form(/secret/, String.raw`${STORES_SECRET}${ARGUMENTS}\s(?:--(?:body|value)[\s=]|-b[\s=]?)${VALUE}`),
  form(/--from-literal/, String.raw`--from-literal(?<=\bsecret\b[^\n|;]{0,500})[\s=]["']?[\w.-]{1,80}=${VALUE}`),
  form(
    READS_SECRET_HINT,
    String.raw`${PRINTS}${VALUE}\s{0,5}(?:\\\n\s{0,20})?\|\s{0,20}${ARGUMENTS}(?:${READS_SECRET})`,
  ),
  form(/<<</, String.raw`(?:${READS_SECRET})${ARGUMENTS}<<<\s{0,5}${VALUE}`, READS_SECRET_IN_ANY_CASE),
  form(/<</, `(?:${READS_SECRET})${ARGUMENTS}${HERE_DOCUMENT}`, READS_SECRET_IN_ANY_CASE),
  form(/<</, String.raw`(?=<<[^\n]{0,300}(?:${READS_SECRET}))${HERE_DOCUMENT}`, READS_SECRET_IN_ANY_CASE),
  form(/gh[pousr]_|pat[-_]|sk[-_]|rk_|xox|npm_|pypi-|hf_|AIza|ya29|A[KS]IA|eyJ/, String.raw`\b(${TOKEN_SHAPES})`),
  form(/hooks\.slack/, String.raw`hooks\.slack\.com\/services\/([\w/]{1,200})`),
  form(/PRIVATE KEY/, "-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----([^-]{1,16384})"),
];

const ANY_HINT = new RegExp(FORMS.map(({ hint }) => hint.source).join("|"), "i");

const NO_SECRET = /^(\*\*\*|\[masked|(true|false|null|none|string|bearer|basic|token|\d{1,4})$)/i;
/** An expansion, a redirect, the start of a structure, or one of the interpreter's marks. */
const COMPUTED = /^[$`<{[(\uFDD0-\uFDEF]/;
/** What stands for a value even where the shell takes it literally. */
const PLACEHOLDER = /^(\$\{.*\}|\$\(.*\)|\$[A-Z_]+|<[\w -]+>|\{\{.*\}\})$/;
const BEFORE_LITERAL = /'$|":\s?"$/;

function isValue(text: string, [start, end]: TextRange): boolean {
  const value = text.slice(start, end);
  const isLiteral = BEFORE_LITERAL.test(text.slice(Math.max(0, start - 4), start));
  return !NO_SECRET.test(value) && !(isLiteral ? PLACEHOLDER : COMPUTED).test(value);
}

export function secretSpans(text: string): TextRange[] {
  if (!ANY_HINT.test(text)) return [];
  return FORMS.flatMap(({ hint, find }) => (hint.test(text) ? find(text) : [])).filter((span) => isValue(text, span));
}
