// Guards paths for jobs that still run: one that the host replaced, as editors do by a rename, so that the kernel
// dropped the mount on it, and one that has become a secret, or come under a rule, since they started.
import { execFile } from "node:child_process";
import type { BoundPath } from "../bounds/bounds.ts";
import { ownStatsOf } from "../bounds/links.ts";
import type { Holder } from "./holder.ts";
import type { Mount } from "./mounts.ts";
import type { SandboxPrograms } from "./probe.ts";

const MOST_FAILURES = 10;

interface Guard {
  path: string;
  isFolder: boolean;
  isHidden: boolean;
  /** Of what lay there when it was last covered. */
  identity?: string | undefined;
}

function identityOf({ path, isFolder }: Guard): string | undefined {
  const stats = ownStatsOf(path);
  return stats && (isFolder ? stats.isDirectory() : stats.isFile()) ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}

function mountWords({ path, isFolder, isHidden }: Guard): string[] {
  // What is hidden within a folder must come along.
  if (!isHidden) return ["--rbind", "-o", "ro,nosuid,nodev", path, path];
  return isFolder ? ["-t", "tmpfs", "-o", "ro", "tmpfs", path] : ["--bind", "/dev/null", path];
}

/** The files of one call that are hidden or read-only, and the folders that became so later. */
export class GuardedFiles {
  private readonly guards = new Map<string, Guard>();
  private failures = 0;
  private last = Promise.resolve();

  constructor(mounts: Mount[]) {
    for (const mount of mounts) {
      if (mount.kind !== "read" || mount.isFolder) continue;
      const guard = { path: mount.path, isFolder: false, isHidden: mount.source !== mount.path };
      this.guards.set(guard.path, { ...guard, identity: identityOf(guard) });
    }
  }

  /** Takes effect with the next `restore`. */
  restrict(paths: readonly BoundPath[]): void {
    for (const { path, isFolder, access } of paths) {
      const known = this.guards.get(path);
      const isHidden = access === "hidden";
      const isCovered = known?.isFolder === isFolder && (known.isHidden || !isHidden);
      if (!isCovered) this.guards.set(path, { path, isFolder, isHidden });
    }
  }

  /** Covers each path that lies open in this mount namespace. */
  restore(mounts: string | undefined, holder: Holder, programs: SandboxPrograms): Promise<void> {
    this.last = this.last.then(async () => {
      for (const guard of this.guards.values()) {
        // Where no process can be started, the next check tries again.
        if (mounts) await this.cover(guard, mounts, holder, programs).catch(() => {});
      }
    });
    return this.last;
  }

  private async cover(guard: Guard, mounts: string, holder: Holder, { nsenter, mount }: SandboxPrograms) {
    const identity = identityOf(guard);
    if (!mount || identity === undefined || identity === guard.identity) return;
    // A process may end before it is entered. Then another is tried.
    for (const pid of holder.pidsIn(mounts)) {
      const entering = [...holder.entering("user", "pid"), `--mount=${holder.procOf(pid)}/ns/mnt`];
      const words = [...entering, mount, "--no-mtab", ...mountWords(guard)];
      const hasFailed = await new Promise((done) => execFile(nsenter, words, { env: {} }, done));
      if (hasFailed && ++this.failures < MOST_FAILURES) continue;
      guard.identity = identity;
      return;
    }
  }
}
