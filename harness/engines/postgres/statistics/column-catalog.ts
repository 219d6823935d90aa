// Writes pg_class and pg_statistic as ANALYZE does, for the versions before 18. pg_statistic.h defines the slots.
import { at } from '../../../../src/base/collections.js';
import { quoteText } from '../../common/quote.js';
import { selectObjects, type PostgresSession } from '../session.js';
import { tableOf, type Relation } from './relations.js';
import type { ColumnStatistics, RelationStatistics } from './statistics-file.js';

/** Each is an oid, or 0. */
interface TypeFacts {
  readonly type: string;
  readonly collation: string;
  readonly equals: string;
  readonly less: string;
  /** What an array or a tsvector holds. */
  readonly element: string;
  readonly elementEquals: string;
  readonly elementCollation: string;
  /** The type itself, or a multirange's range type. */
  readonly range: string;
}

interface Slot {
  readonly kind: number;
  readonly operator?: string;
  readonly collation?: string;
  readonly numbers?: string;
  readonly values?: readonly [text: string, type: string];
}

const SLOTS = 5;
const [LESS, EQUALS] = [1, 3];
const [FLOAT8, FLOAT8_LESS] = ['701', '672'];

/** Of the default B-tree class of the `pg_type` row `t`: its own, or else that of a type which it can pass for. */
const operatorOf = (t: string, strategy: number): string => `coalesce((
  select amopopr from pg_opclass join pg_type taken on taken.oid = opcintype
  join pg_amop on (amopfamily, amoplefttype, amoprighttype, amopstrategy) = (opcfamily, opcintype, opcintype, ${strategy})
  where opcdefault and opcmethod = (select oid from pg_am where amname = 'btree') and (opcintype = ${t}.oid
    or taken.typname = case ${t}.typtype when 'e' then 'anyenum' when 'r' then 'anyrange' when 'm' then 'anymultirange'
      when 'c' then 'record' else case ${t}.typcategory when 'A' then 'anyarray' end end
    or opcintype in (select casttarget from pg_cast where (castsource, castmethod, castcontext) = (${t}.oid, 'b', 'i')))
  order by opcintype = ${t}.oid desc, taken.typispreferred desc limit 1), 0)`;

const typeFacts = (type: string): string => `
  with recursive bases as (
    select oid, typbasetype from pg_type where oid = ${type}
    union all select t.oid, t.typbasetype from pg_type t join bases on t.oid = bases.typbasetype)
  select t.oid as type, ${operatorOf('t', EQUALS)} as equals, ${operatorOf('t', LESS)} as less,
    case when t.typcollation = 0 then 0 else coalesce(nullif(a.attcollation, 0), t.typcollation) end as collation,
    coalesce(e.oid, 0) as element, ${operatorOf('e', EQUALS)} as "elementEquals",
    coalesce(case when e.typcollation <> 0 then nullif(a.attcollation, 0) end, e.typcollation, 0) as "elementCollation",
    coalesce((select rngtypid from pg_range r where to_jsonb(r) ->> 'rngmultitypid' = t.oid::text), t.oid) as range
  from bases join pg_type t on t.oid = bases.oid and t.typbasetype = 0
  join pg_attribute a on (a.attrelid, a.attname) = ($1, $2)
  left join pg_type e on e.oid = case t.typname when 'tsvector' then 'text'::regtype::oid else t.typelem end`;

/** An index's column has the type in which it is stored, and its statistics that of its expression. */
async function factsOf(session: PostgresSession, relation: Relation, column: string): Promise<TypeFacts> {
  let type = '(select atttypid from pg_attribute where (attrelid, attname) = ($1, $2))';
  if (relation.name !== relation.table) {
    const place = [relation.oid, String(relation.columns[column])];
    const [expression] = at((await session.query('select pg_get_indexdef($1, $2, false)', place)).rows, 0);
    type = `pg_typeof((select ${expression} from ${tableOf(relation)} limit 0))`;
  }
  return at(await selectObjects<TypeFacts>(session, typeFacts(type), [relation.oid, column]), 0);
}

