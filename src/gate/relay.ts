import { OperatorEnd } from "../link/operator-end.ts";
import type { Dialogs } from "./dialogs.ts";

/** Shows the asks of a subagent in this Pi's dialog, and hangs up once none is left. */
export class Relay {
  private readonly children = new Map<string, () => void>();
  private readonly agentDir: string;
  private readonly dialogs: Dialogs;

  constructor(agentDir: string, dialogs: Dialogs) {
    this.agentDir = agentDir;
    this.dialogs = dialogs;
  }

  async attend(child: string): Promise<void> {
    if (this.children.has(child)) return;
    const shown = new Map<string, AbortController>();
    let greeted = false;
    const hangUp = () => {
      for (const dialog of shown.values()) dialog.abort();
      this.children.delete(child);
      end.close();
    };
    const update = () => {
      const { asks } = end;
      for (const [id, dialog] of shown) if (!asks.some((ask) => ask.id === id)) dialog.abort();
      for (const ask of asks.filter(({ id }) => !shown.has(id))) {
        const dialog = new AbortController();
        shown.set(ask.id, dialog);
        const named = { ...ask, agent: ask.agent ?? "subagent" };
        this.dialogs.show(named, dialog.signal, (answer) => end.answer(ask, answer)).catch(() => undefined);
      }
      if (greeted && asks.length === 0) hangUp();
    };
    const end = new OperatorEnd(this.agentDir, "dialog", update);
    this.children.set(child, hangUp);
    await end.connect(child);
    greeted = true;
    update();
  }

  close(): void {
    for (const hangUp of [...this.children.values()]) hangUp();
  }
}
