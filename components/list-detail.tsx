import { Box } from "ink";
import type { ReactNode } from "react";
import { BLANK, type Line, line, span } from "../src/pane/line.ts";
import { type Area, Lines } from "./lines.tsx";

export const WIDE = 110;

/** The first row to show, so that the cursor stays in view. The list moves a page at a time, which redraws least. */
export const windowStart = (cursor: number, length: number, rows: number): number =>
  Math.max(0, Math.min(Math.floor(cursor / Math.max(1, rows)) * rows, length - rows));

export const marked = (spans: Line, selected: boolean): Line =>
  selected
    ? [span("›", "accent", true), ...spans.map((each) => ({ ...each, bold: each.tone !== "dim" }))]
    : [span(" "), ...spans];

export const indented = (lines: Line[]): Line[] => lines.map((spans) => [span(" "), ...spans]);

interface Props extends Area {
  list(area: Area): Line[];
  detail(area: Area, wide: boolean): Line[];
  /** How many rows the detail may take under the list when the pane is narrow. */
  detailRows: number;
  /** The share of a wide pane that the list takes. */
  share?: number;
}

/** A list, with the detail of its selection beside it when wide and under it when narrow. */
export function ListDetail({ list, detail, detailRows, share = 0.56, columns, rows }: Props): ReactNode {
  if (columns < WIDE) {
    const under = detailRows > 0 ? detail({ columns: columns - 2, rows: detailRows }, false).slice(0, detailRows) : [];
    const listRows = under.length > 0 ? rows - detailRows - 1 : rows;
    const shown = list({ columns: columns - 1, rows: listRows }).slice(0, listRows);
    const gap = Array.from({ length: listRows - shown.length }, () => BLANK);
    const lines =
      under.length > 0 ? [...shown, ...gap, line(` ${"╌".repeat(columns - 2)}`, "dim"), ...indented(under)] : shown;
    return <Lines lines={lines} columns={columns} rows={rows} />;
  }
  const left = Math.floor(columns * share);
  const right = detail({ columns: columns - left - 3, rows }, true);
  return (
    <Box>
      <Lines lines={list({ columns: left - 1, rows })} columns={left} rows={rows} />
      <Lines
        lines={Array.from({ length: rows }, (_, row) => [span("│ ", "dim"), ...(right[row] ?? [])])}
        columns={columns - left}
        rows={rows}
      />
    </Box>
  );
}
