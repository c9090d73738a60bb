// Commands at and past the limits, for the tests and the benchmark.
const nest = (open, core, close, depth) => open.repeat(depth) + core + close.repeat(depth);
const many = (length, make, joint = "\n") => Array.from({ length }, (_, index) => make(index)).join(joint);

export const PAST_A_LIMIT = {
  "a 2 MB command": `echo ${"x".repeat(2 ** 21)}`,
  "65 substitutions in each other": nest("echo $(", "ls", ")", 65),
  "50,000 parentheses": nest("( ", "ls", " )", 50_000),
  "100,000 wrappers": `${"env ".repeat(100_000)}ls`,
  "a billion braces": `echo ${"{a,b}".repeat(30)}`,
  "a long range": "echo {1..999999999}",
  "loops in loops": nest("for i in 1 2 3 4 5 6 7 8 9; do ", "ls", "; done", 12),
  "a doubling variable": `a=xxxxxxxx; ${"a=$a$a; ".repeat(40)}echo $a`,
  "functions that double": `f0() { ls; }; ${many(40, (index) => `f${index + 1}() { f${index}; f${index}; }`)}\nf40`,
  "70,000 here-documents": "cat <<E;".repeat(70_000),
  "a long path": `cat ${"a/".repeat(5000)}`,
};

/** Within the limits. Scale 1 is near them. */
export const HUGE = {
  "a here-document": (scale) =>
    `cat > notes.md <<'EOF'\n${"A line of a long file, with $dollars and `ticks`.\n".repeat(20_000 * scale)}EOF`,
  "many commands": (scale) => many(20_000 * scale, (index) => `echo line ${index} | wc -c`),
  "many arguments": (scale) => `git add ${many(15_000 * scale, (index) => `src/file${index}.ts`, " ")}`,
  "many variables": (scale) => many(20_000 * scale, (index) => `v${index}=${index}`),
  "one long word": (scale) => `python3 -c '${"x = 1; ".repeat(140_000 * scale)}'`,
  "deep substitutions": (scale) => nest("echo $(", "ls", ")", Math.floor(63 * scale)),
};
