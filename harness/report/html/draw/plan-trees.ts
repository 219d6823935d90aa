import type { PlanNode } from '../../../../src/base/tree.js';
import { printNode } from '../../../golden/tree-text.js';
import { plural } from '../../../model/wording.js';
import { focus } from '../../focus.js';
import { markChanges, type Part } from '../../word-diff.js';
import type { PlannedSide } from '../page-data.js';
import { alignPlans, placedIn, type Placed, type Row } from './align-plans.js';
import { h, swatch, type Content, type Markup } from './element.js';
import { swapButton } from './later.js';
import { percentOf, workLegend } from './work.js';

const CONTEXT = 3;
const LEAST_FOLDED = 4;
const BRIEF_WIDTH = 200;
const LONG_WORD = /\S{30,}/g;

const detailOf = (node: PlanNode): string => printNode({ ...node, operator: '_' }).slice(1);

/** A word that a phone has no room for ends its line best after a comma, a dot or a bracket, unless that is within a number. */
const breakable = (text: string): Content =>
  text
    .replace(LONG_WORD, (word) => word.replace(/[,.([](?=\D)/g, '$&\n'))
    .split('\n')
    .map((piece, index) => [index > 0 && { html: '<wbr>' }, piece]);

interface Cell {
  readonly mark: Row['mark'];
  readonly width: number;
  readonly parts?: readonly Part[];
  /** On the first operator of a move. */
  readonly move?: Content;
}

function cell(placed: Placed | undefined, { mark, width, parts, move }: Cell): Markup {
  if (!placed) return h('td.absent', {});
  const { node, depth, rows, share } = placed;
  const detail = focus(parts ?? [{ text: detailOf(node), changed: false }], width).map(({ text, changed }) => {
    const shown = (mark === 'same' || mark === 'moved') && width < Infinity ? text : breakable(text);
    return changed ? h('mark', {}, shown) : shown;
  });
  const work =
    share !== undefined &&
    h('span.tag.work', { style: `--share:${percentOf(share)}`, title: 'Share of the work' }, percentOf(share));
  const line = h('div', { style: `--depth:${depth}` }, h('b', {}, node.operator), detail);
  return h(`td.${mark}`, { 'data-rows': rows === undefined ? undefined : plural(rows, 'row') }, work, move, line);
}

/** The first row of each move, where it was and where it is. */
function startsOfMoves(rows: readonly Row[]): Set<Row> {
  const moved = rows.filter(({ move }) => move !== undefined).reverse();
  return new Set(new Map(moved.map((row) => [`${row.move} ${Boolean(row.before)}`, row])).values());
}

function tableRow(row: Row, width: number, startsMove: boolean): Markup {
  const { mark, before, after } = row;
  const parts = mark === 'changed' && before && after ? markChanges(detailOf(before.node), detailOf(after.node)) : [];
  const move =
    startsMove &&
    h(
      'button.tag.moved',
      { type: 'button', 'data-move': row.move, title: before ? 'Go to where it is now' : 'Go to where it was' },
      `moved ${before ? 'away' : 'here'} (${row.move})`,
    );
  const cells = [before, after].map((placed, side) => cell(placed, { mark, width, parts: parts[side], move }));
  return h('tr', {}, cells);
}

/** What is far from any change waits behind a button, as does the inside of what moved. Much work never does. */
function foldedRows(rows: readonly Row[], starts: ReadonlySet<Row>): Content {
  const show = (some: readonly Row[]): Content => some.map((row) => tableRow(row, BRIEF_WIDTH, starts.has(row)));
  const isNews = (row: Row): boolean => starts.has(row) || (row.mark !== 'same' && row.mark !== 'moved');
  if (!rows.some(isNews)) return show(rows);
  const runs: { isDull: boolean; rows: Row[] }[] = [];
  for (const [index, row] of rows.entries()) {
    const around = row.mark === 'same' ? rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1) : [row];
    const isDull = !around.some(isNews) && (row.before?.share ?? row.after?.share) === undefined;
    const last = runs.at(-1);
    if (last?.isDull === isDull && last.rows[0]?.mark === row.mark) last.rows.push(row);
    else runs.push({ isDull, rows: [row] });
  }
  return runs.map(({ isDull, rows: run }) => {
    if (!isDull || run.length < LEAST_FOLDED) return show(run);
    const label =
      run[0]?.mark === 'same'
        ? plural(run.length, 'unchanged operator')
        : `${plural(run.length, 'operator')} that moved along`;
    const button = swapButton(label, () => show(run));
    return h('tr', { 'data-part': true }, h('td.gap', { colspan: 2 }, button));
  });
}

function bodyOf(before: PlannedSide | undefined, after: PlannedSide, whole: boolean): Content {
  const width = whole ? Infinity : BRIEF_WIDTH;
  if (!before) return placedIn(after).map((placed) => h('tr', {}, cell(placed, { mark: 'same', width })));
  const rows = alignPlans(before, after);
  const starts = startsOfMoves(rows);
  return whole ? rows.map((row) => tableRow(row, width, starts.has(row))) : foldedRows(rows, starts);
}

/** A plan, an operator a row, beside the one before it. A narrow screen shows the two as one. */
export function planTrees(before: PlannedSide | undefined, after: PlannedSide, whole = false): Markup {
  const sides = before ? [before, after] : [after];
  const deepest = sides.flatMap(placedIn).reduce((most, { depth }) => Math.max(most, depth), 1);
  const titles = sides.map(({ title }) => h('th', { scope: 'col' }, title));
  const table = h(
    `table.trees.${before ? 'pair' : ''}.${whole ? '' : 'brief'}`,
    { style: `--deepest:${deepest}` },
    h('thead', {}, h('tr', {}, titles)),
    h('tbody', {}, bodyOf(before, after, whole)),
  );
  const toggle = swapButton(whole ? 'Show less' : 'Show whole lines', () => planTrees(before, after, !whole), 'whole');
  const work = workLegend(sides);
  return h('div.plans', { 'data-part': true }, toggle, table, work && h('p.legend', {}, swatch('work', work)));
}
