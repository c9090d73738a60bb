import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, read } from "../support/scene.ts";

const BASE = ["model", "text"];
const CORE = [...BASE, "facts", "policy", "advice", "importers", "config", "log", "link", "commands"];
const MAY_IMPORT = {
  model: [],
  text: ["model", "string-width"],
  shell: [...BASE, "unbash", "node:path"],
  facts: [...BASE, "shell", "node:*"],
  policy: [...BASE, "re2js", "node:path"],
  advice: [...BASE, "policy"],
  importers: [...BASE, "policy"],
  config: [...BASE, "policy", "zod", "jsonc-parser", "proper-lockfile", "node:*"],
  log: [...BASE, "policy", "zod", "node:*"],
  link: [...BASE, "log", "zod", "node:*"],
  commands: [...CORE, "zod", "commander", "yaml", "node:*"],
  gate: [...CORE, "commander", "type @earendil-works"],
  pane: [...CORE, "zustand", "chokidar", "diff", "node:*"],
  components: [...CORE, "pane", "ink", "react", "zustand"],
  cli: [...CORE, "components", "commander", "package.json", "node:*"],
};

const layerOf = (path) => path.replace(/^src\//, "").split("/")[0];
const files = ["src", "components"]
  .flatMap((top) => fs.readdirSync(`${ROOT}/${top}`, { recursive: true }).map((name) => `${top}/${name}`))
  .filter((name) => /\.tsx?$/.test(name));

test("imports go one way", () => {
  const wrong = files.flatMap((file) =>
    [...read(`${ROOT}/${file}`).matchAll(/(?:^import (type )?[^;]*?from |import\()"([^"]+)"/gm)].flatMap(
      ([, isType, source]) => {
        const target = layerOf(source[0] === "." ? join(dirname(file), source) : source);
        const names = [target, isType && `type ${target}`, target.replace(/^node:.*/, "node:*")];
        return target === layerOf(file) || MAY_IMPORT[layerOf(file)].some((allowed) => names.includes(allowed))
          ? []
          : `${file} imports ${source}`;
      },
    ),
  );
  expect(wrong).toEqual([]);
});

test("the pure layers use no clock and no environment", () => {
  const pure = files.filter((file) => ["policy", "advice", "importers", "shell"].includes(layerOf(file)));
  expect(pure.filter((file) => /Date\.now|new Date\(\)|process\.(env|cwd)/.test(read(`${ROOT}/${file}`)))).toEqual([]);
});
