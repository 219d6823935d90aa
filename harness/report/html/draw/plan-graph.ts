import type { PlanNode } from '../../../../src/base/tree.js';
import { Expression } from '../../../analysis/expression.js';
import { printNode } from '../../../golden/tree-text.js';
import { nodesOf, sourceOf, textOf, valuesOf } from '../../../model/plan-tree/nodes.js';
import { formatNumber, plural, shorten } from '../../../model/wording.js';
import { actualRowsIn } from '../../actual-rows.js';
import type { PlannedSide } from '../page-data.js';
import { alignPlans } from './align-plans.js';
import { h, swatch, type Content, type Markup } from './element.js';
import { layOut, type Box, type Edge } from './graph-layout.js';
import { later } from './later.js';
import { percentOf, workIn, workLegend } from './work.js';

const WIDTH = 132;
const HEIGHT = 36;
const COLUMN = WIDTH + 12;
const ROW = HEIGHT + 24;
const MARGIN = 6;
/** Above the root, for its share of the work. */
const HEADROOM = 14;
const CHARACTERS = 20;
/** A plan of this size is drawn whole. In a larger one, so is a subtree of `SMALL_SUBTREE`. */
const SMALL_PLAN = 12;
const SMALL_SUBTREE = 2;
const MOST_UNFOLDED = 500;

const left = (box: Box): number => Math.round(MARGIN + box.column * COLUMN);
const top = (box: Box): number => HEADROOM + box.row * ROW;

function captionOf(node: PlanNode): string {
  const name = textOf(node, 'defines') || sourceOf(node) || textOf(node, 'type');
  const items = ['filter', 'keys', 'calls', 'count', 'name', 'columns'].flatMap((key) => valuesOf(node, key));
  return (
    name ||
    items
      .slice(0, 4)
      .map((item) => new Expression(item).untyped.bare)
      .join(', ')
  );
}

const isShared = ({ attributes }: PlanNode): boolean => 'defines' in attributes || 'reads' in attributes;

function pathOf({ from, to, shared }: Edge): string {
  const [x1, y1] = [left(from) + WIDTH / 2, top(from) + HEIGHT];
  if (!shared || (to.row === from.row + 1 && to.column === from.column)) {
    const [x2, y2] = [left(to) + WIDTH / 2, top(to)];
    return `M${x1} ${y1}C${x1} ${(y1 + y2) / 2} ${x2} ${y1} ${x2} ${y2}`;
  }
  // A reader from elsewhere comes in at the side, clear of the one that the subplan hangs under.
  const outward = from.column < to.column ? -1 : 1;
  const [x2, y2] = [left(to) + ((1 + outward) * WIDTH) / 2, top(to) + HEIGHT / 2];
  return `M${x1} ${y1}C${x1} ${y2} ${x2 + outward * ROW} ${y2} ${x2} ${y2}`;
}

/** One plan's drawing, which keeps track of the subtrees that are folded. */
class Graph {
  readonly nodes: readonly PlanNode[];
  private readonly rows: ReadonlyMap<PlanNode, number>;
  private readonly folded = new Set<PlanNode>();

  /** `marks` says which operators were added, removed, changed or moved. */
  constructor(
    readonly side: PlannedSide,
    readonly marks: ReadonlyMap<PlanNode, string>,
    foldsUnchanged: boolean,
  ) {
    this.nodes = nodesOf(side.plan);
    this.rows = actualRowsIn(side.plan, side.counts?.operatorRows);
    let room = MOST_UNFOLDED;
    const visit = (node: PlanNode): void => {
      const below = nodesOf(node).slice(1);
      const isNews = (other: PlanNode): boolean =>
        workIn(side).shares.has(other) ||
        (marks.has(other) && (marks.get(other) !== 'moved' || marks.get(node) !== 'moved'));
      const isDull = foldsUnchanged && this.nodes.length > SMALL_PLAN && !below.some(isNews);
      if (below.length >= SMALL_SUBTREE && (room-- <= 0 || (isDull && node !== side.plan))) this.folded.add(node);
      else node.children.forEach(visit);
    };
    visit(side.plan);
  }

  get isCounted(): boolean {
    return this.rows.size > 0;
  }

  get hasFolds(): boolean {
    return this.folded.size > 0;
  }

  figure(): Markup {
    const caption = h('figcaption', {}, `${this.side.title}: ${plural(this.nodes.length, 'operator')}`);
    return h('figure', {}, caption, h('div.canvas', { tabindex: 0 }, this.drawing()));
  }

