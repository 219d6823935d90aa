import type { Node } from 'libpg-query';
import { groupBy } from '../../src/base/collections.js';
import { quoteText } from '../engines/common/quote.js';
import { columnsUnder, fieldsUnder, nodeAs, valueLocation, valueLocationsUnder, type NodeOf } from './parse-tree.js';
import { sitesIn, type Site } from './value-sites.js';

interface Literal {
  /** As `comparable` gives it. */
  readonly value: string;
  readonly sql: string;
}

interface Named {
  readonly table: string;
  readonly context: string;
  readonly literals: readonly Literal[];
  /** For a partial index's condition: the columns of its first key, and those of the condition. */
  readonly partial?: { readonly key: readonly string[]; readonly condition: readonly string[] };
}

/** By the byte at which each value starts, the index's own spelling of it. */
export interface KeptLiterals {
  readonly texts: ReadonlyMap<number, string>;
  /** The source hid some of these values, and the index's were taken for them. */
  readonly isAssumed: boolean;
}

/** What was bound to the parameter of this number, if the source says. */
export type BoundValue = (number: number) => string | undefined;

/** A log spells a boolean `t` or `true`. */
export const comparable = (value: string): string =>
  value.length > 5 ? value : value.replace(/^(?:(t)(?:rue)?|(f)(?:alse)?)$/i, (_, yes) => (yes ? 'true' : 'false'));

function literalOf(node: Node): Literal | undefined {
  const { sval, ival, fval, boolval } = nodeAs('A_Const', node) ?? {};
  if (sval) return { value: comparable(sval.sval ?? ''), sql: quoteText(sval.sval ?? '') };
  const value = (ival && String(ival.ival ?? 0)) ?? fval?.fval ?? (boolval && String(boolval.boolval ?? false));
  return value === undefined ? undefined : { value, sql: value.startsWith('-') ? `(${value})` : value };
}

/** `WHERE a AND NOT b` names what `a = true AND b = false` does. */
function spelledOut(condition: Node | undefined, boolval = true): Node[] {
  const { boolop, args = [] } = nodeAs('BoolExpr', condition) ?? {};
  if (boolop) return args.flatMap((arg) => spelledOut(arg, boolop === 'NOT_EXPR' ? !boolval : boolval));
  if (!nodeAs('ColumnRef', condition)) return condition ? [condition] : [];
  const rexpr = { A_Const: { boolval: { boolval }, location: 0 } };
  return [{ A_Expr: { name: [{ String: { sval: '=' } }], lexpr: condition, rexpr } }];
}

function namedBy({ relation, indexParams = [], whereClause }: NodeOf<'IndexStmt'>): Named[] {
  const keys = indexParams.map((key) => nodeAs('IndexElem', key));
  const named = (expressions: readonly unknown[], partial?: Named['partial']): Named[] =>
    expressions.flatMap(sitesIn).map(({ context, values }) => ({
      table: relation?.relname ?? '',
      context,
      literals: values.flatMap((value) => literalOf(value) ?? []),
      partial,
    }));
  const key = keys[0]?.name === undefined ? columnsUnder(keys[0]?.expr) : [keys[0].name];
  const all = [
    ...named(keys.map((one) => one?.expr)),
    ...named(spelledOut(whereClause), { key, condition: columnsUnder(whereClause) }),
  ];
  return all.filter(({ literals }) => literals.length > 0);
}

/** Whether a statement that has a parameter where this index has a literal is likely to be the one that it serves. */
function fits({ partial, literals }: Named, { values }: Site, statement: Node): boolean {
  if (values.length > literals.length) return false;
  const ofConflict = valueLocationsUnder(fieldsUnder('infer', statement));
  if (!partial || values.every((value) => ofConflict.includes(valueLocation(value) ?? -1))) return true;
  const sought = columnsUnder(['whereClause', 'quals', 'sortClause'].map((name) => fieldsUnder(name, statement)));
  return partial.key.some((one) => sought.includes(one)) || sought.every((one) => partial.condition.includes(one));
}

/** The literals of partial indexes and of indexes on expressions. With a parameter in its place, no plan could use one. */
export class IndexLiterals {
  /** All of them, without their signs too. */
  readonly values: ReadonlySet<string>;
  private readonly byContext: ReadonlyMap<string, readonly Named[]>;

  constructor(indexes: readonly NodeOf<'IndexStmt'>[] = []) {
    // Of two indexes that fit, the later one is less likely to have been dropped since.
    const named = indexes.toReversed().flatMap(namedBy);
    this.byContext = groupBy(named, ({ context }) => context);
    this.values = new Set(
      named.flatMap(({ literals }) => literals.flatMap(({ value }) => [value, value.replace(/^-/, '')])),
    );
  }

  /** A value that was sent is matched by its columns alone, so that it is also kept under a view or a renamed table. */
  keptIn(statement: Node, bound: BoundValue): KeptLiterals {
    const texts = new Map<number, string>();
    let isAssumed = false;
    const tables = this.byContext.size === 0 ? [] : fieldsUnder('relname', statement);
    for (const site of tables.length === 0 ? [] : sitesIn(statement)) {
      const candidates = this.byContext.get(site.context) ?? [];
      const sent = site.values.map((node) => {
        const number = nodeAs('ParamRef', node)?.number;
        return number === undefined ? (literalOf(node)?.value ?? 'NULL') : bound(number);
      });
      const isHidden = sent.every((value) => value === undefined);
      const literals = candidates.flatMap((named) => named.literals);
      const kept = isHidden
        ? candidates.find((named) => tables.includes(named.table) && fits(named, site, statement))?.literals
        : sent.map((value) => literals.find((literal) => literal.value === value));
      if (!kept?.every((literal) => literal !== undefined)) continue;
      site.values.forEach((node, place) => texts.set(valueLocation(node) ?? -1, kept[place]?.sql ?? ''));
      isAssumed ||= isHidden;
    }
    return { texts, isAssumed };
  }
}
