import type { Io } from './io.js';

const CLEAR_LINE = '\r\x1b[2K';
/** A run shorter than this shows nothing. */
const QUIET_MS = 300;
const REDRAW_MS = 80;

/** Runs `work`, and shows what it reports on one line of stderr, if that is a terminal. The line is gone afterwards. */
export async function withProgress<T>(
  { stderr, env }: Io,
  label: string,
  work: (report: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  if (!stderr.isTTY || env.TERM === 'dumb') return work(() => undefined);
  let nextDraw = performance.now() + QUIET_MS;
  let drawn = false;
  try {
    return await work((done, total) => {
      if (performance.now() < nextDraw) return;
      nextDraw = performance.now() + REDRAW_MS;
      drawn = true;
      stderr.write(`${CLEAR_LINE}${label} ${done}/${total}`);
    });
  } finally {
    if (drawn) stderr.write(CLEAR_LINE);
  }
}
