// Uses that share one intent, and so one offer. A family's name is the `match` of the rule that allows all of it.

export interface FamilyDetails {
  label: string;
  /** A family that does less, and is offered with this one. */
  lesser?: string;
  /** Its members run the project's code anyway, so it does not matter which stub or runner starts them. */
  anyLauncher?: true;
}

const checks = (label: string, lesser?: string): FamilyDetails => ({
  label,
  anyLauncher: true,
  ...(lesser && { lesser }),
});

const FAMILIES = {
  "git {local work}": { label: "local git: add, commit, branch, switch, stash, merge, rebase, fetch" },
  "git submodule {add, init or update}": { label: "git submodule add, init and update" },

  "{Python tests}": checks("Python tests, linters and formatters", "{Python linters}"),
  "{Python linters}": checks("Python linters and formatters"),
  "{Ruby tests}": checks("Ruby tests, linters and gem queries", "{Ruby linters}"),
  "{Ruby linters}": checks("Ruby linters and gem queries"),
  "{Rust tests}": checks("Rust tests, builds and linters", "{Rust builds}"),
  "{Rust builds}": checks("Rust builds and linters"),
  "{Swift tests}": checks("Swift tests, builds and linters", "{Swift builds}"),
  "{Swift builds}": checks("Swift builds and linters"),
  "{shell tests}": checks("the project's shell tests"),

  "xcrun simctl {drive a simulator}": { label: "driving a simulator: boot, install, launch, take screenshots" },
  "tmux {read panes}": { label: "reading tmux's panes and key bindings" },
  "tmux {arrange panes}": { label: "opening, naming and arranging tmux's panes, with no command" },
} satisfies Record<string, FamilyDetails>;

const INSTALLS = "{install the declared packages}";

/** These have a command that installs what a project declares, and nothing else. */
const PACKAGE_MANAGERS = "npm pnpm yarn bun poetry bundle composer uv go cargo dotnet swift".split(" ");

export type Family = keyof typeof FAMILIES | `${string} ${typeof INSTALLS}`;

export const installFamily = (manager: string): Family => `${manager} ${INSTALLS}`;

export function findFamily(name: string): FamilyDetails | undefined {
  if (PACKAGE_MANAGERS.some((manager) => installFamily(manager) === name))
    return { label: "install the project's declared packages" };
  return Object.entries(FAMILIES).find(([each]) => each === name)?.[1];
}
