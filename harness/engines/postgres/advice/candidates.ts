import { Expression } from '../../../analysis/expression.js';
import { splitKey } from '../../../analysis/terms.js';
import type { Index, IndexWish } from '../../../model/advisor.js';
import { shortDigest } from '../../../suite/digest.js';
import type { AdvisedSchema, AdvisedTable } from './table-facts.js';

type Definition = Omit<Index, 'table' | 'name'>;

/** More keys than this make an index costly to keep, and narrow a lookup little. */
const MOST_KEYS = 4;
/** PostgreSQL cuts a name at 63 bytes. */
const STEM_LENGTH = 50;

const REVERSED: Readonly<Record<string, string>> = {
  '': ' DESC',
  ' DESC': '',
  ' NULLS FIRST': ' DESC NULLS LAST',
  ' DESC NULLS LAST': ' NULLS FIRST',
};

/** A varchar is compared as text, which an index on the column itself allows. */
function keyOf(subject: Expression, { types }: AdvisedTable): string {
  const { cast, inner } = subject;
  if (cast?.type === 'text' && types[cast.operand.text] === 'character varying') return cast.operand.text;
  return inner.isColumn || inner.calls[0]?.whole.text === inner.text ? inner.text : `(${inner.text})`;
}

/** An index is read from either end, so its order may start ascending, which more queries share. */
function orderKeys(order: readonly string[], table: AdvisedTable): string[] {
  const keys = order.map((key) => splitKey(new Expression(key)));
  const flips = keys[0]?.[1] === ' DESC';
  return keys.map(([key, direction]) => keyOf(key, table) + (flips ? (REVERSED[direction] ?? '') : direction));
}

/** Equalities first, and then the sort keys, or a list, or one range. */
function btrees(wish: IndexWish, table: AdvisedTable): Definition[] {
  const asKeys = (subjects: readonly string[]): string[] => subjects.map((text) => keyOf(new Expression(text), table));
  const [equalities = [], lists = [], ranges = []] = [wish.equalities, wish.lists, wish.ranges].map(asKeys);
  const isUnique = table.indexes.some(
    ({ enforces, predicate, keys }) => enforces && !predicate && keys.every((key) => equalities.includes(key)),
  );
  if (isUnique) return [];
  const walked = table.indexes.find(
    ({ shownAs, method }) => method === 'btree' && shownAs.includes(wish.orderedBy ?? ''),
  );
  const order = orderKeys(wish.order.length > 0 ? wish.order : (walked?.keys ?? []), table);
  // In the order alone, rows that a search or a list picks may all lie at the far end.
  const mayWalk = equalities.length > 0 || wish.searches.length + lists.length === 0;
  const tails = [
    ...(order.length > 0 && mayWalk && lists.length === 0 ? [order] : []),
    [...lists, ...ranges.slice(0, 1)],
    ...ranges.slice(1).map((range) => [range]),
  ];
  const predicate =
    wish.constants.map((term) => (wish.constants.length > 1 ? `(${term})` : term)).join(' AND ') || undefined;
  // An index without a condition serves more queries. But with nothing to look up, the condition does all the narrowing.
  const predicates = new Set(equalities.length + lists.length > 0 ? [undefined, predicate] : [predicate, undefined]);
  const fallback = new Expression(wish.constants[0] ?? '').names.slice(0, 1);
  return tails.flatMap((tail) => {
    const keys = [...new Set([...equalities, ...tail])].slice(0, MOST_KEYS);
    if (keys.length === 0) return fallback.length > 0 ? [{ method: 'btree', keys: fallback, predicate }] : [];
    return [...predicates].map((predicate) => ({ method: 'btree', keys, predicate }));
  });
}

function forSearch(
  { subject, operator, value }: IndexWish['searches'][number],
  table: AdvisedTable,
  trigramClass?: string,
): Definition[] {
  const key = keyOf(new Expression(subject), table);
  const using = (method: string, operatorClass?: string): Definition => ({
    method,
    keys: [operatorClass ? `${key} ${operatorClass}` : key],
  });
  if (/^(?:~|\^@|%)/.test(operator)) {
    const isPrefix = operator === '^@' || (operator === '~~' && /^'[^%_]/.test(value));
    return [
      ...(isPrefix ? [using('btree', 'text_pattern_ops')] : []),
      ...(trigramClass ? [using('gin', trigramClass)] : []),
    ];
  }
  const isJson = table.types[key] === 'jsonb' || value.endsWith('::jsonb');
  if (table.indexes.some(({ method, keys, predicate }) => method === 'gin' && !predicate && keys.includes(key)))
    return [];
  return isJson && operator === '@>' ? [using('gin', 'jsonb_path_ops')] : [using('gin'), using('gist')];
}

/** The same definition always gets the same name, and no other does. */
function nameOf(definition: Definition, table: AdvisedTable, taken: ReadonlySet<string>): string {
  const { keys, method, predicate } = definition;
  const columns = keys.flatMap((key) => new Expression(key.replace(/ [\w.]+_ops$/, '')).names);
  const words = [table.name, ...columns].join('_');
  const stem = words
    .toLowerCase()
    .replace(/\W+/g, '')
    .replace(/^(?=\d)/, '_')
    .slice(0, STEM_LENGTH);
  const isPlain = stem === words && method === 'btree' && !predicate && keys.join() === columns.join();
  if (isPlain && !taken.has(`${stem}_idx`)) return `${stem}_idx`;
  return `${stem}_${shortDigest(JSON.stringify([table.name, method, keys, predicate])).toLowerCase()}_idx`;
}

export function candidatesFor(wish: IndexWish, { tables, names, trigramClass }: AdvisedSchema): Index[] {
  const table = tables.get(wish.table);
  if (!table) return [];
  const searches = wish.searches.flatMap((search) => forSearch(search, table, trigramClass));
  const all =
    wish.equalities.length > 0 ? [...btrees(wish, table), ...searches] : [...searches, ...btrees(wish, table)];
  const exists = ({ method, keys, predicate }: Definition): boolean =>
    table.indexes.some(
      (index) =>
        index.method === method &&
        !index.predicate &&
        !predicate &&
        keys.every((key, place) => index.keys[place] === key),
    );
  return all
    .filter((definition) => !exists(definition))
    .map((definition) => ({ ...definition, table: wish.table, name: nameOf(definition, table, names) }));
}

/** PostgreSQL builds and drops the index of a partitioned table only under a lock. */
export function statementFor(
  action: 'create' | 'drop',
  index: Index,
  table: AdvisedTable,
  concurrently = !table.isPartitioned,
): string {
  const start = `${action.toUpperCase()} INDEX ${concurrently ? 'CONCURRENTLY ' : ''}`;
  if (action === 'drop') return `${start}${table.qualifier}${index.name};`;
  const using = index.method === 'btree' ? '' : `USING ${index.method} `;
  const where = index.predicate === undefined ? '' : ` WHERE ${index.predicate}`;
  return `${start}${index.name} ON ${table.qualifier}${table.quoted} ${using}(${index.keys.join(', ')})${where};`;
}
