import { describe, expect, test } from "vitest";
import { checkRules } from "../../src/advice/checks.ts";
import { offerFor } from "../../src/advice/offer-for-ask.ts";
import { PolicyReader } from "../../src/config/reader.ts";
import { saveOffered } from "../../src/edits/rules.ts";
import { trust } from "../../src/edits/trust.ts";
import { judge } from "../../src/judge/judge.ts";
import { decide } from "../../src/policy/decide.ts";
import { familyRuleName } from "../../src/wording/offer-names.ts";
import { wordOffered } from "../../src/wording/offers.ts";
import { put, readJson, scratch, sharedScratch } from "../support/scratch.ts";

const shared = sharedScratch();
const offerOf = (scene, call) => offerFor(scene.judged(call), { now: 0 }).rules;
const read = (path) => ({ tool: "read", input: { path } });
const mcp = (input) => ({ tool: "mcp", input });
const graphql = (document) => `gh api graphql -f query='${document}'`;

test.each([
  ["go test ./a", "go test, build and vet"],
  ["cd packages/web && CI=1 timeout 60 go vet ./... | tail", "go vet *"],
  ["gh pr create --title x", "gh pr create, edit, comment and ready"],
  ["npm run build -- --watch", "npm run build *"],
  ["npx -y vitest run a", "npx -y vitest *"],
  ["bundle exec rake db:migrate", "bundle exec rake db:migrate *"],
  ["python3 -m pytest -q", "Python tests, linters and formatters"],
  ["python3 scripts/a.py 1", "python3 scripts/a.py *"],
  ["PYTHONPATH=src pytest -q", "Python tests, linters and formatters, with PYTHONPATH=src"],
  ["aws s3 ls s3://b", "aws s3 ls *"],
  ["cargo doc && make test", "Rust builds and linters; make test *"],
  ["gh api repos/o/r/issues/12/comments -f body=x", "gh api -X POST repos/o/r/issues/{id}/comments"],
  ["curl -s http://localhost:3000/health", "curl -X GET http://localhost:3000/*"],
  ["gh api -X DELETE repos/o/r/labels/1", "gh api -X DELETE repos/o/r/labels/1"],
  ["python3 -c 'print(2*3)'", "python3 -c print(2\\*3)"],
  ["uv run python -c 1", "uv run python -c 1"],
  ["rm build/*.js", "rm build/\\*.js"],
  ["git push origin main", "git push origin main"],
  ["git reset --hard", "git reset --hard"],
  ["terraform destroy", "terraform destroy"],
  ["aws s3 rm s3://b/a", "aws s3 rm s3://b/a"],
  ["npm run deploy", "npm run deploy"],
  ["sudo make x", "sudo make x; make x *"],
  [{ tool: "write", input: { path: "src/a/b.ts" } }, "change src/a/**"],
  [{ tool: "write", input: { path: "README.md" } }, "change ./README.md"],
  [read("{outside}/data.txt"), "read {outside}/**"],
  [read("~/notes.md"), "read ~/notes.md"],
  [{ tool: "mcp__a__list", input: { page: 1 } }, "mcp__a__list"],
  ["python3 - <<'E'\nprint(1)\nE", ""],
  ["uv run python <<'E'\nprint(1)\nE", ""],
  ["cd src && rm app.ts", ""],
  ["cd src && ./run.sh", "./src/run.sh *"],
  ["f=build; rm -r $f", ""],
  ["ls | xargs rm", ""],
  ["cat .env", ""],
  ["tool login --token abcdef123456", ""],
  ["ls ~", ""],
  ["$TOOL x", ""],
])("%j offers %j", (call, wanted) => {
  expect(wordOffered(offerOf(shared, call)).join("; ")).toBe(shared.fill(wanted));
});

