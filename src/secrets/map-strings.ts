type Change = (text: string) => string;
type Skip = (item: object) => boolean;

/** `open` holds the objects on the way down to this one. */
function mapWithin(item: unknown, change: Change, skip: Skip | undefined, open: object[]): unknown {
  if (typeof item === "string") return change(item);
  if (typeof item !== "object" || item === null) return item;
  if (open.includes(item) || ArrayBuffer.isView(item) || skip?.(item)) return item;
  open.push(item);
  let copy: object | undefined;
  for (const key of Object.keys(item)) {
    const before = (item as Record<string, unknown>)[key];
    const after = mapWithin(before, change, skip, open);
    if (Object.is(after, before)) continue;
    copy ??= Array.isArray(item) ? [...item] : { ...item };
    Reflect.set(copy, key, after);
  }
  open.pop();
  return copy ?? item;
}

/**
 * Changes every string in a value, but for those under an object that `skip` accepts. What does not change is shared
 * with the original. Another tool's value may hold anything, so circles and binary data are passed over.
 */
export const mapStrings = <T>(value: T, change: Change, skip?: Skip): T => mapWithin(value, change, skip, []) as T;
