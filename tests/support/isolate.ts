// Runs before each test file, so that no test can see the user's own config.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { afterAll } from "vitest";

const home = mkdtempSync(`${tmpdir()}/gh-home-`);
for (const name of Object.keys(process.env)) {
  if (/^(PI_|GATEHOUSE_|CLAUDE_|OPENCODE_|XDG_|GIT_|TMUX|NO_COLOR|VISUAL|EDITOR|KUBECONFIG)/.test(name))
    delete process.env[name];
}
Object.assign(process.env, {
  REAL_HOME: process.env.REAL_HOME ?? process.env.HOME,
  HOME: home,
  PI_CODING_AGENT_DIR: `${home}/.pi/agent`,
  PI_OFFLINE: "1",
  PI_SKIP_VERSION_CHECK: "1",
});
afterAll(() => rmSync(home, { recursive: true, force: true }));
