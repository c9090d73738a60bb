// Runs a bundle from dist/ with V8's compiled code kept beside it. Compiling is most of the start-up time, and Node's own
// compile cache keeps only top-level code, is missing in Node 20, and would apply to all of Pi.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");
const { Script } = require("node:vm");

const SETTLED_MS = 1500;

/** A cache that cannot be read or written only costs time. */
function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** Resolves to the bundle's exports. Each `use` has a cache of its own, which holds just the functions that it ran. */
export function load(name, use = "") {
  const filename = fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));
  const cache = `${filename}.${use}-${process.version}-${process.arch}-${Math.round(statSync(filename).mtimeMs)}.cache`;
  const cachedData = attempt(() => readFileSync(cache));
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const save = () => {
      clearTimeout(timer);
      process.off("exit", save);
      const draft = `${cache}.${process.pid}.cache`;
      attempt(() => {
        writeFileSync(draft, script.createCachedData());
        renameSync(draft, cache);
      });
    };
    const timer = setTimeout(save, SETTLED_MS).unref();
    process.on("exit", save);
  }
  return script.runInThisContext()(require, { url: import.meta.url });
}
