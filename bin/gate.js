// Pi's entry. Pi runs ungated, and says nothing, when an entry file is missing, so this one is never built or ignored.
import { fileURLToPath } from "node:url";

let gate;

export default async function start(pi, options) {
  try {
    gate ??= await (await import("./load.js")).load("gate", "", { grows: true });
  } catch (error) {
    const folder = fileURLToPath(new URL("..", import.meta.url));
    const reason = `[gatehouse] Every call is blocked, because the gate did not load. Run \`npm ci\` in ${folder} and restart Pi. (${error.message})`;
    pi.on("session_start", (_event, ctx) => (ctx.hasUI ? ctx.ui.notify(reason, "error") : console.error(reason)));
    pi.on("tool_call", () => ({ block: true, reason }));
    return;
  }
  gate.default(pi, options);
}
