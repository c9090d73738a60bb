// A call whose end was not seen is compared with the project as it is found later.
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { Capture } from "../../src/checkpoints/capture.ts";
import { CheckpointStore } from "../../src/checkpoints/store.ts";
import { ok, project } from "./project.ts";

const PAST_THE_SILENCE_MS = 3500;

test("what a long call wrote is taken back, and what was written after it died is left alone", async () => {
  const p = project({ agents: "1", gone: "1", mine: "1" });
  ok(await p.checkpoints.begin({ id: "killed", agent: "a", project: true }));
  await setTimeout(PAST_THE_SILENCE_MS);
  p.sh("echo 2 > agents; rm gone");
  new Capture(p.checkpoints.project, CheckpointStore.of(p)).release("killed");
  await setTimeout(PAST_THE_SILENCE_MS);
  p.sh("echo afternoon > mine; mkdir new; echo afternoon > new/file");

  const { leftAlone } = ok(await p.revert({ id: "killed" }));
  expect(["agents", "gone", "mine", "new/file"].map(p.read)).toEqual(["1", "1", "afternoon\n", "afternoon\n"]);
  expect(leftAlone.map(({ path }) => path)).toEqual([`${p.root}/mine`, `${p.root}/new/file`]);
  ok(await p.revert({ id: "killed" }, { everything: true }));
  expect(Object.keys(p.state())).toEqual(["agents", "gone", "mine"]);
}, 30_000);
