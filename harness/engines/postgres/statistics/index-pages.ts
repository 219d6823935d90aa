/** What a fresh B-tree holds in a page, and what it adds to each key. */
const PAGE_BYTES = 7300;
const ENTRY_BYTES = 12;

export const indexPages = (entries: number, keyBytes: number): number =>
  1 + Math.ceil((entries * (Math.ceil(keyBytes / 8) * 8 + ENTRY_BYTES)) / PAGE_BYTES);
