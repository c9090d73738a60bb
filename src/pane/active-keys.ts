import { BINDINGS, type Binding, type Place } from "./keys.ts";
import { currentAsk, type PaneState } from "./state.ts";

function placesOf(state: PaneState): Place[] {
  const { overlay, tab } = state;
  if (overlay && overlay.kind !== "page") return [overlay.kind];
  const own = overlay
    ? { help: undefined, ask: "ask", entry: "entry" }[overlay.shows]
    : {
        asks: currentAsk(state) && "ask",
        live: "entry",
        review: "entry",
        rules: "rules",
        agents: state.pis[0] && "agents",
      }[tab];
  return [...(own ? [own as Place] : []), "list", "anywhere"];
}

/** The bindings that a key would reach now, first match first. */
export const activeBindings = (state: PaneState): Binding[] =>
  placesOf(state).flatMap((place) =>
    BINDINGS.filter((binding) => binding.place === place && (binding.when?.(state) ?? !binding.when)),
  );
