import { isBuiltin } from "node:module";

/** Ink imports its developer tools only when asked to, but the bundler would still look for them. */
const withoutDevtools = {
  name: "without-devtools",
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: "" }));
  },
};

/** An `import` of one of Node's modules loads all of its lazy parts, and before any code runs. A `require` does neither. */
const requireBuiltins = {
  name: "require-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      isBuiltin(path) && kind !== "require-call" ? { path, namespace: "builtin" } : undefined,
    );
    // commander needs this one only for subcommands that are programs of their own.
    bundler.onResolve({ filter: /child_process$/ }, ({ importer }) =>
      importer.includes("/commander/") ? { path: "none", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

/** READABLE=1 keeps the names, for a profile. */
export const options = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minify: !process.env.READABLE,
  define: { "process.env.NODE_ENV": '"production"' },
  plugins: [withoutDevtools, requireBuiltins],
  logLevel: "warning",
};
