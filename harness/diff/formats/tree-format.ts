// The one reader of plans that are drawn as a tree of lines. A tool's format is a description that it follows.
import { groupBy } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { Numbering, outsideLiterals, withAttributes } from '../../engines/common/plan-text.js';
import type { PlanConventions } from '../../model/conventions/conventions.js';
import { roleOf } from '../../model/conventions/roles.js';
import { textOf } from '../../model/plan-tree/nodes.js';
import { ArgumentReader, valuesFor, type ArgumentStyle, type Entry, type Owner } from './arguments.js';
import type { Notation, PlanFormat } from './format.js';
import { asKey, joined, outlineOf, splitList, type Line, type Outline } from './outline.js';

export interface TreeDescription extends ArgumentStyle {
  readonly engine: string;
  /** What only this tool's plans have. */
  readonly sign: RegExp;
  readonly operators?: PlanConventions['operators'];
  readonly notation: Notation;
  /** Brings the lines into the form that the rest is about. */
  readonly prepare?: (lines: readonly Line[]) => readonly Line[];
  /** Absent means that an input is indented under its operator. */
  readonly nest?: (lines: readonly Line[]) => Outline[];
  /**
   * Tried in turn on an operator's line, before the common form. The group `operator` is its name, `rest` is read as
   * arguments, and each other group is an attribute.
   */
  readonly heads?: readonly RegExp[];
  /** Matches the lines that are no operator, and describe the one above them. */
  readonly detail?: RegExp;
  /** Matches the details under which an operator is a subquery. */
  readonly subqueriesUnder?: RegExp;
  /** Matches an operator's estimate of rows, with the figure and its unit as groups. */
  readonly rows?: RegExp;
  /** Gives an operator the conventional attributes that its line only implies. */
  readonly refine?: (node: PlanNode) => PlanNode;
  /** The same for the whole plan. */
  readonly finish?: (root: PlanNode) => PlanNode;
}

