import widthOf from 'string-width';

/** Pads each cell to its column's width. Lines keep no space at their end. */
export function alignColumns(
  rows: readonly (readonly string[])[],
  separator: string,
  alignsRight: (column: number) => boolean,
): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))));
  const pad = (cell: string, column: number): string => {
    const padding = ' '.repeat((widths[column] ?? 0) - widthOf(cell));
    return alignsRight(column) ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(pad).join(separator).trimEnd());
}
