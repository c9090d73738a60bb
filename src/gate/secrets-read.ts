// The secret files that a call reads.

import { baseName } from "../matching/paths.ts";
import type { Finding } from "../model/verdict.ts";
import { isSecretName } from "../secrets/files.ts";

/** The real path, if the finding is about the reading of a secret file. */
export function secretReadIn({ fact, cause }: Finding): string | undefined {
  if (fact.kind !== "path" || fact.access !== "read") return undefined;
  const path = fact.real ?? fact.path;
  return cause === "secret" || fact.zone === "secret" || isSecretName(baseName(path)) ? path : undefined;
}

export const secretsReadIn = (findings: readonly Finding[]): string[] =>
  findings.flatMap((finding) => secretReadIn(finding) ?? []);
