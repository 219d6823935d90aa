// Writes pg_statistic_ext_data for the versions before 19, whose types there take no text. The layouts are those of
// mvdistinct.c, dependencies.c and mcv.c, in the byte order of x86 and ARM.
import { at } from '../../../../src/base/collections.js';
import { quoteName } from '../../common/quote.js';
import { selectObjects, type PostgresSession } from '../session.js';
import { failureOf } from '../setup/script-runner.js';
import { itemsOf, type Item } from './extended.js';
import { tableOf, type Relation } from './relations.js';
import type { ExtendedStatistics } from './statistics-file.js';

const MAGIC = { n_distinct: 0xa352bfa4, dependencies: 0xb4549a2c };
const BASIC_TYPE = 1;
const COLUMNS = { stxdndistinct: 'pg_ndistinct', stxddependencies: 'pg_dependencies', stxdmcv: 'pg_mcv_list' };

interface StatisticsObject {
  readonly oid: string;
  readonly keys: readonly { readonly number: number; readonly name: string }[];
  readonly expressions: readonly string[];
}

const objectQuery = (version: number): string => `
  select s.oid, ${version >= 14 ? `coalesce(pg_get_statisticsobjdef_expressions(s.oid), '{}')` : `'{}'::text[]`} as expressions,
    array(select json_build_object('number', attnum, 'name', attname) from pg_attribute
          where attrelid = stxrelid and attnum = any (stxkeys::int2[]) order by attnum) as keys
  from pg_statistic_ext s join pg_namespace n on n.oid = stxnamespace
  where (stxrelid, nspname, stxname) = ($1, $2, $3)`;

const bytesOf = ({ buffer }: Uint32Array | Int16Array | Float64Array): Buffer => Buffer.from(buffer);

const serialized = (magic: number, items: readonly (readonly Buffer[])[]): Buffer =>
  Buffer.concat([bytesOf(Uint32Array.of(magic, BASIC_TYPE, items.length)), ...items.flat()]);

const distinctItem = ({ attributes, ndistinct = 0 }: Item): Buffer[] =>
  [Float64Array.of(ndistinct), Uint32Array.of(attributes.length), Int16Array.from(attributes)].map(bytesOf);

const dependencyItem = ({ attributes, dependency = 0, degree = 0 }: Item): Buffer[] =>
  [Float64Array.of(degree), Int16Array.of(attributes.length + 1, ...attributes, dependency)].map(bytesOf);

const LISTED_ITEMS = `
  select stxdmcv::bytea as list, array(
      select (select place from planlock_given g where g.parts = item.values limit 1) - 1
      from pg_mcv_list_items(stxdmcv) item order by item.index) as places
  from pg_statistic_ext_data join pg_statistic_ext s on s.oid = stxoid
  where stxrelid = 'planlock_common'::regclass and stxdmcv is not null`;

/** PostgreSQL lays the values out itself, by analyzing a table that holds each once. Only the frequencies are ours. */
async function commonValues(
  session: PostgresSession,
  relation: Relation,
  { keys, expressions }: StatisticsObject,
  { most_common_vals: values = '{}', most_common_freqs, most_common_base_freqs }: ExtendedStatistics['figures'],
): Promise<Buffer | undefined> {
  const parts = [...keys.map(({ name }) => quoteName(name)), ...expressions];
  const names = parts.map((_, index) => `c${index}`).join(', ');
  await session.query(
    `create temp table planlock_common (${names}) as select ${parts.join(', ')} from ${tableOf(relation)} with no data`,
  );
  await session.query('create temp table planlock_given (place integer, parts text[])');
  try {
    await session.query(
      `insert into planlock_given select place, array(select unnest(($1::text[])[place:place]))
       from generate_subscripts($1::text[], 1) place`,
      [values],
    );
    const row = `row(${parts.map((_, index) => `parts[${index + 1}]`).join(', ')})::text::planlock_common`;
    await session.query(`insert into planlock_common select (${row}).* from planlock_given`);
    await session.query(`create statistics pg_temp.planlock_common (mcv) on ${names} from planlock_common`);
    await session.query('alter statistics pg_temp.planlock_common set statistics 10000');
    await session.query('analyze planlock_common');
    const [found] = await selectObjects<{ list: string; places: (number | null)[] }>(session, LISTED_ITEMS);
    if (!found || found.places.includes(null)) return undefined;
    // The items come last. Each has a flag for each NULL, the two frequencies, and a 2-byte index for each value.
    const [list, itemBytes] = [Buffer.from(found.list.slice(2), 'hex'), parts.length * 3 + 16];
    for (const [order, printed = ''] of [most_common_freqs, most_common_base_freqs].entries()) {
      const frequencies = printed.slice(1, -1).split(',');
      for (const [index, place] of found.places.entries()) {
        const start = list.length - (found.places.length - index) * itemBytes;
        list.writeDoubleLE(Number(frequencies[place ?? 0]) || 0, start + parts.length + order * 8);
      }
    }
    return list;
  } finally {
    await failureOf(session.query('drop table planlock_common, planlock_given'));
  }
}

/** `figures` have this database's numbers for the columns. */
export async function writeExtended(
  session: PostgresSession,
  relation: Relation,
  { schema, name, inherited, figures }: ExtendedStatistics,
  version: number,
): Promise<boolean> {
  // Before 15, an object has one row: that of a partitioned table as a whole, or of another table alone.
  if (version < 15 && inherited !== (relation.file === null)) return true;
  const [object] = await selectObjects<StatisticsObject>(session, objectQuery(version), [relation.oid, schema, name]);
  if (!object) return false;
  const [distinct, dependencies] = [figures.n_distinct, figures.dependencies].map((text) =>
    text ? itemsOf(text) : [],
  );
  const known = [...object.keys.map(({ number }) => number), ...object.expressions.map((_, index) => -1 - index)];
  const items = [...(distinct ?? []), ...(dependencies ?? [])];
  const used = items.flatMap(({ attributes, dependency }) => [...attributes, dependency ?? at(attributes, 0)]);
  // The planner takes for granted that each set of two or more columns has its count.
  const isWhole = !distinct?.length || distinct.length === 2 ** known.length - known.length - 1;
  if (!isWhole || !used.every((number) => known.includes(number))) return false;
  const common = figures.most_common_vals && (await commonValues(session, relation, object, figures));
  const values = [
    distinct?.length && serialized(MAGIC.n_distinct, distinct.map(distinctItem)),
    dependencies?.length && serialized(MAGIC.dependencies, dependencies.map(dependencyItem)),
    common,
  ].map((bytes) => (bytes ? `\\x${bytes.toString('hex')}` : null));

  const [key, keyValues] =
    version < 15 ? ['stxoid', object.oid] : ['stxoid, stxdinherit', `${object.oid}, ${inherited}`];
  const types = Object.values(COLUMNS);
  for (const type of types) await session.query(`create cast (bytea as ${type}) without function`);
  await session.query(`delete from pg_statistic_ext_data where (${key}) = (${keyValues})`);
  await session.query(
    `insert into pg_statistic_ext_data (${key}, ${Object.keys(COLUMNS).join(', ')})
     values (${keyValues}, ${types.map((type, index) => `$${index + 1}::bytea::${type}`).join(', ')})`,
    values,
  );
  for (const type of types) await session.query(`drop cast (bytea as ${type})`);
  return common !== undefined || figures.most_common_vals === undefined;
}
