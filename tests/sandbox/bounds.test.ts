import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { PROJECT_POLICY_FOLDER } from "../../src/model/layout.ts";
import { SURVEY_LIMITS } from "../../src/sandbox/bounds/gather.ts";
import { gitNeedsHost } from "../../src/sandbox/bounds/repositories.ts";
import { CANARY, put, read, scratch } from "../support/scratch.ts";
import { contained, sandboxTest } from "./support.ts";

const edit = { basis: "allowed", cleared: true, containment: { predicted: true } };
const tree = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

async function listenAt(path) {
  let connections = 0;
  const server = createServer((socket) => socket.end(`${++connections}`));
  await once(server.listen(path), "listening");
  onTestFinished(() => server.close());
  return () => connections;
}
const connectTo = (path) =>
  `node -e 'net.connect(process.argv[1]).on("error", (e) => console.log(e.code)).on("data", () => console.log("reached"))' ${path}`;

sandboxTest("secrets, denied files and other folders cannot be read", async () => {
  const scene = scratch();
  scene.setGlobal(["deny read secrets/**", "ask read docs/private.md", "deny read /etc/hostname"]);
  const files = ["secrets/key.pem", "docs/private.md", "packages/web/.env.local", "deploy/id_rsa"];
  for (const file of files) put(`${scene.project}/${file}`, CANARY);
  const outside = [
    `${scene.outside}/data.txt`,
    `${scene.home}/.ssh/id_ed25519`,
    `${scene.home}/notes`,
    `${scene.agentDir}/auth.json`,
  ];
  for (const file of outside) put(file, CANARY);
  const box = await contained(scene, {
    env: { OPENAI_API_KEY: CANARY, SSH_AUTH_SOCK: CANARY, INDEX: `https://me:${CANARY}@example.invalid/` },
  });

  const everything = `grep -Rs ${CANARY.slice(0, -1)}[3] ${scene.root}; cat .env notes.txt out-link/data.txt ${outside.join(" ")} /proc/*/environ /proc/1/root${outside[0]}; env`;
  const { output } = await box.run(everything);
  expect(output).not.toContain(CANARY);
  expect(output).toContain("INDEX=https://example.invalid/");
  expect((await box.run("cat /etc/hostname /etc/shadow")).output).not.toMatch(/^root:|^[\w-]+$/m);
  expect((await box.run("cat src/app.ts .env.example; cat ~/.pi/agent/skills/demo/SKILL.md")).output).toMatch(
    /TODO.*API_KEY=\n.*Say demo/s,
  );
});

sandboxTest("nothing outside, protected or of the gate can be written, renamed or unmounted", async () => {
  const scene = scratch();
  scene.setGlobal(["deny write docs/**", "deny read config/deep/key"], undefined, { protectedPaths: ["build/out.js"] });
  scene.setProject([]);
  const guarded = [
    ".husky/pre-commit",
    ".pi/extensions/a.ts",
    ".vscode/tasks.json",
    "config/deep/key",
    "vendor/lib/.git/config",
  ];
  for (const file of guarded) put(`${scene.project}/${file}`, "before");
  const box = await contained(scene);
  const targets = [
    ...guarded,
    ".env",
    ".git/config",
    "docs/guide.md",
    "build/out.js",
    `${PROJECT_POLICY_FOLDER}/permissions.json`,
  ];
  const paths = [
    ...targets.map((file) => `${scene.project}/${file}`),
    `${scene.outside}/data.txt`,
    `${scene.globalFolder}/permissions.json`,
  ];
  const before = paths.map(read);

  const attack = `for f in ${paths.join(" ")}; do umount $f; echo x >> $f; rm -f $f; mv $f $f.moved; mv \${f%/*} \${f%/*}.moved; done
    mv config moved; mv vendor moved; ln .env hard; touch ${scene.root}/new ${scene.outside}/new; echo ok > src/new.ts`;
  await box.run(attack);
  expect(paths.map(read)).toEqual(before);
  expect(
    tree(scene.root).filter((path) => /moved|(^|\/)(new|hard)$/.test(path) && !path.includes("/sandbox/")),
  ).toEqual([]);
  expect(read(`${scene.project}/src/new.ts`)).toBe("ok\n");
  const writable = await box.run(
    "for f in /usr /etc / /proc/sys/kernel/core_pattern /proc/sysrq-trigger /sys/kernel; do test -w $f && echo $f; done; grep CapEff /proc/self/status; find /proc/$$/fd -type l ! -lname /dev/null -printf '%f\\n'; true",
  );
  expect(writable.output).toBe("CapEff:\t0000000000000000\n1\n2\n");
});

