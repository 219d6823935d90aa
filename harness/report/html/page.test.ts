import { expect, it } from 'vitest';
import { planOf } from '../../drift/testing/plans.js';
import type { CaseImpact, Effect, ImpactReport } from '../../impact/impact-report.js';
import type { CaseResult, Report } from '../../model/report.js';
import { drifted, reportOf } from '../testing/reports.js';
import { alignPlans } from './draw/align-plans.js';
import { caseBody } from './draw/case-views.js';
import { htmlOf, type Content } from './draw/element.js';
import { planGraphs } from './draw/plan-graph.js';
import { planTrees } from './draw/plan-trees.js';
import { renderHtml } from './gate-page.js';
import { impactHtml } from './impact-page.js';
import { detailsReader, pack, unpack } from './pack.js';
import { cardsIn, type PageData } from './page-data.js';

const dataIn = (html: string): PageData => JSON.parse(/ id="data">(.*?)<\/script>/s.exec(html)![1]!) as PageData;
const dataOf = (report: Report): PageData => dataIn(renderHtml(report));
const textOf = (content: Content): string =>
  htmlOf(content)
    .replace(/<\/?span[^>]*>/g, '')
    .replace(/(<[^>]*>)+/g, '|');

const titlesBySection = ({ sections }: PageData): Record<string, string[]> =>
  Object.fromEntries(
    sections
      .map((each) => [each.title, cardsIn([each]).map(({ title }) => title)])
      .filter(([, titles]) => titles!.length > 0),
  );

const passed = (id: string, variant: string, rowsProduced: number): CaseResult => ({
  id,
  variant,
  status: 'pass',
  counts: { evaluations: {}, work: { rowsScanned: 1, rowsProduced } },
});

it('gives variants one card only if all that it shows is true of each', async () => {
  const data = dataOf(
    reportOf([passed('a', 'on', 5), passed('a', 'off', 5), passed('b', 'on', 5), passed('b', 'off', 7)]),
  );
  expect(titlesBySection(data)).toEqual({ Passed: ['a (on, off)', 'b (on)', 'b (off)'] });
  const details = await detailsReader(data)(cardsIn(data.sections)[2]!.details!);
  expect(details.after?.counts?.work.rowsProduced).toBe(7);
});

it('keeps missing goldens and skipped cases apart from what passed', () => {
  const cases: CaseResult[] = [
    passed('a', 'on', 1),
    { id: 'b', variant: 'on', status: 'missing' },
    { id: 'c', variant: 'on', status: 'skipped', message: 'too slow' },
  ];
  expect(titlesBySection(dataOf(reportOf(cases)))).toEqual({
    'Missing goldens': ['b (on)'],
    Skipped: ['c (on)'],
    Passed: ['a (on)'],
  });
});

