import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DATAFUSION } from '../testing/datafusion.js';
import { scratchSuite } from '../testing/scratch-suite.js';

it.skipIf(!DATAFUSION)('the DataFusion example does what its README says', { timeout: 120_000 }, async () => {
  const suite = scratchSuite();
  cpSync(join(import.meta.dirname, '../../examples/datafusion'), suite.dir, { recursive: true });
  const run = (...argv: string[]) => suite.runWith({ env: { PYTHON: DATAFUSION } }, ...argv);
  const saying = (exitCode: number, text: RegExp) => ({ exitCode, stdout: expect.stringMatching(text) });

  expect(await run('update')).toMatchObject({ exitCode: 0 });
  expect(await run('check')).toMatchObject({ exitCode: 0 });
  expect(await run('explain', 'sales/by-region', '--trace')).toMatchObject(saying(0, /eliminate_cross_join/));
  expect(await run('check', '--enable', 'null_join_keys')).toMatchObject(saying(1, /null_join_keys was switched on/));
  const verified = JSON.parse((await run('verify', '--format', 'json')).stdout);
  expect(verified.cases).toMatchObject([{ status: 'pass' }, { status: 'pass' }]);
  const fuzzed = JSON.parse((await run('fuzz', '--count', '30', '--format', 'json')).stdout);
  expect(fuzzed.fired.logical_optimizer).toBeGreaterThan(5);
});
