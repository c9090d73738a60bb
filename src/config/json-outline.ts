// A rule is only edited whole, so an edit needs no tree of its insides. Most of a large file then need not be parsed.
import type { Node } from "jsonc-parser";
import { treeOf } from "./json.ts";

const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const COMMENT = String.raw`//.*|/\*[^]*?\*/`;
const FLAT_OBJECT = String.raw`\{[^{}"/]*(?:${JSON_STRING}[^{}"/]*)*\}`;
const ITEM = new RegExp(FLAT_OBJECT, "g");
/** Flat objects that follow each other in an array. The bound keeps the regex engine's stack small. */
const RUN = String.raw`${FLAT_OBJECT}(?:\s*,\s*${FLAT_OBJECT}){0,99}`;
const RUNS = new RegExp(String.raw`${JSON_STRING}|${COMMENT}|([[,]\s*)(${RUN})`, "g");

/** The runs that were cut out, by the offset of the digit that stands for each. */
type Cuts = Map<number, string>;

const itemsOf = (run: string, offset: number, parent: Node): Node[] =>
  Array.from(run.matchAll(ITEM), (item) => ({
    type: "object",
    offset: offset + item.index,
    length: item[0].length,
    parent,
  }));

/** Gives a node its place in the whole text, and puts the runs back into it. Returns how much longer it became. */
function restore(node: Node, cuts: Cuts, cutBefore: number): number {
  let cutWithin = 0;
  const children: Node[] = [];
  for (const child of node.children ?? []) {
    const run = cuts.get(child.offset);
    if (run) {
      children.push(...itemsOf(run, child.offset + cutBefore + cutWithin, node));
      cutWithin += run.length - 1;
    } else {
      children.push(child);
      cutWithin += restore(child, cuts, cutBefore + cutWithin);
    }
  }
  Object.assign(node, { offset: node.offset + cutBefore, length: node.length + cutWithin });
  if (node.children) Object.assign(node, { children });
  return cutWithin;
}

/** The tree of a text, in which each flat object in an array is a leaf. */
export function outlineOf(text: string): Node | undefined {
  const cuts: Cuts = new Map();
  let cutSoFar = 0;
  const short = text.replace(RUNS, (found, lead: string, run: string | undefined, offset: number) => {
    if (!run) return found;
    cuts.set(offset + lead.length - cutSoFar, run);
    cutSoFar += run.length - 1;
    return `${lead}0`;
  });
  const tree = treeOf(short);
  if (tree) restore(tree, cuts, 0);
  return tree;
}
