// npm run bench -- [prompts] [gate] [results] [limits] [trees] [sandbox] [checkpoints] [cli] [pane] [CALLS.jsonl…]
// Prints a Markdown table. A file is one project, with a { "tool", "input", "session" } a line; without one, calls are generated.

import { cpus } from "node:os";
import { parseLines, read } from "../tests/support/scene.ts";
import { benchCheckpoints } from "./checkpoints.js";
import { benchCli } from "./cli.js";
import { generateCalls } from "./data.js";
import { benchGate } from "./gate.js";
import { benchLimits } from "./limits.js";
import { row } from "./measure.js";
import { benchPane } from "./pane.js";
import { benchPrompts } from "./prompts.js";
import { benchResults } from "./results.js";
import { benchSandbox } from "./sandbox.js";
import { benchTrees } from "./trees.js";

const words = process.argv.slice(2);
const files = words.filter((word) => word.endsWith(".jsonl"));
const projects = files.length > 0 ? files.map((file) => parseLines(read(file))) : [generateCalls(2000)];
const calls = projects.flat();
const parts = {
  prompts: () => benchPrompts(projects),
  gate: benchGate,
  results: benchResults,
  limits: benchLimits,
  trees: benchTrees,
  sandbox: benchSandbox,
  checkpoints: benchCheckpoints,
  cli: benchCli,
  pane: (given) => benchPane(given, Number(process.env.FLOOD_SECONDS ?? 60)),
};
const chosen = words.filter((word) => !files.includes(word));
const unknown = chosen.find((word) => !(word in parts));
if (unknown) throw new Error(`"${unknown}" is neither a .jsonl file nor one of: ${Object.keys(parts).join(", ")}`);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, ${calls.length} calls\n`);
row("What", "Gatehouse", "Reference", "Goal");
row("---", "---", "---", "---");
const environment = { ...process.env };
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) {
  await parts[name](calls);
  // A Pi in this process leaves its scene's variables behind, among them a PATH on which no sandbox starts.
  for (const variable of Object.keys(process.env)) delete process.env[variable];
  Object.assign(process.env, environment);
}
process.exit();