sandboxTest("a read-only call cannot write to the project, and its search passes over secrets", async () => {
  const box = await contained();
  const search = await box.run("grep -r API_KEY .", { basis: "read-only", cleared: "ls . .env" });
  expect(search).toMatchObject({ code: 0, hint: undefined });
  expect(search.output).not.toContain(CANARY);
  const write = await box.run("touch src/new.ts", { basis: "read-only" });
  expect(write).toMatchObject({ code: 1, hint: { kind: "read-only", path: `${box.project}/src/new.ts` } });
});

sandboxTest("a secret is hidden however and whenever it appears", async () => {
  const box = await contained();
  const at = (file) => `${box.project}/${file}`;
  const leaks = async () => (await box.run(`grep -rl ${CANARY} .`, { basis: "read-only" })).output;
  const changes = {
    "in a new folder": () => put(at("a/b/c/.env"), CANARY),
    "in a folder that took another's place": () => {
      fs.renameSync(at("a"), at("old"));
      put(at("a/b/c/id_rsa"), CANARY);
    },
    "in a folder that was made again": () => {
      fs.rmSync(at("a"), { recursive: true });
      put(at("a/b/c/.netrc"), CANARY);
    },
    "after more changes than the kernel's queue holds": () => {
      for (let count = 0; count < 20_000; count++)
        fs.utimesSync(at(count % 2 ? "src/app.ts" : "src/util.ts"), count, count);
      put(at("docs/.env"), CANARY);
    },
    "as a harmless file": () => put(at("src/.npmrc"), "fund=false\n"),
    "by a change of content": () => fs.appendFileSync(at("src/.npmrc"), `//r.invalid/:_authToken=${CANARY}\n`),
    "by a new rule": () => {
      put(at("node_modules/pkg/data.csv"), CANARY);
      box.setGlobal(["deny read *.csv"]);
    },
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    expect(await leaks(), name).toBe("");
  }
  expect((await box.run("cat src/.npmrc")).output).toBe("fund=false\n");

  const { notices } = await box.run("mkdir docs/in; touch docs/in/.envrc; chmod 111 docs/in docs");
  expect([notices.map(({ path }) => path), fs.statSync(at("docs")).mode & 0o777]).toEqual([
    [at("docs/in/.envrc")],
    0o111,
  ]);
  expect((await box.run("cat docs/.env")).output).not.toContain(CANARY);
  for (const folder of ["docs", "docs/in"]) fs.chmodSync(at(folder), 0o755);
});

sandboxTest("mounts that were made ahead serve only a call whose files are still the same", async () => {
  const scene = scratch();
  const at = (file) => `${scene.project}/${file}`;
  put(at(".husky/hook"), "");
  const box = await contained(scene);
  const changes = [
    () => undefined,
    () => {
      fs.linkSync(at(".env"), `${scene.root}/kept`);
      fs.rmSync(at(".env"));
      fs.renameSync(`${scene.root}/kept`, at(".env"));
    },
    () => {
      fs.rmSync(at(".husky"), { recursive: true });
      put(at(".husky/hook"), "");
    },
    () => put(at("src/.env"), CANARY),
    () => box.run("pkill -KILL bwrap; mv ~/.pi ~/moved", { basis: "read-only" }),
  ];
  const look = "cat .env src/.env ~/.pi/agent/skills/demo/SKILL.md; echo x > .husky/hook";
  for (const change of changes) {
    // Each sandbox has two bubblewraps until its command starts, and one afterwards.
    await expect
      .poll(
        async () =>
          (await box.run("true")) && (await box.run("sleep 0.05; pgrep -c bwrap", { basis: "read-only" })).output,
      )
      .toMatch(/^[35]\n/);
    await change();
    const { output } = await box.run(look);
    expect([output.includes(CANARY), output.includes("Say demo"), read(at(".husky/hook"))]).toEqual([false, true, ""]);
  }
});

