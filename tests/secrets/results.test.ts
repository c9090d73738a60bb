import { generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SecretWatch } from "../../src/facts/secret-watch.ts";
import { maskResult, maskResultValue, masksIn, maskUnfinished } from "../../src/secrets/results.ts";

const S = "Zq81hunter2xK";

function project(files = {}, env = {}) {
  const root = fs.mkdtempSync(`${tmpdir()}/masks-`);
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const write = (name, text) => {
    fs.mkdirSync(dirname(`${root}/${name}`), { recursive: true });
    fs.writeFileSync(`${root}/${name}`, text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const watch = new SecretWatch({ folders: [root], env });
  return { root, write, watch, mask: (text) => maskResult(text, watch.current()) };
}

test.each([
  [".env", `ANYTHING=${S}`, S],
  [".env", `export A_TOKEN="${S}" # live`, S],
  [".env", `\uFEFFA=1\r\nB_KEY = '${S}'\r\n`, S],
  [".env", `# OLD_KEY=${S}`, S],
  [".env", "DB_PASSWORD=swordfish", "swordfish"],
  [".env", "DB_PASSWORD=pässwörter!", "pässwörter!"],
  [".env", "STRIPE=made-up-but-rather-long-value", "made-up-but-rather-long-value"],
  [".env", "A_SECRET=/k3Jd9Qm2/Xv81LpZ0aa", "/k3Jd9Qm2/Xv81LpZ0aa"],
  [".env", `DATABASE_URL=postgres://me:${S}@db/shop`, S],
  [".env", `HOOK=https://example.invalid/T0/${S}`, `https://example.invalid/T0/${S}`],
  [".env", `PEM="-----BEGIN X-----\n${S}${S}\n-----END X-----"`, S + S],
  [".env", 'A_SECRET=a b"c/d&e 99', "a%20b%22c%2Fd%26e%2099"],
  [".env", 'A_SECRET=a b"c/d&e 99', 'a b\\"c/d&e 99'],
  ["apps/web/.env.local", `A=${S}`, S],
  [".dev.vars", `A=${S}`, S],
  ["deploy/prod.env", `A=${S}`, S],
  ["terraform.tfvars", `db_password = "${S}"`, S],
])("%s with %j masks it", (name, text, shown) => {
  expect(project({ [name]: text }).mask(`got ${shown}.`)).toMatch(/^got \[masked secret: \w+\]\.$/);
});

test.each([
  "PORT=3000",
  "NODE_ENV=development",
  "DEBUG=true",
  "A_TOKEN=abc",
  "DB_HOST=db.internal.example.com",
  "BIND=192.168.10.200:8080",
  "API=https://api.example.com/v2/orders",
  "DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop",
  "DB_PASSWORD=postgres",
  "API_KEY=your-api-key-here",
  "GOOGLE_APPLICATION_CREDENTIALS=/etc/keys/service.json",
  "UPLOADS=./storage/uploads",
  "AWS_REGION=eu-central-1",
  "MODEL=claude-3-5-sonnet-20241022",
  "TZ=Europe/Berlin",
  "ADMIN=someone@example.com",
  "GREETING=Welcome to the little shop",
  "TOKEN_TTL=86400000",
  "QUEUE=order_events",
])("%s stays", (line) => {
  expect(project({ ".env": line }).mask(line)).toBe(line);
});

test("a password that is also the database's name, or the template's filler, stays", () => {
  const { mask } = project({
    ".env": "DB_PASSWORD=shop_local\nDB_NAME=shop_local\nA_SECRET=fill-me-in-later",
    ".env.dist": "A_SECRET=fill-me-in-later",
  });
  expect(mask("shop_local fill-me-in-later")).toBe("shop_local fill-me-in-later");
});

test("of the environment, only secret names count", () => {
  const { mask } = project({}, { MYSQL_PWD: S, COMMIT: "9f8e7d6c5b4a", PWD: "/a1B2c3D4e5" });
  expect(mask(`${S} 9f8e7d6c5b4a /a1B2c3D4e5`)).toBe("[masked secret: MYSQL_PWD] 9f8e7d6c5b4a /a1B2c3D4e5");
});

test("a value is seen at once, and stays secret when its file is gone", () => {
  const { root, write, mask } = project({ ".env": `A=${S}1` });
  expect(mask(`${S}2`)).toContain(S);
  write(".env", `A=${S}2`);
  write("new/service/.env", `B=${S}3`);
  expect(mask(`${S}2 ${S}3`)).not.toContain(S);
  fs.rmSync(`${root}/.env`);
  expect(mask(`${S}1`)).not.toContain(S);
});

test.each([
  `origin https://me:${S}@example.invalid/a.git (fetch)`,
  `origin https://ghp_${S}${S}@example.invalid/a.git`,
  `{"url":"amqp://me:a/${S}@queue"}`,
  `GET https://example.invalid/a?x=1&access_token=${S}${S}`,
  `HOME=/root\nSERVICE_TOKEN=${S}\n`,
  `"Env": ["DB_PASSWORD=${S}", "A=b"]`,
])("needs no file to be masked: %s", (text) => {
  expect(project().mask(text)).not.toContain(S);
});

test.each([
  "postgres://user:password@localhost/db",
  "`redis://${user}:${password}@${host}`",
  'f"mysql://{user}:{pw}@{host}"',
  "http://localhost:5173/@vite/client",
  "ssh://git@example.invalid:22/a",
  "API_KEY=settings.API_KEY",
  "SECRET_KEY=os.environ['KEY2']",
  "const token = response.data.token2;",
])("source code stays: %s", (text) => {
  expect(project().mask(text)).toBe(text);
});

test("a result is masked in depth, and its mask is recognised when it comes back", () => {
  const values = project({ ".env": `A=${S}` }).watch.current();
  const image = { type: "image", data: S };
  const masked = maskResultValue({ content: [{ type: "text", text: S }, image], details: { diff: `+${S}` } }, values);
  expect(masked.content).toEqual([{ type: "text", text: "[masked secret: A]" }, image]);
  expect(masksIn({ path: "a", edits: [{ oldText: "", newText: masked.details.diff }] })).toEqual(["A"]);
  const clean = { content: [{ type: "text", text: "***" }] };
  expect(maskResultValue(clean, values)).toBe(clean);
  expect(masksIn(clean)).toEqual([]);
});

test.each([
  ["key ", S, " done"],
  ["key ", "sword fishes", "\n"],
  ["origin https://me:", "Wn47other9pQ", "@example.invalid/a.git\n"],
  ["origin https://", "ghp_Wn47other9pQWn47other9pQ", "@example.invalid\n"],
  ["SERVICE_TOKEN=", "Wn47other9pQ", "\n"],
])("output that is still coming shows no part of the secret in %s%s", (lead, secret, rest) => {
  const values = project({ ".env": `A=${S}\nDB_PASSWORD="sword fishes"` }).watch.current();
  const whole = lead + secret + rest;
  for (let end = lead.length; end < whole.length; end++) {
    const shown = maskUnfinished(whole.slice(0, end), values).replace(/\[masked secret.*/s, "");
    expect(lead.startsWith(shown), shown).toBe(true);
  }
  expect(maskUnfinished(whole, values)).toBe(maskResult(whole, values));
});

test.each(["tests ......", "[===>   ] 40%", "jobs=4", "see https://example.invalid\n"])(
  "%j is not held back",
  (text) => {
    expect(maskUnfinished(text, project({ ".env": `A=${S}` }).watch.current())).toBe(text);
  },
);

test("a key that was cut short is masked, but not its kind's prefix or another key that begins alike", () => {
  const key = `sk_live_${S}7Hd02mPq`;
  const { mask } = project({ ".env": `A_KEY=${key}\nDB_PASSWORD=correct-horse-battery` });
  expect(mask(`${key.slice(0, -1)}\n${key.slice(0, 20)}... [truncated]`)).toBe(
    "[masked secret: A_KEY]\n[masked secret: A_KEY]... [truncated]",
  );
  const others = `sk_live_... ${key.slice(0, 20)}00000 correct-horse`;
  expect(mask(others)).toBe(others);
});

test.each([
  ["secrets.json", `{ "db": { "password": "${S}", "key": "order_events" } }`],
  ["secrets.yml", `db:\n  api_key: ${S}\n  key: order_events\n`],
  ["credentials", `[default]\naws_secret_access_key = ${S}\n`],
  [".npmrc", `//registry.example.invalid/:_authToken=${S}\n`],
])("the keys in %s are masked once it is watched, and its plain words are not", (name, text) => {
  const { root, watch, mask } = project({ [name]: text });
  watch.watch([`${root}/${name}`]);
  expect(mask(`${S} order_events`)).toMatch(/^\[masked secret: \w+\] order_events$/);
});

test("a private key is masked whole, and line by line", () => {
  const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
  const { root, watch, mask } = project({ "tls.key": pem });
  watch.watch([`${root}/tls.key`]);
  expect(mask(pem)).toBe("-----BEGIN PRIVATE KEY-----\n[masked secret: private key]\n-----END PRIVATE KEY-----\n");
  expect(mask(`> ${pem.split("\n")[2]}`)).toBe("> [masked secret: private key]");
});
