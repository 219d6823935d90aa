import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Io } from './io.js';
import { withProgress } from './progress.js';

test.each([
  [true, 1000, '\r\x1b[2KChecking 1/2\r\x1b[2K'],
  [true, 10, null],
  [false, 1000, null],
])('on a terminal: %s, after %i ms', async (isTTY, elapsed, shown) => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const stderr = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY });
  await withProgress({ stderr, env: {} } as unknown as Io, 'Checking', async (report) => {
    vi.advanceTimersByTime(elapsed);
    report(1, 2);
  });
  expect(stderr.read()).toBe(shown);
});
