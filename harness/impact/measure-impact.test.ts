import { describe, expect, it } from 'vitest';
import { planOf } from '../drift/testing/plans.js';
import type { Engine, Planned } from '../model/engine.js';
import { withSession } from '../session/session.js';
import { smallSuite } from '../testing/small-suite.js';
import type { ImpactReport } from './impact-report.js';
import { measureImpact } from './measure-impact.js';

const MEMOIZE = 'memoize-branch-subexpressions';
const REPEATED = { 'queries/repeated.sql': 'select case when id < 3 then udf(id) + udf(id) else 0 end from t' };

it('gives the cases that a rule changes, with their counts both ways', async () => {
  const suite = smallSuite(REPEATED);
  const { rules, caseCount, exitCode } = await suite.json<ImpactReport>('impact', '--rule', MEMOIZE);
  expect([caseCount, exitCode]).toEqual([3, 0]);
  const counts = { without: { evaluations: 9 }, with: { evaluations: 7 } };
  const cases = [
    { id: 'repeated', effect: 'improved', changes: expect.arrayContaining(['udf evaluations 4 → 2']), ...counts },
  ];
  expect(rules).toMatchObject([
    { name: MEMOIZE, on: true, fired: 1, planningMs: expect.any(Number), cases, ...counts },
  ]);
  expect(suite.list('golden')).toEqual([]);
});

it('measures a rule that is off by switching it on', async () => {
  const { rules } = await smallSuite(REPEATED).json<ImpactReport>('impact', '--rule', MEMOIZE, '--variant', 'off');
  expect(rules).toMatchObject([
    { on: false, cases: [{ id: 'repeated', effect: 'improved', with: { evaluations: 7 } }] },
  ]);
});

it('lists the rules that no case exercises, and judges by the plans under --no-eval', async () => {
  const { rules, unexercised } = await smallSuite().json<ImpactReport>(
    'impact',
    '--no-eval',
    '--disable',
    'reorder-joins',
  );
  expect(unexercised).toContain(MEMOIZE);
  expect(unexercised).not.toContain('push-filters');
  expect(rules.find(({ name }) => name === 'push-filters')?.cases).toEqual([
    {
      id: 'joined',
      effect: 'improved',
      reason: 'filter closer to its scan',
      changes: expect.arrayContaining(['filter on a moved below the join']),
    },
  ]);
});

it('gives up on a plan that explodes without the rule', async () => {
  const suite = smallSuite({
    'data/t.csv': `id,a\n${Array.from({ length: 400 }, (_, index) => `${index},${index}\n`).join('')}`,
    'queries/cubed.sql': 'select count(*) from t x, t y, t z where x.id = y.id and y.id = z.id',
  });
  const { stdout, exitCode } = await suite.run('impact', 'cubed', '--rule', 'push-filters');
  expect(stdout).toMatch(/cubed +improved +over the work budget without the rule/);
  expect(exitCode).toBe(0);
});

it('reports a case that cannot be planned, and measures the others', async () => {
  const report = await smallSuite({ 'queries/bad.sql': 'select nope from t' }).json<ImpactReport>(
    'impact',
    '--no-eval',
  );
  expect(report).toMatchObject({
    exitCode: 2,
    caseCount: 2,
    failures: [{ id: 'bad', message: expect.stringContaining('nope') }],
  });
});

it.each([
  [['--rule', 'push-filter'], 'Did you mean "push-filters"?'],
  [['--variant', 'on', '--variant', 'off'], 'one variant at a time'],
  [['--base', 'HEAD', '--rule', 'push-filters'], 'takes no --rule'],
])('refuses %j', async (flags, message) => {
  expect(await smallSuite().run('impact', ...flags)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});

describe('planning again', () => {
  /** Measures the case `joined` on an engine whose answers are altered, and counts its plans. */
  async function measureWith(alter: (planned: Planned) => Planned): Promise<ImpactReport & { plans: number }> {
    return withSession({ patterns: ['joined'] }, { cwd: smallSuite().dir, env: {} }, async (session) => {
      let plans = 0;
      const engine: Engine = Object.create(session.engine);
      engine.plan = async (...args) => {
        plans++;
        return alter(await session.engine.plan(...args));
      };
      return { ...(await measureImpact({ ...session, engine }, { rules: [], noEval: true })), plans };
    });
  }

  it('is only for the rules that fired', async () => {
    const { plans, rules } = await measureWith((planned) => planned);
    expect(plans).toBe(1 + rules.filter(({ fired, on, state }) => !on || (fired && state !== 'required')).length);
    expect(plans).toBeLessThan(rules.length / 2);
  });

  it('is for every rule when the engine does not say which fired', async () => {
    const { plans, rules, unexercised } = await measureWith((planned) => ({
      ...planned,
      fired: undefined,
      ruleTimes: undefined,
    }));
    expect(plans).toBe(1 + rules.filter(({ state }) => state !== 'required').length);
    expect(rules.find(({ name }) => name === 'push-filters')).toMatchObject({
      fired: undefined,
      cases: [{ id: 'joined' }],
    });
    expect(unexercised).toContain(MEMOIZE);
  });

  it('does not count a rule whose work another one makes up for', async () => {
    const { rules, unexercised } = await measureWith((planned) => ({ ...planned, tree: planOf('Same') }));
    expect(rules.find(({ name }) => name === 'push-filters')).toMatchObject({ fired: 1, cases: [] });
    expect(unexercised).not.toContain('push-filters');
  });
});

describe('cases that are skipped, or that expect an error', () => {
  const files = {
    'queries/later.sql': '-- skip: not yet\nselect nothing',
    'queries/refused.yaml': '{ sql: select nope from t, expect: { error: does not exist } }',
    'queries/raises.yaml': '{ sql: select 1 / (id - 1) from t, expect: { error: division by zero } }',
  };

  it('are named as not measured, and fail neither impact nor rules', async () => {
    const suite = smallSuite(files);
    expect(await suite.json('impact')).toMatchObject({
      exitCode: 0,
      caseCount: 2,
      notes: ['Not measured, as skipped: later.', 'Not measured, as an error is expected: raises, refused.'],
    });
    expect((await suite.run('rules')).stderr).toBe('');
  });

  it('do not make a run that measured nothing succeed', async () => {
    expect((await smallSuite(files).run('impact', 'later')).exitCode).toBe(2);
  });

  it('pass verify without being compared', async () => {
    const { cases, exitCode } = await smallSuite(files).json('verify', 'later', 'r*', '--variant', 'on');
    const notRun = ['pass', ['not run: the case fails, as expected']];
    expect([exitCode, ...cases.map(({ status, warnings }) => [status, warnings])]).toEqual([
      0,
      ['skipped', undefined],
      notRun,
      notRun,
    ]);
  });
});
