import { expect, it } from 'vitest';
import { respelled } from './respell.js';

const SQL = `select cast(t1.text as text), 'text "a"', 1.5::float8, cast(1 as integer) from "my ""t" t1`;

it.each([
  ['postgres', SQL],
  ['spark', `select cast(t1.text as string), 'text "a"', 1.5D, cast(1 as integer) from \`my "t\` t1`],
  ['mysql', `select cast(t1.text as char), 'text "a"', 1.5e0, cast(1 as signed) from \`my "t\` t1`],
] as const)('spells a generated query for %s', (dialect, expected) => {
  expect(respelled(SQL, dialect)).toBe(expected);
});
