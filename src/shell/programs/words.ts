// What can be told from a word alone, in the arguments of a program or a tool that is not understood.

const DRASTIC = new Set(
  `rm rmi remove delete del destroy drop purge prune wipe erase reset flush fresh rollback truncate force push publish unpublish
   deploy release promote upload apply terminate kill revoke nuke teardown`.split(/\s+/),
);
/** As flags these choose a kind of build or output. */
const ORDINARY_AS_FLAG = new Set(["release", "apply", "rm", "flush", "fresh"]);
const DRASTIC_AS_FLAG = /^--(hard|prod|production|no-verify|accept-data-loss|auto-approve|overwrite)(=|$)/;
const HARMLESS_FLAG = /^--(no-|skip-|force-?(exit|colou?r|rerun)|dry-run)/i;
const RUNS_CODE = new Set(["exec", "execute", "eval", "sh", "shell", "runner", "console", "tinker"]);
const LONGEST_NAME = 40;

/** The parts of `db:drop`, `force-reset`, `deleteRepo` or `DROP_ALL`, in lower case. None for a sentence or a path. */
export function partsOf(word: string): string[] {
  const [name = ""] = word[0] === "-" ? word.split("=", 1) : [word];
  if (name.length > LONGEST_NAME || !/^[\w:=-]+$/.test(name)) return [];
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .split(/[-:_=]+/);
}

/** Whether it names something that may not be undone. */
export function soundsDrastic(word: string): boolean {
  if (word[0] !== "-") return partsOf(word).some((part) => DRASTIC.has(part));
  if (DRASTIC_AS_FLAG.test(word)) return true;
  return !HARMLESS_FLAG.test(word) && partsOf(word).some((part) => DRASTIC.has(part) && !ORDINARY_AS_FLAG.has(part));
}

/** Whether the words after it may be code. */
export const soundsLikeCode = (word: string): boolean =>
  /^(-[ce]|--(eval|command|execute))$/.test(word) || partsOf(word).some((part) => RUNS_CODE.has(part));

const SUBCOMMAND = /^[a-z][a-z0-9]*([-:_][a-z0-9]+)*$/i;
const NAME_WITH_DIGITS = /\b(e2e|i18n|l10n|a11y|k8s|s3|ec2|v\d)\b/g;

/** A first word such as `route53` may hold digits. After it, a word with digits is an id: `t-36i8`, `PROJ-12`. */
export function looksLikeSubcommand(word: string, isFirst: boolean): boolean {
  if (!SUBCOMMAND.test(word)) return false;
  return isFirst ? !/^[A-Z]+-\d+$|^[\da-f]{7,}$/.test(word) : !/\d|^[A-Z]/.test(word.replace(NAME_WITH_DIGITS, ""));
}

/** Three words or more in a row, as a branch or a task is named. Cloud programs name their subcommands so too. */
export const looksLikeTitle = (word: string): boolean => /^[a-z]+(-[a-z]+){2,}$/.test(word);

/** After these comes a name of the user's choosing, not a further subcommand. */
export const takesAName = (word: string): boolean =>
  /^(show|view|get|info|describe|inspect|search|find|list|ls|status|logs?|test|lint|check|build|validate|help|add|update|edit|close|comment|send|explain|which|makemigrations|showmigrations|sqlmigrate)$/.test(
    word,
  );
