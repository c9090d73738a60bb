// The gates that are compared, each set up with the same rules and mode.
import { put, ROOT } from "../tests/support/scene.ts";

export const EXTENSIONS = { ours: ROOT, peer: `${ROOT}/node_modules/@gotgenes/pi-permission-system` };

/** The peer has no defaults. Its manual advises allowing these, and guarding secrets by path. */
const READ_ONLY = [
  ..."cat cd cmp comm df diff du echo egrep fd fgrep file find grep head less ls more ps pwd rg stat tail tree type uname wc which".split(
    " ",
  ),
  ...["blame", "diff", "log", "ls-files", "show", "status"].map((verb) => `git ${verb}`),
];

function peerPermission(rules, mode) {
  const edits = mode === "acceptEdits" ? "allow" : "ask";
  const defaults = {
    bash: "ask",
    external_directory: "ask",
    write: edits,
    edit: edits,
    read: "allow",
    grep: "allow",
    find: "allow",
    ls: "allow",
  };
  const readOnly = READ_ONLY.map((start) => ({ tool: "bash", match: `${start} *`, decision: "allow" }));
  // There the last match wins.
  const mapOf = (tool) =>
    Object.fromEntries(
      [...readOnly, ...rules.toReversed()]
        .filter((rule) => rule.tool === tool)
        .map(({ match = "*", decision }) => [match, decision]),
    );
  return {
    "*": "ask",
    path: { "*": "allow", "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow", "~/.ssh/*": "deny" },
    ...Object.fromEntries(
      Object.entries(defaults).map(([tool, decision]) => [tool, { "*": decision, ...mapOf(tool) }]),
    ),
  };
}

export function setUpGates(scene, rules, mode) {
  scene.setGlobal(rules, mode);
  put(`${scene.agentDir}/extensions/pi-permission-system/config.json`, { permission: peerPermission(rules, mode) });
}
