import { sum } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import type { TableData } from '../../../src/evaluate/table-data.js';
import type { Table } from '../../../src/plan/table.js';
import type { Value } from '../../../src/plan/values.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { Config } from '../../suite/config.js';
import { openData, type DataFolder } from '../../suite/data/data-folder.js';
import { requireMemory } from '../../suite/data/memory.js';
import type { ReadSettings } from '../../suite/read-source.js';

const NO_ROWS: TableData = { rowCount: 0, column: () => [] };

/** An engine gets a table as text, which is copied a few times on its way. */
function bytesToHandOver({ columns }: Table, data: TableData): number {
  const bytesOf = (value: Value): number =>
    Array.isArray(value) ? sum(value.map(bytesOf)) : 64 + (typeof value === 'string' ? 4 * value.length : 0);
  const bytesIn = (ordinal: number): number =>
    data.column(ordinal).reduce<number>((all, value) => all + bytesOf(value), 0);
  return 64 * data.rowCount + sum(columns.map((_, ordinal) => bytesIn(ordinal)));
}

/** The data of an engine that loads whole tables. A table without a file concerns only the cases that read it. */
export class TableFiles {
  /** The tables that were asked for, and have no file. */
  readonly missing = new Set<string>();
  private readonly folder: DataFolder;

  constructor(dir: string, reading: ReadSettings) {
    this.folder = openData(dir, reading);
  }

  wholeDigest(): string {
    return this.folder.wholeDigest();
  }

  async read(table: Table): Promise<TableData> {
    if (this.folder.pathsOf(table.name).length > 0) {
      const data = await this.folder.read(table);
      requireMemory(bytesToHandOver(table, data), `the data of table "${table.name}"`);
      return data;
    }
    this.missing.add(table.name);
    return NO_ROWS;
  }

  digest(table: string): Promise<string> {
    return this.folder.digest([table]);
  }

  /** `hasRows` tells the tables that the schema itself filled. */
  warningsFor(tree: PlanNode, hasRows: (table: string) => boolean = () => false): string[] {
    const tables = nodesOf(tree)
      .map((node) => [...valuesOf(node, 'table'), ...valuesOf(node, 'part-of')])
      .filter((names) => names.every((name) => this.missing.has(name) && !hasRows(name)))
      .flatMap((names) => names.slice(-1));
    return [...new Set(tables)].map((table) => `${table} has no data file, so no rows were loaded into it`);
  }
}

export const tableFilesOf = (config: Config): TableFiles | undefined =>
  config.data === undefined ? undefined : new TableFiles(config.data, config);
