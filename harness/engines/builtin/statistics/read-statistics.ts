import { at, memoize } from '../../../../src/base/collections.js';
import { didYouMean, InputError, PlanlockError } from '../../../../src/base/errors.js';
import type { Catalog } from '../../../../src/catalog/catalog.js';
import { comparatorFor } from '../../../../src/catalog/values/compare.js';
import { parseValue } from '../../../../src/catalog/values/parse.js';
import type { ColumnStatistics, Statistics } from '../../../../src/optimizer/estimates/statistics.js';
import type { Table } from '../../../../src/plan/table.js';
import { arrayOf, DOUBLE, type SqlType } from '../../../../src/plan/types.js';
import type { Value } from '../../../../src/plan/values.js';
import { digestOf } from '../../../suite/digest.js';
import type { SettingsOf } from '../../../suite/engine-settings.js';
import { readStatistics, type RelationStatistics } from '../../postgres/statistics/statistics-file.js';

/** What the config says of the tables' sizes and values. */
export interface SuiteStatistics {
  readonly of: Statistics;
  /** Of all that `of` rests on for this table. */
  readonly digestOf: (table: Table) => string;
}

/** No values, if they are not of the type: the column has changed since the file was made. */
function listOf(text: string | undefined, type: SqlType): Value[] {
  if (text === undefined || type.kind === 'array') return [];
  try {
    return (parseValue(text, arrayOf(type)) as readonly Value[]).filter((value) => value !== null);
  } catch (error) {
    if (error instanceof PlanlockError) return [];
    throw error;
  }
}

const asShare = (figure: unknown): number => Math.min(Math.max(Number(figure) || 0, 0), 1);

function columnStatistics(
  figures: Readonly<Record<string, string>>,
  type: SqlType,
  rows: number,
): ColumnStatistics | undefined {
  // A negative figure is a share of the rows, and 0 means unknown.
  const stated = Number(figures.n_distinct);
  const nullShare = asShare(figures.null_frac);
  if (!Number.isFinite(stated) || (stated === 0 && nullShare < 1)) return undefined;
  const shares = listOf(figures.most_common_freqs, DOUBLE);
  return {
    nullShare,
    distinct: Math.max(Math.round(stated < 0 ? -stated * rows : stated), 1),
    common: listOf(figures.most_common_vals, type).map((value, index) => ({ value, share: asShare(shares[index]) })),
    // A server may have sorted text by another collation.
    histogram: listOf(figures.histogram_bounds, type).sort(comparatorFor(type)),
  };
}

/** The figures of a partitioned table are those that include its partitions. */
function figuresOf({ columns }: RelationStatistics, name: string): Readonly<Record<string, string>> {
  const own = columns.filter((column) => column.name === name);
  return (own.find(({ inherited }) => inherited) ?? own[0])?.figures ?? {};
}

export function loadStatistics(
  { statistics: file, assume: written }: SettingsOf<'builtin'>,
  catalog: Catalog,
  cwd: string,
): SuiteStatistics {
  const assume = written || undefined;
  const assumed = new Map(
    Object.entries(assume?.tables ?? {}).map(([name, rows]) => [name.replace(/^public\./, ''), rows]),
  );
  const names = [...catalog.tables.values()].map(({ name }) => name);
  for (const name of assumed.keys()) {
    if (names.includes(name)) continue;
    throw new InputError(`engine.assume.tables: the schema has no table "${name}".${didYouMean(name, names)}`);
  }
  const captured = file === undefined ? [] : readStatistics(file, cwd).relations;
  return statisticsFrom(captured, (name) => assumed.get(name) ?? assume?.rows);
}

/** An assumed size stands in for a table that the file lacks, or has as empty. */
export function statisticsFrom(
  captured: readonly RelationStatistics[],
  assumedRows?: (table: string) => number | undefined,
): SuiteStatistics {
  const relations = new Map(
    captured
      .filter(({ kind, reltuples }) => kind === 'table' && reltuples >= 0)
      .map((relation) => [
        relation.schema === 'public' ? relation.name : `${relation.schema}.${relation.name}`,
        relation,
      ]),
  );
  const sourceOf = ({ name }: Table): RelationStatistics | number | undefined => {
    const relation = relations.get(name);
    return relation?.reltuples ? relation : (assumedRows?.(name) ?? relation);
  };
  const known = memoize((table: Table) => {
    const source = sourceOf(table);
    if (typeof source !== 'object') return source !== undefined && { rows: source };
    const column = memoize(
      ({ name, type }: Table['columns'][number]) =>
        columnStatistics(figuresOf(source, name), type, source.reltuples) ?? false,
    );
    return { rows: source.reltuples, column: (ordinal: number) => column(at(table.columns, ordinal)) || undefined };
  });
  return {
    of: (table) => known(table) || undefined,
    digestOf: memoize((table: Table) => digestOf(JSON.stringify([sourceOf(table)]))),
  };
}
