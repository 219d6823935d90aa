import { totalWork } from '../../analysis/measured-work.js';
import { WORK_KEYS, WORK_LABELS } from '../../golden/print-golden.js';
import type { CaseImpact, Effect, ImpactReport, RuleImpact } from '../../impact/impact-report.js';
import type { Work } from '../../model/engine.js';
import { formatNumber, movement, plural, relativeChange } from '../../model/wording.js';
import type { Tone } from '../verdict.js';

export interface Column {
  readonly heading: string;
  readonly numeric: boolean;
}

/** Plain text, for each format to lay out and escape. A cell of figures may have several lines, of which the first matters most. */
export interface Table {
  readonly title: string;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly string[])[];
}

/** With more rules than this, each gets only its biggest win and loss. */
const FEW_RULES = 3;

type Field<Item> = readonly [heading: string, align: 'left' | 'right', cell: (item: Item) => string];

/** A column that would be empty is left out. */
function tableOf<Item>(title: string, fields: readonly Field<Item>[], items: readonly Item[]): Table {
  const filled = fields.filter(([, , cell]) => items.some((item) => cell(item) !== ''));
  return {
    title,
    columns: filled.map(([heading, align]) => ({ heading, numeric: align === 'right' })),
    rows: items.map((item) => filled.map(([, , cell]) => cell(item))),
  };
}

export const withEffect = ({ cases }: RuleImpact, wanted: Effect): CaseImpact[] =>
  cases.filter(({ effect }) => effect === wanted);

/** The losses, the wins and the rest, each with the biggest first. */
export const lossesFirst = (rule: RuleImpact): CaseImpact[][] => [
  withEffect(rule, 'regressed').reverse(),
  withEffect(rule, 'improved'),
  withEffect(rule, 'changed'),
];

export const EFFECT_NAMES: Record<Effect, readonly [one: string, many: string]> = {
  regressed: ['loss', 'losses'],
  improved: ['win', 'wins'],
  changed: ['neutral change', 'neutral changes'],
};

/** `2 losses, 30 wins`. */
export function effectTally(cases: readonly CaseImpact[]): string {
  const counts = Object.entries(EFFECT_NAMES).flatMap(([wanted, names]) => {
    const { length } = cases.filter(({ effect }) => effect === wanted);
    return length > 0 ? [plural(length, ...names)] : [];
  });
  return counts.join(', ');
}

const unlessZero = (count: number | undefined): string => (count ? formatNumber(count) : '');

type Sides = Pick<CaseImpact, 'with' | 'without'>;

function countCell({ with: after, without: before }: Sides, key: keyof Work): string {
  const [was, is] = [before?.[key], after?.[key]];
  if (was === undefined || is === undefined) return '';
  return was === is ? formatNumber(is) : movement(was, is);
}

const MAIN_COUNTS: readonly (keyof Work)[] = ['evaluations', 'rowsProduced'];

/** The counts without a column of their own, where they moved. The largest move is first. */
function otherCounts(item: Sides): string[] {
  const move = (key: keyof Work): number => Math.abs((item.with?.[key] ?? NaN) - (item.without?.[key] ?? NaN));
  return WORK_KEYS.filter((key) => !MAIN_COUNTS.includes(key) && move(key) > 0)
    .sort((a, b) => move(b) - move(a))
    .map((key) => `${WORK_LABELS[key]} ${countCell(item, key)}`);
}

const COUNTS: Field<Sides>[] = [
  ['Evaluations', 'right', (item) => countCell(item, 'evaluations')],
  ['Rows produced', 'right', (item) => countCell(item, 'rowsProduced')],
];

const OTHER_COUNTS: Field<Sides> = ['Other counts', 'right', (item) => otherCounts(item).join('\n')];

/** `4 of 96`, where a rule's sums leave out some of the cases that it changes. */
const coverage = ({ counted, cases }: RuleImpact): string =>
  counted !== undefined && counted < cases.length ? `${formatNumber(counted)} of ${formatNumber(cases.length)}` : '';

const COVERAGE: Field<RuleImpact> = ['Cases counted', 'right', coverage];

export function workChange(item: CaseImpact | RuleImpact): string {
  const change = item.without && item.with ? relativeChange(totalWork(item.without), totalWork(item.with)) : '';
  return change && 'cases' in item && coverage(item) ? `${change} in ${coverage(item)} cases` : change;
}

/** `wide` has room for every count. */
export function rulesTable(rules: readonly RuleImpact[], wide: boolean): Table {
  const fields: Field<RuleImpact>[] = [
    ['Rule', 'left', ({ name, on }) => name + (on ? '' : ' (off)')],
    ['Cases', 'right', ({ state, cases }) => (state === 'required' ? 'required' : formatNumber(cases.length))],
    ['Wins', 'right', (rule) => unlessZero(withEffect(rule, 'improved').length)],
    ['Losses', 'right', (rule) => unlessZero(withEffect(rule, 'regressed').length)],
    ['Over budget', 'right', ({ cases }) => unlessZero(cases.filter(({ overBudget }) => overBudget).length)],
    COVERAGE,
    ...COUNTS,
    ...(wide ? [OTHER_COUNTS] : []),
    ['Planning', 'right', ({ planningMs }) => (planningMs === undefined ? '' : `${planningMs.toFixed(1)} ms`)],
  ];
  return tableOf('Each rule, from without it to with it', fields, rules);
}

