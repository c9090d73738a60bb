import { Box, Text } from "ink";
import type { ReactNode } from "react";
import { fit, type Line, type Span, type Tone } from "../src/pane/line.ts";

export interface Area {
  columns: number;
  rows: number;
}

/** Only the terminal's own palette, on its own background, so that light and dark themes both work. */
const CODES: Record<Tone, [on: number, off: number]> = {
  good: [32, 39],
  warn: [33, 39],
  bad: [31, 39],
  accent: [36, 39],
  dim: [2, 22],
};

function styled({ text, tone, bold, inverse }: Span): string {
  const codes = [tone && (tone === "dim" || !process.env.NO_COLOR) && CODES[tone], bold && [1, 22], inverse && [7, 27]];
  return codes.reduce(
    (inner: string, code) => (code && text !== "" ? `\x1b[${code[0]}m${inner}\x1b[${code[1]}m` : inner),
    text,
  );
}

/** Lines in a fixed area, each cut to its width. */
export function Lines({ lines, columns, rows }: Area & { lines: Line[] }): ReactNode {
  return (
    <Box flexDirection="column" flexShrink={0} width={columns} height={rows}>
      {lines.slice(0, rows).map((spans, row) => (
        <Text key={row}>{fit(spans, columns).map(styled).join("") || " "}</Text>
      ))}
    </Box>
  );
}
