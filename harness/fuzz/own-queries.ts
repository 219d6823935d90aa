import { PlanlockError } from '../../src/base/errors.js';
import type { Catalog, Dialect } from '../../src/catalog/catalog.js';
import type { TableData } from '../../src/evaluate/table-data.js';
import type { Query } from '../../src/plan/operators.js';
import type { Table } from '../../src/plan/table.js';
import { treesOf, visitPlan } from '../../src/plan/walk-query.js';
import { bindQuery } from '../../src/sql/bind-query.js';
import { loadParser, type SqlParser } from '../../src/sql/parser.js';
import { statisticsOfData } from '../engines/builtin/statistics/compute-statistics.js';
import type { Case } from '../model/case.js';
import type { DataFolder } from '../suite/data/data-folder.js';
import type { Dice } from './dice.js';
import { constantsIn } from './read-query.js';
import { SmallTables } from './small-tables.js';
import type { World } from './world.js';

/** One of the suite's queries. */
export interface OwnQuery {
  readonly id: string;
  readonly sql: string;
  readonly tables: readonly Table[];
}

export interface OwnQueries {
  readonly queries: readonly OwnQuery[];
  readonly dialect: Dialect;
  readonly parser: SqlParser;
}

/** In all the tables of one query. With more, it runs on generated rows. */
const MOST_OWN_ROWS = 100_000;

function tablesIn(query: Query): Table[] {
  const tables = new Set<Table>();
  for (const tree of treesOf(query)) visitPlan(tree, (plan) => plan.kind === 'scan' && tables.add(plan.table));
  return [...tables];
}

/** The SQL cases that bind as they stand, and so have no parameters. */
export async function ownQueriesOf(cases: readonly Case[], catalog: Catalog, dialect: Dialect): Promise<OwnQueries> {
  const parser = await loadParser(dialect);
  const queries = cases.flatMap(({ id, input, expect }) => {
    if (input.kind !== 'sql' || expect.invalid !== undefined) return [];
    try {
      return { id, sql: input.sql.text, tables: tablesIn(bindQuery(input.sql, { catalog, parser })) };
    } catch (error) {
      if (error instanceof PlanlockError) return [];
      throw error;
    }
  });
  return { queries, dialect, parser };
}

async function ownRows(tables: readonly Table[], folder: DataFolder): Promise<Map<Table, TableData> | undefined> {
  const data = new Map<Table, TableData>();
  let rows = 0;
  for (const table of tables.filter(({ name }) => folder.pathsOf(name).length > 0)) {
    const found = await folder.read(table);
    if ((rows += found.rowCount) > MOST_OWN_ROWS) return undefined;
    data.set(table, found);
  }
  return rows > 0 ? data : undefined;
}

/** The query's tables: with their rows from the folder, or else with generated rows that hold its constants. */
export async function worldFor(
  query: OwnQuery,
  own: OwnQueries,
  catalog: Catalog,
  dice: Dice,
  folder?: DataFolder,
): Promise<World> {
  const found = folder && (await ownRows(query.tables, folder));
  const data = found ?? new SmallTables(catalog, dice, constantsIn(query.sql, own.dialect)).generate(query.tables);
  return { relations: [], data, statistics: found ? undefined : statisticsOfData(data), parser: own.parser };
}
