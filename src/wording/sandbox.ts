// What the operator and the model read about the sandbox.
import { shortPath } from "../matching/paths.ts";
import type { Destination, SandboxFault, SandboxHint, SandboxNotice, SandboxObstacle } from "../model/containment.ts";
import type { Policy } from "../model/policy.ts";

/** What a hidden file reads as. It is a comment in env files, INI, YAML and TOML, so programs that load one go on. */
export const HIDDEN_FILE = "# [gatehouse] The sandbox hides this. To read it, name it in the bash tool's `needs`.\n";

export const wordDestination = ({ host, port }: Destination): string =>
  `${host.includes(":") ? `[${host}]` : host}:${port}`;

export function wordObstacle(obstacle: SandboxObstacle): string {
  switch (obstacle.kind) {
    case "not-linux":
      return "the sandbox needs Linux";
    case "not-node":
      return "the sandbox needs a Pi that runs on Node";
    case "next-turn":
      return "the sandbox starts with the next turn";
    case "missing-program":
      return `${obstacle.program === "bwrap" ? "bubblewrap" : obstacle.program} is not installed`;
    case "old-bubblewrap":
      return "bubblewrap is older than 0.4";
    case "no-user-namespaces":
      return `bubblewrap cannot make its namespaces (${obstacle.detail})`;
    case "foreign-project":
      return "Pi runs as root in a project that another user owns";
    case "too-many-files":
      return `the project holds more than ${obstacle.limit} files, too many to look through for secrets`;
    case "bash-taken":
      return `another extension owns the bash tool (${obstacle.owner})`;
  }
}

const PACKAGES = { bwrap: "bubblewrap", nsenter: "util-linux", bash: "bash" };
const NAMESPACE_REMEDIES = {
  apparmor:
    "AppArmor restricts user namespaces. Give bwrap a profile that allows `userns`, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.",
  sysctl:
    "Turn user namespaces on: `sudo sysctl user.max_user_namespaces=15000`, and on Debian also `kernel.unprivileged_userns_clone=1`.",
  container:
    "Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, or let the container be the sandbox.",
  unknown: "Check that `bwrap --unshare-all --dev-bind / / --proc /proc true` works for this user.",
};

/** Undefined where nothing can be done. */
export function wordRemedy(obstacle: SandboxObstacle): string | undefined {
  switch (obstacle.kind) {
    case "not-linux":
    case "next-turn":
      return undefined;
    case "not-node":
      return "Install Pi with npm.";
    case "missing-program":
      return `Install the system package ${PACKAGES[obstacle.program]}, and restart Pi.`;
    case "old-bubblewrap":
      return "Install a newer bubblewrap, and restart Pi.";
    case "no-user-namespaces":
      return NAMESPACE_REMEDIES[obstacle.blockedBy];
    case "foreign-project":
      return "Run Pi as the project's owner.";
    case "too-many-files":
      return "Start Pi in a smaller folder.";
    case "bash-taken":
      return "Remove that extension, or load Gatehouse before it.";
  }
}

export function wordFault(fault: SandboxFault): string {
  switch (fault.kind) {
    case "unavailable":
      return `The command did not run: ${wordObstacle(fault.obstacle)}. From now on, calls are judged without a sandbox.`;
    case "start-failed":
      return `The command did not run, because the sandbox did not start: ${fault.detail}`;
    case "mount-failed":
      return `The command did not run, because the sandbox could not be set up: ${fault.detail}`;
    case "too-many-mounts":
      return `The command did not run: the rules single out more than ${fault.limit} files, which is more than the sandbox can guard. Rules that name folders need fewer.`;
    case "folder-too-large":
      return `The command did not run: ${fault.path} holds more than ${fault.limit} entries, too many to hide the secrets among. Name a smaller folder, or ${LEAVE}.`;
    case "disk-full":
      return `The command did not run, because the disk that holds ${fault.path} is full.`;
    case "holder-died":
      return "The sandbox was killed, and this command and all background jobs with it. The next call starts a new one.";
  }
}

const needs = (what: string): string => `If the command needs it, call again with needs: ${JSON.stringify([what])}.`;
const LEAVE = 'call again with unsandboxed: "why"';

