import { at } from '../../../src/base/collections.js';
import type { CaseImpact, Effect, ImpactReport, RuleImpact } from '../../impact/impact-report.js';
import { plural } from '../../model/wording.js';
import {
  EFFECT_NAMES,
  effectTally,
  gistOf,
  impactTone,
  impactVerdict,
  lossesFirst,
  rulesTable,
  tabledRules,
  unexercisedNote,
  withEffect,
  workChange,
} from '../impact/tables.js';
import { cardsOf, kindOf, namesIn } from './cards.js';
import { barChart, linkToCards } from './chart.js';
import { h, notesOf, section, type Content } from './draw/element.js';
import { withFirstOpen, type Card, type CardGroup, type Side, type Tile } from './page-data.js';
import { page } from './page.js';

const EFFECTS: readonly Effect[] = ['regressed', 'improved', 'changed'];

/** The columns of the rules' table whose figures lead to cases. */
const LINKED: Readonly<Record<string, Effect | undefined>> = {
  Rule: undefined,
  Wins: 'improved',
  Losses: 'regressed',
};

function rulesSection(rules: readonly RuleImpact[]): Content {
  const { title, columns, rows } = rulesTable(rules, true);
  const align = (column: number): string => (at(columns, column).numeric ? 'number' : '');
  const cell = ({ name, cases }: RuleImpact, text: string, column: number): Content => {
    const { heading } = at(columns, column);
    const isLinked = heading in LINKED && cases.length > 0 && text !== '';
    const content = isLinked ? linkToCards(name, text, LINKED[heading]) : text;
    return column === 0
      ? h('th', { scope: 'row' }, content)
      : h(`td.${align(column)}.${LINKED[heading] ?? ''}`, {}, content);
  };
  const headings = columns.map(({ heading }, column) => h(`th.${align(column)}`, { scope: 'col' }, heading));
  const body = rules.map((rule, row) =>
    h(
      'tr',
      {},
      at(rows, row).map((text, column) => cell(rule, text, column)),
    ),
  );
  const table = h('table.figures', {}, h('thead', {}, h('tr', {}, headings)), h('tbody', {}, body));
  return rules.length > 0 && section(title, h('div.panel.frame', { tabindex: 0 }, table));
}

function chart(rules: readonly RuleImpact[]): Content {
  const series = EFFECTS.map((kind) => ({ kind, label: EFFECT_NAMES[kind][1] }));
  const bars = rules.map((rule) => ({
    name: rule.name,
    values: EFFECTS.map((effect) => withEffect(rule, effect).length),
    caption: sizeAndWork(rule),
  }));
  return barChart('Cases that each rule changes', series, bars);
}

const workRemark = (item: CaseImpact | RuleImpact): string[] => (workChange(item) ? [`work ${workChange(item)}`] : []);
const sizeAndWork = (rule: RuleImpact): string => [plural(rule.cases.length, 'case'), ...workRemark(rule)].join(', ');

function caseCard(rule: string, impact: CaseImpact): Card {
  const { id, effect, reason, changes, runs } = impact;
  const side = (key: 'without' | 'with', title: string): Side => ({ title: `${title} ${rule}`, ...runs?.[key] });
  return {
    kind: effect,
    badge: EFFECT_NAMES[effect][0],
    title: id,
    key: `${rule}: ${id}`,
    gist: gistOf(impact),
    remarks: workRemark(impact).join(),
    count: 1,
    phrases: [rule, EFFECT_NAMES[effect][1], reason, ...changes, ...namesIn(runs?.with.plan, runs?.without.plan)],
    details: {
      reason,
      changes,
      before: side('without', 'Without'),
      after: side('with', 'With'),
    },
  };
}

function ruleGroup(rule: RuleImpact, open: boolean): CardGroup {
  const cases = lossesFirst(rule).flat();
  const { effect } = at(cases, 0);
  const { length } = withEffect(rule, effect);
  return {
    kind: effect,
    badge: plural(length, ...EFFECT_NAMES[effect]),
    title: rule.name,
    gist: effectTally(cases.slice(length)),
    remarks: sizeAndWork(rule),
    open,
    cards: cases.map((impact) => caseCard(rule.name, impact)),
  };
}

function tilesOf({ rules, failures }: ImpactReport): Tile[] {
  const statuses = [...new Set(failures.map(kindOf))];
  return [
    ...statuses.map((kind) => ({
      kind,
      label: kind,
      count: failures.filter((result) => kindOf(result) === kind).length,
    })),
    ...EFFECTS.map((kind) => {
      const { length: count } = rules.flatMap((rule) => withEffect(rule, kind));
      return { kind, count, label: EFFECT_NAMES[kind][count === 1 ? 0 : 1] };
    }),
  ];
}

export function impactHtml(report: ImpactReport): string {
  const { command, engine, failures, notes } = report;
  const rules = report.rules.filter(({ cases }) => cases.length > 0);
  const losses = (rule: RuleImpact): number => withEffect(rule, 'regressed').length;
  const groups = rules.toSorted((a, b) => losses(b) - losses(a)).map((rule, index) => ruleGroup(rule, index === 0));
  return page({
    command,
    engine,
    verdict: impactVerdict(report),
    tone: impactTone(report),
    tiles: tilesOf(report),
    sections: [
      { title: 'Problems', cards: withFirstOpen(cardsOf(failures, { command: 'check' }), 1) },
      { title: 'Cases by rule, losses first', groups },
    ],
    above: [notesOf([...unexercisedNote(report), ...notes]), chart(rules)],
    below: rulesSection(tabledRules(report)),
  });
}