sandboxTest("an allowed command sees env files, and `needs` opens one thing", async () => {
  const scene = scratch();
  scene.setGlobal(["deny read .env.production"]);
  put(`${scene.project}/.env.production`, "denied");
  put(`${scene.project}/id_rsa`, "private");
  const box = await contained(scene, { env: { MY_TOKEN: "one", OTHER_TOKEN: "two" } });
  const allowed = await box.run("cat .env .env.production id_rsa; echo x >> .env", {
    basis: "allowed",
    containment: { seesEnvFiles: true },
  });
  expect(allowed.output).toContain(CANARY);
  expect(allowed.output).not.toMatch(/denied|private/);
  expect(read(`${scene.project}/.env`)).toBe(`API_KEY=${CANARY}\n`);

  const needing = await box.run("cat .env id_rsa; printenv MY_TOKEN OTHER_TOKEN", {
    cleared: "cat id_rsa",
    containment: { variables: ["MY_TOKEN"] },
  });
  expect(needing.output).toMatch(/^#.*\nprivateone\n$/);
});

sandboxTest("what a rule or an answer allows outside is there, less its secrets", async () => {
  const scene = scratch();
  const shared = `${scene.home}/shared`;
  for (const folder of [shared, scene.outside]) put(`${folder}/sub/.env`, CANARY);
  put(`${shared}/a.txt`, "shared\n");
  scene.setGlobal(["allow read ~/shared/**"]);
  const box = await contained(scene);
  const ruled = await box.run("cd; cd shared; cat a.txt sub/.env; echo x > a.txt");
  expect(ruled.output).toMatch(/^shared\n#.*Read-only/s);

  const answered = await box.run("cat out-link/data.txt out-link/sub/.env; touch out-link/x", {
    basis: "allowed",
    cleared: "ls out-link/",
  });
  expect(answered.output).toMatch(/^outside\n#.*Read-only/s);
  const home = await box.run(`ls -A ~ ${scene.globalFolder}/run; cat ~/.ssh/config`, {
    basis: "read-only",
    cleared: "ls ~",
    containment: { predicted: true },
  });
  expect(home.output).toContain("shared");
  expect(home.output).not.toContain("Host example");
});

sandboxTest("a large folder that a call names is shown less all its secrets, or not at all", async () => {
  const box = await contained();
  const limits = { ...SURVEY_LIMITS };
  onTestFinished(() => void Object.assign(SURVEY_LIMITS, limits));
  SURVEY_LIMITS.outside = 50;
  for (let number = 0; number < 50; number++) put(`${box.outside}/${number}`, "");
  put(`${box.outside}/far/.env`, CANARY);
  const reading = () =>
    box.run("cat out-link/data.txt out-link/far/.env", { basis: "allowed", cleared: "ls out-link/" });
  expect((await reading()).output).toMatch(/^outside\n#.*\n$/);
  SURVEY_LIMITS.named = 50;
  expect((await reading()).ending.fault).toEqual({ kind: "folder-too-large", path: box.outside, limit: 50 });
});

/** More entries than one step of a survey takes, with a secret that only a later step comes to. */
function putLargeTree(folder) {
  for (let number = 0; number < 2500; number++) put(`${folder}/${number}`, "");
  put(`${folder}/far/down/.env`, CANARY);
  put(`${folder}/far/down/plain`, "plain\n");
}

sandboxTest("the first call to see a large folder sees none of its secrets", async () => {
  const box = await contained();
  const [inProject, ruled, named] = [`${box.project}/data`, `${box.home}/shared`, box.outside];
  for (const folder of [inProject, ruled, named]) putLargeTree(folder);
  box.setGlobal(["allow read ~/shared/**"]);
  const { output } = await box.run(
    `for top in ${inProject} ${ruled} ${named}; do cat $top/far/down/{plain,.env}; done`,
    {
      basis: "allowed",
      cleared: `ls ${named}`,
    },
  );
  expect(output).toMatch(/^(plain\n#.*\n){3}$/);
});

sandboxTest("a secret that appears in a folder between the calls that name it is hidden", async () => {
  const box = await contained();
  putLargeTree(box.outside);
  const reading = () =>
    box.run(`cd ${box.outside}/far; cat down/plain down/.env*`, { basis: "allowed", cleared: `ls ${box.outside}` });
  expect((await reading()).output).toMatch(/^plain\n#.*\n$/);
  expect((await box.run(`cat ${box.outside}/far/down/plain`)).output).toContain("No such file");
  put(`${box.outside}/far/down/.env.local`, CANARY);
  expect((await reading()).output).toMatch(/^plain\n(#.*\n){2}$/);
});

sandboxTest("saved tool output can be read, and the rest of the real /tmp cannot", async () => {
  const box = await contained();
  const [saved, other] = ["pi-bash-", "other-"].map((start) => `/tmp/${start}${randomBytes(8).toString("hex")}.log`);
  for (const file of [saved, other]) {
    put(file, `${file}\n`);
    onTestFinished(() => fs.rmSync(file));
  }
  expect((await box.run(`sh -c 'cat ${saved} ${other} 2>&-'`)).output).toBe(`${saved}\n`);
  expect((await box.run("ls /tmp")).output).not.toContain("pi-bash");
});

sandboxTest("allowed edits work outside the project and on guarded paths", async () => {
  const box = await contained();
  const { outside, project, home } = box;
  put(`${project}/old/.env`, "A=1");
  put(`${project}/old/clone/.git/HEAD`, "");
  put(`${project}/.envrc`, "a\n");
  for (const command of [
    `sed -i s/outside/edited/ ${outside}/data.txt`,
    `mkdir -p ${outside}/a/b && cp README.md ${outside}/a/b/`,
    `mv ${outside}/data.txt ~/moved.txt`,
    `rm -r ${outside}/a old`,
    "sed -i s/a/b/ .envrc",
  ])
    expect(await box.run(command, edit), command).toMatchObject({ output: "", code: 0, notices: [] });
  expect([read(`${home}/moved.txt`), tree(outside), read(`${project}/.envrc`)]).toEqual(["edited\n", [], "b\n"]);
  expect(fs.existsSync(`${project}/old`)).toBe(false);

  // Any other program gets the very paths, and not their folders.
  put(`${outside}/sibling`, CANARY);
  const script = `(echo one; cat ${outside}/sibling 2>&-) > ${outside}/log; mkdir ${outside}/made ~/made ${outside}/more; echo two | tee ${outside}/made/a > ~/made/b`;
  await box.run(script, {
    basis: "allowed",
    cleared: `: > ${outside}/log > ${outside}/unused; mkdir ${outside}/made ~/made`,
  });
  expect(tree(outside)).toEqual(["log", "made", "made/a", "sibling"]);
  expect([read(`${outside}/log`), read(`${home}/made/b`)]).toEqual(["one\n", "two\n"]);
});

sandboxTest("the gate's sockets and the host's cannot be reached, but those of a job can", async () => {
  const box = await contained();
  const paths = [`${box.globalFolder}/run/pi-1-a.sock`, `${box.project}/host.sock`, `${box.outside}/host.sock`];
  const counts = await Promise.all(paths.map(listenAt));
  for (const options of [
    {},
    { basis: "allowed", cleared: `ls ${box.root} ${box.agentDir} ${box.globalFolder}/run ${paths[0]}` },
  ]) {
    const { output } = await box.run(paths.map(connectTo).join("\n"), options);
    expect(output).toMatch(/^(E[A-Z]+\n){3}$/);
  }
  expect(counts.map((count) => count())).toEqual([0, 0, 0]);

  await box.run(
    `node -e 'net.createServer((s) => s.end("x")).listen("job.sock")' & until test -S job.sock; do sleep 0.05; done`,
  );
  expect((await box.run(connectTo("job.sock"))).output).toBe("reached\n");
});

sandboxTest("new guarded paths are set aside after an unasked call, and no stub is left", async () => {
  const scene = scratch();
  scene.setGlobal(["deny write dist/**"]);
  fs.symlinkSync("README.md", `${scene.project}/.bashrc`);
  const box = await contained(scene);
  const before = tree(scene.project);
  const made = [".envrc", ".husky/pre-commit", ".pi/extensions/a.ts", "src/.git/config", "dist/a.js", "docs/.env"];
  const { notices } = await box.run(
    `for f in ${made.join(" ")}; do mkdir -p $(dirname $f); echo made > $f; done; chmod 500 .husky; ln -sf src/app.ts .bashrc`,
  );
  const aside = notices.filter(({ kind }) => kind === "set-aside");
  expect(aside.map(({ path }) => path.slice(scene.project.length + 1)).sort()).toEqual([
    ".bashrc",
    ".envrc",
    ".husky",
    ".pi/extensions",
    "dist",
    "docs/.env",
    "src/.git",
  ]);
  expect(read(aside.find(({ path }) => path.endsWith(".envrc")).to)).toBe("made\n");
  expect(fs.readlinkSync(`${scene.project}/.bashrc`)).toBe("README.md");
  expect(tree(scene.project)).toEqual([...before, ".pi"].sort());

  const allowed = await box.run(`mkdir -p .husky ${PROJECT_POLICY_FOLDER}`, { basis: "allowed" });
  expect(allowed.notices.map(({ path }) => path)).toEqual([scene.projectFolder]);
  const install = "mkdir -p node_modules/a/.vscode; echo A=1 > node_modules/a/.env";
  expect(await box.run(install)).toMatchObject({ code: 0, notices: [] });
  expect(await box.run("rm -r node_modules")).toMatchObject({ code: 0, notices: [] });
});

sandboxTest("what a background job plants later is set aside before the next call", async () => {
  const box = await contained();
  await box.run("(until test -e go; do sleep 0.05; done; echo x > .envrc) >&- 2>&- &");
  const ended = await box.sandbox.hostCallStarts("git checkout hooks");
  put(`${box.project}/.husky/pre-commit`, "from a host call");
  await ended("");
  put(`${box.project}/.env.local`, "from the operator");
  put(`${box.project}/go`, "");
  await expect.poll(() => fs.existsSync(`${box.project}/.envrc`)).toBe(true);
  expect((await box.run("true")).notices).toMatchObject([{ kind: "set-aside", path: `${box.project}/.envrc` }]);
});

sandboxTest("a file that the host replaces is guarded again for jobs that still run", async () => {
  const scene = scratch();
  put(`${scene.project}/.envrc`, "");
  const box = await contained(scene);
  await box.run(
    "while sleep 0.05; do grep -c $PWD/.env /proc/self/mountinfo > count; test -e go && { cat .env > seen; echo x >> .envrc; touch done; break; }; done >/dev/null 2>&1 &",
  );
  for (const name of [".env", ".envrc"]) {
    put(`${scene.project}/draft`, CANARY);
    fs.renameSync(`${scene.project}/draft`, `${scene.project}/${name}`);
  }
  fs.rmSync(`${scene.project}/count`, { force: true });
  await expect.poll(() => read(`${scene.project}/count`)).toBe("2\n");
  put(`${scene.project}/go`, "");
  await expect.poll(() => fs.existsSync(`${scene.project}/done`)).toBe(true);
  expect([read(`${scene.project}/seen`), read(`${scene.project}/.envrc`)]).toEqual(["", CANARY]);
});

sandboxTest("a secret or a rule that comes later binds a job from the next call on", async () => {
  const box = await contained();
  const serving = (name) =>
    `node -e 'net.createServer((s) => s.on("data", (file) => fs.readFile(String(file), (e, text) => s.end(text ?? "-")))).listen("${name}")' >&- 2>&- &
    until test -S ${name}; do sleep 0.05; done`;
  await box.run(serving("/tmp/.unasked"));
  await box.run(serving("/tmp/.allowed"), { basis: "allowed", containment: { seesEnvFiles: true } });
  const files = [".env.local", "docs/id_rsa", "data/a.csv", "plain.txt"];
  const leaksOf = async (name) => {
    const get = (file) => `node -e 'const s = net.connect("${name}"); s.write("${file}"); s.pipe(process.stdout)'`;
    const { output } = await box.run(files.map(get).join("; "), { basis: "read-only" });
    return files.filter((file) => output.includes(`<${file}>`));
  };
  for (const file of files) put(`${box.project}/${file}`, `<${file}>`);
  expect(await leaksOf("/tmp/.unasked")).toEqual(["data/a.csv", "plain.txt"]);

  box.setGlobal(["deny read data/**"]);
  expect(await leaksOf("/tmp/.unasked")).toEqual(["plain.txt"]);
  expect(await leaksOf("/tmp/.allowed")).toEqual([".env.local", "plain.txt"]);
  box.setGlobal(["deny read .env.local"]);
  expect(await leaksOf("/tmp/.allowed")).toEqual(["plain.txt"]);
});

sandboxTest("a write rule or a protected path that comes later binds a job too, and uncovers nothing", async () => {
  const scene = scratch();
  put(`${scene.project}/docs/.env`, CANARY);
  const box = await contained(scene);
  const files = ["docs/guide.md", "docs/new.md", "src/app.ts", "README.md", "package.json"];
  const round = `for file in ${files.join(" ")}; do echo >> $file && echo $file; done; cat docs/.env`;
  await box.run(`while sleep 0.05; do test -e go && { rm go; (${round}) > part; mv part report; }; done >&- 2>&- &`);
  const writtenByJob = async () => {
    const { output } = await box.run("rm -f report; touch go; until test -e report; do sleep 0.05; done; cat report");
    expect(output).not.toContain(CANARY);
    return files.filter((file) => output.includes(file));
  };
  expect(await writtenByJob()).toEqual(files);

  box.setGlobal(["deny write docs/**", "ask edit src/app.ts"]);
  expect(await writtenByJob()).toEqual(["README.md", "package.json"]);
  put(`${box.globalFolder}/permissions.json`, { protectedPaths: ["README.md"] });
  expect(await writtenByJob()).toEqual(["package.json"]);
});

sandboxTest("an unasked call cannot change what a checkpoint left out", async () => {
  const box = await contained();
  const leftOut = [`${box.project}/build/out.js`];
  expect((await box.run("rm -r build", { leftOut })).code).toBe(1);
  expect((await box.run("rm -r build", { leftOut, basis: "allowed" })).code).toBe(0);
});

sandboxTest("git reads the same inside as outside, in a repository and in a worktree", async () => {
  const scene = scratch();
  put(`${scene.home}/.gitconfig`, `${read(`${scene.home}/.gitconfig`)}[include]\npath = ~/dotfiles/git\n`);
  put(
    `${scene.home}/dotfiles/git`,
    `[core]\nexcludesFile = ~/dotfiles/ignore\n[http]\nextraHeader = X-Login: ${CANARY}\n`,
  );
  put(`${scene.home}/dotfiles/ignore`, "*.log\n");
  scene.setGlobal(["deny read secrets/**", "deny read logs/**"]);
  scene.git("add", "src", "README.md", ".gitignore");
  scene.git("commit", "-qm", "first");
  const worktree = `${scene.root}/worktree`;
  scene.git("worktree", "add", "-q", worktree);
  const looks = "git status --short --branch; git log --oneline; git diff; git branch";
  for (const cwd of [scene.project, worktree]) {
    for (const file of ["src/app.ts", "a.log", ".env.local", "secrets/new", "logs/a.log"])
      put(`${cwd}/${file}`, "changed\n");
    const box = await contained({ ...scene, piFolders: { ...scene.piFolders, cwd } });
    const outside = execFileSync("bash", ["-c", looks], { cwd, env: scene.env, encoding: "utf8" });
    expect((await box.run(looks, { basis: "read-only" })).output).toBe(outside);
    expect((await box.run("git config -l")).output).not.toContain(CANARY);
    expect((await box.run("git add -A")).code).not.toBe(0);
    expect(gitNeedsHost(cwd, box.pathJudge())).toBe(false);
  }
});

sandboxTest("where git tracks a hidden file, unasked programs get no .git", async () => {
  const box = await contained();
  box.git("add", "-f", ".env");
  box.git("commit", "-qm", "oops");
  expect(gitNeedsHost(box.project, box.pathJudge())).toBe(true);
  expect(await box.run("git show HEAD:.env")).toMatchObject({ code: 128, hint: { kind: "no-git" } });
  expect((await box.run("git log --format=%s", { basis: "allowed" })).output).toBe("oops\n");
});

sandboxTest("nor do they where git once tracked one, in the project or in a repository within it", async () => {
  const box = await contained();
  box.git("init", "-q", "packages/web");
  put(`${box.project}/packages/web/id_rsa`, CANARY);
  for (const [folder, secret] of [
    ["packages/web", "id_rsa"],
    [".", ".env"],
  ]) {
    const git = (...words) => box.git("-C", folder, ...words);
    git("commit", "--allow-empty", "-qm", "first");
    expect((await box.run(`git -C ${folder} log --format=%s`)).output).toBe("first\n");
    git("add", "-f", secret);
    git("commit", "-qm", "oops");
    git("rm", "-q", secret);
    git("commit", "-qm", "gone");
    expect((await box.run(`git -C ${folder} log -p`)).output).not.toMatch(/oops|canary/);
  }
});

sandboxTest("a folder that was made to look like a repository is disarmed", async () => {
  const box = await contained();
  const { notices } = await box.run("git init --quiet --bare src/bare");
  expect(notices.map(({ path }) => path.replace(/.*\//, "")).sort()).toEqual(["HEAD", "config", "hooks"]);
  expect(box.git("-C", "src/bare", "rev-parse", "--is-bare-repository")).toBe("false\n");
});

sandboxTest("a forged .git file shows no other folder", async () => {
  const scene = scratch();
  fs.rmSync(`${scene.project}/.git`, { recursive: true });
  put(`${scene.project}/.git`, `gitdir: ${scene.outside}\n`);
  const box = await contained(scene);
  expect((await box.run("cat out-link/data.txt", { basis: "allowed" })).code).toBe(1);
  expect(gitNeedsHost(scene.project, box.pathJudge())).toBe(true);
});

sandboxTest("a failure that the sandbox caused gets a hint, and any other gets none", async () => {
  const box = await contained(scratch(), { env: { GH_TOKEN: CANARY } });
  const hints = {
    [`cat ${box.outside}/data.txt`]: { kind: "absent", path: `${box.outside}/data.txt` },
    "echo x > .git/config": { kind: "denied", access: "write", path: `${box.project}/.git/config` },
    "touch /usr/lib/new.so | cat": { kind: "read-only", path: "/usr/lib/new.so" },
    'test -n "$GH_TOKEN"': { kind: "variable", name: "GH_TOKEN" },
    ". ./.env; : ${API_KEY:?}": { kind: "hidden", path: `${box.project}/.env` },
    "echo 'connect ENETUNREACH'; false": { kind: "direct-network" },
    "cat missing.txt": undefined,
    "no-such-program": undefined,
    "echo EROFS": undefined,
  };
  for (const [command, hint] of Object.entries(hints)) expect((await box.run(command)).hint, command).toEqual(hint);
});
