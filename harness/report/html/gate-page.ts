import { groupBy } from '../../../src/plan/collections.js';
import { SEVERITIES } from '../../drift/drift.js';
import type { Group } from '../../drift/groups.js';
import { formatNumber, plural } from '../../drift/wording.js';
import type { CaseResult, Report } from '../../gate/report.js';
import { acceptCommand, causeOf, outlineOf, sizeOf, STATUSES, statusWord, titleOf, type Listing } from '../outline.js';
import { summaryOf } from '../case-text.js';
import { caseViews } from './case-views.js';
import { barChart } from './chart.js';
import { h, htmlOf, type Content, type Markup } from './element.js';
import { filterable, filters, notesOf, page, section, type Tile } from './page.js';

/** Once the plans in a page take this many characters, further cases go without theirs. */
const PLANS_BUDGET = 16_000_000;

const kindOf = ({ status, drift }: CaseResult): string => drift?.severity ?? status;

/** Draws the cases that matter most first, so that they are the ones that get their plans. */
function viewsWithinBudget(results: Iterable<CaseResult>): Map<CaseResult, Markup> {
  const views = new Map<CaseResult, Markup>();
  let room = PLANS_BUDGET;
  for (const result of results) {
    if (room <= 0) break;
    const html = htmlOf(caseViews(result, `case-${views.size}`));
    views.set(result, { html });
    room -= html.length;
  }
  return views;
}

const commandBox = (command: string | undefined): Content =>
  command !== undefined && h('p.accept', {}, 'To accept: ', h('code', {}, command));

export function caseCard(result: CaseResult, views: Content, open: boolean, accept?: string): Markup {
  const { drift, status, message, warnings = [] } = result;
  const kind = kindOf(result);
  const gist = drift?.changes[0] ?? (message === undefined ? '' : summaryOf(result));
  return h(
    'details.case',
    {
      open,
      ...filterable(
        [kind],
        [titleOf(result), ...(drift ? [...drift.causes, drift.pattern, ...drift.changes] : [gist])],
      ),
    },
    h('summary', {}, h(`span.badge.${kind}`, {}, kind), h('b', {}, titleOf(result)), h('span.gist', {}, gist)),
    message !== undefined && !(drift && status === 'drift') && h('pre', {}, message),
    drift && h('p', {}, h(`b.${kind}`, {}, drift.severity), `: ${drift.reason}`),
    drift &&
      h(
        'ul.changes',
        {},
        drift.changes.map((change) => h('li', {}, change)),
      ),
    notesOf(warnings),
    views,
    commandBox(accept),
  );
}

type Card = (result: CaseResult, open?: boolean) => Markup;

function groupCard({ number, example, cases }: Group, card: Card): Markup {
  const { severity, pattern } = example.drift;
  const others = cases.filter((result) => result !== example);
  return h(
    `details.group.${severity}`,
    { open: number === 1, 'data-holds': true },
    h(
      'summary',
      {},
      h(`span.badge.${severity}`, {}, severity),
      h('b', {}, `Group ${number}: ${pattern}`),
      h('span.gist', {}, causeOf(example)),
      h('span.size', {}, sizeOf(cases)),
    ),
    card(example, true),
    others.map((result) => card(result)),
  );
}

function tilesOf({ cases, command }: Report): Tile[] {
  const byKind = groupBy(cases, kindOf);
  const kinds = STATUSES.flatMap((status) =>
    status === 'drift'
      ? SEVERITIES.toReversed().map((kind) => ({ kind: kind as string, label: kind as string }))
      : [{ kind: status, label: statusWord(status, command) }],
  );
  return kinds.map((tile) => ({ ...tile, count: byKind.get(tile.kind)?.length ?? 0 })).filter(({ count }) => count > 0);
}

/** For each rule, the plans whose drift it caused, and the others in which it fired. */
function ruleChart(cases: readonly CaseResult[]): Content {
  const firings = groupBy(
    cases.flatMap((result) => Object.keys(result.fired ?? {}).map((rule) => ({ rule, result }))),
    ({ rule }) => rule,
  );
  const caused = groupBy(
    cases.filter(({ drift }) => drift),
    ({ drift }) => drift?.causes[0] ?? '',
  );
  const severities = SEVERITIES.toReversed();
  const bars = [...new Set([...caused.keys(), ...firings.keys()])].map((name) => {
    const [drifted = [], fired = []] = [caused.get(name), firings.get(name)];
    const quiet = fired.filter(({ result }) => result.drift?.causes[0] !== name).length;
    const captions = [
      drifted.length > 0 && `caused ${plural(drifted.length, 'drift')}`,
      fired.length > 0 && `fired in ${formatNumber(fired.length)}`,
    ];
    const values = severities.map((severity) => drifted.filter((result) => kindOf(result) === severity).length);
    return {
      name,
      values: [...values, quiet],
      caption: captions.filter(Boolean).join(', '),
      rank: drifted.length * cases.length + quiet,
    };
  });
  const series = [
    ...severities.map((kind) => ({ kind, label: kind })),
    { kind: 'fired', label: 'fired, and caused no drift' },
  ];
  return (
    bars.length > 0 &&
    h(
      'section',
      {},
      h('h2', {}, 'Plans by rule'),
      barChart(
        series,
        bars.sort((a, b) => b.rank - a.rank),
      ),
    )
  );
}

const listingSection = ({ title, items }: Listing): Markup =>
  h(
    'section',
    {},
    h('h2', {}, title),
    h(
      'ul',
      {},
      items.map((item) => h('li', {}, item)),
    ),
  );

export function renderHtml(report: Report): string {
  const { problems, groups, listings, notes, accept, verdict } = outlineOf(report);
  const troubled = problems.flatMap(({ cases }) => cases);
  const shown = new Set([
    ...groups.map(({ example }) => example),
    ...troubled,
    ...groups.flatMap(({ cases }) => cases),
  ]);
  const others = report.cases.filter((result) => !shown.has(result));
  const views = viewsWithinBudget([...shown, ...others]);
  const omitted = h('p.note', {}, 'Its plans are left out to keep this file small. Name the case to get them.');
  const card: Card = (result, open = false) => {
    const acceptable = result.status === 'drift' || result.status === 'missing';
    return caseCard(
      result,
      views.get(result) ?? omitted,
      open,
      acceptable ? acceptCommand(report, [result.id]) : undefined,
    );
  };
  return page(
    report,
    verdict,
    filters(tilesOf(report), 'Filter by case, rule or change'),
    notesOf(notes),
    commandBox(accept),
    troubled.length > 0 &&
      section(
        'Problems',
        troubled.map((result, index) => card(result, index < 3)),
      ),
    groups.length > 0 &&
      section(
        'Drift',
        groups.map((group) => groupCard(group, card)),
      ),
    ruleChart(report.cases),
    listings.map(listingSection),
    others.length > 0 &&
      section(
        shown.size > 0 ? 'Other cases' : 'Cases',
        others.map((result) => card(result)),
      ),
  );
}
