// When the operator last looked at Review. Losing it only marks old entries as new.
import * as z from "zod/mini";
import { readText, writeAtomically } from "./files.ts";
import { globalFolder, type Site } from "./locate.ts";

const fileOf = (site: Site): string => `${globalFolder(site)}/pane.json`;

export function readLastLook(site: Site): string {
  try {
    return z.object({ reviewSeen: z.string() }).parse(JSON.parse(readText(fileOf(site)) ?? "")).reviewSeen;
  } catch {
    return "";
  }
}

export function saveLastLook(site: Site, reviewSeen: string): void {
  try {
    writeAtomically(fileOf(site), `${JSON.stringify({ reviewSeen })}\n`);
  } catch {
    // A disk that cannot be written is reported through the log and through edits.
  }
}
