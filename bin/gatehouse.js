#!/usr/bin/env node
import { load } from "./load.js";

const [word = ""] = process.argv.slice(2);
const use = /^(|status|explain|allow|pending)$/.test(word) ? word || "pane" : "other";
try {
  await load("cli", use);
} catch (error) {
  if (error.code !== "ENOENT") throw error;
  console.error("gatehouse is not built yet. Run `npm ci` in its folder.");
  process.exitCode = 1;
}
