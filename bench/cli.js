import { CLI, put } from "../tests/support/scene.ts";
import { generateRules } from "./data.js";
import { sceneWithHistory } from "./history.js";
import { ms, row, timeProgram, verdict } from "./measure.js";

export async function benchCli(calls) {
  const scene = await sceneWithHistory(calls, 100_000);
  const options = { cwd: scene.project, env: scene.env };
  const time = (words, times = 15) => timeProgram(process.execPath, [CLI, ...words], { ...options, times });
  for (const words of [["status"], ["explain", "cd src && git log | head"], ["allow", "bash", "make *"], ["pending"]]) {
    const pairs = Array.from({ length: 15 }, (_, round) => [
      time(words[0] === "allow" ? [...words, String(round)] : words, 1),
      timeProgram(process.execPath, ["-e", "0"], { ...options, times: 1 }),
    ]);
    const [ours, bare] = [0, 1].map((side) => pairs.map((pair) => pair[side]).sort((a, b) => a - b)[7]);
    row(
      `\`${words[0]}\``,
      ms(ours),
      `\`node -e 0\` ${ms(bare)}`,
      verdict(`${(ours / bare).toFixed(1)}x, for 2.5x`, ours / bare <= 2.5),
    );
  }
  put(`${scene.root}/proposed.json`, { rules: [{ tool: "bash", match: "go test *", decision: "allow" }] });
  for (const words of [["replay"], ["replay", `${scene.root}/proposed.json`], ["suggest"]]) {
    const took = time(words, 3);
    row(`\`${words[0]}${words[1] ? " FILE" : ""}\`, 100,000 calls`, ms(took), "", verdict("2 s", took < 2000));
  }
  row(
    "`doctor`; `log`; `log -n 20`, 100,000 entries",
    [["doctor"], ["log"], ["log", "-n", "20"]].map((words) => ms(time(words, 3))).join("; "),
  );
  put(`${scene.root}/claude.json`, {
    permissions: { allow: Array.from({ length: 3000 }, (_, index) => `Bash(tool${index} run:*)`) },
  });
  put(
    `${scene.root}/cases.json`,
    scene.fill(calls).map((call) => ({ tool: call.tool, input: call.input, expect: "allow" })),
  );
  row(
    `\`import\` of 3,000 rules; \`test\` of ${calls.length.toLocaleString("en")} cases`,
    `${ms(time(["import", `${scene.root}/claude.json`], 3))}; ${ms(time(["test", `${scene.root}/cases.json`], 3))}`,
  );
  scene.setGlobal(generateRules(9990));
  row(
    "`status`; `allow -g`; `doctor`, 10,000 rules",
    [["status"], ["allow", "bash", "x", "-g"], ["doctor"]].map((words) => ms(time(words, 1))).join("; "),
  );
  scene.remove();
}
