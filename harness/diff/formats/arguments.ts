// Splits what follows an operator's name into attributes. All of the text is kept.
import { conjunctsOf } from '../../engines/common/plan-text.js';
import type { OperatorKind } from '../../model/conventions/conventions.js';
import { asKey, inside, itemsOf, splitList } from './outline.js';

export type Entry = readonly [key: string, values: readonly string[]];

/** How a tool writes its arguments. */
export interface ArgumentStyle {
  /** For each conventional key, the tool's own names for it, between spaces. */
  readonly keys?: Readonly<Record<string, string>>;
  /** Matches an argument's label and its value. With this, an argument that has no label goes on with the one before, and square brackets are a range's own. */
  readonly labelled?: RegExp;
  /** Splits the arguments, where no commas do. */
  readonly between?: RegExp;
}

const NAMED = /^([A-Za-z_][\w-]*(?: [a-z]+(?=: ))?)(?:=(?!=)|: )(.*)$/s;
export const IS_SCAN = /scan|source|read|(?:csv|parquet|json|arrow|avro)exec/i;

const COMMON_KEYS = {
  columns: 'projection output exprs expressions',
  filter: 'filters full-filters',
  keys: 'gby group-by group-key group order order-by sort-exprs',
  calls: 'aggr aggs aggregates wdw window-expr',
  type: 'join-type',
  table: 'source',
  limit: 'fetch',
  lookup: 'scan-ranges',
};

/** An operator, as far as it decides what its arguments mean. */
export interface Owner {
  readonly operator: string;
  readonly kind: OperatorKind;
}

/** Where an operator's unnamed arguments go, and those that are named as any expression might be. */
function ownKeyOf({ operator, kind }: Owner): string {
  if (kind === 'filter' || /^select$/i.test(operator)) return 'filter';
  if (kind === 'join') return 'condition';
  if (kind === 'sort') return 'keys';
  return /project/i.test(operator) ? 'columns' : 'arguments';
}

/** The terms of a condition, also of one that is written as calls: `AND(=($0, $2), …)` or `eq(a, b)`. */
function termsOf(condition: string, key: string): string[] {
  const conjuncts = conjunctsOf(condition);
  if (conjuncts.length > 1 && !condition.startsWith('AND(')) return conjuncts.flatMap((term) => termsOf(term, key));
  const [, name = '', rest = condition] =
    /^(AND|and|=|eq|IsNotDistinctFrom|IS NOT DISTINCT FROM)(\(.*)$/s.exec(condition) ?? [];
  const operands = splitList(inside(rest, '(') ?? '');
  if (/^and$/i.test(name) && operands.length > 0) return operands.flatMap((operand) => termsOf(operand, key));
  return operands.length === 2 && (name !== '' || key === 'condition')
    ? [operands.join(/distinct/i.test(name) ? ' IS NOT DISTINCT FROM ' : ' = ')]
    : conjuncts;
}

export function valuesFor(key: string, written: string): string[] {
  const items = itemsOf(inside(inside(written, '[') ?? '', '[') === undefined ? written : written.slice(1, -1));
  if (!/^(?:filter|condition|join-filter)$/.test(key)) return items;
  return items.flatMap((item) => termsOf(item, key)).filter(Boolean);
}

export class ArgumentReader {
  private readonly keys: ReadonlyMap<string, string>;

  constructor(private readonly style: ArgumentStyle) {
    const all = [COMMON_KEYS, style.keys ?? {}].flatMap((keys) => Object.entries<string>(keys));
    this.keys = new Map(all.flatMap(([key, names]) => names.split(' ').map((name) => [name, key])));
  }

  keyOf(label: string, owner: Owner): string {
    const [named, ownKey] = [asKey(label), ownKeyOf(owner)];
    if (/^(?:expr|predicates?|condition|on)$/.test(named) && !this.keys.has(named))
      return ownKey === 'arguments' ? named : ownKey;
    const key = this.keys.get(named) ?? named;
    return key === 'filter' && owner.kind === 'join' ? 'join-filter' : key;
  }

  read(owner: Owner, text: string): Entry[] {
    const { labelled, between } = this.style;
    const isScan = IS_SCAN.test(owner.operator);
    let key = ownKeyOf(owner);
    const listed = (inside(text, key === 'filter' && !/^\(\w+=/.test(text) ? '{' : '({') ?? text)
      .replace(/^(\S+) (?=\w+=)/, isScan && !between ? '$1, ' : '$&')
      .replace(/(?:^| )Filter: /, ', filter=');
    return (between ? listed.split(between).flatMap(splitList) : splitList(listed)).map((argument, index) => {
      const [, label, value = argument] = (labelled ?? NAMED).exec(argument) ?? [];
      if (label !== undefined) key = this.keyOf(label, owner);
      else if (index === 0 && isScan && /^[\w."`]+$/.test(value)) key = 'table';
      else if (!labelled) key = ownKeyOf(owner);
      return [key, labelled && value.startsWith('[') ? [value] : valuesFor(key, value)];
    });
  }
}