describe("once the offer is taken", () => {
  test.each([
    [
      "git add -A",
      ["git commit -m x", "git checkout -b topic main", "git switch -c topic", "git fetch --all", "git -C src add ."],
      [
        "git checkout .",
        "git checkout -- src",
        "git checkout -b x -f",
        "git checkout -b x $F",
        "git switch -C x",
        "git branch -D x",
        "git fetch o +a:b",
        "git reset --hard",
        "git stash drop",
        "git clean -fd",
        "git push",
        "git tag -d v1",
      ],
    ],
    [
      "gh api repos/o/r/issues/12/comments -f body=x",
      ["gh api -X POST /repos/o/r/issues/7/comments -F body=@README.md"],
      [
        "gh api repos/o/r/issues/7/comments -X DELETE",
        "gh api repos/o/other/issues/7/comments -f body=x",
        "gh api repos/o/r/issues/7/comments -F body=@.env",
      ],
    ],
    [
      "curl -s https://example.invalid/a",
      ["curl -I https://example.invalid/b -X GET"],
      [
        "curl https://example.invalid.evil/a",
        "curl -d x https://example.invalid/a",
        "curl https://example.invalid/a https://b.invalid",
      ],
    ],
    ["npx tsx src/app.ts", ["npx tsx src/app.ts --help", "cd src && npx tsx app.ts"], ["npx tsx -e 1", "npx other"]],
    ["uv run pytest -q", ["uv run pytest tests", "pytest"], ["uv run python -c 1"]],
    ["npm install", ["npm ci", "npm i --no-audit"], ["npm install left-pad", "npm install --registry x", "npm i -g"]],
    ["npm install left-pad", ["npm install a b", "npm uninstall a"], ["npm install -g a", "npm install a --force"]],
    ["php artisan test", ["php artisan test --filter x"], ["php artisan migrate", "php artisan migrate:fresh"]],
    ["python manage.py test", ["python manage.py test app"], ["python manage.py migrate", "python manage.py $TASK"]],
    ["python tool.py a.txt", ["python tool.py b.txt -c 1"], ["python tool.py migrate", "python tool.py a.txt --force"]],
    ["bash ci.sh lint", ["bash ci.sh lint src"], ["bash ci.sh seed"]],
    ["bin/rails test", ["bin/rails test test/a_test.rb"], ["bin/rails db:seed", "bin/rails test db:drop"]],
    ["make test", ["make test V=1", "make test -j4"], ["make test install", "make test -j4 docs", "make test $GOAL"]],
    ["./gradlew clean build", ["./gradlew clean build --info"], ["./gradlew clean build jib", "./gradlew clean"]],
    ["mix test", ["mix test test/a.exs"], ["mix ecto.reset"]],
    [
      "docker compose down",
      ["docker compose down --remove-orphans"],
      ["docker compose down -v", "docker compose down --rmi all"],
    ],
    ["gh pr review 4 --comment -b ok", ["gh pr review 5 -c -b no"], ["gh pr review 4 -a"]],
    ["pytest -x", ["pytest -k delete"], ["pytest --basetemp=src", "pytest --basetemp src"]],
    [
      "cargo test",
      ["cargo build --release", "cargo test remove_item"],
      ["cargo run", "cargo publish", "cargo install x"],
    ],
    ["dotnet test", ["dotnet build -c Release"], ["dotnet ef database update", "dotnet nuget push a"]],
    [
      "tracker show t-36i8",
      ["tracker show PROJ-12", "tracker show login"],
      ["tracker close t-1", "tracker show x --forceSync"],
    ],
    ["tool a.txt", ["tool b.txt --release"], ["tool sync", "tool a.txt --dropTables", "tool a.txt --prod"]],
    [
      "pnpm --filter web build",
      ["pnpm -F api build --minify", "pnpm --filter=@a/b build"],
      ["pnpm --filter web start", "pnpm --filter web build --force", "pnpm --filter web exec build"],
    ],
    ["npm -w web run lint", ["npm run lint --workspace=api"], ["npm -w web run seed"]],
    [
      "xcodebuild -scheme A -destination 'platform=macOS' test",
      ["xcodebuild -scheme B -only-testing:B/C clean build"],
      ["xcodebuild -scheme A archive", "xcodebuild -exportArchive test"],
    ],
    [
      "bundle exec ruby -Itest test/a_test.rb",
      ["bundle exec ruby -Itest test/models/b_test.rb -n /x/"],
      ["bundle exec ruby test/../a_test.rb", "bundle exec ruby test/seed.rb", "bundle exec ruby -r./x test/b_test.rb"],
    ],
    [
      graphql('mutation { addComment(input: {subjectId: "A", body: "x"}) { clientMutationId } }'),
      [
        graphql(
          'mutation M($b: String!) { a: addComment(input: {body: "} deleteIssue {"}) { x } b: addComment { x } }',
        ),
        'ID=$(gh pr view 1 --json id -q .id); gh api graphql -f query="mutation { addComment(input: {subjectId: \\"$ID\\"}) { x } }"',
      ],
      [
        graphql("mutation { addComment { x } closeIssue { x } }"),
        graphql("mutation { addComment: deleteIssue { x } }"),
        graphql("mutation { addComment { x } ...F } fragment F on Mutation { deleteIssue { x } }"),
        graphql("mutation A { addComment { x } } mutation B { deleteIssue { x } }"),
        'gh api graphql -f query="mutation { addComment(input: {body: \\"$(cat README.md)\\"}) { x } }"',
      ],
    ],
    [
      mcp({ search: "tables" }),
      [mcp({ describe: "db_query" }), mcp({ server: "db" })],
      [mcp({ tool: "db_query", args: "{}" }), mcp({ search: "x", tool: "db_query" }), mcp({ connect: "db" })],
    ],
    [
      { tool: "mcp__hub__deleteRepo", input: { repo: "a" } },
      [],
      [{ tool: "mcp__hub__deleteRepo", input: { repo: "b" } }],
    ],
    [read("{outside}/data.txt"), ["cat {outside}/other", "ls {outside}"], ["touch {outside}/x", "ls {outside}/.."]],
  ])("for %j", async (call, allowed, asking) => {
    const scene = scratch();
    scene.setGlobal([], "acceptEdits");
    await saveOffered(scene.operator, "project", offerOf(scene, call));
    expect([call, ...allowed, ...asking].filter((each) => scene.verdict(each) === "allow")).toEqual([call, ...allowed]);
  });
});