export function wordHint(hint: SandboxHint, base: Pick<Policy, "cwd" | "home">): string {
  switch (hint.kind) {
    case "hidden":
      return `The sandbox hides ${shortPath(hint.path, base)}. ${needs(shortPath(hint.path, base))}`;
    case "absent":
      return `${shortPath(hint.path, base)} lies outside the sandbox. ${needs(shortPath(hint.path, base))}`;
    case "denied":
      return `The policy lets no contained command ${hint.access === "read" ? "read" : "change"} ${shortPath(hint.path, base)}. Do not work around it.${hint.path.includes("/.git/") ? " Git that writes needs a call of its own." : ""}`;
    case "read-only":
      return hint.path === undefined
        ? "The sandbox refused a write. If the command needs it, call again with the path in `needs`."
        : `The sandbox refused a change to ${shortPath(hint.path, base)}. ${needs(shortPath(hint.path, base))}`;
    case "variable":
      return `The sandbox withholds $${hint.name}. ${needs(hint.name)}`;
    case "host-denied":
      return `The connection to ${wordDestination(hint.destination)} was not allowed. Do not work around it; the operator can allow it with a network rule.`;
    case "host-unanswered":
      return `The connection to ${wordDestination(hint.destination)} waits for the operator's answer, which will cover a retry.`;
    case "host-local":
      return `The sandbox never connects to ${wordDestination(hint.destination)}, which leads to this machine or a link-local address. For a server on this machine use localhost.`;
    case "direct-network":
      return `The sandbox reaches the network only through the proxy in $HTTPS_PROXY. Make the program use it, or ${LEAVE}.`;
    case "no-git":
      return "This call has no .git, because the repository holds, or once held, files that the sandbox hides. Give git a call of its own.";
    case "privilege":
      return `The sandbox grants no privileges. If the command needs them, ${LEAVE}.`;
  }
}

export function wordNotice(notice: SandboxNotice, base: Pick<Policy, "cwd" | "home">): string {
  if (notice.kind === "jobs-ended")
    return "The sandbox was killed since the last call, and its background jobs with it.";
  const path = shortPath(notice.path, base);
  switch (notice.kind) {
    case "set-aside":
      return `${path} appeared while contained code ran, which may not write there. It was moved to ${shortPath(notice.to, base)}.`;
    case "not-set-aside":
      return `${path} appeared while contained code ran, which may not write there, and it could not be moved away (${notice.detail}). Look at it before anything runs it.`;
    case "link-restored":
      return `The protected link ${path} was changed while contained code ran. It was put back.`;
    case "not-delivered":
      return `${path} was made in the sandbox, and could not be moved to its place (${notice.detail}).`;
    case "temp-name-taken":
      return `The host has a ${path} of its own, so only contained calls see the one that this call made. Use another name.`;
  }
}

/** The body of the proxy's own answers. */
export function wordProxyRefusal(status: 400 | 403 | 407, destination: Destination | undefined): string {
  if (status === 407) return "[gatehouse] This connection belongs to no running call.";
  if (!destination) return "[gatehouse] The proxy takes CONNECT, and requests for http:// URLs.";
  return `[gatehouse] The connection to ${wordDestination(destination)} was not allowed.`;
}

export const NOT_CLEARED = "The command did not run, because the gate has not cleared it in this form.";

export const BASH_PARAMETERS = {
  needs:
    'Paths or variable names that the sandbox withholds and this command needs, such as [".env"] or ["API_KEY"]. The operator is asked.',
  unsandboxed:
    "Why this command must run outside the sandbox. The operator is asked. Leave it out unless `needs` cannot help.",
};

/** For the system prompt. */
export const SANDBOX_INSTRUCTIONS = [
  "Bash commands run in a sandbox. It has the project, the toolchains, and a home folder and /tmp of its own. Other folders, secret files and secret variables are absent, and .git is read-only.",
  "The network is reached through a proxy, which asks the operator about a new host while the command waits. Background servers keep running, and are reached on localhost.",
  "Git commands that write or use a remote, gh, docker, kubectl, ssh, sudo and the like run outside the sandbox. Give them calls of their own, without other commands.",
  "A line that starts with [gatehouse] says what the sandbox refused. Then ask for that one thing with `needs`. Use `unsandboxed` only where that cannot help.",
].join("\n");
