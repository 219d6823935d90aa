import { at } from '../../../../src/base/collections.js';
import type { Finding } from '../../../model/finding.js';
import { sameShape } from '../../../model/plan-tree/nodes.js';
import type { Step } from '../../../model/report.js';
import { remediesOf } from '../../findings.js';
import { hasPlan, type Details } from '../page-data.js';
import { countsTables } from './counts-tables.js';
import { commandBox, copyable, h, notesOf, type Content, type Markup } from './element.js';
import { later, pagedList } from './later.js';
import { planGraphs } from './plan-graph.js';
import { planTrees } from './plan-trees.js';

/** `name` is for links. */
type View = readonly [name: string, title: string, draw: () => Content];

const FIRST_CHANGES = 5;

/** The lines that quote a query stay whole, or the caret under them would point at something else. */
const messageBox = (message: string): Markup =>
  h(
    'div.message.frame',
    {},
    message.split('\n').map((line) => h(/^ *\d* \|/.test(line) ? 'div.excerpt' : 'div', {}, line)),
  );

function findingBox(finding: Finding): Markup {
  const remedies = remediesOf(finding).map(([label, text]) =>
    h('p', {}, h('span.label', {}, `${label}: `), label === 'Fix' ? copyable(text, 'the fix') : text),
  );
  return h('div.finding', {}, h('p', {}, h('b', {}, finding.kind), `: ${finding.message}`), remedies);
}

function stepView(steps: readonly Step[], index: number): Content {
  const { rule, plan, fault } = at(steps, index);
  const previous = steps[index - 1]?.plan;
  const unchanged = fault === undefined ? `After ${rule}, it prints the same` : `At ${rule}`;
  const trees =
    previous && !sameShape(previous, plan)
      ? planTrees({ title: 'Before', plan: previous }, { title: `After ${rule}`, plan })
      : planTrees(undefined, { title: previous ? unchanged : 'Input plan', plan });
  return [fault !== undefined && h('p.fault', {}, fault), trees];
}

const faultIn = (steps: readonly Step[] = []): number => steps.findIndex(({ fault }) => fault !== undefined);

/** It opens on the faulty step, if there is one. */
function stepper(steps: readonly Step[]): Markup {
  const start = Math.max(0, faultIn(steps));
  const options = steps.map(({ rule, batch, fault }, index) => {
    const label = index === 0 ? 'input plan' : `${index} of ${steps.length - 1}: ${rule}${batch && ` (${batch})`}`;
    return h('option', { selected: index === start }, fault === undefined ? label : `✕ ${label}`);
  });
  const button = (by: number, label: string): Markup => h('button', { type: 'button', 'data-step': by }, label);
  const menu = h('select', { 'aria-label': 'Step', autocomplete: 'off' }, options);
  return h(
    'div.stepper',
    { tabindex: -1, 'data-steps': later((index) => stepView(steps, index)) },
    h('div.controls', {}, button(-1, '← Previous'), button(1, 'Next →'), menu),
    h('div.step', {}, stepView(steps, start)),
  );
}

function viewsOf({ before, after, steps, source }: Details): View[] {
  const views: View[] = [];
  if (hasPlan(after)) {
    const old = hasPlan(before) ? before : undefined;
    views.push(
      ['plans', old ? 'Plans' : 'Plan', () => planTrees(old, after)],
      ['graph', 'Graph', () => planGraphs(old, after)],
    );
  }
  if (steps && steps.length > 0) views.push(['trace', 'Rule trace', () => stepper(steps)]);
  if (before?.counts ?? after?.counts)
    views.push(['counts', 'Counts', () => countsTables([before ?? [], after ?? []].flat())]);
  if (source !== undefined) views.push(['query', 'Query', () => h('pre.frame', { tabindex: 0 }, source)]);
  return views;
}

function tabsOf(views: readonly View[], first: number): Content {
  const drawings = views.map(([, , draw]) => later(draw));
  const tabs = views.map(([name, title], index) => {
    const state = { 'data-view': name, 'aria-selected': String(index === first), tabindex: index === first ? 0 : -1 };
    return h('button', { type: 'button', role: 'tab', 'aria-controls': `view-${drawings[index]}`, ...state }, title);
  });
  const panels = views.map(([, title, draw], index) => {
    const names = { role: 'tabpanel', id: `view-${drawings[index]}`, 'aria-label': title };
    return index === first
      ? h('div', names, draw())
      : h('div', { ...names, hidden: true, 'data-later': drawings[index] });
  });
  return views.length > 0 && [h('div', { role: 'tablist' }, tabs), panels];
}

/** What was found, and then the ways to look at the case, as tabs. */
export function caseBody(details: Details): Content {
  const { message, findings = [], reason, cause, changes = [], notes = [], steps, accept } = details;
  const views = viewsOf(details);
  return [
    message !== undefined && messageBox(message),
    findings.map(findingBox),
    reason !== undefined && h('p.reason', {}, reason),
    Boolean(cause) && h('p', {}, h('b', {}, 'Cause: '), cause),
    changes.length > 0 && pagedList('ul.changes', changes, FIRST_CHANGES),
    notesOf(notes),
    tabsOf(views, faultIn(steps) < 0 ? 0 : views.findIndex(([name]) => name === 'trace')),
    commandBox(accept),
  ];
}
