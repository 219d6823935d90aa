import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { binaryPlanAsJson } from '../../../src/substrait/binary/decode.js';
import { loadConfig } from '../../suite/load-config.js';
import { loadCorpus } from '../../suite/load-corpus.js';
import { DATAFUSION, inDataFusion } from '../../testing/datafusion.js';
import { caseOf } from '../testing/open-suite.js';
import { loadSuiteCatalog, openBuiltin } from './builtin-engine.js';
import { encode } from './testing/substrait-wire.js';

const CORPUS = join(import.meta.dirname, '../../../planlock.yaml');
const PROBES = join(import.meta.dirname, 'fixtures/datafusion/planlock.yaml');
const PEER = readFileSync(join(import.meta.dirname, 'testing/datafusion-peer.py'), 'utf8');

async function open(file) {
  const config = await loadConfig(file, { cwd: process.cwd(), env: process.env });
  const engine = await openBuiltin(config);
  const plan = (testCase) => engine.plan(testCase, new Set(engine.rules.map(({ name }) => name)));
  const rowsOf = async (testCase) => (await (await plan(testCase)).evaluate()).rows;
  const tables = [];
  for (const { name, columns } of (await loadSuiteCatalog(config)).catalog.tables.values()) {
    tables.push({ name, columns, rows: await rowsOf(caseOf(`select * from ${name}`)) });
  }
  const cases = (await loadCorpus(config)).cases.filter(
    ({ id, input }) => input.kind === 'sql' && !/^(?:plans|rules)\//.test(id),
  );
  const ask = (request) => inDataFusion(PEER, { tables, plans: [], queries: [], ...request });
  return { cases, plan, rowsOf, ask };
}

/** DataFusion keeps fewer digits of a quotient, and prints numbers in its own way. */
function sameRows(ours, theirs) {
  const isClose = (a, b) => a === b || (a && b && Math.abs(a - b) <= 1e-4 * Math.max(1, Math.abs(a)));
  const left = [...theirs];
  const take = (row) => {
    const index = left.findIndex(
      (other) => other.length === row.length && row.every((value, column) => isClose(value, other[column])),
    );
    return index >= 0 && left.splice(index, 1);
  };
  return ours.every(take) && left.length === 0;
}

/** DataFusion 44 reads these parts of a plan in a way of its own, or skips them, and does not say so. */
const misreads = (text) => /"virtualTable"|"string_agg:/.test(text) || /"groupings":\[\{[^}]*\},/.test(text);

describe.skipIf(!DATAFUSION)('DataFusion', () => {
  test('runs most portable exports of our corpus, each with our rows', async () => {
    const { cases, plan, rowsOf, ask } = await open(CORPUS);
    const exports = [];
    for (const testCase of cases) {
      const text = JSON.stringify(JSON.parse(await (await plan(testCase)).serialize('substrait-portable')));
      expect(text).not.toMatch(/typeVariation|subtreeOrdinal/);
      if (!misreads(text)) exports.push({ testCase, bytes: encode(JSON.parse(text)).toString('base64') });
    }
    const { consumed } = await ask({ plans: exports.map(({ bytes }) => bytes) });
    for (const [index, { testCase }] of exports.entries()) {
      const { rows } = consumed[index];
      if (rows) expect(sameRows(await rowsOf(testCase), rows), testCase.id).toBe(true);
    }
    expect(consumed.filter(({ rows }) => rows).length).toBeGreaterThanOrEqual(50);
  });

  test.each([
    [CORPUS, 40],
    [PROBES, 55],
  ])('makes plans that we either refuse, or run with its rows: %#', async (file, least) => {
    const { cases, rowsOf, ask } = await open(file);
    const { produced } = await ask({ queries: cases.map(({ input }) => input.sql.text) });
    let imported = 0;
    for (const [index, { plan, rows }] of produced.entries()) {
      if (!plan) continue;
      const source = { path: 'plan.json', text: binaryPlanAsJson(Buffer.from(plan, 'base64')) };
      const ours = await rowsOf({ ...caseOf(''), input: { kind: 'substrait', source } }).catch((error) => error);
      if (ours instanceof InputError) continue;
      expect(sameRows(ours, rows), cases[index].id).toBe(true);
      imported++;
    }
    expect(imported).toBeGreaterThanOrEqual(least);
  });
});