  private drawing(): Markup {
    const { boxes, edges } = layOut(this.side.plan, this.folded);
    const width = Math.max(...boxes.map(left)) + WIDTH + MARGIN;
    const height = Math.max(...boxes.map(top)) + ROW;
    const names = { role: 'group', 'aria-label': `${this.side.title} as a graph`, 'data-part': true };
    return h(
      'svg',
      { viewBox: `0 0 ${width} ${height}`, style: `--width:${width}px`, ...names },
      edges.map((edge) => this.edge(edge)),
      boxes.map((box) => this.box(box)),
    );
  }

  private box(box: Box): Markup {
    const { node } = box;
    const isFolded = this.folded.has(node);
    const share = workIn(this.side).shares.get(node);
    const unfold = (): Markup => {
      this.folded.delete(node);
      return this.drawing();
    };
    const button = isFolded ? { role: 'button', tabindex: 0, 'data-swap': later(unfold) } : {};
    return h(
      `g.${isShared(node) ? 'shared' : ''}.${this.marks.get(node) ?? ''}`,
      { transform: `translate(${left(box)} ${top(box)})`, 'data-key': this.nodes.indexOf(node), ...button },
      h('title', {}, shorten(printNode(node), 400)),
      isFolded && h('rect', { x: 4, y: 4, width: WIDTH, height: HEIGHT, rx: 6 }),
      h('rect', { width: WIDTH, height: HEIGHT, rx: 6 }),
      share !== undefined && [
        h('line.work', { x1: 6, x2: Math.round(6 + share * (WIDTH - 12)), y1: HEIGHT - 2, y2: HEIGHT - 2 }),
        h('text.work', { x: WIDTH / 2 - 7, y: -4 }, percentOf(share)),
      ],
      h('text.operator', { x: WIDTH / 2, y: 15 }, shorten(node.operator, CHARACTERS)),
      h('text', { x: WIDTH / 2, y: 29 }, shorten(captionOf(node), CHARACTERS)),
      isFolded && h('text.fold', { x: WIDTH / 2, y: HEIGHT + 15 }, `+ ${formatNumber(nodesOf(node).length - 1)} more`),
    );
  }

  /** The more rows flow along it, the thicker it is. */
  private edge(edge: Edge): Content {
    if (edge.shared) return h('path.shared', { d: pathOf(edge) });
    const { to } = edge;
    const rows = this.isCounted ? this.rows.get(to.node) : to.node.estimates?.rows;
    const style = `stroke-width:${(1 + Math.min(5, Math.log10(1 + (rows ?? 0)) / 1.5)).toFixed(1)}`;
    const label = rows !== undefined && `${this.isCounted ? '' : '~'}${formatNumber(Math.round(rows))}`;
    return [
      h('path', { d: pathOf(edge), style }),
      label && h('text.rows', { x: left(to) + WIDTH / 2 + 7, y: top(to) - 4 }, label),
    ];
  }
}

function legendOf(graphs: readonly Graph[]): Markup {
  const marks = new Set(graphs.flatMap((graph) => [...graph.marks.values()]));
  const nodes = graphs.flatMap((graph) => graph.nodes);
  const work = workLegend(graphs.map(({ side }) => side));
  const remarks = [
    graphs.some(({ isCounted }) => isCounted) && 'numbers are rows',
    graphs.some((graph) => !graph.isCounted && graph.nodes.some(({ estimates }) => estimates?.rows !== undefined)) &&
      '~ marks estimated rows',
    graphs.some(({ hasFolds }) => hasFolds) && 'a stack unfolds on a click',
    'drag to move, Ctrl and the wheel to zoom',
  ];
  return h(
    'p.legend',
    {},
    ['removed', 'added', 'changed', 'moved'].filter((mark) => marks.has(mark)).map((mark) => swatch(mark)),
    nodes.some(isShared) && swatch('shared', 'shared subplan, and its readers'),
    work && swatch('work', work),
    remarks.map((remark) => remark && h('span', {}, remark)),
  );
}

/** A plan as a drawing, beside the one before it. What did not change starts folded. */
export function planGraphs(before: PlannedSide | undefined, after: PlannedSide): Content {
  const changed = before ? alignPlans(before, after).filter(({ mark }) => mark !== 'same') : [];
  const graphOf = (side: PlannedSide, key: 'before' | 'after'): Graph =>
    new Graph(
      side,
      new Map(changed.flatMap((row) => (row[key] ? [[row[key].node, row.mark]] : []))),
      changed.length > 0,
    );
  const graphs = [...(before ? [graphOf(before, 'before')] : []), graphOf(after, 'after')];
  const zoom = (value: string, label: string): Markup => h('button', { type: 'button', 'data-zoom': value }, label);
  return h(
    'div.graphs',
    {},
    h('div.controls', {}, zoom('out', 'Zoom out'), zoom('in', 'Zoom in'), zoom('fit', 'Fit'), legendOf(graphs)),
    graphs.map((graph) => graph.figure()),
  );
}
