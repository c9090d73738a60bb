import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Session } from "../model/policy.ts";

const MOST_CLAIMS = 16;

/** Finds the active agent's name without going through the whole session on every call. */
export class AgentName {
  private leaf: string | null = null;
  private name: string | undefined;
  private claims: string[] | undefined;

  /** The system prompt may be another from here on. */
  forgetPrompt(): void {
    this.claims = undefined;
  }

  find(ctx: ExtensionContext): Pick<Session, "agent" | "claimedAgents"> {
    const { sessionManager } = ctx;
    const leaf = sessionManager.getLeafId();
    for (let id = leaf; id !== this.leaf; ) {
      const entry = id === null ? undefined : sessionManager.getEntry(id);
      if (!entry || (entry.type === "custom" && entry.customType === "active_agent")) {
        const name = entry && (entry.data as { name?: unknown } | null | undefined)?.name;
        this.name = typeof name === "string" && name.trim() !== "" ? name.trim() : undefined;
        break;
      }
      id = entry.parentId;
    }
    this.leaf = leaf;
    if (this.name !== undefined) return { agent: this.name };
    this.claims ??= [
      ...new Set([
        ...process.argv.flatMap((arg) => /pi-subagent-[^/]*\/prompt-(.+)\.md$/.exec(arg)?.slice(1) ?? []),
        ...[...ctx.getSystemPrompt().matchAll(/<active_agent\s+name=["']([^"']+)["']/g)]
          .map(([, name = ""]) => name)
          .reverse(),
      ]),
    ].slice(0, MOST_CLAIMS);
    return { claimedAgents: this.claims };
  }
}
