import { expect, test } from "vitest";
import { recoveryOf } from "../../src/checkpoints/recovery.ts";
import { runPi } from "../support/pi.ts";
import { prepare } from "../support/real-run.ts";
import { CANARY, put, read, scratch } from "../support/scratch.ts";
import { ok, project } from "./project.ts";

const ENV = `API_KEY=${CANARY}\n`;
const recovery = (p, name) => recoveryOf([`${p.root}/${name}`], p.checkpoints.project)[0];

test.each(["cp .env settings", "mv .env settings", "cp .env t; rm .env; mv t settings", "cat .env > a; cp a settings"])(
  "after `%s` no checkpoint holds the secret, and the verdict knows that",
  async (script) => {
    const p = project({ ".env": ENV, a: "1" });
    await p.call(script);
    expect(recovery(p, "settings")).toMatchObject({ kind: "lost", lost: [{ reason: "secret" }] });
    await p.call("touch b");
    await p.call("rm settings", { files: [`${p.root}/settings`] });
    expect(p.stored()).not.toContain(CANARY);
    expect(p.sh(`cat ${p.agentDir}/*/checkpoints/.secret-digests`)).not.toContain(CANARY);
  },
);

test("a template, and a file that is the same as a secret file with nothing in it, are still kept", async () => {
  const p = project({ ".env": ENV, ".env.local": "PORT=3000\n" });
  const before = p.state();
  ok(await p.revert(await p.call("cp .env .env.example; cp .env.local ports")));
  expect(p.state()).toEqual(before);
});

test("in Pi, a secret from outside the project is not stored under its new name", async () => {
  const scene = scratch();
  scene.setGlobal(["allow path {outside}/.env", "allow read {outside}/**"], "acceptEdits");
  put(`${scene.outside}/.env`, "FAR=Hd02third7mP\n");
  const { results } = await runPi(scene, ["cat {outside}/.env > settings", "mkdir later", "rm settings"]);
  expect(results[2]).toContain("a secret that git does not hold");
  expect(read(`${scene.project}/settings`)).toContain("Hd02third7mP");
  const stored = prepare(
    scene,
    `git -C ${scene.globalFolder}/checkpoints/project-* cat-file --batch-all-objects --batch`,
  );
  expect(String(stored)).not.toContain("Hd02third7mP");
});
