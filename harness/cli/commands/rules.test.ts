import { expect, test } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { smallSuite } from '../../testing/small-suite.js';

test('lists each rule with the number of cases that fire it', async () => {
  const suite = smallSuite({
    'queries/folded.sql': 'select a + (1 + 2), a * (2 + 3) from t',
    'queries/bad.sql': 'select x',
  });
  const { exitCode, stdout, stderr } = await suite.run('rules');
  expect(stdout).toMatch(/^fold-constants +default +1 {2}\w/m);
  expect(stdout).toMatch(/^share-subplans +opt-in +0 {2}\w/m);
  expect(stderr).toBe('warning: the counts leave out what could not be planned: bad\n');
  expect(exitCode).toBe(0);
});

test('works outside a suite, without counts', async () => {
  const { rules } = await scratchSuite().json<{ rules: unknown[] }>('rules');
  expect(rules).toContainEqual({ name: 'push-filters', state: 'default', description: expect.any(String) });
});
