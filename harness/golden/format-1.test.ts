import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchSuite, type ScratchSuite } from '../testing/scratch-suite.js';
import { parseGolden } from './parse-golden.js';

// Users have goldens like these in their repositories. If this fails, fix the code: the fixture never changes.
function frozenSuite(): ScratchSuite {
  const suite = scratchSuite();
  cpSync(new URL('fixtures/format-1', import.meta.url), suite.dir, { recursive: true });
  return suite;
}

test('a golden of format 1 fails check, whatever --fail-on says, and update migrates it whole', async () => {
  const suite = frozenSuite();
  const read = () => Object.values(suite.contents('golden')).map((text) => parseGolden(text));
  const before = read();
  expect(await suite.json('check', '--fail-on', 'regressed')).toMatchObject({
    exitCode: 1,
    cases: Array(6).fill({ status: 'failed', message: expect.stringContaining('planlock update') }),
    orphans: [],
  });
  expect((await suite.json('update')).cases).toMatchObject(Array(6).fill({ message: 'migrated' }));
  expect(read()).toEqual(before.map((golden) => ({ ...golden, format: undefined, provenance: expect.anything() })));
  expect((await suite.run('check')).exitCode).toBe(0);
});

test('a migration under --no-eval keeps the counts', async () => {
  const suite = frozenSuite();
  const read = () => parseGolden(suite.read('golden/command/sales/total.on.plan'));
  const { counts } = read();
  await suite.run('update', '--no-eval');
  expect(read()).toMatchObject({ counts, provenance: { counts: 'stale' } });
  expect(read().format).toBeUndefined();
});

test('the golden of an invalid plan still reads', () => {
  expect(parseGolden(frozenSuite().read('invalid.plan'))).toEqual({
    format: 1,
    plan: { operator: 'Scan', attributes: { table: 't' }, children: [] },
    invalid: 'integrity check "nullability" failed in the input plan, at Project: t.a may be NULL',
    provenance: {},
  });
});
