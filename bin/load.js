// Runs a bundle from dist/ with V8's compiled code kept beside it. Compiling is most of the start-up time, and Node's own
// compile cache keeps only top-level code, is missing in Node 20, and would apply to all of Pi.
import { createRequire } from "node:module";
import { codeCache } from "./code-cache.js";

const require = createRequire(import.meta.url);
const { readFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");
const { Script } = require("node:vm");

const SETTLED_MS = 1500;
const WORTH_SAVING_AGAIN = 1.02;

/**
 * Resolves to the bundle's exports. A cache holds only the functions that have run. With `grows`, for a bundle whose
 * work starts long after it loads, a run that lasts adds its functions when it ends.
 */
export function load(name, use = "", { grows = false } = {}) {
  const filename = fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));
  const cache = codeCache(filename, use);
  const cachedData = cache.read();
  const script = new Script(readFileSync(filename).toString(), { filename, cachedData });
  let savedBytes = cachedData && !script.cachedDataRejected ? cachedData.length : 0;

  function save() {
    const code = script.createCachedData();
    if (code.length <= savedBytes * WORTH_SAVING_AGAIN) return;
    cache.write(code);
    savedBytes = code.length;
  }

  function settle() {
    process.off("exit", save);
    if (savedBytes === 0) save();
    if (grows) process.on("exit", save);
  }

  if (savedBytes === 0) process.on("exit", save);
  if (savedBytes === 0 || grows) setTimeout(settle, SETTLED_MS).unref();
  return script.runInThisContext()(require, { url: import.meta.url });
}
