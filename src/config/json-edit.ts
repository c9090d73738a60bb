// Edits of JSON text that leave every other byte, and so every comment, where it was.
import { createScanner, findNodeAtLocation, type JSONPath, type Node } from "jsonc-parser";
import { outlineOf } from "./json-outline.ts";

const endOf = (node: Node): number => node.offset + node.length;
const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const tree = outlineOf(text);
  return tree && findNodeAtLocation(tree, [...path]);
}

/** The offset of the comma after a node, if one follows. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Past any comment that stays on the same line. */
const pastComment = (text: string, offset: number): number =>
  offset +
  (/^[ \t]*(\/\/[^\r\n]*|\/\*(?:(?!\*\/).)*\*\/(?=[ \t]*\r?\n))/.exec(text.slice(offset, offset + 2000))?.[0].length ??
    0);

/** Puts members into an array or object before the one at `index`, and before the comments that stand above that one. */
function insertMembers(text: string, parent: Node, index: number, members: string[]): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const siblings = parent.children ?? [];
  const outer = indentAt(text, parent.offset);
  const first = siblings[0];
  const ownLine = first && lineStart(text, first.offset) > parent.offset;
  const indent = ownLine ? indentAt(text, first.offset) : outer + (/^[ \t]+/m.exec(text)?.[0] ?? "  ");
  const lines = members.map((member) => newline + indent + member).join(",");
  const previous = siblings[index - 1];
  if (!previous) {
    const at = pastComment(text, parent.offset + 1);
    if (first) return splice(text, at, at, `${lines},`);
    const closesOnThisLine = !text.slice(at, endOf(parent)).includes("\n");
    return splice(text, at, at, closesOnThisLine ? lines + newline + outer : lines);
  }
  const comma = commaAfter(text, previous);
  const at = pastComment(text, comma === undefined ? endOf(previous) : comma + 1);
  const inserted = splice(text, at, at, comma === undefined ? lines : `${lines},`);
  return comma === undefined ? splice(inserted, endOf(previous), endOf(previous), ",") : inserted;
}

/** Creates the objects on the way if they are missing. `json` is the text of the value. */
export function setValue(text: string, path: JSONPath, json: string): string {
  const parentPath = path.slice(0, -1);
  const parent = nodeAt(text, parentPath);
  if (!parent) return setValue(setValue(text, parentPath, "{}"), path, json);
  const existing = findNodeAtLocation(parent, path.slice(-1));
  if (existing) return splice(text, existing.offset, endOf(existing), json);
  return insertMembers(text, parent, parent.children?.length ?? 0, [`${JSON.stringify(path.at(-1))}: ${json}`]);
}

export function insertItems(text: string, path: JSONPath, index: number, items: string[]): string {
  const array = nodeAt(text, path);
  return array ? insertMembers(text, array, index, items) : insertItems(setValue(text, path, "[]"), path, 0, items);
}

/** Removes an item or a property, with its comma, and its line if nothing else is on it. */
export function removeValue(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node) return text;
  const comma = commaAfter(text, node);
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  let result = splice(comma === undefined ? text : splice(text, comma, comma + 1), node.offset, endOf(node));
  const start = lineStart(result, node.offset);
  const blank = /^[ \t]*\r?\n/.exec(result.slice(start, node.offset + 200));
  if (blank) result = splice(result, start, start + blank[0].length);
  const before = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return before === undefined ? result : splice(result, before, before + 1);
}

export function sourceAt(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  return node ? text.slice(node.offset, endOf(node)) : "";
}