/** Among many rules, those that no case exercises are only named in a note. */
export const tabledRules = ({ rules, unexercised }: ImpactReport): RuleImpact[] =>
  rules.filter(({ name }) => !unexercised.includes(name) || rules.length <= FEW_RULES);

export const gistOf = ({ reason, changes, with: after, without: before }: CaseImpact): string =>
  Boolean(after) === Boolean(before) ? (changes[0] ?? reason) : reason;

const casesTable = (title: string, cases: readonly CaseImpact[]): Table =>
  tableOf(
    title,
    [
      ['Case', 'left', ({ id }) => id],
      ['Effect', 'left', ({ effect }) => effect],
      ...COUNTS,
      OTHER_COUNTS,
      ['What the rule does', 'left', gistOf],
    ],
    cases,
  );

function extremesTable(
  title: string,
  rules: readonly RuleImpact[],
  pick: (rule: RuleImpact) => CaseImpact | undefined,
): Table {
  const picked = rules.flatMap((rule) => [pick(rule) ?? []].flat().map((impact) => ({ ...impact, rule: rule.name })));
  return tableOf(
    title,
    [
      ['Rule', 'left', ({ rule }) => rule],
      ['Case', 'left', ({ id }) => id],
      ['Work', 'right', workChange],
      ['What the rule does', 'left', gistOf],
    ],
    picked,
  );
}

function ruleTable(rule: RuleImpact, most: number): Table {
  const shown = lossesFirst(rule).flatMap((cases) => cases.slice(0, most));
  const part = shown.length < rule.cases.length ? `; these are the ${shown.length} that stand out` : '';
  return casesTable(`${rule.name} changes ${plural(rule.cases.length, 'case')}${part}`, shown);
}

function withOneLineARow(table: Table): Table {
  const brief = (cell: string, column: number): string => {
    const [first = '', ...others] = table.columns[column]?.numeric ? cell.split('\n') : [cell];
    return others.length === 0 ? first : `${first} and ${others.length} more`;
  };
  return { ...table, rows: table.rows.map((cells) => cells.map(brief)) };
}

/** `most` is how many wins, and how many losses, a rule may list. Infinity lists every case of every rule. */
export function impactTables(report: ImpactReport, most: number): Table[] {
  const { rules } = report;
  const details =
    rules.length <= FEW_RULES || most === Infinity
      ? rules.map((rule) => ruleTable(rule, most))
      : [
          extremesTable('The biggest loss of each rule', rules, (rule) => withEffect(rule, 'regressed').at(-1)),
          extremesTable('The biggest win of each rule', rules, (rule) => withEffect(rule, 'improved')[0]),
        ];
  return [rulesTable(tabledRules(report), rules.length <= FEW_RULES), ...details]
    .filter(({ rows }) => rows.length > 0)
    .map(withOneLineARow);
}

export function impactVerdict({ rules, caseCount, variant, planningMs, failures }: ImpactReport): string {
  const changed = new Set(rules.flatMap(({ cases }) => cases.map(({ id }) => id))).size;
  return [
    `Measured ${plural(rules.length, 'rule')} on ${plural(caseCount, 'case')} in "${variant}": ${formatNumber(changed)} changed.`,
    changed > 0 && `Rule by rule, that is ${effectTally(rules.flatMap(({ cases }) => cases))}.`,
    planningMs !== undefined && `All rules together take ${formatNumber(Math.round(planningMs))} ms to plan them.`,
    failures.length > 0 && `${plural(failures.length, 'plan')} could not be measured.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function impactTone({ rules, exitCode }: ImpactReport): Tone {
  if (exitCode !== 0) return 'bad';
  return rules.some((rule) => withEffect(rule, 'regressed').length > 0) ? 'mixed' : 'good';
}

export const unexercisedNote = ({ unexercised }: ImpactReport): string[] =>
  unexercised.length === 0 ? [] : [`No case exercises ${unexercised.join(', ')}.`];

/** One rule in a few sentences, for formats that have no tables. */
export function ruleSummary(rule: RuleImpact): string {
  const [wins, losses] = [withEffect(rule, 'improved').length, withEffect(rule, 'regressed').length];
  const figures = [
    ...[COVERAGE, ...COUNTS, OTHER_COUNTS].map(([heading, , cell]) => [heading, cell(rule).replaceAll('\n', '; ')]),
    ['Planning', rule.planningMs === undefined ? '' : `${rule.planningMs} ms`],
  ].filter(([, figure]) => figure !== '');
  const changes = `Changes ${plural(rule.cases.length, 'case')}: ${plural(wins, 'win')}, ${plural(losses, 'loss', 'losses')}.`;
  return [
    rule.state === 'required' ? 'Required.' : changes,
    ...figures.map(([name, figure]) => `${name}: ${figure}.`),
  ].join(' ');
}
