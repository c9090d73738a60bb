// What one "always" covers in each ecosystem, and where it ends.
import { expect, test } from "vitest";
import { offerFor } from "../../src/advice/offer-for-ask.ts";
import { saveOffered } from "../../src/edits/rules.ts";
import { put, scratch } from "../support/scratch.ts";

const offerOf = (scene, call) => offerFor(scene.judged(call), { now: 0 }).rules;
const lines = (text) => text.split("\n").map((line) => line.trim());
const READS_JSON = `python3 -c 'import json,sys; print(json.load(sys.stdin)["a"])'`;

test.each([
  [
    "uv run pytest -q",
    `.venv/bin/python -m pytest tests
     cd packages/web && poetry run ruff format .
     uv run --extra dev python -m unittest discover
     uv run coverage run -m pytest && coverage report
     python tests/test_a.py
     python3 -m pip list`,
    `uv run --with other pytest
     uv run -p ./tool pytest
     uvx pytest
     uv run https://example.invalid/bin/pytest
     /tmp/bin/python -m pytest
     ./pytest
     uv run python src/a.py
     uv run pytest --basetemp=src
     coverage run src/a.py
     python -m pip install a
     PYTHONPATH=/tmp pytest
     bundle exec rspec`,
  ],
  ["ruff check .", "uv run mypy src\nruff format .", "pytest\nruff clean\nruff server"],
  ["PYTHONPATH=src pytest", "PYTHONPATH=src uv run mypy .", "PYTHONPATH=other pytest"],
  [
    "bundle exec rspec spec/a_spec.rb",
    `bin/rspec -e 'removes it'
     RAILS_ENV=test ./bin/rails test test/a_test.rb:4 -n /x/
     mise exec ruby@3.3 -- bundle exec rubocop -a --force-exclusion
     rbenv exec bundle exec ruby -Itest test/a_test.rb
     ~/.rbenv/shims/bundle exec standardrb
     ruby -I test test/b_test.rb
     bundle show rails`,
    `bin/rails test db:drop
     bin/rails test db:seed
     bin/rails db:migrate
     bin/rails runner 1
     bundle exec rake test
     mise exec npm:other -- rspec
     mise exec -c rspec
     bundle update`,
  ],
  ["bin/rails g model A", "bin/rails g migration RemoveB", "bin/rails g model A -f\nbin/rails d model A"],
  ["bin/rails r 'puts 1'", "bin/rails r 'puts 1'", "bin/rails r 'A.delete_all'"],
  [
    "cargo nextest run parser",
    "cargo +nightly fmt --all\ncargo --offline test delete_a\ncargo +1.85 check\n~/.cargo/bin/cargo doc\ncargo deny check",
    "cargo +/tmp/a test\ncargo --config a=b test\ncargo run\ncargo audit fix\ncargo llvm-cov run\ncargo clean\ncargo xtask ci",
  ],
  ["cargo +nightly miri test", "cargo +nightly miri test a", "cargo +nightly fuzz run a\ncargo +nightly"],
  [
    "nix develop -c cargo test --lib",
    "nix develop .#ci --command cargo clippy -q\ncargo test",
    "nix develop github:a/b -c cargo test\nnix develop -c cargo run",
  ],
  [
    "BIN=./target/debug/app; $BIN list",
    "./target/debug/app list\nA=./target/debug/app; $A list -q",
    "BIN=./other; $BIN list\n$BIN list\nBIN=./target/debug/app; cd src; $BIN list",
  ],
  ["uv sync", "uv sync --extra web --group dev", "uv sync --extra --index-url=a"],
  [
    "xcodebuild -scheme A -allowProvisioningUpdates build",
    "xcodebuild -scheme B -allowProvisioningUpdates test",
    "xcodebuild -allowProvisioningUpdates archive",
  ],
  ["swift -e 'print(1)'", "swift -e 'print(1)'", "swift -e 'print(1)' -e 'exit(1)'"],
  ["man tmux", "man 5 crontab", "man -P ./tool ls\nman -H ls"],
  ["cargo check", "cargo clippy\ncargo expand parser", "cargo test"],
  [
    "swift test",
    "xcodebuild -scheme A | xcbeautify\nxcodebuild -scheme A -showBuildSettings\nswiftlint --fix\nswift build -c release",
    "swift run\nswift package reset\nxcodebuild -scheme A archive\nxcodebuild -scheme A -allowProvisioningUpdates build",
  ],
  [
    "bats tests",
    "bash tests/test_a.sh\n./test/a-test.sh",
    "bash install.sh\n./tests/setup.sh\n./tests/test_a.sh --force",
  ],
  [
    "xcrun simctl boot 'iPhone 16'",
    "xcrun simctl launch booted a.b -flag\nxcrun simctl io booted screenshot a.png",
    "xcrun simctl erase all\nxcrun simctl delete a\nxcrun simctl spawn booted ls\nxcrun simctl io booted screenshot ../a.png",
  ],
  [
    "tmux capture-pane -p -t a:1",
    'tmux capture-pane -pJ -S -50 -t "$PANE"\ntmux list-keys',
    "tmux capture-pane -p \\; kill-server\ntmux send-keys ls",
  ],
  [
    "tmux new-session -d -s a",
    "tmux split-window -h -t a\ntmux rename-window b",
    "tmux new -d -s a make\ntmux new -d -e A=b\ntmux new-window -k -t a\ntmux rename-window '#(make)'\ntmux kill-session -t a",
  ],
  ["zsh -n a.zsh", "zsh -n b.zsh", "zsh -n +n a.zsh\nzsh -n -o exec a.zsh\nzsh a.zsh"],
  [
    'eval "$(rbenv init -)"',
    'eval "$(rbenv init - zsh)" && ls',
    'eval "$(rbenv init - "$A")"\neval "$(./rbenv init -)"',
  ],
  ["git branch -d a", "git branch --delete b c", "git branch -D a\ngit branch -d -f a\ngit branch -dr origin/a"],
  [
    "docker compose exec -T web bundle exec rspec a",
    "docker compose exec -T web bundle exec rspec b -e c",
    "docker compose exec -T web bundle exec rails db:drop\ndocker compose exec -T db bundle exec rspec",
  ],
  [
    "docker compose exec web rm -r pytest",
    "docker compose exec web rm -r pytest",
    "docker compose exec web rm -r pytest /data",
  ],
  [
    "psql -d dev -c 'select 1'",
    "psql -d dev -At -c 'select count(*) from a'\npsql -d dev -c '\\d users'",
    "psql -d live -c 'select 1'\npsql -d dev -c 'select 1 into a'\npsql -d dev -c 'select nextval(1)'\npsql -d dev -c '\\! ls'",
  ],
  [`make | ${READS_JSON}`, `make | ${READS_JSON.replace('"a"', '"b"')}`, "make | python3 -c 'import os'"],
  ["just test", "just test parser --nocapture\njust test lint", "just lint"],
  ["just build", "just build debug\njust build src/a.rs", "just build debug lint"],
  ["python manage.py makemigrations shop", "python manage.py makemigrations blog", "python manage.py migrate"],
  [
    "cat ~/.cargo/registry/src/index/a-1.0/src/lib.rs",
    "grep -r x ~/.cargo/registry/src/index/b-2.0",
    "cat ~/.cargo/config.toml\ntouch ~/.cargo/registry/src/a",
  ],
])("always for %j", async (call, allowed, asking) => {
  const scene = scratch();
  scene.setGlobal([], "acceptEdits");
  put(`${scene.project}/justfile`, 'test *args:\n  a\nbuild profile="x y": lint\n  b\nlint:\n  c\n');
  await saveOffered(scene.operator, "project", offerOf(scene, call));
  const covered = [call, ...lines(allowed)];
  expect([...covered, ...lines(asking)].filter((each) => scene.verdict(each) === "allow")).toEqual(covered);
});

test("a deny holds inside a family, and for an install with no subcommand", async () => {
  const scene = scratch();
  await saveOffered(scene.operator, "project", offerOf(scene, "bundle exec rspec"));
  scene.setGlobal(["deny bash rubocop -A *", "deny bash bundle install *", "deny bash yarn install *"]);
  for (const command of ["mise exec -- bin/rubocop -A", "bundle", "bundle --jobs 4", "yarn", "yarn --frozen-lockfile"])
    expect([command, scene.verdict(command)]).toEqual([command, "deny"]);
  expect(scene.verdict("yarn build")).toBe("ask");
});
