import type { Entry } from "../model/entry.ts";
import { EVERYTHING } from "./filter.ts";
import { wholeLines } from "./lines.ts";
import { entriesIn } from "./search.ts";
import { listSegments } from "./segments.ts";

/** How far each segment has been read, by its number. */
export type Offsets = ReadonlyMap<number, number>;

/** A writer may still add a line to a segment after the next has begun, so the last few stay in view. */
const OPEN_SEGMENTS = 3;

/** Delivers each entry that is appended from now on, exactly once. */
export class Follower {
  readonly offsets = new Map<number, number>();
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
    for (const { file, number } of listSegments(folder).slice(-OPEN_SEGMENTS)) {
      const [last] = wholeLines(file, true);
      this.offsets.set(number, last?.end ?? 0);
    }
  }

  /** What has come since the last call, oldest first. */
  poll(): Entry[] {
    const entries: Entry[] = [];
    const segments = listSegments(this.folder);
    // Someone has cleared the log.
    if (!segments.some(({ number }) => number >= Math.max(...this.offsets.keys()))) this.offsets.clear();
    const oldest = this.offsets.size > 0 ? Math.min(...this.offsets.keys()) : 0;
    for (const { file, number, thinned } of segments) {
      if (number < oldest || (thinned && this.offsets.has(number))) continue;
      this.offsets.set(number, this.offsets.get(number) ?? 0);
      for (const { bytes, end } of wholeLines(file, false, this.offsets.get(number))) {
        entries.push(...entriesIn(bytes, EVERYTHING));
        this.offsets.set(number, end);
      }
    }
    for (const number of [...this.offsets.keys()].sort((a, b) => a - b).slice(0, -OPEN_SEGMENTS))
      this.offsets.delete(number);
    return entries;
  }
}
