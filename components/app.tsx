import { Box, type Key, useInput, usePaste } from "ink";
import { type ReactNode, useMemo } from "react";
import { useStore } from "zustand";
import { Dispatcher } from "../src/pane/dispatch.ts";
import { line, wrapLine } from "../src/pane/line.ts";
import type { Pane } from "../src/pane/pane.ts";
import { isTooSmall, type PaneState } from "../src/pane/state.ts";
import { AgentsView } from "./agents-view.tsx";
import { AsksView } from "./asks-view.tsx";
import { footerLines, headerLines } from "./chrome.ts";
import { formLines } from "./form-lines.ts";
import { type Area, Lines } from "./lines.tsx";
import { OverlayView } from "./overlay-view.tsx";
import { RulesView } from "./rules-view.tsx";
import { StreamView } from "./stream-view.tsx";

const NAMED_KEYS: [keyof Key, string][] = [
  ["upArrow", "up"],
  ["downArrow", "down"],
  ["leftArrow", "left"],
  ["rightArrow", "right"],
  ["pageUp", "pageup"],
  ["pageDown", "pagedown"],
  ["home", "home"],
  ["end", "end"],
  ["return", "enter"],
  ["escape", "escape"],
  ["tab", "tab"],
  ["backspace", "backspace"],
  ["delete", "delete"],
];

function Body({ state, ...area }: Area & { state: PaneState }): ReactNode {
  const { overlay, tab } = state;
  if (overlay && !(overlay.kind === "form" && overlay.inline))
    return <OverlayView state={state} overlay={overlay} {...area} />;
  if (tab === "asks") return <AsksView state={state} {...area} />;
  if (tab === "rules") return <RulesView state={state} {...area} />;
  return tab === "agents" ? <AgentsView state={state} {...area} /> : <StreamView state={state} name={tab} {...area} />;
}

export function App({ pane }: { pane: Pane }): ReactNode {
  const state = useStore(pane.store);
  const dispatcher = useMemo(() => new Dispatcher(pane), [pane]);
  useInput((input, key) => {
    const name = NAMED_KEYS.find(([flag]) => key[flag])?.[1];
    if (name) dispatcher.key(name === "tab" && key.shift ? "shift+tab" : name);
    else if (key.ctrl || key.meta) dispatcher.key(`${key.ctrl ? "ctrl" : "alt"}+${input}`);
    else dispatcher.text(input);
  });
  usePaste((text) => dispatcher.paste(text));

  const { columns, rows, overlay } = state;
  if (isTooSmall(state))
    return (
      <Lines
        lines={wrapLine(line(`${state.asks.length} waiting. The pane needs 40 by 15.`), columns)}
        columns={columns}
        rows={rows}
      />
    );
  const header = headerLines(state);
  const prompt = overlay?.kind === "form" && overlay.inline ? formLines(overlay, state, state) : [];
  const footer = [...prompt, ...footerLines(state)].slice(-(rows - header.length - 1));
  return (
    <Box flexDirection="column">
      <Lines lines={header} columns={columns} rows={header.length} />
      <Body state={state} columns={columns} rows={rows - header.length - footer.length} />
      <Lines lines={footer} columns={columns} rows={footer.length} />
    </Box>
  );
}
