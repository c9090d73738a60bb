// The manual's examples are run. A `json NAME` block is that file, and a `console` block is commands with their output.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { keysPage } from "../../scripts/keys.js";
import { jsonSchema } from "../../scripts/schema.js";
import { stateSchema } from "../../src/config/schema.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { CLI, put, ROOT, read, readJson, scratch } from "../support/scratch.ts";

const pages = ["README.md", "CHANGELOG.md", ...fs.readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md"),
);
const blocksOf = (page) =>
  [...read(`${ROOT}/${page}`).matchAll(/^```(\w+) ?(.*)\n([\s\S]*?)^```/gm)].map(([, language, file, text]) => ({
    language,
    file,
    text,
  }));
const shipped = readJson(`${ROOT}/permissions.schema.json`);

test.each(pages.filter((page) => blocksOf(page).some(({ language }) => language === "console")))(
  "the commands in %s print what it says",
  (page) => {
    const scene = scratch({ projectName: "home/shop" });
    for (const { language, file, text } of blocksOf(page)) {
      if (language === "json") put(`${scene.project}/${file}`, text);
      for (const example of language === "console" ? text.split(/^\$ /m).slice(1) : []) {
        const [command, ...lines] = example.split("\n");
        const { status, stdout, stderr } = spawnSync(
          "bash",
          ["-c", `gatehouse() { "$0" "$CLI" "$@"; }; ${command}`, process.execPath],
          {
            cwd: scene.project,
            env: { ...scene.env, CLI },
            encoding: "utf8",
          },
        );
        const [shown, rest] = lines.join("\n").split(/^…$/m);
        expect({ command, status, stderr, stdout: rest ? stdout.slice(0, shown.length) : stdout }).toEqual({
          command,
          status: 0,
          stderr: "",
          stdout: shown,
        });
      }
    }
  },
);

test("the policy files in the manual fit the shipped JSON Schema, and a wrong one does not", () => {
  const schemas = { "permissions.json": z.fromJSONSchema(shipped), "state.json": stateSchema };
  const examples = pages.flatMap(blocksOf).filter(({ language }) => language === "json");
  expect(examples.filter(({ file }) => !file)).toEqual([]);
  const checked = examples
    .filter(({ file }) => file in schemas)
    .map(({ file, text }) => schemas[file].safeParse(JSON.parse(text)).error);
  expect(checked.length).toBeGreaterThan(1);
  expect(checked.filter(Boolean)).toEqual([]);
  expect(schemas["permissions.json"].safeParse({ rules: [{ tool: "bash", decision: "never" }] }).success).toBe(false);
});

test("what `npm run generate` writes is current", () => {
  expect(shipped).toEqual(jsonSchema());
  expect(read(`${ROOT}/docs/keys.md`)).toBe(keysPage());
});

test("every command and every limit is in the manual", () => {
  const commands = [
    ...scratch()
      .cli(["--help"])
      .stdout.split("Commands:")[1]
      .matchAll(/^ {2}(\w+)/gm),
  ].map(([, name]) => name);
  expect(
    commands.filter((name) => !new RegExp(`\`(gatehouse |--)?${name}\\b`).test(read(`${ROOT}/docs/cli.md`))),
  ).toEqual([]);
  const figures = Object.values(LIMITS).map((limit) =>
    limit % 2 ** 20 ? limit.toLocaleString("en") : `${limit / 2 ** 20} MB`,
  );
  expect(figures.filter((figure) => !read(`${ROOT}/docs/security.md`).includes(` ${figure}`))).toEqual([]);
});

test("links lead somewhere", () => {
  const anchors = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(`${ROOT}/${page}`).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, target, anchor]) => {
        const file = target ? resolve(ROOT, dirname(page), target) : `${ROOT}/${page}`;
        return !fs.existsSync(file) || (anchor && !anchors(file).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
