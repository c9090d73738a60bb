import { HUGE, PAST_A_LIMIT } from "../tests/support/extremes.ts";
import { openHost } from "../tests/support/host.ts";
import { makeScene, put } from "../tests/support/scene.ts";
import { ms, row, verdict } from "./measure.js";

export async function benchLimits() {
  const scene = makeScene();
  scene.setGlobal(["deny bash rm *", "deny bash /curl.*\\| *sh/", "allow bash"]);
  const host = await openHost(scene, { choose: () => undefined });
  const time = async (command) => {
    const started = performance.now();
    await host.call(command);
    return performance.now() - started;
  };
  const refusals = [];
  for (const [name, command] of Object.entries(PAST_A_LIMIT)) refusals.push([await time(command), name]);
  const [slowest, name] = refusals.sort((a, b) => b[0] - a[0])[0];
  row(
    `The slowest of ${refusals.length} refusals past a limit (${name})`,
    ms(slowest),
    "",
    verdict("1 s", slowest < 1000),
  );
  for (const [shape, make] of Object.entries(HUGE)) {
    await time(make(0.1));
    row(`Near the limit: ${shape}`, ms(await time(make(1))), `a tenth of it ${ms(await time(make(0.1)))}`);
  }
  const timeFirstSearch = (files) => {
    for (let file = 0; file < files; file++)
      put(`${scene.project}/tree${files}/d${file % (files / 100)}/f${file}.ts`, "");
    return time(`grep -r x tree${files}`);
  };
  const few = await timeFirstSearch(5000);
  row("A first `grep -r` over 50,000 files", ms(await timeFirstSearch(50_000)), `5,000 files ${ms(few)}`);
  await host.close();
  scene.remove();
}
