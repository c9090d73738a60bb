import { Box, Text } from "ink";
import { memo, type ReactNode, useMemo } from "react";
import type { Area } from "../../src/pane/state.ts";
import { firstRows, type Line, type Lines, type Span } from "../../src/pane/text/line.ts";
import { inOrder } from "./in-order.ts";
import { SafeText } from "./safe-text.tsx";

/** Running text keeps this many columns free, half on each side. */
export const TEXT_MARGINS = 2;

const spanOf = ({ text, ...look }: Span): ReactNode => <SafeText {...look}>{text}</SafeText>;

const TextRow = memo(function TextRow({ row: { lead, spans } }: { row: Line }): ReactNode {
  return (
    <Box height={1} flexShrink={0}>
      {lead && spanOf(lead)}
      {spans.length > 0 && <Text wrap="truncate">{inOrder(spans.map(spanOf))}</Text>}
    </Box>
  );
});

/** Rows that have been wrapped already. */
export function TextRows({ rows, spaced = false }: { rows: Line[]; spaced?: boolean }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Box flexDirection="column" flexShrink={0} paddingX={TEXT_MARGINS / 2} marginTop={spaced ? 1 : 0}>
      {inOrder(rows.map((row) => <TextRow row={row} />))}
    </Box>
  );
}

/** As much of a text as fits an area. */
export function Paragraphs({ lines, columns, rows }: Area & { lines: Lines }): ReactNode {
  const shown = useMemo(() => firstRows(lines, columns - TEXT_MARGINS, rows), [lines, columns, rows]);
  return <TextRows rows={shown} />;
}
