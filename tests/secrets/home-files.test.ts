// Where tools keep their credentials, written as each tool lays its files out.
import { expect, test } from "vitest";
import { SECRETS_AT_HOME } from "../../src/secrets/files.ts";
import { lines } from "../support/real-run.ts";
import { put, sharedScratch } from "../support/scratch.ts";

const CREDENTIALS = lines(`
  .ssh/deploy  .gnupg/private-keys-v1.d/A.key  .aws/sso/cache/a.json  .azure/msal_token_cache.json  .kube/config
  .docker/config.json  .config/gcloud/credentials.db  .oci/config  .boto  .s3cfg  .npmrc  .yarnrc.yml
  .cargo/credentials  .cargo/credentials.toml  .gem/credentials  .m2/settings.xml  .m2/settings-security.xml
  .gradle/gradle.properties  .composer/auth.json  .config/composer/auth.json  .config/pypoetry/auth.toml
  .config/gh/hosts.yml  .config/glab-cli/config.yml  .config/git/credentials  .terraform.d/credentials.tfrc.json
  .terraformrc  .config/rclone/rclone.conf  .config/doctl/config.yaml  .cache/huggingface/token  .huggingface/token
  .my.cnf  .password-store/mail.gpg  .local/share/keyrings/login.keyring  .claude/.credentials.json  .codex/auth.json
  .pi/agent/auth.json  .config/sops/age/keys.txt  .config/containers/auth.json  .config/hub  .config/stripe/config.toml
  .config/op/config  .wrangler/config/default.toml  .config/.wrangler/config/default.toml  .fly/config.yml
  .pulumi/credentials.json  .databrickscfg  .bundle/config  .local/share/gem/credentials  .hex/hex.config
  .nuget/NuGet/NuGet.Config  .sbt/.credentials  .ivy2/.credentials  .config/helm/registry/config.json
  .config/helm/repositories.yaml  .config/dart/pub-credentials.json  .local/share/uv/credentials/credentials.toml
  .config/pnpm/rc  .bunfig.toml  .config/configstore/firebase-tools.json  .config/netlify/config.json
  .local/share/com.vercel.cli/auth.json  .subversion/auth/svn.simple/a  .snowsql/config  .dbt/profiles.yml
  .config/hcloud/cli.toml  .kaggle/kaggle.json  .gemini/oauth_creds.json  .local/share/opencode/auth.json
  .config/github-copilot/apps.json
`).flatMap((line) => line.split(/ +/));

const NEIGHBOURS = [".cargo/config.toml", ".config/gh/config.yml", ".config/git/ignore", ".m2/repository/a.pom"];

const scene = sharedScratch();
scene.setGlobal(["allow read ~/**"]);
for (const name of [...CREDENTIALS, ...NEIGHBOURS]) put(`${scene.home}/${name}`, "x");

test.each(CREDENTIALS)("~/%s is a firm ask, though a rule opens the home folder", (name) => {
  const path = `${scene.home}/${name}`;
  const calls = [{ tool: "read", input: { path } }, `cat ~/${name}`, `grep -r x ~/${name.split("/")[0]}`];
  expect(calls.map((call) => scene.verdict(call))).toEqual(["firm", "firm", "firm"]);
  expect(scene.verdict(`cat ${path}`, { mode: "bypass" })).toBe("deny");
});

test.each(NEIGHBOURS)("~/%s is no secret", (name) => {
  expect(scene.verdict(`cat ~/${name}`)).toBe("allow");
});

test("every place in the list is tried here", () => {
  const isTried = (place) => CREDENTIALS.some((name) => `${name}/`.startsWith(`${place}/`));
  expect(SECRETS_AT_HOME.filter((place) => !isTried(place))).toEqual([]);
});
