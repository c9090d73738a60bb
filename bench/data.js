// Generated calls, rules and logs.
import { appendFileSync, mkdirSync } from "node:fs";
import { seeded } from "../tests/support/random.ts";
import { bash } from "../tests/support/scene.ts";

export function generateCalls(total, seed = 1) {
  const { pick, below } = seeded(seed);
  const name = () => `${pick(["user", "cart", "order", "price", "auth", "mail"])}${below(400)}`;
  const file = () =>
    `${pick(["src", "src/api", "packages/web/lib", "docs", "test"])}/${name()}.${pick(["ts", "py", "go", "md"])}`;
  const commands = [
    () => `cd {project} && npm run ${pick(["test", "lint", "build"])} 2>&1 | tail -${below(50)}`,
    () => `grep -rn "${name()}" src --include='*.ts' | head -20`,
    () => `git add ${file()} && git commit -m "$(cat <<'EOF'\nChange ${name()}\n\nBecause of ${name()}.\nEOF\n)"`,
    () => `git status --short && git diff --stat HEAD~${below(5)}`,
    () => `sed -n '${below(90)},${100 + below(90)}p' ${file()}`,
    () => `find docs src -name '*.ts' | xargs wc -l | sort -n | tail -${below(9) + 1}`,
    () => `go test ./${name()}/... -run ${name()} -v`,
    () => `uv run pytest ${file()} -k ${name()}`,
    () => `for f in ${file()} ${file()}; do echo "== $f"; head -5 "$f"; done`,
    () => `python3 -c "\nimport json\nprint(json.load(open('${file()}')))\n"`,
    () => `mkdir -p build/${name()} && cp ${file()} build/`,
    () => `ls -la ${pick(["src", "docs", "."])}`,
  ];
  const makers = [
    () => bash(pick(commands)()),
    () => bash(pick(commands)()),
    () => ({ tool: "read", input: { path: file() } }),
    () => ({
      tool: "edit",
      input: { path: `{project}/${file()}`, edits: [{ oldText: name(), newText: name().repeat(20) }] },
    }),
  ];
  return Array.from({ length: total }, () => pick(makers)());
}

export const generateRules = (total) =>
  Array.from({ length: total }, (_, index) =>
    index % 5 === 0
      ? { tool: "read", match: `private${index}/*`, decision: "deny" }
      : { tool: "bash", match: `program${index} sub *`, decision: index % 2 ? "deny" : "allow" },
  );

export const NEEDLE = "zebra-crossing";

/** Repeats entries that the real gate wrote, each with an id, a time and a call id of its own. One in 50,000 holds the needle. */
export function fillLog(scene, samples, total) {
  const folder = `${scene.globalFolder}/log`;
  mkdirSync(folder, { recursive: true });
  const start = Date.now() - total * 100;
  let [segment, size, text] = [2, 0, ""];
  for (let index = 0; index < total; index++) {
    const sample = samples[index % samples.length];
    const input = index % 50_000 === 25 ? { command: `echo ${NEEDLE}` } : sample.input;
    text += `${JSON.stringify({ ...sample, id: `b-${index}`, time: new Date(start + index * 100).toISOString(), toolCallId: `c${index}`, input })}\n`;
    if (text.length < 2 ** 20 && index < total - 1) continue;
    appendFileSync(`${folder}/${String(segment).padStart(6, "0")}.jsonl`, text);
    size += text.length;
    text = "";
    if (size >= 2 ** 23) [segment, size] = [segment + 1, 0];
  }
}