/** The planner would read past the end of the shorter list. `more` is how many more numbers than values there are. */
const pairsUp = ({ numbers, values }: Slot, more: readonly number[]): string =>
  `cardinality(${numbersOf(numbers)}) - cardinality(${quoteText(values?.[0] ?? '{}')}::text[]) in (${more.join(', ')})`;

const numbersOf = (numbers: string | undefined): string => (numbers ? `${quoteText(numbers)}::real[]` : 'null');

function slotsOf(figures: ColumnStatistics['figures'], facts: TypeFacts): Slot[] {
  const { type, collation, equals, less, element } = facts;
  const ofElements = { operator: facts.elementEquals, collation: facts.elementCollation };
  const slot = (figure: string, make: (text: string) => Slot): Slot[] =>
    figures[figure] === undefined ? [] : [make(figures[figure])];
  const { most_common_freqs, most_common_elem_freqs, range_empty_frac = '0' } = figures;
  return [
    slot('most_common_vals', (text) => ({
      ...{ kind: 1, operator: equals, collation },
      ...{ numbers: most_common_freqs, values: [text, type] },
    })),
    slot('histogram_bounds', (text) => ({ kind: 2, operator: less, collation, values: [text, type] })),
    slot('correlation', (text) => ({ kind: 3, operator: less, collation, numbers: `{${text}}` })),
    slot('most_common_elems', (text) => ({
      ...{ kind: 4, ...ofElements },
      ...{ numbers: most_common_elem_freqs, values: [text, element] },
    })),
    slot('elem_count_histogram', (numbers) => ({ kind: 5, ...ofElements, numbers })),
    slot('range_length_histogram', (text) => ({
      ...{ kind: 6, operator: FLOAT8_LESS },
      ...{ numbers: `{${range_empty_frac}}`, values: [text, FLOAT8] },
    })),
    slot('range_bounds_histogram', (text) => ({ kind: 7, values: [text, facts.range] })),
  ].flat();
}

export async function writeColumn(
  session: PostgresSession,
  relation: Relation,
  { name, inherited, figures }: ColumnStatistics,
): Promise<boolean> {
  const slots = slotsOf(figures, await factsOf(session, relation, name));
  const each = (print: (slot: Slot) => string | number): string =>
    Array.from({ length: SLOTS }, (_, index) => print(slots[index] ?? { kind: 0 })).join(', ');
  const checks = slots.flatMap((slot) =>
    slot.kind === 1 ? [pairsUp(slot, [0])] : slot.kind === 4 ? [pairsUp(slot, [2, 3])] : [],
  );
  const key = [relation.oid, String(relation.columns[name]), String(inherited)];
  await session.query('delete from pg_statistic where (starelid, staattnum, stainherit) = ($1, $2, $3)', key);
  const { rows } = await session.query(
    `insert into pg_statistic select $1, $2, $3, $4, $5, $6,
       ${each(({ kind }) => kind)}, ${each(({ operator = 0 }) => operator)}, ${each(({ collation = 0 }) => collation)},
       ${each(({ numbers }) => numbersOf(numbers))},
       ${each(({ values }) => (values ? `array_in(${quoteText(values[0])}::text::cstring, ${values[1]}, -1)` : 'null'))}
     where ${['true', ...checks].join(' and ')} returning 1`,
    [...key, figures.null_frac ?? '0', figures.avg_width ?? '0', figures.n_distinct ?? '0'],
  );
  return rows.length > 0 && slots.length <= SLOTS;
}

export async function writeSizes(
  session: PostgresSession,
  { oid }: Relation,
  { relpages, reltuples, relallvisible }: RelationStatistics,
  version: number,
): Promise<boolean> {
  // From 14 on, -1 stands for "never analyzed".
  const rows = version < 14 ? Math.max(0, reltuples) : reltuples;
  const sql = 'update pg_class set relpages = $2, reltuples = $3, relallvisible = $4 where oid = $1';
  await session.query(sql, [oid, relpages, rows, relallvisible].map(String));
  return true;
}