export const MARGIN = /^[\s|│├└─┌`\\:+>-]*/;
/** Words up to a colon, as in `Left Join: …`, or else one word. */
const COMMON_HEADS = [
  /^(?:• )?(?<type>\w+) (?<operator>Join):(?: |$)(?<rest>.*)$/s,
  /^(?:• )?(?<operator>[A-Za-z]\w*(?: [A-Z]\w*){0,2}):(?: |$)(?<rest>.*)$/s,
  /^(?:• )?(?<operator>[A-Za-z][\w-]*)\s*(?:(?<flags>\[[\w, ]*\]) (?=\{))?(?<rest>.*)$/s,
];
const DETAIL = /^([A-Za-z][\w /-]*?)(?::(?: +|$)|=|$)(.*)$/s;
const LISTS = /^(?:columns|filter|condition|join-filter|keys|calls|lookup)$/;
const UNITS: Readonly<Record<string, number>> = { K: 1e3, M: 1e6, G: 1e9, B: 1e9, T: 1e12 };

/** `LEFT OUTER JOIN`, `LeftSemi` and `INNER_JOIN` become `left`, `semi` and `inner`. */
const joinTypeOf = (written: string): string =>
  written
    .toLowerCase()
    .replace(/[_-]/g, ' ')
    .replace(/ ?(?:outer|join)\b|^left ?(?=semi|anti)/g, '');

function attributesFrom(entries: readonly Entry[], { kind }: Owner): Record<string, Attribute> {
  const attributes = new Map<string, Attribute>();
  for (const [key, found] of groupBy(entries, ([name]) => name)) {
    const values = found.flatMap(([, items]) => items).filter(Boolean);
    if (values.length === 0) continue;
    if (key === 'table') attributes.set(key, values.join('.'));
    else if (key === 'type' && kind === 'join') attributes.set(key, joinTypeOf(values.join()));
    else attributes.set(key, values.length > 1 || LISTS.test(key) ? values : values.join());
  }
  return Object.fromEntries(attributes);
}

/** Reads one plan. */
class TreeReader {
  private readonly numbers = new Numbering();

  constructor(
    private readonly description: TreeDescription,
    private readonly conventions: PlanConventions | undefined,
    private readonly argumentReader: ArgumentReader,
  ) {}

  /** Details that stand beside the roots go to the first. */
  read(lines: readonly Line[]): PlanNode[] {
    const roots = this.description.nest?.(lines) ?? outlineOf(lines, MARGIN);
    const [first, ...others] = roots.filter((line) => !this.isDetail(line));
    const whole = first && { ...first, children: [...roots.filter((line) => this.isDetail(line)), ...first.children] };
    const trees = (whole ? [whole, ...others] : roots).map((root) => this.nodeOf(root));
    return trees.map((tree) => this.description.finish?.(tree) ?? tree);
  }

  private isDetail({ text }: Line): boolean {
    return this.description.detail?.test(text) ?? false;
  }

  private steady(line: string): string {
    const { ids, likelyIds, serials, estimates, spellings = [] } = this.description.notation;
    const renumber = (id: string): string =>
      id.replace(/\d+(?=\D*$)/, (number) => String(this.numbers.of(id.replace(/\d+(?=\D*$)/, ''), number)));
    return outsideLiterals(line, (part) => {
      let text = part;
      for (const [spelling, usual] of spellings) text = text.replace(spelling, usual);
      for (const pattern of [serials, estimates]) if (pattern) text = text.replace(pattern, '');
      for (const pattern of [ids, likelyIds]) if (pattern) text = text.replace(pattern, renumber);
      return text;
    }).trim();
  }

  private head(text: string): { owner: Owner; entries: Entry[] } {
    const head = [...(this.description.heads ?? []), ...COMMON_HEADS].find((pattern) => pattern.test(text));
    const groups: Record<string, string | undefined> = head?.exec(text)?.groups ?? {};
    const { operator = text, rest = '', ...named } = groups;
    const owner = { operator, kind: roleOf(operator, this.conventions).kind };
    const entries = Object.entries(named).map(([name, value = '']): Entry => [
      asKey(name),
      valuesFor(asKey(name), value),
    ]);
    return { owner, entries: [...entries, ...this.argumentReader.read(owner, rest.trim())] };
  }

  private nodeOf(outline: Outline): PlanNode {
    const { rows, subqueriesUnder, refine } = this.description;
    const { owner, entries } = this.head(this.steady(outline.text));
    const [children, subqueries]: [PlanNode[], PlanNode[]] = [[], []];
    let estimate = rows?.exec(outline.text);
    /** The texts of the details among these lines. What is nested under one is added to it in brackets. */
    const detailsIn = (parent: Outline): string[] =>
      parent.children.flatMap((line) => {
        if (this.isDetail(line)) {
          const [text, nested] = [this.steady(line.text), detailsIn(line)];
          return nested.length > 0 ? `${text}(${nested.join(', ')})` : text;
        }
        const node = this.nodeOf(line);
        if (subqueriesUnder?.test(parent.text))
          subqueries.push({ operator: 'Subquery', attributes: {}, children: [node] });
        else children.push(node);
        return [];
      });
    for (const line of outline.children) {
      if (!this.isDetail(line)) {
        children.push(this.nodeOf(line));
        continue;
      }
      estimate ??= rows?.exec(line.text);
      const [text, nested] = [this.steady(line.text), detailsIn(line)];
      const [, label, value = text] = DETAIL.exec(text) ?? [];
      const isFlag = label === undefined || (value === '' && nested.length === 0);
      const key = isFlag ? 'details' : this.argumentReader.keyOf(label, owner);
      const items = isFlag ? [text, ...nested] : [...splitList(value), ...nested];
      entries.push([key, items.flatMap((item) => (isFlag || !LISTS.test(key) ? item : valuesFor(key, item)))]);
    }
    const [, figure, unit = ''] = estimate ?? [];
    const node = {
      operator: owner.operator,
      attributes: attributesFrom(entries, owner),
      ...(figure && {
        estimates: { rows: Number((Number(figure.replaceAll(',', '')) * (UNITS[unit] ?? 1)).toFixed(2)) },
      }),
      children: [...children, ...subqueries],
    };
    return refine?.(node) ?? node;
  }
}

export function treeFormat(description: TreeDescription): PlanFormat {
  const { engine, sign, operators, prepare } = description;
  const notation = { ...description.notation, hasSteadyEstimates: true };
  const conventions = operators && { operators };
  const argumentReader = new ArgumentReader(description);
  return {
    recognizes: (text) => sign.test(text),
    conventions,
    read(written) {
      const lines = prepare?.(written) ?? written;
      const trees = new TreeReader(description, conventions, argumentReader).read(lines);
      return { engine, trees, notation, text: joined(lines) };
    },
  };
}

/** For a tool that writes a cross product as an inner join on `true`. */
export const withCrossType = (node: PlanNode): PlanNode =>
  textOf(node, 'type') === 'inner' && textOf(node, 'condition') === 'true'
    ? withAttributes(node, { type: 'cross', condition: undefined })
    : node;
