import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { TableData } from '../../src/evaluate/table-data.js';
import type { Table } from '../../src/plan/table.js';
import type { Row } from '../../src/plan/values.js';
import { printCsv } from '../datagen/print-csv.js';
import { writeAtomically } from '../model/atomic-write.js';
import type { RuleInfo } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import { fileStemOf } from '../suite/data/data-folder.js';
import { relativePath } from '../suite/paths.js';
import type { Finding } from './fuzz.js';
import { declarationOf } from './postgres-mirror.js';

export interface Saved {
  readonly caseFile: string;
  readonly configFile: string;
}

export interface Origin {
  readonly config: Config;
  readonly rules: readonly RuleInfo[];
  readonly seed: number;
}

function rowsOf(table: Table, data: TableData): Row[] {
  const columns = table.columns.map((_, ordinal) => data.column(ordinal));
  return Array.from({ length: data.rowCount }, (_, row) => columns.map((values) => values[row] ?? null));
}

/** An earlier finding is never overwritten. */
function freeFolder(parent: string, name: string): string {
  let folder = join(parent, name);
  for (let copy = 2; existsSync(folder); copy++) folder = join(parent, `${name}-${copy}`);
  return folder;
}

function caseOf({ sql, message, number, rules: needed }: Finding, { rules, seed }: Origin): object {
  const enable = rules.filter(({ name, state }) => state === 'opt-in' && needed.includes(name));
  const disable = rules.filter(({ name, state }) => state === 'default' && !needed.includes(name));
  return {
    description: `Shrunk from query ${number} of "planlock fuzz --seed ${seed}".\n${message}`,
    sql,
    ...(enable.length > 0 && { enable: enable.map(({ name }) => name) }),
    ...(disable.length > 0 && { disable: disable.map(({ name }) => name) }),
  };
}

/** Writes the finding as a suite of one case, with the rows that show it, so that `verify` can repeat it. */
export function saveFinding(finding: Finding, origin: Origin, parent: string): Saved {
  const { config, seed } = origin;
  const name = `seed-${seed}-query-${finding.number}`;
  const folder = freeFolder(parent, name);
  const write = (file: string, text: string): string => {
    const path = join(folder, file);
    writeAtomically(path, text);
    return path;
  };
  const fromFolder = (path: string): string => relativePath(folder, path);

  const tables = [...finding.world.data];
  for (const [table, data] of tables) write(`data/${fileStemOf(table.name)}.csv`, printCsv(table, rowsOf(table, data)));
  // A generated query is PostgreSQL's, and a suite has one dialect.
  const dialect = finding.from === undefined ? 'postgres' : config.dialect;
  const declarations = tables.flatMap(([table]) => declarationOf(table)).map((statement) => `${statement};\n`);
  const schema = config.dialect === dialect ? config.schema : [write('schema.sql', declarations.join(''))];
  const { statistics } = finding.world;
  const settings = {
    dialect,
    ...(statistics && {
      engine: { name: 'builtin', statistics: fromFolder(write('statistics.json', JSON.stringify(statistics))) },
    }),
    schema: schema.map(fromFolder),
    data: 'data',
    queries: 'queries',
    golden: 'golden',
    review: [],
    plugins: config.plugins.map(fromFolder),
  };
  return {
    caseFile: write(`queries/${name}.yaml`, stringify(caseOf(finding, origin), { lineWidth: 120 })),
    configFile: write('planlock.yaml', stringify(settings)),
  };
}
