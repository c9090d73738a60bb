// Builds after an install. It may use no devDependency, since `pi install` omits them.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// For `npm install -g` of a git URL, npm passes --global on to the step that should fetch the clone's dependencies.
// That step fetches none and, without --install-links, overwrites the package with a link to the temporary clone.
const { npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_: fromGit } = process.env;
if (npm_config_global === "true") {
  if (fromGit && npm_config_install_links !== "true") {
    console.error("npm needs one more flag to install this from git: npm install -g --install-links git+URL");
    process.exit(1);
  }
  if (!existsSync("node_modules/esbuild"))
    execSync("npm ci --global=false --omit=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
}

await import("./build.js");
