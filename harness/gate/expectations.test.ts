import { expect, test } from 'vitest';
import { lockedSuite, smallSuite, statusesOf } from '../testing/small-suite.js';

const MEMOIZE = 'memoize-branch-subexpressions';
const REPEATED = 'sql: select case when id < 5 then udf(id) + udf(id) else 0 end from range(0, 10, 1, 1)';
const NARROWED = `plan:
  project:
    exprs: ["ref(u.id, nullable => false) + 1"]
    input: { join: { type: left, condition: t.id = u.id, left: { scan: t }, right: { scan: u } } }`;

const caseFile = (input: string, expectation: string) => ({ 'queries/q.yaml': `${input}\nexpect: ${expectation}` });

test('a case that meets its expectations is written', async () => {
  const expectation = `{ fires: [${MEMOIZE}], not-fires: [share-subplans], evaluations: { udf: { on: 5, off: 10 } } }`;
  const report = await smallSuite(caseFile(REPEATED, expectation)).json('update', 'q');
  expect(statusesOf(report)).toEqual(['q.on written', 'q.off written']);
});

test.each([
  ['{ fires: [share-subplans] }', 1, 'rule share-subplans did not fire in "on"'],
  [`{ not-fires: [${MEMOIZE}] }`, 1, `rule ${MEMOIZE} fired in "on", and should not`],
  ['{ evaluations: { udf: { on: 4 } } }', 1, 'wrong count for udf in "on": expected 4 evaluations, counted 5'],
  ['{ evaluations: { abs: { on: 5 } } }', 1, 'expected 5 evaluations, counted 0'],
  ['{ evaluations: { udff: { on: 0 } } }', 2, 'counts no function or operator "udff". Did you mean "udf"?'],
  ['{ evaluations: { coalesce: { on: 0 } } }', 2, 'counts no function or operator "coalesce"'],
  ['{ evaluations: { udf: {} } }', 2, '"udf" must give a count for some variant'],
  ['{ invalid: nullability }', 1, 'expected the integrity check "nullability" to fail'],
  ['{ not-fires: [share-subplan] }', 2, 'Did you mean "share-subplans"?'],
  ['{ evaluations: { udf: { of: 10 } } }', 2, 'there is no variant "of"'],
])('update writes no variant of a case that expects %s', async (expectation, exitCode, message) => {
  const suite = smallSuite(caseFile(REPEATED, expectation));
  const report = await suite.json('update', 'q');
  expect(report.exitCode).toBe(exitCode);
  expect(report.cases[0]?.message).toContain(message);
  expect(suite.list('golden')).toEqual([]);
});

test('every name that is counted can be expected', async () => {
  const sql = `sql: |
  select a = id, a <> id, a < id, a <= id, a > id, a >= id, a is distinct from id, a is not distinct from id,
    a in (1, 2), a::text || 'x', -a, a::text like '1%', rank() over (order by a), unnest(array[a]), sum(udf(a))
  from t group by id, a`;
  const suite = smallSuite(caseFile(sql, '{}'));
  const counted = Object.entries((await suite.json('run', 'q')).cases[0]?.evaluations ?? {});
  expect(counted.length).toBeGreaterThan(15);
  const evaluations = Object.fromEntries(counted.map(([name, on]) => [name, { on }]));
  suite.write(caseFile(sql, JSON.stringify({ evaluations: { ...evaluations, abs: { on: 0 } } })));
  expect(statusesOf(await suite.json('update', 'q'))).toEqual(['q.on written', 'q.off written']);
});

test('"off" is explained where an empty review leaves it out', async () => {
  const files = caseFile(REPEATED, '{ evaluations: { udf: { off: 10 } } }');
  const { cases } = await smallSuite({ ...files, 'planlock.yaml': 'review: []' }).json('check', 'q');
  expect(cases[0]?.message).toContain('The variants are on, none. "off" needs a rule under "review" in the config.');
});

test('an expectation holds whatever the golden says', async () => {
  const suite = await lockedSuite(caseFile(REPEATED, '{}'));
  suite.write(caseFile(REPEATED, '{ evaluations: { udf: { off: 5 } } }'));
  expect(statusesOf(await suite.json('check', 'q'))).toEqual(['q.on pass', 'q.off failed']);
});

test('counts that cannot be had are an error, and --no-eval says that it skips them', async () => {
  const files = caseFile('sql: select udf(a) from t', '{ evaluations: { udf: { on: 3 } } }');
  const suite = smallSuite({ ...files, 'planlock.yaml': 'review: []' });
  expect(await suite.json('update', 'q')).toMatchObject({
    exitCode: 2,
    cases: [{ message: expect.stringContaining('cannot be checked: there is no data') }],
  });
  expect(await suite.json('update', 'q', '--no-eval')).toMatchObject({
    exitCode: 0,
    cases: [{ warnings: ['expect.evaluations is not checked under --no-eval'] }],
  });
});

test('expectations of variants that did not run are named', async () => {
  const suite = smallSuite(caseFile(REPEATED, `{ fires: [${MEMOIZE}], evaluations: { udf: { none: 10 } } }`));
  expect((await suite.json('update', 'q', '--variant', 'off')).cases[0]?.warnings).toEqual([
    'what is expected of "on" is not checked, because that variant did not run',
    'what is expected of "none" is not checked, because that variant did not run',
  ]);
});

test('the golden of an expected integrity failure holds its message', async () => {
  const suite = await lockedSuite(caseFile(NARROWED, '{ invalid: nullability }'));
  expect(suite.read('golden/builtin/q.on.plan')).toMatch(/^invalid\n {2}integrity check "nullability" failed.*u\.id/m);
  expect((await suite.run('check')).exitCode).toBe(0);
  expect((await suite.run('run')).exitCode).toBe(0);
  suite.edit('golden/builtin/q.on.plan', (text) => text.replace('failed', 'tripped'));
  expect(statusesOf(await suite.json('check', 'q'))).toEqual(['q.on drift', 'q.off pass']);
});

test.each(['{}', '{ invalid: dangling-reference }'])('a failure that %s does not expect is invalid', async (other) => {
  const suite = smallSuite(caseFile(NARROWED, other));
  const invalid = { status: 'invalid', integrity: { check: 'nullability' } };
  expect(await suite.json('update', 'q')).toMatchObject({ exitCode: 1, cases: [invalid, invalid] });
  expect(suite.list('golden')).toEqual([]);
});

test.each([
  ['{ enabled: false, nullability: true }', 'validation.enabled is false'],
  ['{ nullability: false }', 'set validation.nullability'],
])('with validation %s, an expected failure names the setting', async (validation, message) => {
  const files = { ...caseFile(NARROWED, '{ invalid: nullability }'), 'planlock.yaml': `validation: ${validation}` };
  const { cases } = await smallSuite(files).json('check', 'q');
  expect(cases[0]).toMatchObject({ status: 'failed', message: expect.stringContaining(message) });
});