test("an offer goes below denies and asks, and just above the ask rule that raised it", async () => {
  const scene = scratch();
  scene.setProject(["deny bash go vet ./slow", "ask bash make *", "ask bash"]);
  await trust(scene.operator);
  for (const command of ["go vet ./a", "make x 1"])
    await saveOffered(scene.operator, "project", offerOf(scene, command));
  expect(readJson(`${scene.projectFolder}/permissions.json`).rules.map(({ match }) => match)).toEqual([
    "go vet ./slow",
    "make x 1",
    "make *",
    "go vet *",
    undefined,
  ]);
});

test("a Pi that started in a part of a repository is offered the repository", () => {
  const judged = judge(
    read("../../src/app.ts"),
    new PolicyReader({ ...shared.piFolders, cwd: `${shared.project}/packages/web` }),
    { now: 0 },
  );
  expect(wordOffered(offerFor(judged, { now: 0 }).rules)).toEqual([`read ${shared.project}/**`]);
});

test.each([
  [
    {
      "package.json": '{"scripts":{"test":"a","lint:fix":"b","build":"c && npm publish","start":"d"}}',
      "pnpm-lock.yaml": "",
    },
    "pnpm test *,pnpm run test *,pnpm lint:fix *,pnpm run lint:fix *",
  ],
  [
    { "pyproject.toml": "[tool.ruff]\n[tool.pytest]", "uv.lock": "" },
    "uv run pytest *,uv run ruff check *,uv run ruff format --check *",
  ],
  [
    { "go.mod": "", Makefile: "test: x\n\tgo test\nbuild:\n\tdocker push x\ndeploy:\n\tx\n" },
    "go test *,go build *,go vet *,make test *",
  ],
  [{ "package.json": "{ broken" }, ""],
])("checks of %j", (files, wanted) => {
  expect(
    checkRules((name) => files[name])
      .map(({ match }) => match)
      .join(),
  ).toBe(wanted);
});

test("a monorepo's checks take in its packages, less a script that publishes in any of them", () => {
  const files = {
    "package.json": '{"packageManager":"pnpm@9","scripts":{"build":"a"}}',
    "pnpm-workspace.yaml": "packages:\n  - 'apps/*'\n  - '../other'\n",
    "apps/web/package.json": '{"scripts":{"test":"a","build":"b && npm publish"}}',
  };
  const rules = checkRules(
    (name) => files[name],
    (folder) => (folder === "./apps" ? ["web"] : []),
  );
  expect(rules.map(({ match }) => match)).toEqual([
    "pnpm test *",
    "pnpm run test *",
    "pnpm --filter {any package} test",
  ]);
});

test("a regex that release 0.1 saved still allows, and only its very text has a name", () => {
  const pattern = String.raw`^(git fetch)( (--(all|prune|tags|quiet|verbose|unshallow|depth=\d+)|-[pqtv]+|[\w.][\w./@~^-]*))*$`;
  const scene = scratch();
  scene.setGlobal([{ tool: "bash", pattern, decision: "allow" }]);
  expect(scene.verdict("git fetch --all")).toBe("allow");
  expect([pattern, `${pattern}|.*`].map((each) => familyRuleName({ tool: "bash", pattern: each }))).toEqual([
    "local git: fetch",
    undefined,
  ]);
});

test.each([
  ["gh pr view 1", { host: true }],
  ["npm install -g x", { host: true }],
  ["npm publish", { host: true, drastic: true }],
  ["cargo install x", { host: true }],
  ["brew install x", { host: true }],
  ["aws s3 rm s3://b/a", { host: true, drastic: true }],
  ["rsync -a src host:x", { host: true, drastic: true }],
  ["prisma migrate reset", { drastic: true }],
  ["make test deploy", { drastic: true }],
  ["curl -X DELETE https://example.invalid/a", { drastic: true }],
  ...["npm install", "brew list", "python3 -c 1", "kill 1", "swift build -c release", "rsync -a src x"].map(
    (command) => [command, {}],
  ),
])("%s is marked %j", (command, marks) => {
  const { host, drastic } = shared.judged(command).facts.facts.find(({ kind }) => kind === "run");
  expect({ host, drastic }).toEqual(marks);
});

