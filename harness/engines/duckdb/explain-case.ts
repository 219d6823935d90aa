import { LimitError } from '../../../src/base/errors.js';
import { spanIn, type Snippet } from '../../../src/base/source.js';
import type { Evaluation } from '../../model/engine.js';
import { allEnded } from '../common/all-ended.js';
import { quoteText } from '../common/quote.js';
import { asPostgresText, typeFromSpelling } from '../common/table-rows.js';
import { DuckdbError, type DuckdbDatabase, type TextTable } from './duckdb-database.js';
import type { Lane } from './duckdb-process.js';

/** After it, `random()` and `uuid()` give the same values in every run. */
export const SEED_RANDOM = 'select setseed(0.5)';

/** Far more would not fit in memory as text. */
const MOST_VALUES = 20_000_000;

export interface DuckdbQuery {
  readonly sql: Snippet;
  /** The optimizers to leave out. */
  readonly disabled: readonly string[];
  readonly writes?: boolean;
}

/** How a case is sent. Even EXPLAIN evaluates parts of a query, so each way has a transaction that is rolled back. */
interface Way {
  readonly prefix: string;
  readonly before: string;
  readonly after?: string;
  readonly lane?: Lane;
}

const READ_ONLY = 'begin transaction read only';

const RUN: Way = { prefix: '', before: `${SEED_RANDOM}; ${READ_ONLY}` };
// The parenthesized form keeps a case from adding options, such as ANALYZE, of its own.
const EXPLAIN: Way = { prefix: 'explain (format json) ', before: READ_ONLY };
/** DuckDB refuses to explain a write in a read-only transaction. */
const EXPLAIN_WRITE: Way = { ...EXPLAIN, before: 'begin transaction' };
const PROFILE: Way = { ...RUN, prefix: 'explain (analyze, format json) ' };

async function send(database: DuckdbDatabase, way: Way, { sql, disabled }: DuckdbQuery): Promise<TextTable> {
  const { before, prefix, after = '', lane } = way;
  try {
    await database.disableOptimizers(disabled);
    return await database.query(
      { before, sql: prefix + sql.text, after: `rollback; ${after}`, mostValues: MOST_VALUES },
      lane,
    );
  } catch (error) {
    throw error instanceof DuckdbError ? error.locatedIn(sql, way.prefix, way === RUN || way === PROFILE) : error;
  }
}

const lastCellOf = ({ rows }: TextTable): string => String(rows?.[0]?.at(-1));

/** The physical plan, as JSON. */
export async function explainCase(database: DuckdbDatabase, query: DuckdbQuery): Promise<string> {
  return lastCellOf(await send(database, query.writes ? EXPLAIN_WRITE : EXPLAIN, query));
}

/** The optimized logical plan, or DuckDB's reason for not giving it, as JSON. */
async function serializeCase(database: DuckdbDatabase, query: DuckdbQuery): Promise<string> {
  const text = `select json_serialize_plan(${quoteText(query.sql.text)}, optimize := true)`;
  const [on, off] = database.release.selfCheck;
  const way: Way = { prefix: '', before: `${on}; ${READ_ONLY}`, after: off, lane: 'second' };
  return lastCellOf(await send(database, way, { ...query, sql: { ...query.sql, text } }));
}

/** Both plans of a case, which two connections make at the same time. */
export async function bothPlans(
  database: DuckdbDatabase,
  query: DuckdbQuery,
): Promise<[serialized: string, explained: string]> {
  await database.disableOptimizers(query.disabled);
  return allEnded([serializeCase(database, query), explainCase(database, query)]);
}

export async function runOnDuckdb(database: DuckdbDatabase, query: DuckdbQuery): Promise<Evaluation> {
  const { columns, types: spellings, rowCount, rows } = await send(database, RUN, query);
  if (!rows) {
    const message = `the result has ${rowCount * columns.length} values, which is more than the limit of ${MOST_VALUES}`;
    throw new LimitError(message, spanIn(query.sql, 0));
  }
  const types = spellings.map(typeFromSpelling);
  return { columns, rows: rows.map((row) => types.map((type, column) => asPostgresText(row[column] ?? null, type))) };
}

/** Runs the query, and gives its profile as JSON. */
export async function profileCase(database: DuckdbDatabase, query: DuckdbQuery): Promise<string> {
  return lastCellOf(await send(database, PROFILE, query));
}
