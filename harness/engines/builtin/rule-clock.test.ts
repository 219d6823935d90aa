import { afterEach, expect, test, vi } from 'vitest';
import { guardedRule } from './plugins/guards.js';
import { ruleClock } from './rule-clock.js';

afterEach(() => vi.restoreAllMocks());

test("a plugin's rule is billed for its own time, and not for the freezing of its plan", () => {
  let seconds = 0;
  vi.spyOn(process, 'uptime').mockImplementation(() => seconds);
  const slowToFreeze = {
    get root() {
      return (seconds += 50);
    },
  };
  const pass = guardedRule({ prepare: () => () => (seconds += 2) }).prepare({});
  const start = ruleClock();
  pass(slowToFreeze);
  expect([seconds, ruleClock() - start]).toEqual([52, 2000]);
});
