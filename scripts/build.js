// Bundles the gate and the command. It runs as `prepare`, so it may use no devDependency.
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
rmSync(`${root}dist`, { recursive: true, force: true });

/** Ink imports its developer tools only when asked to, but the bundler would still look for them. */
const withoutDevtools = {
  name: "without-devtools",
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: "" }));
  },
};

await Promise.all(
  ["gate", "cli"].map((part) =>
    build({
      absWorkingDir: root,
      entryPoints: [`src/${part}/index.ts`],
      outdir: `dist/${part}`,
      bundle: true,
      splitting: true,
      format: "esm",
      platform: "node",
      target: "node20",
      mainFields: ["module", "main"],
      minify: !process.env.READABLE,
      legalComments: "linked",
      define: { "process.env.NODE_ENV": '"production"' },
      banner: {
        js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
      },
      plugins: [withoutDevtools],
      logLevel: "warning",
    }),
  ),
);
