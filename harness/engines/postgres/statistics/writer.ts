import { majorVersion, PostgresError, type PostgresSession } from '../session.js';
import { writeColumn, writeSizes } from './column-catalog.js';
import { writeExtended } from './extended-catalog.js';
import type { Relation } from './relations.js';
import { COLUMN_FIGURES, EXTENDED_FIGURES } from './statistics-file.js';
import type { ColumnStatistics, ExtendedStatistics, RelationStatistics } from './statistics-file.js';

const FIRST_TO_RESTORE = 18;
const FIRST_TO_RESTORE_EXTENDED = 19;

type Argument = readonly [name: string, value: string | number | boolean, type: string];

const argumentsOf = (figures: Readonly<Record<string, string>>, types: Readonly<Record<string, string>>): Argument[] =>
  Object.entries(types).flatMap(([name, type]) => (figures[name] === undefined ? [] : [[name, figures[name], type]]));

async function fits(work: Promise<boolean>): Promise<boolean> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof PostgresError) return false;
    throw error;
  }
}

/**
 * Stores figures by PostgreSQL's pg_restore_…_stats functions, and straight in the catalogs of a version that has none.
 * Each method says whether all of them were taken.
 */
export class StatisticsWriter {
  private constructor(
    readonly session: PostgresSession,
    private readonly version: number,
  ) {}

  static async on(session: PostgresSession): Promise<StatisticsWriter> {
    return new StatisticsWriter(session, await majorVersion(session));
  }

  sizes(relation: Relation, sizes: RelationStatistics): Promise<boolean> {
    if (this.version < FIRST_TO_RESTORE) return fits(writeSizes(this.session, relation, sizes, this.version));
    return this.restore('relation', relation, [
      ['relpages', sizes.relpages, 'integer'],
      ['reltuples', sizes.reltuples, 'real'],
      ['relallvisible', sizes.relallvisible, 'integer'],
    ]);
  }

  column(relation: Relation, column: ColumnStatistics): Promise<boolean> {
    if (this.version < FIRST_TO_RESTORE) return fits(writeColumn(this.session, relation, column));
    return this.restore('attribute', relation, [
      ['attname', column.name, 'text'],
      ['inherited', column.inherited, 'boolean'],
      ...argumentsOf(column.figures, COLUMN_FIGURES),
    ]);
  }

  extended(relation: Relation, object: ExtendedStatistics): Promise<boolean> {
    if (this.version < FIRST_TO_RESTORE_EXTENDED)
      return fits(writeExtended(this.session, relation, object, this.version));
    return this.restore('extended', relation, [
      ['statistics_schemaname', object.schema, 'text'],
      ['statistics_name', object.name, 'text'],
      ['inherited', object.inherited, 'boolean'],
      ...argumentsOf(object.figures, EXTENDED_FIGURES),
    ]);
  }

  private restore(what: string, { schema, name }: Relation, rest: readonly Argument[]): Promise<boolean> {
    const all: Argument[] = [['schemaname', schema, 'text'], ['relname', name, 'text'], ...rest];
    const list = all.map(([key, , type], index) => `'${key}', $${index + 1}::${type}`).join(', ');
    const values = all.map(([, value]) => String(value));
    const call = this.session.query(`select pg_catalog.pg_restore_${what}_stats(${list})`, values);
    return fits(call.then(({ rows }) => rows[0]?.[0] === 't'));
  }
}
