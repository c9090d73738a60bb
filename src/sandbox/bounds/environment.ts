// The variables that a contained call gets.

import { holdsSecret } from "../../secrets/mask.ts";
import { isNamedLikeAKey } from "../../secrets/names.ts";
import { withoutUserInfo } from "./credentials.ts";
import { quietingVariables } from "./quiet-tools.ts";

const ADDRESSES = new Set([
  ...["SSH_AUTH_SOCK", "SSH_AGENT_PID", "SSH_ASKPASS", "GPG_AGENT_INFO", "GNOME_KEYRING_CONTROL", "KRB5CCNAME"],
  ...["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS", "XDG_RUNTIME_DIR", "NOTIFY_SOCKET", "PULSE_SERVER"],
  ...["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "SESSION_MANAGER", "SWAYSOCK", "I3SOCK", "WSL_INTEROP"],
  ...["TMUX", "TMUX_PANE", "STY", "ZELLIJ", "KITTY_LISTEN_ON", "WEZTERM_UNIX_SOCKET", "ALACRITTY_SOCKET", "NVIM"],
  ...["DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST", "BUILDKIT_HOST", "GIT_ASKPASS", "VSCODE_IPC_HOOK_CLI"],
  ...["VSCODE_GIT_IPC_HANDLE"],
]);
/** The gate's proxy sets its own. */
const PROXY = /^(npm_config_)?(https?|ftp|all|no)_?proxy$|^npm_config_proxy$/i;
/** Named like keys, but they hold the names of git's settings, public keys and a switch. */
const HOLDS_NO_KEY = /^(GIT_CONFIG_KEY_\d+|COREPACK_INTEGRITY_KEYS|TOX_TESTENV_PASSENV)$/;
const GIT_SETTING = /^GIT_CONFIG_VALUE_\d+$/;

export const isSecretVariable = (name: string): boolean => isNamedLikeAKey(name) && !HOLDS_NO_KEY.test(name);

/** Undefined if the variable is withheld. */
function valueInside(name: string, value: string): string | undefined {
  if (ADDRESSES.has(name) || PROXY.test(name) || isSecretVariable(name)) return undefined;
  const shown = withoutUserInfo(value);
  // Git fails if one of its numbered settings is missing.
  return GIT_SETTING.test(name) && holdsSecret(shown) ? "" : shown;
}

export function variablesInside(env: NodeJS.ProcessEnv, granted: readonly string[]): Record<string, string> {
  const variables = quietingVariables(env);
  for (const [name, value = ""] of Object.entries(env)) {
    const inside = granted.includes(name) ? value : valueInside(name, value);
    if (inside !== undefined) variables[name] = inside;
  }
  return variables;
}
