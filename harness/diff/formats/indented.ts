// Any plan with one operator a line, such as DataFusion's, RisingWave's or Calcite's. All of a line's text is kept.
import { groupBy } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { attributesOf, conjunctsOf, Numbering, outsideLiterals } from '../../engines/common/plan-text.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { roleOf } from '../../model/conventions/roles.js';
import { withoutColumnIds } from './column-ids.js';
import { asKey, inside, itemsOf, outlineOf, splitList, type Line, type Outline } from './outline.js';

const MARGIN = /^(?:[\s|│├└─┌•`\\:+>-])*/;
/** Words up to a colon, as in `Left Join: …`, or else one word. */
const HEAD = /^(?:([A-Za-z][\w]*(?: [A-Z]\w*){0,2}):(?= |$)|([A-Za-z][\w-]*))\s*(.*)$/s;
const NAMED = /^([A-Za-z_][\w-]*(?: [a-z]+(?=: ))?)(?:=(?!=)|: )(.*)$/s;
const IS_SCAN = /scan|source|read|(?:csv|parquet|json|arrow|avro)exec/i;

/** The conventional key for each of the names that engines use. */
const KEYS = new Map(
  Object.entries({
    columns: 'projection output exprs expressions',
    filter: 'filters full-filters',
    keys: 'gby group-by group-key group order sort-exprs',
    calls: 'aggr aggs wdw window-expr',
    type: 'join-type',
    table: 'source',
    limit: 'fetch',
    lookup: 'scan-ranges',
  }).flatMap(([key, names]) => names.split(' ').map((name) => [name, key])),
);

/** Counters in generated names: `__correlated_sq_2`, `__common_expr_7` and `$expr3`. */
const GENERATED = /((?<!\w)__[a-z_]+_|\$expr)(\d+)/g;

/** Where an operator's unnamed arguments go, and those that are named as any expression might be. */
function ownKeyOf(operator: string): string {
  const { kind } = roleOf(operator);
  if (kind === 'filter' || /^select$/i.test(operator)) return 'filter';
  if (kind === 'join') return 'condition';
  if (kind === 'sort') return 'keys';
  return /project/i.test(operator) ? 'columns' : 'arguments';
}

function valuesFor(key: string, written: string): string[] {
  const items = itemsOf(inside(inside(written, '[') ?? '', '[') === undefined ? written : written.slice(1, -1));
  if (key !== 'filter' && key !== 'condition') return items;
  return items.flatMap((item) => {
    const [left, right, more] = splitList(inside(item, '(') ?? '');
    return key === 'condition' && right !== undefined && more === undefined ? `${left} = ${right}` : conjunctsOf(item);
  });
}

function argumentsOf(operator: string, text: string): [key: string, values: string[]][] {
  const ownKey = ownKeyOf(operator);
  const [, flags, braced] = /^(\[[\w, ]*\]) (\{.*\})$/s.exec(text) ?? [];
  const listed = (inside(braced ?? text, ownKey === 'filter' && !/^\(\w+=/.test(text) ? '{' : '({') ?? text)
    .replace(/^(\S+) (?=\w+=)/, IS_SCAN.test(operator) ? '$1, ' : '$&')
    .replace(/(?:^| )Filter: /, ', filter=');
  return [...(flags ? [flags] : []), ...splitList(listed)].map((argument, index) => {
    const [, name, value = argument] = NAMED.exec(argument) ?? [];
    const named = name === undefined ? undefined : asKey(name);
    const isOwn = named === undefined || /^(?:expr|predicate|condition|on)$/.test(named);
    let key = isOwn ? ownKey : (KEYS.get(named) ?? named);
    if (argument === flags) key = 'flags';
    else if (named === undefined && index === 0 && IS_SCAN.test(operator) && /^[\w."`]+$/.test(value)) key = 'table';
    else if (key === 'filter' && ownKey === 'condition') key = 'join-filter';
    return [isOwn && key === 'arguments' && named !== undefined ? named : key, valuesFor(key, value)];
  });
}

