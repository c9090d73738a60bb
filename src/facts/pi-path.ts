import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { isWithin, resolveFrom } from "../matching/paths.ts";
import type { CallContext } from "./call-context.ts";

/** The other spellings that Pi tries, in its order, when a path does not exist as written. */
function fallbacks(written: string): string[] {
  const forms = (text: string) => {
    const decomposed = text.normalize("NFD");
    return [
      text,
      text.replace(/ (AM|PM)\./gi, "\u202F$1."),
      decomposed,
      text.replaceAll("'", "\u2019"),
      decomposed.replaceAll("'", "\u2019"),
    ];
  };
  return [...forms(written), ...forms(written.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " "))];
}

function placeOf(text: string, { cwd, givenCwd, home }: CallContext): string {
  const path = text === "~" || text.startsWith("~/") ? posix.join(home, text.slice(1)) : text;
  const absolute = resolveFrom(givenCwd, path);
  return givenCwd !== cwd && isWithin(absolute, givenCwd) ? cwd + absolute.slice(givenCwd.length) : absolute;
}

/** The path that one of Pi's tools takes `written` for. Throws where Pi would, on a file URL of another host. */
export function resolveLikePi(written: string, mustExist: boolean, context: CallContext): string {
  const text = written.startsWith("file://") ? fileURLToPath(written) : written;
  const asWritten = placeOf(text, context);
  if (!mustExist || !/[^!-&(-~]/.test(text)) return asWritten;
  const places = fallbacks(text).map((form) => placeOf(form, context));
  return places.find((path) => context.disk.kindOf(path)) ?? asWritten;
}
