// Builds after an install. It may use no devDependency, since `pi install` omits them.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// For `npm install -g` of a git URL, npm passes --global on to the step that should fetch the clone's dependencies.
if (process.env.npm_config_global === "true" && !existsSync("node_modules/esbuild"))
  execSync("npm ci --global=false --omit=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });

await import("./build.js");
