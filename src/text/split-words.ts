import { Refusal } from "./choice.ts";

/** Splits a typed line at blanks outside quotes. Nothing is expanded, and a backslash stays, as a regex needs it. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:[^\s"'“‘]|(?<=\w)'(?=\w)|"(?:\\.|[^"\\])*"|'[^']*'|“[^”]*”|‘[^’]*’)+|\S/g) ?? [];
  if (words.some((word) => /^["'“‘]$/.test(word))) throw new Refusal("A quote is not closed.");
  return words.map((word) =>
    word.replace(/(?<=\w)'(?=\w)|"(?:\\.|[^"\\])*"|'[^']*'|“[^”]*”|‘[^’]*’/g, (quoted) =>
      quoted === "'" ? quoted : quoted.slice(1, -1).replaceAll('\\"', '"'),
    ),
  );
}
