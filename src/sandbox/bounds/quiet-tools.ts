// Update checks and telemetry would each ask the operator about a host that the work does not need.

/**
 * Yarn does neither without a terminal, and from version 2 it fails at a `YARN_` variable that it does not know.
 * `CI` would quiet many tools, but it also changes what they do.
 */
const SWITCHES: Record<string, string> = {
  DO_NOT_TRACK: "1",
  // Each tool that uses the package update-notifier.
  NO_UPDATE_NOTIFIER: "1",
  // pnpm 10 reads npm's, and pnpm 12 only its own.
  npm_config_update_notifier: "false",
  pnpm_config_update_notifier: "false",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "true",
  NEXT_TELEMETRY_DISABLED: "1",
  NUXT_TELEMETRY_DISABLED: "1",
  GATSBY_TELEMETRY_DISABLED: "1",
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  WRANGLER_SEND_METRICS: "false",
  // Prisma, and HashiCorp's tools.
  CHECKPOINT_DISABLE: "1",
};

/** Leaves out those that the user has set, in either case, since npm reads both. */
export function quietingVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(Object.entries(SWITCHES).filter(([name]) => !(name in env || name.toUpperCase() in env)));
}
