import { sum } from '../../src/base/collections.js';
import { WORK_KEYS } from '../golden/print-golden.js';
import type { Corpus } from '../model/case.js';
import { requiredAmong, type RuleInfo, type Work } from '../model/engine.js';
import { failureOf } from '../model/failure.js';
import { exitCodeOf, sortedById } from '../model/report.js';
import { someOf } from '../model/wording.js';
import { mapCases, type CaseJob } from '../session/map-cases.js';
import type { Session } from '../session/session.js';
import type { Progress } from '../session/task.js';
import { checkRuleNames, mainVariant, switched } from '../session/variants.js';
import { biggestWinFirst } from './case-impact.js';
import type { ImpactReport, RuleImpact } from './impact-report.js';
import { measureCase, measuredRules, type CaseMeasures, type ImpactTask } from './measure-case.js';

const rounded = (ms: number | undefined): number | undefined => ms && Math.round(ms * 10) / 10;

function totalOf(works: readonly Work[]): Work | undefined {
  if (works.length === 0) return undefined;
  const total = (key: keyof Work): number => sum(works.map((work) => work[key] ?? 0));
  const given = WORK_KEYS.filter((key) => works.some((work) => work[key] !== undefined));
  const totals = Object.fromEntries(given.map((key) => [key, total(key)]));
  return { ...totals, rowsScanned: total('rowsScanned'), rowsProduced: total('rowsProduced') };
}

/** Undefined when no case gave a figure. */
function sumOfKnown(figures: readonly (number | boolean | undefined)[]): number | undefined {
  const known = figures.filter((figure) => figure !== undefined);
  return known.length === 0 ? undefined : sum(known.map(Number));
}

function ruleImpact({ name, state }: RuleInfo, on: boolean, measured: readonly CaseMeasures[]): RuleImpact {
  const measures = measured.flatMap(({ byRule }) => byRule?.get(name) ?? []);
  const cases = measures.flatMap(({ impact }) => impact ?? []);
  const finished = cases.filter((impact) => impact.with && impact.without);
  return {
    name,
    state,
    on,
    fired: sumOfKnown(measures.map(({ fired }) => fired)),
    planningMs: rounded(sumOfKnown(measures.map(({ planningMs }) => planningMs))),
    counted: finished.length || undefined,
    with: totalOf(finished.flatMap((impact) => impact.with ?? [])),
    without: totalOf(finished.flatMap((impact) => impact.without ?? [])),
    cases: cases.toSorted(biggestWinFirst),
  };
}

const isIdle = ({ state, fired, cases }: RuleImpact): boolean =>
  cases.length === 0 && (fired === 0 || (fired === undefined && state !== 'required'));

function notesOn(rules: readonly RuleImpact[], { noEval }: ImpactTask): string[] {
  const cases = rules.flatMap((rule) => rule.cases);
  const required = requiredAmong(rules);
  const isCounted = cases.length === 0 || cases.some((impact) => impact.with ?? impact.without);
  return [
    !isCounted &&
      `Wins and losses are judged from the plans alone: ${noEval ? '--no-eval was given' : 'there are no counts'}.`,
    cases.some(({ overBudget }) => overBudget) &&
      'A plan over the work budget was given up on, and its case is left out of the sums.',
    required.length > 0 &&
      `Required rules cannot be switched off, so what they change is not measured: ${required.join(', ')}.`,
  ].filter((note) => note !== false);
}

function notesOnLeftOut({ cases, skipped }: Corpus): string[] {
  const refused = cases.filter(({ expect }) => expect.error !== undefined);
  const note = (some: readonly { id: string }[], why: string): string[] =>
    some.length === 0 ? [] : [`Not measured, ${why}: ${someOf(some.map(({ id }) => id))}.`];
  return [...note(skipped, 'as skipped'), ...note(refused, 'as an error is expected')];
}

function reportOn(
  { engine, variants, options, corpus }: Session,
  task: ImpactTask,
  measured: readonly CaseMeasures[],
): ImpactReport {
  const variant = mainVariant(variants);
  const on = switched(variant.rules, { enable: options.enable ?? [], disable: options.disable ?? [] });
  const rules = measuredRules(engine, task)
    .map((rule) => ruleImpact(rule, on.has(rule.name), measured))
    .sort((a, b) => b.cases.length - a.cases.length);
  const caseCount = measured.filter(({ byRule }) => byRule).length;
  const failures = sortedById(measured.flatMap((measures) => measures.failures));
  return {
    command: 'impact',
    engine: { name: engine.name, version: engine.version },
    variant: variant.name,
    caseCount,
    planningMs: rounded(sumOfKnown(measured.map(({ planningMs }) => planningMs))),
    rules,
    unexercised: caseCount === 0 ? [] : rules.filter(isIdle).map(({ name }) => name),
    failures,
    notes: [...(engine.notes ?? []), ...notesOn(rules, task), ...notesOnLeftOut(corpus)],
    exitCode: corpus.cases.length === 0 ? 2 : exitCodeOf(failures),
  };
}

export const impactJob: CaseJob<ImpactTask, CaseMeasures> = {
  name: 'impact',
  start: (session, task) => ({ run: (testCase) => measureCase(session, testCase, task) }),
  failed: ({ variants }, id, error) => ({
    failures: [{ id, variant: mainVariant(variants).name, ...failureOf(error) }],
  }),
};

/** What each rule does to the session's cases. */
export async function measureImpact(session: Session, task: ImpactTask, progress?: Progress): Promise<ImpactReport> {
  checkRuleNames(session.engine, task.rules, '--rule');
  return reportOn(session, task, await mapCases(session, impactJob, task, { jobs: task.jobs ?? 1, progress }));
}