test.each([
  ["npm ci", ".npmrc", "registry=https://r.example.invalid/npm/\n//r.example.invalid/npm/:_authToken=x", true],
  ["pnpm add a", ".npmrc", "@a:registry=https://r.example.invalid\n//r.example.invalid/:_authToken=x", true],
  ["npm ci", ".npmrc", "registry=https://r.example.invalid\n//registry.npmjs.org/:_authToken=x", undefined],
  ["npm test", ".npmrc", "registry=https://a:b@r.example.invalid", undefined],
  ["pip install a", ".config/pip/pip.conf", "[global]\nindex-url = https://a:b@r.example.invalid/simple", true],
  [
    "cargo fetch",
    ".cargo/config.toml",
    '[registries.a]\nindex = "sparse+https://r.example.invalid/"\ntoken = "x"',
    true,
  ],
  ["cargo add a", ".cargo/credentials.toml", '[registry]\ntoken = "x"', undefined],
  ["uv sync", ".config/pip/pip.conf", "[global]\nindex-url = https://r.example.invalid/simple", undefined],
])("whether %s needs the host follows from the credentials in ~/%s: %j", (command, file, text, host) => {
  const scene = scratch();
  put(`${scene.home}/${file}`, text);
  expect(scene.judged(command).facts.facts[0].host).toBe(host);
});

test("a Cargo or Bundler install needs the host once the project's registry has a login", () => {
  const scene = scratch();
  const hosts = () =>
    ["cargo update", "bundle install", "bundle", "cargo test"].map(
      (command) => scene.judged(command).facts.facts[0].host,
    );
  put(`${scene.project}/.cargo/config.toml`, '[registries.work]\nindex = "sparse+https://r.example.invalid/"');
  put(`${scene.project}/Gemfile`, 'source "https://my-gems.example.invalid/a"');
  put(`${scene.home}/.bundle/config`, 'BUNDLE_OTHER__EXAMPLE__INVALID: "a:b"');
  expect(hosts()).toEqual([undefined, undefined, undefined, undefined]);
  put(`${scene.home}/.cargo/credentials.toml`, '[registries.work]\ntoken = "x"');
  put(`${scene.home}/.bundle/config`, 'BUNDLE_MY___GEMS__EXAMPLE__INVALID: "a:b"');
  expect(hosts()).toEqual([true, true, true, undefined]);
});

describe("in a sandbox", () => {
  const session = { now: 0, sandbox: "available" };
  const bashWith = (command, more) => ({ tool: "bash", input: { command, ...more } });

  test.each([
    [
      bashWith("cargo doc", { unsandboxed: "needs the GPU" }),
      "cargo doc * outside the sandbox",
      bashWith("cargo doc -q", { unsandboxed: "again" }),
    ],
    [
      bashWith("cargo doc", { needs: [".env", "API_KEY"] }),
      "cargo doc * with ./.env and API_KEY",
      bashWith("cargo doc -q", { needs: ["API_KEY"] }),
    ],
  ])("%j offers %j", async (call, wanted, next) => {
    const scene = scratch();
    const { rules } = offerFor(scene.judged(call, session), session);
    expect(wordOffered(rules)).toEqual([wanted]);
    await saveOffered(scene.operator, "project", rules);
    expect(scene.verdict(next, session)).toBe("allow");
    expect(scene.verdict({ ...next, input: { ...next.input, command: "cargo bench" } }, session)).not.toBe("allow");
  });

  test("a build that only shares a call with a host program is offered no way out", () => {
    expect(offerFor(shared.judged("cargo doc && gh pr view 1", session), session).rules).toEqual([]);
  });

  test.each([
    ["registry.example.invalid", 443, "network registry.example.invalid"],
    ["db.example.invalid", 5432, "network db.example.invalid:5432"],
    ["localhost", 5432, "npm test with localhost:5432"],
  ])("a connection to %s:%i offers %j", (host, port, wanted) => {
    const { policy } = shared.judged("ls");
    const facts = { tool: "network", facts: [{ kind: "network", host, port, commands: ["npm test"] }] };
    const judged = { policy, facts, verdict: decide(facts, policy, session) };
    expect(wordOffered(offerFor(judged, session).rules)).toEqual([wanted]);
  });
});

test("what cannot be brought back is offered by itself, and not with its folder", async () => {
  const scene = scratch();
  scene.setGlobal([], "acceptEdits");
  for (const name of ["a", "b"]) put(`${scene.project}/data/${name}.db`, Buffer.alloc(21 * 2 ** 20));
  await saveOffered(scene.operator, "project", offerOf(scene, "rm data/a.db"));
  expect(["rm data/a.db", "rm data/b.db"].map((command) => scene.verdict(command))).toEqual(["allow", "ask"]);
});