function nodeOf({ text, children }: Outline): PlanNode {
  const [, phrase, word, rest = ''] = HEAD.exec(text) ?? [];
  const [, side, operator = phrase ?? word ?? text] = /^(\w+) (Join)$/.exec(phrase ?? '') ?? [];
  const attributes: Record<string, Attribute> = side ? { type: side } : {};
  for (const [key, found] of groupBy(argumentsOf(operator, rest), ([name]) => name)) {
    const values = found.flatMap(([, items]) => items);
    const isList = values.length !== 1 || /^(?:columns|filter|condition|join-filter|keys|calls)$/.test(key);
    attributes[key] = key === 'table' ? values.join('.') : isList ? values : values.join();
  }
  if (typeof attributes.type === 'string') attributes.type = attributes.type.toLowerCase();
  // DataFusion names a file in place of a table, and builds the left side of a hash join.
  const file = /([^/\s[\]]+?)(?:\.\w+)*(?::\d+\.\.\d+)?[\],]/.exec(String(attributes['file-groups'] ?? ''))?.[1];
  const build = operator === 'HashJoinExec' ? 'left' : undefined;
  return { operator, attributes: attributesOf({ table: file, ...attributes, build }), children: children.map(nodeOf) };
}

function mapTexts(node: PlanNode, change: (text: string, key: string, node: PlanNode) => string): PlanNode {
  const attributes = Object.entries(node.attributes).map(([key, value]): [string, Attribute] => {
    const changed = [value].flat().map((item) => change(item, key, node));
    return [key, typeof value === 'string' ? changed.join() : changed];
  });
  return {
    ...node,
    attributes: Object.fromEntries(attributes),
    children: node.children.map((child) => mapTexts(child, change)),
  };
}

/** DataFusion writes a column as `name@position`. The position only matters where the plan has a namesake. */
function withoutCounters(root: PlanNode): PlanNode {
  const defined = nodesOf(root).flatMap((node) =>
    [...valuesOf(node, 'columns'), ...valuesOf(node, 'keys')].flatMap((item) => {
      const [, source, alias] = /^(.*) as (\w+)$/s.exec(item) ?? [];
      if (alias === undefined) return node.children.length === 0 ? [item] : [];
      return source?.replace(/@\d+$/, '') === alias ? [] : [alias];
    }),
  );
  const namesakes = groupBy(defined, String);
  const numbers = new Numbering();
  return mapTexts(root, (text, key, { operator }) => {
    if (key === 'id' && /^\d+$/.test(text)) return /share/i.test(operator) ? String(numbers.of(key, text)) : '';
    return outsideLiterals(text, (part) =>
      part
        .replace(/"[^"]*"|(\w+)@\d+/g, (found, name?: string) =>
          name && namesakes.get(name)?.length === 1 ? name : found,
        )
        .replace(GENERATED, (_, stem: string, counter: string) => stem + numbers.of(stem, counter)),
    );
  });
}

function looksLikePlan(root: Outline): boolean {
  const flatten = (line: Outline): string[] => [line.text, ...line.children.flatMap(flatten)];
  const texts = flatten(root);
  const names = texts.map((text) => /^[A-Za-z][\w-]*(?: Join\b)?/.exec(text)?.[0]);
  if (
    names[0] === undefined ||
    texts.some((text) => /^from\s|^[A-Za-z]+(?: [a-z]+,?){4}/i.test(text) && !/[=(:]/.test(text))
  )
    return false;
  const isKnown = (name = ''): boolean =>
    roleOf(name).kind !== 'other' || IS_SCAN.test(name) || /project|values|exec$|empty/i.test(name);
  const isName = (name = ''): boolean => /^[A-Z]/.test(name);
  return texts.length > 1
    ? names.some(isKnown) || names.every(isName)
    : isKnown(names[0]) && !/^[\w ]* [\w ]* \w*\.?$/.test(root.text);
}

/** DataFusion's tests number the lines of a plan. */
const rootsOf = (lines: readonly Line[]): Outline[] =>
  outlineOf(
    lines.map((line) => ({ ...line, text: line.text.replace(/^\d{2,}\)/, '') })),
    MARGIN,
  );

/** The plans in these lines, or none if they are not all plans. */
export function readIndentedPlans(lines: readonly Line[]): PlanNode[] {
  const roots = rootsOf(lines);
  // Plans that follow each other have a blank line between them.
  const isApart = ({ span }: Outline): boolean =>
    /\n\s*\n$/.test(span.source.text.slice(Math.max(0, span.offset - 80), span.offset));
  if (!roots.every((root, index) => looksLikePlan(root) && (index === 0 || isApart(root)))) return [];
  return roots.map(indentedPlanOf);
}

const indentedPlanOf = (root: Outline): PlanNode => withoutColumnIds(withoutCounters(nodeOf(root)), false);

/** For lines that are known to be a plan. Several roots, such as a stream plan's fragments, go under one. */
export function readIndentedPlan(lines: readonly Line[]): PlanNode {
  const roots = rootsOf(lines);
  const [only, another] = roots;
  if (only && !another) return indentedPlanOf(only);
  return { operator: 'Plans', attributes: {}, children: roots.map(indentedPlanOf) };
}
