import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { put, read, scratch } from "../support/scratch.ts";

const tool = (name, path) => ({ tool: name, input: path === undefined ? {} : { path } });

/** Imports the files, and returns the report. */
function importing(scene, files, words = [], env = {}) {
  for (const [file, content] of Object.entries(scene.fill(files))) put(file, content);
  const { status, stdout, stderr } = scene.cli(["import", "--write", ...words], { env });
  expect([status, stderr]).toEqual([0, ""]);
  return stdout;
}

function expectVerdicts(scene, table, session = {}) {
  expect(table.map(([call]) => [call, scene.verdict(call, session)])).toEqual(table);
}

describe("Claude Code", () => {
  test("rules keep their meaning", () => {
    const scene = scratch();
    const permissions = {
      allow: [
        "Bash(git:*)",
        "Bash(rm*)",
        'Bash(make "a b")',
        "Edit(docs/**)",
        "Edit(/build/**)",
        "Read(~/notes/**)",
        "mcp__my-db",
        "WebFetch(domain:a.b)",
        "Bash(cd x && y)",
      ],
      ask: ["Bash(git commit:*)"],
      deny: ["Bash(git push:*)", "Bash(rm -rf:*)", "Read(secrets/**)", "mcp__my-db__drop", "Skill(demo)"],
      additionalDirectories: ["../outside"],
    };
    const report = importing(scene, { "{project}/.claude/settings.json": { permissions } });
    expectVerdicts(scene, [
      ["git stash", "allow"],
      ["gitk", "ask"],
      ["git commit", "ask"],
      ["git push", "deny"],
      ["rmdir x", "allow"],
      ["rm -rf x", "deny"],
      ["make 'a b'", "allow"],
      [tool("write", "docs/a"), "allow"],
      [tool("write", "src/docs/a"), "ask"],
      [tool("edit", "build/a"), "allow"],
      [tool("write", "a/secrets/b"), "deny"],
      [tool("read", "~/notes/a"), "allow"],
      [tool("read", "{outside}/data.txt"), "allow"],
      [tool("mcp__my_db__query"), "allow"],
      [tool("mcp__my_db__drop"), "deny"],
      [{ tool: "skill", input: { name: "demo" } }, "deny"],
    ]);
    expect(report).toMatch(/dropped: allow WebFetch.*dropped: allow Bash\(cd x && y\)/s);
  });

  test("across files, deny beats ask beats allow", () => {
    const scene = scratch();
    const files = {
      "{home}/elsewhere/settings.json": {
        permissions: { ask: ["Bash(make deploy:*)"], deny: ["Read(/keys/**)"], defaultMode: "bypassPermissions" },
      },
      "{project}/.claude/settings.json": { permissions: { deny: ["Bash(make clean)"] } },
      "{project}/.claude/settings.local.json":
        '\uFEFF{ // mine\r\n"permissions": { "allow": ["bash(make:*)",], "defaultMode": "acceptEdits" } }',
    };
    const report = importing(scene, files, [], { CLAUDE_CONFIG_DIR: `${scene.home}/elsewhere` });
    expectVerdicts(scene, [
      ["make x", "allow"],
      ["make deploy", "ask"],
      ["make clean", "deny"],
      ["cat ~/elsewhere/keys/a", "deny"],
      ["touch x", "allow"],
    ]);
    expect(report).toMatch(/dropped: defaultMode bypassPermissions/);
  });
});

test("pi-permission-system: last match, merged maps, reasons and agents", () => {
  const scene = scratch();
  const config = "extensions/pi-permission-system/config.json";
  importing(scene, {
    [`{home}/.pi/agent/${config}`]: {
      permission: {
        "*": "allow",
        bash: {
          "git *": "ask",
          "git stash ?": "ask",
          "git stash*": "allow",
          "npm *": { action: "deny", reason: "Use pnpm" },
        },
        path: { "*.pem": "deny", "docs/*.pem": "allow" },
      },
    },
    [`{project}/.pi/${config}`]: {
      permission: { bash: { "git *": "deny" } },
      shellTools: { exec: { commandArgument: "cmd" } },
    },
    "{home}/.pi/agent/agents/reviewer.md":
      '---\nname: reviewer\npermission:\n  write: deny\n  bash:\n    *: ask\n    "make *": allow\n---\nReview.',
  });
  expectVerdicts(scene, [
    ["just x", "allow"],
    ["git gc", "deny"],
    ["git stash", "allow"],
    ["cat secrets/key.pem", "deny"],
    ["cat docs/a/b.pem", "allow"],
    [{ tool: "exec", input: { cmd: "npm i" } }, "deny"],
  ]);
  expectVerdicts(
    scene,
    [
      [tool("write", "a"), "deny"],
      ["just x", "ask"],
      ["make x", "allow"],
    ],
    { agent: "reviewer" },
  );
  expect(scene.cli(["explain", "npm i"]).stdout).toContain("Reason: Use pnpm");
});

test("OpenCode: both versions, and agents", () => {
  const scene = scratch();
  const report = importing(scene, {
    "{home}/.config/opencode/opencode.json": {
      permission: {
        bash: { "*": "ask", "git *": "allow", "git push *": "deny" },
        edit: { "*": "deny", "src/*.ts": "allow" },
        grep: { secret: "deny" },
      },
      agent: { plan: { permission: { bash: "deny" } } },
    },
    "{project}/opencode.jsonc": {
      permissions: [
        { action: "shell", resource: "make *", effect: "allow" },
        { action: "shell", resource: "make clean", effect: "deny" },
      ],
    },
  });
  expectVerdicts(scene, [
    ["ls", "ask"],
    ["git gc", "allow"],
    ["git push", "deny"],
    [tool("write", "src/a/b.ts"), "allow"],
    [tool("edit", "README.md"), "deny"],
    ["make x", "allow"],
    ["make clean", "deny"],
  ]);
  expectVerdicts(scene, [["git gc", "deny"]], { agent: "plan" });
  expect(report).toMatch(/! dropped, and wider: deny grep secret/);
});

test("it previews by default, lifts no deny of the user's, and adds nothing twice", () => {
  const scene = scratch();
  const file = `${scene.root}/theirs.json`;
  put(file, { permissions: { allow: ["Bash(git:*)"] } });
  expect(scene.cli(["import", file]).stdout).toMatch(/\+ allow bash git \*\nThis is a preview/);
  expect(fs.existsSync(scene.projectFolder)).toBe(false);
  scene.cli(["deny", "bash", "git gc"]);
  importing(scene, {}, [file]);
  const once = read(`${scene.projectFolder}/permissions.json`);
  importing(scene, {}, [file]);
  expect([
    scene.verdict("git gc"),
    scene.verdict("git stash"),
    read(`${scene.projectFolder}/permissions.json`),
  ]).toEqual(["deny", "allow", once]);
});

test.each([
  ['{ "permission": { "bash": "denny" }, "yoloMode": false }', /"bash" has "denny".*allow, ask, deny/],
  ['{ "permission": { "bash": "deny" } }', /--from: claude, opencode, pi-permission-system/],
  ['{\n"permissions": ', /line 2: not valid JSON/],
])("%j is refused with its cause", (text, cause) => {
  const scene = scratch();
  put(`${scene.root}/theirs.json`, text);
  const { status, stderr } = scene.cli(["import", `${scene.root}/theirs.json`, "--write"]);
  expect([status, stderr, fs.existsSync(scene.projectFolder)]).toEqual([1, expect.stringMatching(cause), false]);
});
