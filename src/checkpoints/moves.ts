// What no checkpoint holds cannot be written anew. But if a call only moved it, it can be moved back.
import { isWithin } from "../matching/paths.ts";
import type { FileChange, Version } from "./version.ts";

export const identityIn = (version: Version | undefined): string | undefined =>
  version?.kind === "left-out" ? version.identity : undefined;

/** Whether one and the same left-out thing stands at the path before and after. */
export const staysInPlace = ({ before, after }: FileChange): boolean =>
  identityIn(before) !== undefined && identityIn(before) === identityIn(after);

/** The two changes that one move shows as. */
export interface LeftOutMove {
  departure: FileChange;
  arrival: FileChange;
}

/** Among the changes of one call. A move onto something that was thereby destroyed is not one of them. */
export function leftOutMoves(changes: readonly FileChange[]): LeftOutMove[] {
  const replaced = changes.filter(({ before, after }) => identityIn(before) !== identityIn(after));
  const departures = new Map(replaced.map((change) => [identityIn(change.before), change]));
  const arrivals = new Map(replaced.map((change) => [identityIn(change.after), change]));
  departures.delete(undefined);
  arrivals.delete(undefined);
  return [...arrivals].flatMap(([identity, arrival]) => {
    const departure = departures.get(identity);
    const wasFree = !arrival.before || arrivals.has(identityIn(arrival.before));
    return departure && wasFree ? { departure, arrival } : [];
  });
}

/** Whether one of these changes lies at or under either end of the move. */
export const isDisturbed = ({ departure, arrival }: LeftOutMove, changes: readonly FileChange[]): boolean =>
  changes.some(({ path }) => isWithin(path, departure.path) || isWithin(path, arrival.path));
