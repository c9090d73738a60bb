import { FILTER_HELP } from "../../log/filter.ts";
import { openForm } from "../forms.ts";
import { line } from "../line.ts";
import type { Pane } from "../pane.ts";
import { ruleRows } from "../rule-rows.ts";
import { currentAsk, currentRow, TABS } from "../state.ts";

/** The view writes back how far a page can scroll, since only it knows the wrapped length. */
export const scrollLimit = { most: 0 };

export function move(pane: Pane, key: string): void {
  const { state } = pane;
  const { overlay, tab } = state;
  const page = Math.max(1, state.rows - 8);
  const steps: Record<string, number> = {
    j: 1,
    down: 1,
    k: -1,
    up: -1,
    pagedown: page,
    pageup: -page,
    g: -1e9,
    home: -1e9,
    G: 1e9,
    end: 1e9,
  };
  const step = steps[key] ?? 0;
  const moved = (from: number, length: number) => Math.max(0, Math.min(Math.min(from, length - 1) + step, length - 1));
  if (overlay?.kind === "page" || (overlay?.kind === "menu" && key.startsWith("page")))
    pane.set({ overlay: { ...overlay, top: moved(overlay.top ?? 0, scrollLimit.most + 1) } });
  else if (overlay?.kind === "menu")
    pane.set({ overlay: { ...overlay, cursor: moved(overlay.cursor, overlay.items.length) } });
  else if (tab === "live" || tab === "review") pane[tab].moveTo(state[tab].cursor + step);
  else if (tab === "rules") pane.set({ rulesCursor: moved(state.rulesCursor, ruleRows(state).length) });
  else if (tab === "agents") pane.set({ agentsCursor: moved(state.agentsCursor, state.pis.length) });
  else
    pane.set({
      askId:
        state.asks[
          moved(
            state.asks.findIndex(({ id }) => id === state.askId),
            state.asks.length,
          )
        ]?.id,
    });
}

export function switchTab(pane: Pane, key: string): void {
  const step = key === "tab" ? 1 : TABS.length - 1;
  pane.showTab(TABS[/\d/.test(key) ? Number(key) - 1 : (TABS.indexOf(pane.state.tab) + step) % TABS.length] ?? "live");
}

export function openDetail(pane: Pane): void {
  const [ask, row] = [currentAsk(pane.state), currentRow(pane.state)];
  if (row) pane.set({ overlay: { kind: "page", shows: "entry", row, top: 0 } });
  else if (ask && pane.state.tab === "asks") pane.set({ overlay: { kind: "page", shows: "ask", ask, top: 0 } });
}

function filterOf(pane: Pane): { query: string; apply(query: string): void } | undefined {
  const { state } = pane;
  const { tab } = state;
  if (tab === "rules")
    return { query: state.rulesQuery, apply: (rulesQuery) => pane.set({ rulesQuery, rulesCursor: 0 }) };
  return tab === "live" || tab === "review"
    ? { query: state[tab].query, apply: (query) => query !== pane.state[tab].query && pane[tab].load(query) }
    : undefined;
}

export function openFilter(pane: Pane): void {
  const filter = filterOf(pane);
  if (!filter) return;
  const help = pane.state.tab === "rules" ? [] : [line(FILTER_HELP, "dim")];
  openForm(pane, {
    title: "Filter",
    inline: true,
    fields: [{ label: "/", value: filter.query }],
    look([query = ""]) {
      filter.apply(query);
      return help;
    },
    submit: ([query = ""]) => void filter.apply(query),
    cancel: () => filter.apply(filter.query),
  });
}

/** Closes what is open; else clears the filter; else follows the stream again. */
export function goBack(pane: Pane): void {
  const { overlay, tab } = pane.state;
  const filter = filterOf(pane);
  if (overlay) pane.set({ overlay: undefined });
  else if (filter?.query) filter.apply("");
  else if (tab === "live" || tab === "review") pane[tab].moveTo(0);
}
