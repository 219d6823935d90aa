import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { codeBlocksOf } from '../../scripts/code-blocks.js';
import { SERVER_URL, testDatabase } from '../engines/testing/server.js';
import { scratchSuite } from '../testing/scratch-suite.js';

const SCHEMA = 'create table parcels (id int primary key, code text not null);';
const ROWS = 'insert into parcels select n, n from generate_series(1, 30000) n;';
const FIX = 'CREATE INDEX CONCURRENTLY parcels_code_idx ON parcels (code);';

async function findingsOn(config, files = {}) {
  const suite = scratchSuite({
    'planlock.yaml': JSON.stringify(config),
    'queries/q.sql': 'select id from parcels where code = $1',
    ...files,
  });
  return (await suite.json('advise')).cases[0].findings;
}

it('proves a fix on data', async () => {
  const rows = Array.from({ length: 30_000 }, (_, id) => `${id},c${id}\n`).join('');
  const files = { 'schema.sql': SCHEMA, 'data/parcels.csv': `id,code\n${rows}` };
  expect(await findingsOn({ engine: 'postgres', data: 'data' }, files)).toMatchObject([{ fix: FIX }]);
});

it('runs the plugin of docs/findings.md', async () => {
  const { text } = codeBlocksOf(join(import.meta.dirname, '../../docs/findings.md')).find(({ file }) => file);
  const files = {
    'schema.sql': SCHEMA,
    'plugin.ts': text,
    'queries/q.sql': 'select id from parcels limit 5 offset 2000',
  };
  expect(await findingsOn({ plugins: ['plugin.ts'] }, files)).toMatchObject([{ kind: 'deep-offset' }]);
});

describe.skipIf(!SERVER_URL)('on a server', () => {
  const database = testDatabase(SCHEMA + ROWS);

  it('proves a fix in a scratch database', async () => {
    const engine = { name: 'postgres', url: database.url, scratch: true };
    expect(await findingsOn({ engine }, { 'schema.sql': SCHEMA })).toMatchObject([{ fix: FIX }]);
  });

  it("only hints on the user's own, and writes nothing there", async () => {
    const state = () => database.run('select count(*), max(xmin::text::bigint) from pg_class');
    const before = await state();
    const [finding] = await findingsOn({ engine: { name: 'postgres', url: database.url } });
    expect([finding.fix, finding.hint]).toEqual([undefined, expect.stringContaining(FIX)]);
    expect(await state()).toEqual(before);
  });
});
