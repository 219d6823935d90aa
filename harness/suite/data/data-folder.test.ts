import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { formatValue } from '../../../src/catalog/values/format.js';
import { catalogOf } from '../../../src/sql/schema/testing/catalog-of.js';
import { quoteText } from '../../engines/common/quote.js';
import { scratchSuite, type Files } from '../../testing/scratch-suite.js';
import { refusalOf } from '../testing/refusal.js';
import { openData } from './data-folder.js';

type Texts = (string | null)[][];

async function columnsIn(dir: string, definition: string, ordinals?: number[]): Promise<Texts> {
  const table = (await catalogOf(`create table t (${definition})`)).tables.get('t')!;
  const data = await openData(dir, { cwd: dir }).read(table);
  return (ordinals ?? [...table.columns.keys()]).map((ordinal) =>
    data.column(ordinal).map((value) => formatValue(value, table.columns[ordinal]!.type)),
  );
}

const read = (definition: string, files: Files | string, ordinals?: number[]): Promise<Texts> =>
  columnsIn(scratchSuite(typeof files === 'string' ? { 't.csv': files } : files).dir, definition, ordinals);

describe('layout', () => {
  const CLEAN = 'id,full_name\n1,"a,""b"""\n2,\n3,""\n';

  test.each<[string, Files | string]>([
    ['clean', CLEAN],
    ['semicolons', 'sep=;\nid;full_name\n1;"a,""b"""\n2;\n3;""'],
    ['tabs', { 'T.TSV': 'id\tfull_name\n1\ta,"b"\n2\t\\N\n3\t""' }],
    ['pipes with a last one', 'id|full_name|\n1|a,"b"|\n2||\n3|""|'],
    ['another order and case, and an index', ',Full Name,ID\n0,"a,""b""",1.0\n1,,2.0\n2,"",3.0'],
    ['a title and empty rows', '"Our" report, final\n\nid,full_name\n1,"a,""b"""\n\n,\n2,\n  \n3,""\n\n'],
    ['padding', 'id , full_name\n1  , "a,""b""" \n2  , \n3  , ""'],
    ['gzip', { 'public.t.csv.gz': gzipSync(CLEAN) }],
    ['UTF-16', { 't.csv': Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le') }],
  ])('%s', async (_, files) => {
    expect(await read('id int not null, full_name text', files)).toEqual([
      ['1', '2', '3'],
      ['a,"b"', null, ''],
    ]);
  });

  test.each<[string, string, Texts]>([
    [
      'a int, b text',
      'a,b\n,\n\n1, x ',
      [
        [null, '1'],
        [null, ' x '],
      ],
    ],
    ['a int, b text', 'a,b\n1,NULL', [['1'], ['NULL']]],
    [
      'a int, b text',
      'a,b\nNULL,NULL\n"","NULL"',
      [
        [null, null],
        [null, 'NULL'],
      ],
    ],
    ['a text', 'a\nx;y\n\nz', [['x;y', null, 'z']]],
    ['a int not null', 'a\n1\n\n', [['1']]],
    ['a int, b int', 'a,b', [[], []]],
  ])('NULLs in (%s) from %j', async (definition, text, expected) => {
    expect(await read(definition, text)).toEqual(expected);
  });
});

const column = (values: readonly string[], delimiter = '|'): string =>
  [`n${delimiter}v`, ...values.map((value, index) => `${index}${delimiter}${value}`)].join('\n');

test.each<[string, string[], string[], string?]>([
  ['int', ['3.0', '1e3', '+4', '1 200'], ['3', '1000', '4', '1200']],
  ['bigint', ['1,234', '9007199254740993'], ['1234', '9007199254740993']],
  ['numeric', ['1.234'], ['1.234']],
  ['numeric', ['1.234', '5,5'], ['1234', '5.5'], ';'],
  ['numeric', ['1.234', '5.5'], ['1.234', '5.5'], ';'],
  ['numeric', ['1,234', '$1,000.50', '(2)', '−3', '4-'], ['1234', '1000.50', '-2', '-3', '-4']],
  ['numeric', ['0,125'], ['0.125']],
  ['double precision', ['1,5', 'Infinity'], ['1.5', 'Infinity']],
  ['date', ['01/02/2024', '25/02/2024'], ['2024-02-01', '2024-02-25']],
  ['date', ['01/02/2024', '2/25/2024'], ['2024-01-02', '2024-02-25']],
  [
    'date',
    ['01.02.2024', '3/3/2024', 'Feb 5, 2024', '20240206'],
    ['2024-02-01', '2024-03-03', '2024-02-05', '2024-02-06'],
  ],
  ['timestamp', ['1/15/2024 1:05 PM', '2024-01-15T10:00:00Z'], ['2024-01-15 13:05:00', '2024-01-15 10:00:00']],
  ['boolean', ['TRUE', 'no', '1'], ['t', 'f', 't']],
])('%s from %j', async (type, values, expected, delimiter?) => {
  expect(await read(`n int, v ${type}`, column(values, delimiter), [1])).toEqual([expected]);
});

test.each([
  ['v date', column(['3/3/2024', '01/02/2024']), '3:3: column "v": "01/02/2024" could be 2024-02-01 or 2024-01-02'],
  ['v date', column(['25/02/2024', '02/25/2024']), '3:3: column "v": '],
  [
    'v date',
    column(['1/2/24']),
    '2:3: column "v": invalid input syntax for type date: "1/2/24". Write dates as YYYY-MM-DD',
  ],
  ['v numeric', column(['1,234']), '2:3: column "v": "1,234" could be 1234 or 1.234'],
  ['v numeric', column(['1.234'], ';'), '2:3: column "v": "1.234" could be 1.234 or 1234'],
  ['v numeric', column(['1,5', '2.5']), '3:3: column "v": "2.5" has a decimal point, but others have a comma'],
  ['v int', column(['1', '3.5']), '3:3: column "v": invalid input syntax for type integer: "3.5"'],
  ['v int', column(['3000000000']), '2:3: column "v": integer out of range'],
  ['v bigint', column(['1.23457E+15']), '2:3: column "v": "1.23457E+15" has lost digits'],
  ['v varchar(2)', column(['"a\n"', 'abc']), '4:3: column "v": value too long for type varchar(2): "abc"'],
  ['v int not null', column(['1', '']), '3:3: column "v": it is NOT NULL'],
  ['v numeric unique', column(['1.0', '', '', '1.00']), '5:3: a key of table "t" repeats: line 2 also has v = 1.00'],
  ['v int, n int', 'v,n\n1', '2:1: this row has 1 field, but the header has 2'],
  ['v int, n int', 'v,n\n1,2,3', '2:5: this row has 3 fields, but the header has 2'],
  ['v text', 'v\n"a\nb', '2:1: this quote is never closed'],
  ['v text', 'v\n"a"b', '2:1: this quoted field goes on after its closing quote'],
  ['v int', 'v\n1\n\n', '3:1: with one column, an empty last line could be a NULL or nothing'],
  [
    'v int, total int',
    'v,totl\n1,2',
    '1:1: the column "total" of table "t" is missing. Is "totl" a misspelling of it?',
  ],
  ['v int', 'v,v\n1,2', '1:1: the column "v" is given twice'],
  ['v int', '1\n2', '1:1: this file has no header'],
])('refuses (%s) from %j', async (definition, text, message) => {
  expect(await refusalOf(() => read(definition, text, []))).toContain(`t.csv:${message}`);
});

test.each<[Files, string]>([
  [{ 'u.csv': '' }, 'the table "t" has no data file'],
  [{ 't.csv': '', 't.parquet': '' }, 'both t.csv and t.parquet hold the table "t"'],
  [{ 't.csv.gz': gzipSync('v\n1').subarray(0, 14) }, 'cannot unpack t.csv.gz'],
  [{ 't.parquet': 'PAR1\0 cut short' }, 'cannot read t.parquet as Parquet'],
])('refuses the files %#', async (files, message) => {
  expect(await refusalOf(() => read('v int', files))).toContain(message);
});

test('in a large table, only a column that is read is checked', async () => {
  const text = column([...Array<string>(6000).fill('1'), 'oops']);
  expect((await read('n int, v int', text, [0]))[0]).toHaveLength(6001);
  expect(await refusalOf(() => read('n int, v int', text, [1]))).toContain('t.csv:6002:6: column "v"');
});

test('the digest follows the content, and not how it was saved', async () => {
  const digestOf = (files: Files): Promise<string> => openData(scratchSuite(files).dir).digest(['t']);
  const clean = await digestOf({ 't.csv': 'v\n1\n' });
  expect(await digestOf({ 't.csv.gz': gzipSync('\ufeffv\r\n1'), 'u.csv': '' })).toBe(clean);
  expect(await digestOf({ 't.csv': 'v\n2\n' })).not.toBe(clean);
});

test.each(['snappy', 'zstd'])('Parquet with %s keeps every digit', async (compression) => {
  const values = [
    ['bigint', '-9007199254740993'],
    ['decimal(9,2)', '-0.10'],
    ['decimal(30,10)', '-12345678901234567890.0123456789'],
    ['real', '0.1'],
    ['double precision', '0.1'],
    ['text', 'é "x"'],
    ['date', '1969-12-31'],
    ['time', '01:02:03.5'],
    ['timestamp', '2024-01-02 03:04:05.678901'],
    ['timestamptz', '2024-01-02 03:04:05+00'],
    ['interval', '2 days 03:00:00'],
    ['uuid', '00000000-0000-4000-8000-000000000001'],
    ['boolean', 't'],
  ] as const;
  const suite = scratchSuite();
  const selected = values.map(([type, text], index) => `${quoteText(text)}::${type} AS C${index}`);
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await connection.run(`COPY (SELECT ${selected.join()}, [1.5, NULL] AS list UNION ALL BY NAME SELECT NULL AS list)
    TO ${quoteText(suite.path('t.parquet'))} (COMPRESSION ${compression})`);
  connection.closeSync();
  instance.closeSync();
  const definition = `${values.map(([type], index) => `c${index} ${type}`).join()}, list numeric[]`;
  expect(await columnsIn(suite.dir, definition)).toEqual([
    ...values.map(([, text]) => [text, null]),
    ['{1.5,NULL}', null],
  ]);
  expect(await refusalOf(() => columnsIn(suite.dir, 'c0 bigint not null'))).toContain('t.parquet, row 2: column "c0"');
});

test.each([
  [String.raw`'a\x5Cb'::blob`, 'bytea', String.raw`\x615c62`],
  [String.raw`'\xFF\x00'::blob`, 'blob', String.raw`\xff00`],
  ["'abc'::blob", 'text', 'abc'],
  ["['ab'::blob, null]", 'bytea[]', String.raw`{"\\x6162",NULL}`],
  ["{'d': 1.25::decimal(30, 2), 'e': -0.5::decimal(4, 1), 's': '7'}", 'jsonb', '{"d":1.25,"e":-0.5,"s":"7"}'],
  [
    "{'n': 9007199254740993, 'b': 'a'::blob, 't': time '01:02:03'}",
    'jsonb',
    String.raw`{"n":9007199254740993,"b":"\\x61","t":"01:02:03"}`,
  ],
  [
    "{'f': 0.1::real, 'nan': 'nan'::double, 'ok': true, 'no': null::int}",
    'json',
    '{"f":0.1,"nan":"NaN","ok":true,"no":null}',
  ],
  ["[{'a': [1.5::decimal(20, 1)], 'day': date '2020-01-02'}, null]", 'jsonb', '[{"a":[1.5],"day":"2020-01-02"},null]'],
  ["map {1.5::decimal(30, 1): ['x']}", 'jsonb', '{"1.5":["x"]}'],
  ["[{'a': 1.5}]", 'jsonb[]', String.raw`{"{\"a\":1.5}"}`],
  ['[[1.5], [], [2.5, null]]', 'jsonb', '[[1.5],[],[2.5,null]]'],
  [`{'j': '{"a": 1}'::json}`, 'jsonb', '{"j":{"a": 1}}'],
])('Parquet gives %s to a %s column', async (value, type, expected) => {
  const suite = scratchSuite();
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await connection.run(`COPY (SELECT ${value} AS c UNION ALL SELECT NULL) TO ${quoteText(suite.path('t.parquet'))}`);
  connection.closeSync();
  instance.closeSync();
  expect(await columnsIn(suite.dir, `c ${type}`)).toEqual([[expected, null]]);
});

test('the rows are those that were digested, though the file changes meanwhile', async () => {
  const suite = scratchSuite({ 'data/t.csv': 'a\n1\n' });
  const data = openData(suite.path('data'));
  data.wholeDigest();
  suite.write({ 'data/t.csv': 'a\n2\n' });
  const table = (await catalogOf('create table t (a int)')).tables.get('t');
  expect((await data.read(table)).column(0)).toEqual([1]);
});
