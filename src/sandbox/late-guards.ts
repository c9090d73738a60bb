// A background job outlives the bounds that it started with. It must not hand a later call what that call may not read,
// nor go on writing where a rule has since forbidden it.
import { isWithin } from "../matching/paths.ts";
import type { Containment } from "../model/containment.ts";
import type { BackendResult } from "./backend.ts";
import { type BoundPath, type Bounds, boundAt, showsRealFiles } from "./bounds/bounds.ts";
import type { PathOnDisk } from "./bounds/compute.ts";
import type { PathJudge } from "./bounds/path-judge.ts";

export interface EndedCall extends Pick<BackendResult, "hasJobs" | "restrict"> {
  containment: Containment;
  bounds: Bounds;
  /** Of the policy that it started under. */
  judge: PathJudge;
  /** What the policy said of the disk when it started. */
  judged: readonly PathOnDisk[];
}

const keyOf = ({ path, read }: PathOnDisk): string => `${read?.denied} ${path}`;

/** What was held back when the call started is hidden already, or was granted to it. */
function newlyHidden({ containment, bounds, judged }: EndedCall, heldBack: readonly PathOnDisk[]): BoundPath[] {
  const known = new Set(judged.filter(({ read }) => read).map(keyOf));
  return heldBack.flatMap((each): BoundPath[] => {
    const { path, kind, read, isEnvFile } = each;
    const isNeededEnvFile = isEnvFile && containment.seesEnvFiles && !read?.denied;
    if (known.has(keyOf(each)) || isNeededEnvFile || !showsRealFiles(boundAt(bounds.paths, path))) return [];
    return [{ path, access: "hidden", isFolder: kind === "folder" }];
  });
}

/** Only a change of the policy counts. A guarded path that is merely new may be the job's own work, such as a copy. */
function newlyReadOnly({ bounds, judge }: EndedCall, judged: readonly PathOnDisk[]): BoundPath[] {
  return judged.flatMap(({ path, kind, write }): BoundPath[] => {
    if (!write || boundAt(bounds.paths, path)?.access !== "write") return [];
    const before = judge.judge(path, kind).write;
    const isStricter = !before || (write.denied && !before.denied);
    return isStricter ? [{ path, access: "read", isFolder: kind === "folder" }] : [];
  });
}

export class LateGuards {
  private readonly project: string;
  private calls: EndedCall[] = [];

  constructor(project: string) {
    this.project = project;
  }

  callEnded(call: EndedCall): void {
    if (call.hasJobs()) this.calls.push(call);
  }

  /** `judged` is what the policy says of the disk now. */
  async restrictJobs(judged: readonly PathOnDisk[]): Promise<void> {
    this.calls = this.calls.filter(({ hasJobs }) => hasJobs());
    if (this.calls.length === 0) return;
    const inProject = judged.filter(({ path }) => isWithin(path, this.project));
    const heldBack = inProject.filter(({ read }) => read);
    await Promise.all(
      this.calls.map((call) => call.restrict([...newlyHidden(call, heldBack), ...newlyReadOnly(call, inProject)])),
    );
  }
}
