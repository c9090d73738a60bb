// Knows a secret by its bytes, so that a copy under an ordinary name is not stored either. Only digests are kept.
import { createHash } from "node:crypto";
import { contentOf, fileText, StampedCache, stampOf, statsOf } from "../git/stamps.ts";
import { baseName } from "../matching/paths.ts";
import { globalFolder } from "../model/layout.ts";
import { holdsSecretValue, isTemplate } from "../secrets/files.ts";
import { replaceFile } from "./objects.ts";

const MOST_REMEMBERED = 2000;
const LARGEST_SECRET = 1024 * 1024;

type Folders = { agentDir: string };

/** One list for all projects. The dot keeps it from being taken for a store. */
const listFile = (folders: Folders): string => `${globalFolder(folders)}/checkpoints/.secret-digests`;

const readList = (folders: Folders): string[] => fileText(listFile(folders))?.split("\n").filter(Boolean) ?? [];

const digestOf = (content: Buffer): string => `${content.length} ${createHash("sha256").update(content).digest("hex")}`;

/** None for a secret file that holds nothing secret, such as `{}`: an ordinary file may well be the same. */
function digestOfSecret(path: string): string | undefined {
  const content = (statsOf(path)?.size ?? 0) <= LARGEST_SECRET ? contentOf(path) : undefined;
  return content && (content.includes(0) || holdsSecretValue(content.toString())) ? digestOf(content) : undefined;
}

const digests = new StampedCache<string | undefined>(MOST_REMEMBERED);

/** Before a call that could copy or move these secret files. The folder of the stores must exist. */
export function rememberSecrets(paths: readonly string[], folders: Folders): void {
  const found = paths.flatMap((path) => digests.get(path, stampOf([path]), () => digestOfSecret(path)) ?? []);
  if (found.length === 0) return;
  const known = new Set(readList(folders));
  if (found.every((digest) => known.has(digest))) return;
  replaceFile(listFile(folders), [...new Set([...known, ...found])].slice(-MOST_REMEMBERED).join("\n"));
}

const lists = new StampedCache<SecretCopies>(1);

/** The list as it was when this was made. A file is read only if it is as long as a secret. */
export class SecretCopies {
  private readonly digests: Set<string>;
  private readonly sizes: Set<number>;

  static now(folders: Folders): SecretCopies {
    const file = listFile(folders);
    return lists.get(file, stampOf([file]), () => new SecretCopies(folders));
  }

  private constructor(folders: Folders) {
    const list = readList(folders);
    this.digests = new Set(list);
    this.sizes = new Set(list.map((digest) => Number.parseInt(digest, 10)));
  }

  /** A template is where a secret file was copied from, and no copy of it. */
  has(path: string, size: number): boolean {
    const content = this.sizes.has(size) && !isTemplate(baseName(path)) ? contentOf(path) : undefined;
    return content !== undefined && this.digests.has(digestOf(content));
  }
}
