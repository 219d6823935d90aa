import { oncePerText } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { nodesOf, textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { isSubquery } from '../../analysis/operator.js';

/** The end of a name, and its id: `price#12`, `count(1)#7L` or `Total Sales #24`. A name may hold another's id. */
const MENTION = /(?<![\p{L}\p{N}_])([\p{L}\p{N}_]* ?)#(\d+(?:L?#\d+)*)L?/gu;

/** Attributes in which each item ends in a column. */
const COLUMN_LISTS = ['columns', 'input', 'aggregate-attributes', 'keys', 'partition'];

/** Names that Spark makes up. One that ends in a bracket leaves nothing. */
const MADE_BY_ENGINE = /^(?:subquery|ScalarSubquery|dynamicpruning|exists|list|bloomFilter)?$/;

/** A place in a text that may name a column. */
interface Mention {
  readonly name: string;
  /** As `name#id`. */
  readonly column: string;
  readonly start: number;
  readonly end: number;
}

type MentionsIn = (text: string) => readonly Mention[];

const ONE_COLUMN = /^\w+#\d+$/;

const mentionsIn: MentionsIn = (text) => {
  const mark = text.indexOf('#');
  if (mark < 0) return [];
  if (ONE_COLUMN.test(text)) return [{ name: text.slice(0, mark), column: text, start: 0, end: text.length }];
  const mentions: Mention[] = [];
  for (let found = MENTION.exec(text); found; found = MENTION.exec(text)) {
    const { 0: token, 1: name = '', 2: id, index } = found;
    mentions.push({ name, column: `${name}#${id}`, start: index, end: index + token.length });
  }
  return mentions;
};

/** A bare `#2` is a position. */
const namedMentionsIn: MentionsIn = (text) => mentionsIn(text).filter(({ name }) => /\S$/.test(name));

/** Whether it stands where a literal cannot, or where one would have been folded away. */
function showsColumn(text: string, { name, column, start, end }: Mention): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 80), start), text.slice(end)];
  if (MADE_BY_ENGINE.test(name.trim()) || / AS [^(),]*$|\blambda $|\bcast\($/.test(before)) return true;
  if (/^ (?:ASC|DESC)/.test(after) || /#.*#/.test(column)) return true;
  const isFirstOperand = /(?:^|\()$/.test(before) && /^ (?:[<>=+*/%-]|IN |INSET |LIKE )/.test(after);
  return isFirstOperand || (/\w\((?:distinct )?$/.test(before) && after.startsWith(')'));
}

/** Spark prints a string without quotes, so `Brand#12` is a column only if the plan somewhere uses it as one. */
function columnFinderFor(root: PlanNode, find: MentionsIn): MentionsIn {
  const candidatesIn = oncePerText(find);
  const [columns, names] = [new Set<string>(), new Set<string>()];
  for (const node of nodesOf(root)) {
    for (const key of Object.keys(node.attributes)) {
      for (const text of valuesOf(node, key)) {
        for (const mention of candidatesIn(text)) {
          const endsItem = mention.end === text.length && COLUMN_LISTS.includes(key);
          if (columns.has(mention.column) || !(endsItem || showsColumn(text, mention))) continue;
          columns.add(mention.column);
          names.add(mention.name);
        }
      }
    }
  }
  return (text) =>
    candidatesIn(text).filter(
      ({ name, column, start }) =>
        columns.has(column) ||
        (names.has(name) && !/(?:[<>=]|LIKE|THEN|ELSE) $|IN \([^()]*$/.test(text.slice(0, start))),
    );
}

interface Labelled {
  readonly node: PlanNode;
  /** The columns that it hands to its parent, each as `name#id`. */
  readonly output: readonly string[];
  /** Every column that it or an operator below it mentions, with its place in the order in which they first come. */
  readonly seen: Map<string, number>;
}

/** Adds to the first input's map, which nothing reads again: a copy at every level is most of a deep plan's cost. */
function seenBelow([first, ...others]: readonly Labelled[]): Map<string, number> {
  const seen = first?.seen ?? new Map<string, number>();
  for (const input of others) for (const column of input.seen.keys()) addNew(seen, column);
  return seen;
}

/** Says whether it was not there yet. */
function addNew(seen: Map<string, number>, column: string): boolean {
  if (seen.has(column)) return false;
  seen.set(column, seen.size);
  return true;
}

class Labeller {
  constructor(private readonly columnsIn: MentionsIn) {}

  label(node: PlanNode): Labelled {
    const children = node.children.map((child) => this.label(child));
    const inputs = children.filter((child) => !isSubquery(child.node));
    const seen = seenBelow(inputs);
    const given = new Set(outputsOf(inputs));
    const [added, others] = [[] as string[], new Set<string>()];
    for (const key in node.attributes) {
      for (const text of valuesOf(node, key)) {
        for (const { column } of this.columnsIn(text)) {
          // What an input gives has been seen.
          if (given.has(column)) continue;
          others.add(column);
          if (addNew(seen, column)) added.push(column);
        }
      }
    }
    const labels = labelsOf([...given, ...[...others].sort((a, b) => (seen.get(a) ?? 0) - (seen.get(b) ?? 0))]);
    const attributes: Record<string, Attribute> = {};
    for (const [key, value] of Object.entries(node.attributes)) {
      if (typeof value === 'string') attributes[key] = this.relabel(value, labels);
      else {
        // What an operator takes from its inputs only repeats them, unless they do not give it.
        const items =
          key === 'input' ? value.filter((item) => !given.has(this.columnsIn(item).at(-1)?.column ?? '')) : value;
        if (key !== 'input' || items.length > 0) attributes[key] = items.map((text) => this.relabel(text, labels));
      }
    }
    return {
      node: { ...node, attributes, children: children.map((child) => child.node) },
      output: this.outputOf(node, inputs, added),
      seen,
    };
  }

  private outputOf(node: PlanNode, inputs: readonly Labelled[], added: readonly string[]): string[] {
    if ('columns' in node.attributes) {
      const columns = valuesOf(node, 'columns').map((item) => this.columnsIn(item).at(-1)?.column);
      return columns.filter((column) => column !== undefined);
    }
    const keepsFirst = node.operator === 'Union' || /semi|anti/i.test(textOf(node, 'type'));
    return outputsOf(keepsFirst ? inputs.slice(0, 1) : inputs).concat(added);
  }

  private relabel(text: string, labels: ReadonlyMap<string, string>): string {
    let [result, copied] = ['', 0];
    for (const { column, start, end } of this.columnsIn(text)) {
      result += text.slice(copied, start) + (labels.get(column) ?? column);
      copied = end;
    }
    return result + text.slice(copied);
  }
}

const outputsOf = (inputs: readonly Labelled[]): string[] =>
  inputs.reduce<string[]>((all, { output }) => all.concat(output), []);

/** The first column of a name goes by that name, and the next by `name#2`. */
function labelsOf(columns: readonly string[]): Map<string, string> {
  const [copies, labels] = [new Map<string, number>(), new Map<string, string>()];
  for (const column of columns) {
    const name = column.slice(0, column.indexOf('#'));
    const copy = (copies.get(name) ?? 0) + 1;
    copies.set(name, copy);
    labels.set(column, copy === 1 ? name.trimEnd() : `${name}#${copy}`);
  }
  return labels;
}

/**
 * Replaces each column's id with its place among the namesakes that its operator sees. So ids may be renumbered in any
 * way, even where two branches stop sharing one, but a reference that points at another column reads differently.
 * `ids` says which of the `#12` are ids: all, those that are used as a column, or those of them that follow a name.
 */
export function withoutColumnIds(root: PlanNode, ids: 'all' | 'used' | 'named'): PlanNode {
  const find = ids === 'all' ? mentionsIn : columnFinderFor(root, ids === 'used' ? mentionsIn : namedMentionsIn);
  // A plan repeats its texts at every level, so each is searched once.
  return new Labeller(oncePerText(find)).label(root).node;
}

/** Spark's own suite renumbers every `#n` from 1 before it stores a plan, those in literals too. */
export function isRenumberedFromOne(text: string): boolean {
  let highest = 0;
  for (const id of text.match(/(?<=#)\d+/g) ?? []) {
    if (Number(id) > highest + 1) return false;
    highest = Math.max(highest, Number(id));
  }
  return highest > 0;
}
