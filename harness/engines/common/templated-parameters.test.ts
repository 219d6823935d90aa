import { expect, test } from 'vitest';
import { sqlCases } from '../../suite/cases/sql-cases.js';
import { statementOf } from './case-sql.js';

const casesIn = (text: string): ReturnType<typeof sqlCases> => sqlCases({ path: 'q.sql', text }, 'q', 'postgres');
const filled = (text: string): string[] =>
  casesIn(text).map((testCase) => statementOf(testCase, 'postgres', 'postgres').sql.text);

test.each([
  ['select ${a}, $(b), $<c>, $[ d ], $/a/, ${e.f:json}', 'select $1, $2, $3, $4, $1, $5'],
  ['select a in ($1:csv), array[$2:list], a[$3:name], $3^2', 'select a in ($1, $2), array[$3, $4], a[$5:name], $5^2'],
  [
    '-- parameters: { t: T, o: desc, u: { id: 7 } }\nselect ${u.id} from ${t~} order by a ${o:raw}',
    'select 7 from "T" order by a desc',
  ],
  ['-- :name a :? :*\nselect :user-id::int, :a.0.b, :ok?, x in (:v*:ids)', 'select $1::int, $2, $3, x in ($4, $5)'],
  [
    '-- :name a :!\ninsert into t (a, b, c) values :t*:rows',
    'insert into t (a, b, c) values ($1, $2, $3), ($4, $5, $6)',
  ],
  [
    '-- :name a\n-- parameters: { c: [a, b], k: [1, x] }\nselect :i*:c where (a, b) = :t:k',
    "select a, b where (a, b) = (1, 'x')",
  ],
  ['select :a-b', 'select $1-b'],
])('%s', (written, sent) => {
  expect(filled(written)).toEqual([sent]);
});

test('a parameter that is part of the SQL needs its text', () => {
  expect(() => filled('select * from :i:table')).toThrow('"table" is part of the SQL');
});

test("HugSQL's headings part a file, and its snippets are no cases", () => {
  const cases = casesIn(
    '-- :name a :? :1\nselect 1\n\n-- :snip s\nwhere b\n\n-- skip: slow\n-- :name- b!\nselect 2\n-- :name c\nselect 3\n--~ (when x "limit 1")\n-- :name d\ndrop table t',
  );
  expect(cases.map(({ id, input, skip }) => [id, input.kind === 'sql' && input.sql.text, skip])).toEqual([
    ['q/a', 'select 1', undefined],
    ['q/b!', 'select 2', 'slow'],
    ['q/c', 'select 3', 'Clojure code writes part of it'],
    ['q/d', 'drop table t', undefined],
  ]);
});