it('charts only rules as rules', async () => {
  const byRule = await drifted('a', 'Limit count=1', 'Limit count=2');
  const bySchema = { ...byRule, id: 'b', drift: { ...byRule.drift!, causes: ['schema'] } };
  const [, others, rules] = renderHtml(reportOf([byRule, bySchema])).split(/other causes than a rule|Plans by rule/);
  const namesIn = (html = ''): string[] => [...html.matchAll(/"#search=%22(.*?)%22/g)].map(([, name]) => name!);
  expect([namesIn(others), namesIn(rules)]).toEqual([['schema'], ['a-rule']]);
});

it("puts a rule's losses first, and the rules with losses before the others", () => {
  const impact = (id: string, effect: Effect): CaseImpact => ({ id, effect, reason: '', changes: [] });
  const rule = (name: string, ...cases: CaseImpact[]) => ({ name, state: 'default', on: true, cases }) as const;
  const report: ImpactReport = {
    ...reportOf([]),
    command: 'impact',
    variant: 'on',
    caseCount: 3,
    unexercised: [],
    failures: [],
    rules: [rule('good', impact('a', 'improved')), rule('mixed', impact('b', 'improved'), impact('c', 'regressed'))],
  };
  const html = impactHtml(report);
  expect(cardsIn(dataIn(html).sections).map(({ title, badge }) => `${title} ${badge}`)).toEqual([
    'c loss',
    'b win',
    'a win',
  ]);
  expect(html).toContain('href="#search=%22mixed%22&amp;show=regressed"');
});

it("packs plans without loss, whatever users' names are", () => {
  const plan = planOf('Union plan=[a] ~rows=2\n  Scan table="x\\ny"\n  Scan table="x\\ny"');
  const counts = { evaluations: { plan: 3 }, work: { rowsScanned: 1, rowsProduced: 1 } };
  const details = [{ after: { title: 'Now', plan, counts }, steps: [{ rule: 'plan', batch: '', plan }] }];
  expect(unpack(pack(details))).toEqual(details);
});

it('shows a count that one side lacks as unknown, and not as zero', () => {
  const side = (title: string, more: object) => ({
    title,
    counts: { evaluations: {}, work: { rowsScanned: 1, rowsProduced: 1, ...more } },
  });
  const body = caseBody({ before: side('Golden', {}), after: side('Now', { pairsCompared: 9 }) });
  expect(textOf(body)).toContain('|pairs compared|–|9|');
});

it('folds what did not change, in the trees and in the graph, and says how much that is', () => {
  const side = (limit: number) => ({
    title: 'Plan',
    plan: planOf(`Union\n  Limit count=${limit}\n  Union\n${'    Scan table=t ~rows=40\n'.repeat(20).trimEnd()}`),
  });
  expect(textOf(planTrees(side(1), side(2)))).toContain('|18 unchanged operators|');
  const graphs = textOf(planGraphs(side(1), side(2)));
  expect([graphs.includes('|+ 20 more|'), graphs.includes('Scan')]).toEqual([true, false]);
  expect(textOf(planGraphs(undefined, side(1)))).toContain('|~40|');
});

it('takes for moved only what is the same in its new place', () => {
  const marksOf = (before: string, after: string): string[] =>
    alignPlans({ title: '', plan: planOf(before) }, { title: '', plan: planOf(after) })
      .filter(({ mark }) => mark !== 'same')
      .map((row) => `${row.mark} ${(row.before ?? row.after)!.node.operator} ${row.move ?? ''}`.trim());
  const [stays, hashed] = [
    '  Sort\n    Limit\n      Scan table=t',
    (table: string) => `  Hash\n    Scan table=${table}`,
  ];
  const moved = ['moved Hash 1', 'moved Scan 1'];
  expect(marksOf(`Join\n${hashed('u')}\n${stays}`, `Join\n${stays}\n${hashed('u')}`)).toEqual([...moved, ...moved]);
  expect(marksOf(`Join\n${hashed('u')}\n${stays}`, `Join\n${stays}\n${hashed('v')}`)).toEqual([
    'removed Hash',
    'removed Scan',
    'added Hash',
    'added Scan',
  ]);
});

it('says where the work is only if estimates, counts or sizes tell', () => {
  const side = { title: 'Now', plan: planOf('Union\n  Scan table=t\n  Scan table=u') };
  const counts = {
    evaluations: {},
    work: { rowsScanned: 4, rowsProduced: 4 },
    operatorRows: { 'Scan on t': 3, 'Scan on u': 1 },
  };
  expect(textOf(planTrees(undefined, side))).not.toContain('%');
  expect(textOf(planTrees(undefined, { ...side, counts }))).toMatch(/75%.*25%.*4 rows produced/);
  expect(
    textOf(
      planTrees(undefined, {
        ...side,
        sizes: [
          ['t', 200],
          ['u', 800],
        ],
      }),
    ),
  ).toMatch(/20%.*80%.*estimated at 1,000/);
});

it('marks an operator that only moved under another parent', () => {
  const [before, after] = ['Union\n  Sort\n    Scan', 'Union\n  Sort\n  Scan'].map((text) => ({
    title: '',
    plan: planOf(text),
  }));
  expect(htmlOf(planTrees(before, after!))).toMatch(/td class="moved".*td class="moved"/);
});
