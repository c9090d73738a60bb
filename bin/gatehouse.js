#!/usr/bin/env node
import { existsSync } from "node:fs";

const program = new URL("../dist/cli/index.js", import.meta.url);
if (existsSync(program)) await import(program.href);
else {
  console.error("gatehouse is not built yet. Run `npm ci` in its folder.");
  process.exitCode = 1;
}
