import { expect, it } from 'vitest';
import { builtinFunctions } from '../../src/catalog/builtins.js';
import { loadCatalog } from '../../src/sql/schema/load-catalog.js';
import { Dice } from './dice.js';
import { SmallTables } from './small-tables.js';

const SCHEMA = `
  create table staff (id integer primary key, boss integer not null references staff (id));
  create table shifts (who bigint not null references staff, day date not null, note jsonb, unique (who, day));
`;

it.each(['a', 'b', 'c', 'd'])('generates rows that honour the keys (seed %s)', async (seed) => {
  const catalog = await loadCatalog([{ path: 'schema.sql', text: SCHEMA }], {
    dialect: 'postgres',
    functions: builtinFunctions(),
  });
  const data = new SmallTables(catalog, new Dice(seed)).generate([catalog.tables.get('shifts')!]);
  const column = (table: string, ordinal: number) => data.get(catalog.tables.get(table)!)!.column(ordinal);

  const ids = column('staff', 0);
  const shifts = column('shifts', 0).map((who, row) => `${who} ${column('shifts', 1)[row]}`);
  expect(new Set(ids).size).toBe(ids.length);
  expect(new Set(shifts).size).toBe(shifts.length);
  expect(ids).toEqual(expect.arrayContaining([...column('staff', 1), ...column('shifts', 0)]));
  expect([...ids, ...column('shifts', 1)]).not.toContain(null);
});
