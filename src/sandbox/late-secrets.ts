// A background job outlives the bounds that it started with. It must not hand a later call what that call may not read.
import { isWithin } from "../matching/paths.ts";
import type { Containment } from "../model/containment.ts";
import type { BackendResult } from "./backend.ts";
import { type BoundPath, type Bounds, boundAt, showsRealFiles } from "./bounds/bounds.ts";
import type { PathOnDisk } from "./bounds/compute.ts";

export interface EndedCall extends Pick<BackendResult, "hasJobs" | "hide"> {
  containment: Containment;
  bounds: Bounds;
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

export class LateSecrets {
  private readonly project: string;
  private calls: EndedCall[] = [];

  constructor(project: string) {
    this.project = project;
  }

  callEnded(call: EndedCall): void {
    if (call.hasJobs()) this.calls.push(call);
  }

  /** `judged` is what the policy says of the disk now. */
  async hideFromJobs(judged: readonly PathOnDisk[]): Promise<void> {
    this.calls = this.calls.filter(({ hasJobs }) => hasJobs());
    const heldBack = judged.filter(({ path, read }) => read && isWithin(path, this.project));
    await Promise.all(this.calls.map((call) => call.hide(newlyHidden(call, heldBack))));
  }
}
