// Where the head and the body of an HTTP answer lie among a server's bytes. Pure.
import type { IncomingHttpHeaders } from "node:http";

const LINE_FEED = 10;
const LONGEST_LINE = 16 * 1024;
const INTERIM_HEAD = /^\s*HTTP\/\S+ 1/;
const CHUNK_SIZE = /^([\da-f]{1,12})[ \t]*(;.*)?$/i;

export class HeadEnd {
  private unfinished = "";

  /** The offset in these bytes at which the body starts, if it does. Heads such as `100 Continue` have none. */
  findIn(bytes: Buffer): number | undefined {
    const text = this.unfinished + bytes.toString("latin1");
    let start = 0;
    for (const blankLine of text.matchAll(/\n\r?\n/g)) {
      const end = blankLine.index + blankLine[0].length;
      if (!INTERIM_HEAD.test(text.slice(start, end))) return end - this.unfinished.length;
      start = end;
    }
    this.unfinished = text.slice(start);
    return undefined;
  }
}

export class Body {
  /** What comes once `bytesLeft` have passed. */
  private next: "chunk-size" | "chunk-end" | "end";
  private bytesLeft = 0;
  private line = "";

  /** A body with neither chunks nor a length lasts as long as its connection. */
  constructor(headers: IncomingHttpHeaders) {
    const isChunked = /(^|,)\s*chunked$/i.test(headers["transfer-encoding"] ?? "");
    this.next = isChunked ? "chunk-size" : "end";
    if (!isChunked) this.bytesLeft = Number(headers["content-length"] ?? Number.POSITIVE_INFINITY);
  }

  get isWhole(): boolean {
    return this.next === "end" && this.bytesLeft === 0;
  }

  /** The parts of the next bytes that are content, not copied. Trailers are left out. Throws at a malformed chunk. */
  contentOf(bytes: Buffer): Buffer[] {
    const content: Buffer[] = [];
    for (let at = 0; at < bytes.length && !this.isWhole; ) {
      if (this.bytesLeft === 0) {
        at = this.readLine(bytes, at);
        continue;
      }
      const piece = bytes.subarray(at, at + this.bytesLeft);
      content.push(piece);
      this.bytesLeft -= piece.length;
      at += piece.length;
    }
    return content;
  }

  /** Returns where it stopped. */
  private readLine(bytes: Buffer, start: number): number {
    const lineFeed = bytes.indexOf(LINE_FEED, start);
    const end = lineFeed < 0 ? bytes.length : lineFeed + 1;
    this.line += bytes.toString("latin1", start, end);
    if (this.line.length > LONGEST_LINE) throw new Error("a chunk's first line is too long");
    if (lineFeed >= 0) {
      this.follow(this.line.trimEnd());
      this.line = "";
    }
    return end;
  }

  private follow(line: string): void {
    if (this.next === "chunk-end") {
      if (line !== "") throw new Error("a chunk is longer than its size");
      this.next = "chunk-size";
      return;
    }
    const size = CHUNK_SIZE.exec(line)?.[1];
    if (size === undefined) throw new Error("a chunk has no size");
    this.bytesLeft = Number.parseInt(size, 16);
    this.next = this.bytesLeft === 0 ? "end" : "chunk-end";
  }
}
