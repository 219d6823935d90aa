import { at } from '../../src/base/collections.js';
import { InputError } from '../../src/base/errors.js';
import { builtinFunctions } from '../../src/catalog/builtins.js';
import type { Catalog } from '../../src/catalog/catalog.js';
import type { TableData } from '../../src/evaluate/table-data.js';
import type { Table, TableColumn } from '../../src/plan/table.js';
import { typeName } from '../../src/plan/types.js';
import type { SqlParser } from '../../src/sql/parser.js';
import { statisticsOfData } from '../engines/builtin/statistics/compute-statistics.js';
import { quoteName } from '../engines/common/quote.js';
import type { Statistics } from '../engines/postgres/statistics/statistics-file.js';
import type { DataFolder } from '../suite/data/data-folder.js';
import type { Dice } from './dice.js';
import { KINDS, valueKindOf, type Relation, type UserFunction } from './generate/scope.js';
import { SmallTables } from './small-tables.js';

/** The tables and rows that one round of queries runs on. */
export interface World {
  readonly relations: readonly Relation[];
  readonly data: ReadonlyMap<Table, TableData>;
  /** Absent in some rounds, as rules go another way without them. */
  readonly statistics?: Statistics;
  /** For a query of the suite, which is in the suite's dialect. */
  readonly parser?: SqlParser;
}

const TABLES_A_ROUND = 4;
const COLUMNS_A_TABLE = 5;
/** Unoptimized, a query joins by cross products, of up to six tables. */
const MOST_ROWS = 30;

export const sqlNameOf = ({ name }: Table): string => name.split('.').map(quoteName).join('.');

/** These types are read through a cast: PostgreSQL mixes them with their kind in ways of its own. */
const READ_AS_KIND = ['char', 'real', 'timestamptz'];

function columnOf({ name, type }: TableColumn): Relation['columns'] {
  const kind = valueKindOf(type);
  if (!kind) return [];
  const plain = (alias: string): string => `${alias}.${/^[a-z_][a-z\d_]*$/.test(name) ? name : quoteName(name)}`;
  return [
    {
      kind,
      read: (alias) =>
        READ_AS_KIND.includes(type.kind) ? `cast(${plain(alias)} as ${KINDS[kind].type})` : plain(alias),
    },
  ];
}

/** A table as queries see it: with a few of its columns. */
interface Sample extends Relation {
  readonly names: readonly string[];
}

const namesAt = ({ columns }: Table, ordinals: readonly number[]): string[] =>
  ordinals.map((ordinal) => at(columns, ordinal).name);

/** Nothing, if one of them has a type that queries are not generated over. */
const placesOf = (wanted: readonly string[], names: readonly string[]): number[] | undefined =>
  wanted.every((name) => names.includes(name)) ? wanted.map((name) => names.indexOf(name)) : undefined;

function sampleOf(table: Table, dice: Dice): Sample {
  // Keys always, because rules lean on them.
  const keyOrdinals = new Set([
    ...table.uniqueKeys.flat(),
    ...dice.sample(table.foreignKeys, 2).flatMap((key) => key.columns),
  ]);
  const usable = table.columns.filter(({ type }) => valueKindOf(type));
  const chosen = dice.sample(usable, COLUMNS_A_TABLE);
  const columns = usable.filter((column) => chosen.includes(column) || keyOrdinals.has(table.columns.indexOf(column)));
  const names = columns.map(({ name }) => name);
  const keys = table.uniqueKeys.map((key) => placesOf(namesAt(table, key), names)).filter((key) => key !== undefined);
  return { sql: sqlNameOf(table), columns: columns.flatMap(columnOf), names, keys };
}

/** A foreign key may lead to any table that has rows here. */
function relationsOf(tables: readonly Table[], data: World['data'], dice: Dice): Relation[] {
  const samples = new Map([...data.keys()].map((table) => [table.name, sampleOf(table, dice)]));
  return tables.flatMap((table) => {
    const sample = samples.get(table.name);
    const references = table.foreignKeys.flatMap((foreignKey) => {
      const parent = samples.get(foreignKey.table);
      const columns = sample && placesOf(namesAt(table, foreignKey.columns), sample.names);
      const key = parent && placesOf(foreignKey.referencedColumns, parent.names);
      return columns && key ? [{ columns, parent, key }] : [];
    });
    return sample ? [{ ...sample, references }] : [];
  });
}

async function smallTablesIn(folder: DataFolder, tables: readonly Table[]): Promise<Map<Table, TableData>> {
  const found = new Map<Table, TableData>();
  for (const table of tables) {
    const data = folder.pathsOf(table.name).length > 0 ? await folder.read(table) : undefined;
    if (data && data.rowCount > 0 && data.rowCount <= MOST_ROWS) found.set(table, data);
    if (found.size === TABLES_A_ROUND) break;
  }
  return found;
}

/** Further tables that must have rows, and values that those should hold. */
interface Wanted {
  readonly tables: readonly Table[];
  readonly constants: readonly string[];
}

/** Takes a few tables: with their rows from the folder, if it has small ones, and otherwise with generated rows. */
export async function createWorld(catalog: Catalog, dice: Dice, folder?: DataFolder, wanted?: Wanted): Promise<World> {
  const usable = dice.shuffled(
    [...catalog.tables.values()].filter(({ columns }) => columns.some(({ type }) => valueKindOf(type))),
  );
  if (usable.length === 0)
    throw new InputError('fuzz needs a table with a number, text, date or boolean column in the schema');
  const own = folder && (await smallTablesIn(folder, usable));
  const tables = own?.size ? [...own.keys()] : usable.slice(0, TABLES_A_ROUND);
  const data = own?.size
    ? own
    : new SmallTables(catalog, dice, wanted?.constants).generate([...tables, ...(wanted?.tables ?? [])]);
  const relations = relationsOf(tables, data, dice);
  return { relations, data, statistics: dice.chance(0.75) ? statisticsOfData(data) : undefined };
}

/** The scalar functions of the schema and the plugins that take and return only kinds that queries are made of. */
export function userFunctionsOf({ functions }: Catalog): UserFunction[] {
  const overloads = [...functions.names()].flatMap((name) =>
    functions.overloads(name).filter((overload) => !builtinFunctions().overloads(name).includes(overload)),
  );
  return overloads.flatMap(({ fn, signatureFor }) => {
    const signature = fn.kind === 'scalar' ? signatureFor([]) : undefined;
    const result = signature && valueKindOf(signature.result);
    const parameters = (signature?.parameters ?? []).flatMap((type) => {
      const kind = valueKindOf(type);
      return kind ? [{ kind, type: typeName(type) }] : [];
    });
    return result && parameters.length === signature.parameters.length
      ? [{ name: quoteName(fn.name), parameters, result }]
      : [];
  });
}
