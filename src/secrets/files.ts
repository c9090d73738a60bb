// The files that are secret by their name, their place or what they hold.
import { isWithin } from "../matching/paths.ts";
import { atHome, lastName, type Place } from "../matching/place.ts";
import { isNamedLikeAKey } from "./names.ts";
import { looksRandom, type NamedValue, secretsOf, variablesIn } from "./values.ts";

const anyOf = (...names: RegExp[]): RegExp => new RegExp(`^(?:${names.map(({ source }) => source).join("|")})$`);

/** A word in a file's name which says that it holds no real values. */
const TEMPLATE =
  /(^|[._-])(examples?|samples?|templates?)([._-]|$)|[._-](dist|tpl|tmpl|schema|skel|j2|jinja2?|erb|d\.ts)$/i;
const DOT_ENV = /^\.env(\..+)?$/;
/** Always secret, and made of `NAME=value` lines. */
const VARIABLES = anyOf(DOT_ENV, /\.dev\.vars(\..+)?/, /\.env~/, /\.envrc\.(local|private|secrets?)/);
const SSH_KEY = /id_(rsa|dsa|ecdsa|ed25519)(_sk)?/;
const CREDENTIALS = anyOf(
  SSH_KEY,
  /[._]netrc/,
  /\.(git-credentials|pypirc|pgpass|vault-token|vault[_-]pass(word)?(\.txt)?|s3cfg|mylogin\.cnf)/,
);

/** Some projects commit these with harmless settings, and others keep their keys in them. */
const MAYBE_VARIABLES = anyOf(
  /.+\.env(\.(local|dev|prod|production|staging|bak))?/,
  /\.env[_-].+/,
  /\.(envrc|flaskenv|secrets|Renviron|renviron)/,
);
const TERRAFORM_VARIABLES = /.+\.(tfvars|pkrvars\.hcl)$/;
const MAYBE_SETTINGS = anyOf(
  TERRAFORM_VARIABLES,
  /.+\.(tfvars\.json|tfstate(\.\d+)?(\.backup)?)/,
  /\.?(secrets?|credentials)(\.[\w-]+)?\.(json|ya?ml|toml|ini|properties)/,
  /(client_secret|service[_-]?[aA]ccount|.+-firebase-adminsdk).*\.json/,
  /(auth|local\.settings|cypress\.env|http-client\.private\.env)\.json/,
  /(key|keystore|signing)\.properties/,
  /(master|production|staging)\.key/,
  /.+\.(p12|pfx|jks|keystore|kubeconfig)/,
  /kubeconfig(\.ya?ml)?|wp-config\.php|\.htpasswd|\.sentryclirc|\.?mise\.local\.toml/,
);
const KEY_FILE = /\.(pem|key|p8|ppk)$/;
const PRIVATE_KEY = /^(-----BEGIN [A-Z ]*PRIVATE KEY-----\r?\n[\s\S]{60}|PuTTY-User-Key-File)/m;
const PRIVATE_KEY_BODY = /^-----BEGIN [A-Z ]*PRIVATE KEY-----$([\s\w+/=]+)^-----END/gm;
const REGISTRY_SETTINGS = /^\.(npmrc|yarnrc\.yml)$/;
const REGISTRY_TOKEN = /^[^#;\n]*(_auth(Token)?|_password|npmAuth(Token|Ident))\s*[=:]\s*["']?[^$\s"']/m;
const REGISTRY_TOKEN_VALUE = /:(_authToken|_auth|_password) ?= ?["']?([^\s"']+)/g;
const JSON_PAIR = /"([\w.-]{1,80})"\s{0,3}:\s{0,3}"([^"\n]{1,4096})"/g;

