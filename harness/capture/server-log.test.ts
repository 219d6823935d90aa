import { expect, test } from 'vitest';
import { statementsInLog } from './server-log.js';
import type { Sighting } from './sighting.js';

const TIME = '2025-03-01 10:00:00.123 UTC';
const ENTRIES = [
  ['LOG', 'database system is ready to accept connections'],
  ['LOG', `statement: select "a"\nfrom t -- LOG:  statement: no\nwhere b = 'x,y'`],
  ['LOG', 'duration: 0.1 ms  parse <unnamed>: select $1 from u'],
  ['LOG', 'duration: 0.1 ms  bind <unnamed>: select $1 from u'],
  ['LOG', 'duration: 0.1 ms  execute <unnamed>: select $1 from u'],
  ['DETAIL', `parameters: $1 = 'one\ntwo'`],
  ['LOG', 'execute by id/C_2: select $1 from u'],
  ['LOG', 'execute fetch from S_1/C_2: select $1 from u'],
  ['ERROR', 'statement: select 1 from v'],
] as const;

const plain = (prefix: string, indent = '\t'): string[] =>
  ENTRIES.map(([severity, message]) => `${prefix}${severity}:  ${message.replaceAll('\n', `\n${indent}`)}`);

async function read(lines: readonly string[]): Promise<Sighting[]> {
  const batches = lines.flatMap((line) => line.split('\n')).map((line) => [line]);
  const sightings: Sighting[] = [];
  for await (const batch of statementsInLog(batches, 'pg.log')) sightings.push(...batch);
  return sightings;
}

test.each([
  ['plain', plain(`${TIME} [71] app@shop `)],
  ['plain with no prefix', plain('')],
  ['verbose', plain('').map((line) => line.replace(':  ', ':  00000: '))],
  ['saved with spaces for tabs', plain(`${TIME} [71] `, '    ')],
  ['from docker compose', plain(`db-1  | ${TIME} [71] `, 'db-1  | \t')],
  ['from syslog', plain('Mar  1 10:00:00 db postgres[71]: [5-1] ', 'Mar  1 10:00:00 db postgres[71]: [5-2] #011')],
  [
    'CSV',
    ENTRIES.map(
      ([severity, message]) =>
        `${TIME},"app","shop",71,"[local]",67c2db20.47,1,"idle",${TIME},3/2,0,${severity},00000,"${message.replaceAll('"', '""')}",,,,,,,,,"psql"`,
    ),
  ],
  [
    'JSON',
    ENTRIES.map(([severity, message]) => JSON.stringify({ timestamp: TIME, error_severity: severity, message })),
  ],
])('it reads a log: %s', async (_, lines) => {
  expect((await read(lines)).map(({ sql }) => sql)).toEqual([
    `select "a"\nfrom t -- LOG:  statement: no\nwhere b = 'x,y'`,
    'select $1 from u',
    'select $1 from u',
  ]);
});

test('a statement has its line, its bound values, and whether a name in it was refused', async () => {
  const refused = ['LOG:  statement: select "Bob"', 'LOG:  statement: select 1', 'ERROR:  column "Bob" does not exist'];
  expect((await read([...plain(''), ...refused])).slice(1)).toMatchObject([
    { place: 'pg.log:7', bound: `$1 = 'one\ntwo'` },
    { bound: undefined },
    { wasRefused: true },
    expect.not.objectContaining({ wasRefused: true }),
  ]);
});

test('a log without statements says what to switch on', async () => {
  await expect(read(plain('').slice(0, 1))).rejects.toThrow(/pg.log holds no statements.*log_statement = 'all'/);
});

test('a broken record is handed on by its line, without its text', async () => {
  expect(await read(['{"timestamp":"x"}', '{"timestamp":"x","message":"secret'])).toEqual([
    { sql: '', calls: 1, place: 'pg.log:2' },
  ]);
});
