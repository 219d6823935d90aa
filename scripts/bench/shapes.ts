import { checkCommand, describe, measure, printTable, type BenchOptions, type Measurement } from './measure.js';
import { sequence } from './scaling.js';

interface Shape {
  readonly name: string;
  readonly size: number;
  sql(size: number): string;
  schema?(size: number): string;
}

const TABLE = 'CREATE TABLE t (id integer PRIMARY KEY, a integer, b integer);';
const listOf = (size: number, item: (index: number) => string, separator = ', '): string =>
  sequence(size, item).join(separator);

const SHAPES: readonly Shape[] = [
  {
    name: 'values in an IN list',
    size: 10_000,
    sql: (size) => `SELECT id FROM t WHERE a IN (${listOf(size, String)})`,
  },
  {
    name: 'ORs',
    size: 2000,
    sql: (size) => `SELECT id FROM t WHERE ${listOf(size, (n) => `(a = ${n} AND b > ${n})`, ' OR ')}`,
  },
  {
    name: 'branches of a CASE',
    size: 500,
    sql: (size) => `SELECT CASE ${listOf(size, (n) => `WHEN a = ${n} THEN (b + ${n}) * (b + ${n})`, ' ')} END FROM t`,
  },
  {
    name: 'columns in a table',
    size: 1000,
    schema: (size) => `CREATE TABLE wide (${listOf(size, (n) => `c${n} integer`)});`,
    sql: () => 'SELECT DISTINCT * FROM wide WHERE c1 > 0 ORDER BY c0',
  },
  {
    name: 'joined tables',
    size: 50,
    sql: (size) =>
      `SELECT t0.b FROM ${listOf(size, (n) => `t t${n}`)} WHERE ${listOf(size - 1, (n) => `t${n}.a = t${n + 1}.id`, ' AND ')}`,
  },
  {
    name: 'inputs of a UNION ALL',
    size: 500,
    sql: (size) => listOf(size, (n) => `SELECT id, b FROM t WHERE a = ${n}`, ' UNION ALL '),
  },
  {
    name: 'CTEs, each a self-join of the last',
    size: 30,
    sql: (size) => {
      const links = listOf(size, (n) => `c${n + 1} AS (SELECT x.id, y.a FROM c${n} x JOIN c${n} y ON x.a = y.id)`);
      return `WITH c0 AS (SELECT id, a FROM t), ${links} SELECT * FROM c${size}`;
    },
  },
];

function timeShape(shape: Shape, size: number, runs: number): Measurement | string {
  const files = {
    'planlock.yaml': 'schema: schema.sql\nqueries: queries\nvalidation: { enabled: true, nullability: true }\n',
    'schema.sql': shape.schema?.(size) ?? TABLE,
    'queries/shape.sql': shape.sql(size),
  };
  try {
    return measure({ check: checkCommand(files, '--variant', 'on') }, runs).check;
  } catch (error) {
    const refusal = /exited with 2:[^]*?: (.*limit.*)/.exec(String(error));
    if (!refusal) throw error;
    return `refused: ${refusal[1]}`;
  }
}

/** Single queries of great size, at that size and ten times it. Each time includes the start of the process. */
export function timeShapes({ runs }: BenchOptions): void {
  const rows = SHAPES.map((shape) => {
    const [small, large] = [1, 10].map((factor) => timeShape(shape, shape.size * factor, Math.min(runs, 3)));
    const ratio =
      typeof small === 'object' && typeof large === 'object' ? (large.seconds / small.seconds).toFixed(1) : '';
    const cells = [small, large].map((took) => (typeof took === 'object' ? describe(took) : String(took)));
    return [`${shape.size} ${shape.name}`, ...cells, ratio];
  });
  printTable('Large queries, plans only, in a 1 GB heap', [['query', 'that size', 'ten times', 'ratio'], ...rows]);
}
