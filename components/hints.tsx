import { Box } from "ink";
import type { ReactNode } from "react";
import { type Hint, hintsFor } from "../src/pane/active-keys.ts";
import { useDerived } from "./hooks/use-derived.ts";
import { inOrder } from "./parts/in-order.ts";
import { SafeText } from "./parts/safe-text.tsx";
import { WIDE } from "./theme.ts";

const GAP = 2;

export const hintRowsAt = (columns: number): number => (columns >= WIDE ? 1 : 2);

const widthOfRow = (hints: Hint[]): number =>
  hints.reduce((sum, { keys, word }) => sum + keys.length + 1 + word.length + GAP, -GAP);

/** As many as fit. Help is always among them, and last. */
function inRows(hints: Hint[], columns: number, count: number): Hint[][] {
  const help = hints.filter(({ keys }) => keys === "?");
  if (count > 1 && widthOfRow(hints) <= columns) return [[], ...inRows(hints, columns, count - 1)];
  const rows: Hint[][] = Array.from({ length: count }, () => []);
  let place = 0;
  for (const hint of hints.filter((each) => !help.includes(each))) {
    const fits = () => widthOfRow([...(rows[place] ?? []), hint, ...(place === count - 1 ? help : [])]) <= columns;
    if (!fits() && place < count - 1) place++;
    if (fits()) rows[place]?.push(hint);
  }
  rows.at(-1)?.push(...help);
  return rows;
}

function HintRow({ hints }: { hints: Hint[] }): ReactNode {
  return (
    <Box height={1} paddingLeft={1} columnGap={GAP}>
      {hints.map(({ keys, word, waits }) => (
        <Box key={keys + word} columnGap={1}>
          <SafeText tone={waits ? "dim" : "accent"} bold>
            {keys}
          </SafeText>
          <SafeText tone={waits ? "dim" : undefined}>{word}</SafeText>
        </Box>
      ))}
    </Box>
  );
}

/** The keys that do something now, from the table of keys. */
export function Hints({ columns }: { columns: number }): ReactNode {
  const rows = inRows(useDerived(hintsFor), columns - 1, hintRowsAt(columns));
  return inOrder(rows.map((hints) => <HintRow hints={hints} />));
}
