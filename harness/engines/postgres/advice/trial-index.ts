// Makes an index inside a transaction that is then rolled back, in a database of planlock's own.
import type { Index } from '../../../model/advisor.js';
import { quoteName, quoteText } from '../../common/quote.js';
import { selectObjects, type PostgresSession } from '../session.js';
import { assumedIndex, indexShapes } from '../statistics/assumed-indexes.js';
import { replayIndex } from '../statistics/replay.js';
import { statementFor } from './candidates.js';
import type { AdvisedTable } from './table-facts.js';

const SIZE_COLUMNS = 'relfilenode, reltablespace, relpages, reltuples, relallvisible';

const leavesOf = (relation: string): string =>
  `(select ${relation}::regclass union select relid from pg_partition_tree(${relation}::regclass))`;

interface Leaf {
  readonly oid: string;
  readonly relname: string;
  readonly reltuples: number;
}

/** The pages of an assumed table hold no rows, and real ones take long to read. So the build sees an empty file. */
async function createUnbuilt(session: PostgresSession, statement: string, table: string): Promise<Leaf[]> {
  const leaves = await selectObjects<Leaf>(
    session,
    `select oid, relname, ${SIZE_COLUMNS} from pg_class where relkind <> 'p' and oid in ${leavesOf(table)}`,
  );
  const saved = 'json_populate_recordset(null::pg_class, $1) saved where saved.oid = c.oid';
  await session.query('create table planlock_empty ()');
  await session.query(
    `update pg_class c set (relfilenode, reltablespace) = (pg_relation_filenode('planlock_empty'), 0) from ${saved}`,
    [JSON.stringify(leaves)],
  );
  await session.query(statement);
  await session.query(
    `update pg_class c set (${SIZE_COLUMNS}) = (${SIZE_COLUMNS.replace(/\w+/g, 'saved.$&')}) from ${saved}`,
    [JSON.stringify(leaves)],
  );
  return leaves;
}

/** Throws a `PostgresError` if there can be no such index, as on a function that is not immutable. */
export async function createTrialIndex(session: PostgresSession, index: Index, table: AdvisedTable): Promise<void> {
  const statement = statementFor('create', index, table, false);
  if (!session.growRelation) return void (await session.query(statement));
  const qualified = (name: string): string => quoteText(`${quoteName(table.schema)}.${quoteName(name)}`);
  const leaves = await createUnbuilt(session, statement, qualified(table.name));
  for (const shape of await indexShapes(session, `c.oid in ${leavesOf(qualified(index.name))}`)) {
    const rows = leaves.find(({ relname }) => relname === shape.table)?.reltuples ?? 0;
    if (rows > 0) await replayIndex(session, assumedIndex(shape, rows));
  }
}
