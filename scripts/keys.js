// Writes docs/keys.md from the pane's table of keys. A test fails while the two differ.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { BINDINGS, keyName, PLACES } from "../src/pane/keys.ts";

export function keysPage() {
  const sections = Object.entries(PLACES).flatMap(([place, title]) => [
    `## ${title}\n`,
    "| Key | Does |\n|---|---|",
    ...BINDINGS.filter((binding) => binding.place === place).map(
      ({ keys, help }) => `| ${keys.map((key) => `\`${keyName(key)}\``).join(" ")} | ${help} |`,
    ),
    "",
  ]);
  return [
    "# Keys\n",
    "`?` shows the same list in [the pane](pane.md). `npm run generate` writes this page.\n",
    ...sections,
  ].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(new URL("../docs/keys.md", import.meta.url), keysPage());
