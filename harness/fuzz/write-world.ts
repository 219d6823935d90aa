// A world as files, for an engine to load or for a finding to keep.
import { join } from 'node:path';
import type { Catalog, Dialect } from '../../src/catalog/catalog.js';
import type { TableData } from '../../src/evaluate/table-data.js';
import type { Table } from '../../src/plan/table.js';
import { typeName, type SqlType } from '../../src/plan/types.js';
import type { Row } from '../../src/plan/values.js';
import { printCsv } from '../datagen/print-csv.js';
import { quoteName } from '../engines/common/quote.js';
import { writeAtomically } from '../model/atomic-write.js';
import { fileStemOf } from '../suite/data/data-folder.js';
import { respelled } from './respell.js';
import { sqlNameOf, type World } from './world.js';

const storedAs = (type: SqlType): string => (type.kind === 'opaque' || type.kind === 'array' ? 'text' : typeName(type));

/** The statements that declare a table to PostgreSQL, whatever dialect its schema was written in. */
export function declarationOf(table: Table): string[] {
  const names = (ordinals: readonly number[]): string =>
    ordinals.map((ordinal) => quoteName(table.columns[ordinal]?.name ?? '')).join(', ');
  const elements = [
    ...table.columns.map(
      ({ name, type, nullable }) => `${quoteName(name)} ${storedAs(type)}${nullable ? '' : ' not null'}`,
    ),
    ...table.uniqueKeys.map((key) => `unique (${names(key)})`),
  ];
  const schemas = table.name.split('.').slice(0, -1);
  return [
    ...schemas.map((schema) => `create schema if not exists ${quoteName(schema)}`),
    `create table ${sqlNameOf(table)} (${elements.join(', ')})`,
  ];
}

/** The tables with their keys, and with nothing that generated rows could break. */
export function writePlainSchema(file: string, { tables }: Catalog, dialect: Dialect): string {
  // Spark declares no keys.
  const declared = [...tables.values()].map((table) => (dialect === 'spark' ? { ...table, uniqueKeys: [] } : table));
  const statements = declared.flatMap(declarationOf).map((statement) => `${respelled(statement, dialect)};\n`);
  writeAtomically(file, statements.join(''));
  return file;
}

function rowsOf(table: Table, data: TableData): Row[] {
  const columns = table.columns.map((_, ordinal) => data.column(ordinal));
  return Array.from({ length: data.rowCount }, (_, row) => columns.map((values) => values[row] ?? null));
}

/** Every table gets a file, since an engine may load them all. */
export function writeRows(folder: string, { data }: World, { tables }: Catalog): void {
  for (const table of tables.values()) {
    const rows = data.get(table);
    writeAtomically(join(folder, `${fileStemOf(table.name)}.csv`), printCsv(table, rows ? rowsOf(table, rows) : []));
  }
}
