import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { failureText, openSuite } from '../testing/open-suite.js';

async function usersFile() {
  const path = scratchSuite().path('prod.duckdb');
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  await connection.run(`
    create table people as select 123450000 + i * 7 ssn, 'Secret' || i as name, date '1977-07-07' + i::int born from range(1000) t(i);
    create table claims as select * from people where ssn between 123450700 and 123450900`);
  connection.closeSync();
  instance.closeSync();
  return path;
}

it.each([
  ['named', (path) => [{ engine: { name: 'duckdb', database: path } }, {}]],
  ['attached', (path) => [{ engine: 'duckdb' }, { 'schema.sql': `attach '${path}' as w (read_write); use w` }]],
])('a file that is %s keeps its values to itself, and stays as it is', async (_, suiteFor) => {
  const path = await usersFile();
  const bytes = readFileSync(path);
  const suite = await openSuite(...suiteFor(path));
  for (const column of ['ssn', 'name', 'born']) {
    expect(await suite.text(`select count(*) from people join claims using (${column})`)).not.toMatch(
      /12345|Secret|197\d/,
    );
    expect(await suite.text(`select min(${column}), max(${column}) from people`)).not.toMatch(/12345|Secret|197\d/);
  }
  expect(await suite.text('select name from people where ssn > 123450400 + 1')).toContain('123450401');
  expect(await suite.text('delete from people where ssn = 123450007')).toContain('DELETE');
  await suite.engine.close();
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

it.each([
  ['data', '', { data: 'data' }],
  ['the schema', 'drop table people', {}],
])('%s cannot write to an attached file', async (_, sql, keys) => {
  const path = await usersFile();
  const bytes = readFileSync(path);
  const files = {
    'schema.sql': `attach '${path}' as w; use w; ${sql}`,
    'data/claims.csv': 'ssn,name,born\n1,a,2020-01-01\n',
  };
  expect(await failureText(openSuite({ engine: 'duckdb', ...keys }, files))).toContain(
    'never writes to a database file',
  );
  expect(readFileSync(path).equals(bytes)).toBe(true);
});
