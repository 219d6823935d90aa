/** What the clock says where an engine would fold it into a plan. */
export const PINNED_DATE = '2025-01-01';
export const PINNED_TIME = '00:00:00';
export const PINNED_TIMESTAMP = `${PINNED_DATE} ${PINNED_TIME}`;

export const dateAfter = (days: number, start = new Date(PINNED_DATE)): string =>
  new Date(start.getTime() + days * 86_400_000).toISOString().slice(0, PINNED_DATE.length);
