// Everyday Python, set beside what Python's own audit hook sees it do.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { filesUsedBy } from "../../src/shell/programs/readers/python-snippet.ts";
import { installed } from "../support/real-run.ts";
import { put, sharedScratch } from "../support/scratch.ts";

const scene = sharedScratch();

/** Runs the snippet on its input, and ends with a line of all that it did to files, processes and sockets. */
const AUDITED = `
import ast, collections, heapq, json, pathlib, re, sys
code, seen = compile(sys.stdin.read(), "snippet", "exec"), set()
def note(event, args):
    if event == "open": seen.add(("read " if args[1].startswith("r") else "write ") + str(args[0]))
    elif event.split(".")[0] in ("os", "shutil", "socket", "subprocess"): seen.add(event)
sys.addaudithook(note)
exec(code, {})
print("\\n" + json.dumps(sorted(seen)))`;

const PLAIN = [
  "import json\nd = json.load(open('a.json'))\nd['v'] = 2\njson.dump(d, open('a.json', 'w'), indent=2)",
  "import json\nwith open('a.json') as i, open('b.txt', 'w') as o:\n    o.write(json.dumps(json.load(i)))",
  "src = 'a.json'; dst = 'b.txt'\nopen(dst, 'wb').write(open(src, 'rb').read())",
  "p = 'a.json'\nprint(open(p).read())\np = 'b.txt'\nprint(open(p).read())",
  "import sys\nsys.stdout.write(open('b.txt', encoding='utf-8').read())  # not open('.env')",
  "from pathlib import Path\nPath('b.txt').write_text(Path('a.json').read_text().replace('#', \"'\"))",
  "import pathlib, re\np = pathlib.Path('b.txt')\np.write_text(re.sub(r'\\d+\"', '''open('.env')''', p.read_text()))",
  "from collections import Counter\nprint(Counter(open('b.txt').read().split()).most_common(3))",
  "def bump():\n    open('b.txt', 'a').write('x')\nfor n in range(2):\n    bump()",
  "p = 'b.txt'\nprint(f'{len(open(p).read())} bytes')",
];

test.skipIf(!installed("python3")).each(PLAIN)("does just what is predicted: %j", (code) => {
  put(`${scene.project}/a.json`, { v: 1 });
  put(`${scene.project}/b.txt`, "one two\n");
  const run = spawnSync("python3", ["-I", "-c", AUDITED], { cwd: scene.project, input: code, encoding: "utf8" });
  expect(run.stderr).toBe("");
  const predicted = new Set(filesUsedBy(code).map(({ access, path }) => `${access} ${path}`));
  expect(JSON.parse(run.stdout.trim().split("\n").at(-1))).toEqual([...predicted].sort());
});

test.each([
  "for name in ['a.json', 'b.txt']:\n    print(open(name).read())",
  "import json\nprint(open(json.load(open('a.json'))['main']).read())",
  "for line in open('b.txt'):\n    open(line.strip(), 'w')",
  "p = 'a.json'\nopen(p + '.bak', 'w').write(open(p).read())",
  "p = 'a.json'\nopen(f'{p}.bak', 'w').write(open(p).read())",
  "p = 'a.json'\nopen('%s.bak' % p, 'w').write(open(p).read())",
  "p = 'a.json'\nif open(p).read(): p = 'b.txt'\nopen(p, 'w')",
  "p = q = 'a.json'\nopen(q, 'w')",
  "mode = 'w'\nopen('a.json', mode)",
  "open(file='a.json', mode='w')",
  "import sys\nprint(open(sys.argv[1]).read())",
  "import sys, json\nsys.path.insert(0, '.')\nimport app\njson.load(open('a.json'))",
  "import json\nif json.load(open('a.json')): import app",
  "from pathlib import Path\np = Path('b.txt')\np.read_text()\np.unlink()",
  "from pathlib import Path\np = Path('b.txt')\np.with_suffix('.bak').write_text(p.read_text())",
  "from pathlib import Path\nfor p in Path('.').glob('*'): print(p.read_text())",
  "from pathlib import Path\nprint(Path('~/.netrc').expanduser().read_text())",
  "from pathlib import Path\nPath('a.json').read_text(); Path('b.txt').open('w')",
  "exec(open('b.txt').read())",
  "import os\nopen('b.txt', 'w').write(os.environ['HOME'])",
])("is not taken as plain: %j", (code) => {
  expect(filesUsedBy(code)).toBeUndefined();
});