export const SECRETS_AT_HOME = [
  ...[
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube/config",
    ".docker/config.json",
    ".config/gcloud",
    ".oci",
    ".boto",
    ".s3cfg",
  ],
  ...[".npmrc", ".yarnrc.yml", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml"],
  ...[".gradle/gradle.properties", ".composer/auth.json", ".config/composer/auth.json", ".config/pypoetry/auth.toml"],
  ...[".config/gh/hosts.yml", ".config/glab-cli", ".config/git/credentials", ".terraform.d/credentials.tfrc.json"],
  ...[".config/rclone/rclone.conf", ".config/doctl", ".cache/huggingface/token", ".my.cnf", ".password-store"],
  ...[".local/share/keyrings", ".claude/.credentials.json", ".codex/auth.json", ".pi/agent/auth.json"],
  ...[
    ".config/sops/age",
    ".config/containers/auth.json",
    ".config/hub",
    ".config/stripe",
    ".config/op",
    ".terraformrc",
  ],
  ...[".wrangler/config", ".config/.wrangler/config", ".fly/config.yml", ".pulumi/credentials.json", ".databrickscfg"],
  ...[
    ".bundle/config",
    ".local/share/gem/credentials",
    ".hex/hex.config",
    ".nuget/NuGet/NuGet.Config",
    ".sbt/.credentials",
  ],
  ...[
    ".ivy2/.credentials",
    ".m2/settings-security.xml",
    ".config/helm/registry/config.json",
    ".config/helm/repositories.yaml",
  ],
  ...[".config/dart/pub-credentials.json", ".local/share/uv/credentials", ".config/pnpm/rc", ".bunfig.toml"],
  ...[
    ".config/configstore/firebase-tools.json",
    ".config/netlify/config.json",
    ".local/share/com.vercel.cli/auth.json",
  ],
  ...[".subversion/auth", ".snowsql/config", ".dbt/profiles.yml", ".huggingface/token", ".config/hcloud/cli.toml"],
  ...[".kaggle/kaggle.json", ".gemini/oauth_creds.json", ".local/share/opencode/auth.json", ".config/github-copilot"],
];

export const isTemplate = (name: string): boolean => TEMPLATE.test(name);

/** `.env` and `.env.*`, which are protected as well as secret. */
export const isEnvFile = (place: Place): boolean => DOT_ENV.test(lastName(place)) && !isTemplate(lastName(place));

/** Whether the name alone makes a file secret, wherever it lies. */
export const isSecretName = (name: string): boolean =>
  CREDENTIALS.test(name) || (VARIABLES.test(name) && !isTemplate(name));

/** Which variables of a file with this name are masked: any that is not ordinary, or only those with secret names. */
export function variablesToMask(name: string): "all" | "named" | undefined {
  if (VARIABLES.test(name) || MAYBE_VARIABLES.test(name)) return "all";
  return TERRAFORM_VARIABLES.test(name) ? "named" : undefined;
}

function settingsWithSecretNames(text: string): NamedValue[] {
  const pairs = [...text.matchAll(JSON_PAIR)].map(([, name = "", value = ""]) => ({ name, value }));
  return [...variablesIn(text), ...pairs].filter(({ name }) => isNamedLikeAKey(name));
}

const holdsCredential = (text: string): boolean =>
  settingsWithSecretNames(text).some((each) => secretsOf(each).length > 0);

/** What is worth masking of a secret file that is no env file. Its format is a guess, so plain words are passed over. */
export function keysIn(text: string): NamedValue[] {
  const privateKeys = [...text.matchAll(PRIVATE_KEY_BODY)].map(([, body = ""]) => body.trim());
  const registryTokens = [...text.matchAll(REGISTRY_TOKEN_VALUE)].map(([, name = "", value = ""]) => ({ name, value }));
  return [
    ...privateKeys.map((value) => ({ name: "private key", value })),
    ...registryTokens,
    ...settingsWithSecretNames(text),
  ].filter(({ value }) => looksRandom(value));
}

/** For the text of a secret file, whatever its format. */
export const holdsSecretValue = (text: string): boolean =>
  looksRandom(text) || holdsCredential(text) || variablesIn(text).some((each) => secretsOf(each).length > 0);

const MAYBE_SECRET = new RegExp(
  [MAYBE_VARIABLES, MAYBE_SETTINGS, KEY_FILE, REGISTRY_SETTINGS].map(({ source }) => source).join("|"),
);

/** Whether `isSecretOnDisk` has anything to look at. */
export const mayBeSecret = (name: string): boolean => MAYBE_SECRET.test(name);

/** For the files whose name leaves a doubt. The disk is asked only about those. */
export function isSecretOnDisk(name: string, file: { isIgnored(): boolean; text(): string }): boolean {
  if (!mayBeSecret(name) || isTemplate(name)) return false;
  if (REGISTRY_SETTINGS.test(name)) return REGISTRY_TOKEN.test(file.text());
  if (KEY_FILE.test(name) && PRIVATE_KEY.test(file.text())) return true;
  return (
    (MAYBE_VARIABLES.test(name) || MAYBE_SETTINGS.test(name)) && (file.isIgnored() || holdsCredential(file.text()))
  );
}

/** `byName` is false for a file that keeps its name while its folder moves. */
export function isSecret(place: Place, agentDir: string, byName: boolean): boolean {
  if (byName && isSecretName(lastName(place))) return true;
  if (place.path.startsWith("/proc/")) return /^(environ|mem)$/.test(lastName(place));
  if (place.path.startsWith(`${place.home}/.`) && atHome(place, SECRETS_AT_HOME)) return true;
  return /^(mcp-)?auth\.json$/.test(lastName(place)) && isWithin(place.path.toLowerCase(), agentDir.toLowerCase());
}
