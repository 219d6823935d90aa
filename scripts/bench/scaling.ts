import { checkCommand, describe, measure, printTable, type BenchOptions } from './measure.js';

export const sequence = <T>(length: number, item: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => item(index));

const SCHEMA = `
  CREATE TABLE shop (id integer PRIMARY KEY, region integer);
  CREATE TABLE sale (id integer PRIMARY KEY, shop_id integer, quantity integer, price decimal(7,2));`;
const CONFIG = 'schema: schema.sql\nqueries: queries\nvalidation: { enabled: true, nullability: true }\n';

const report = (threshold: number): string => `
  SELECT region, sum(quantity * price) AS revenue, count(*) FILTER (WHERE quantity > ${threshold % 7}) AS large
  FROM sale, shop WHERE shop_id = shop.id AND sale.id > ${threshold}
  GROUP BY region HAVING count(*) > 1 ORDER BY revenue DESC, region LIMIT 10`;

function manyCases(count: number): string[] {
  const queries = Object.fromEntries(
    sequence(count, (index) => [`queries/${index % 100}/q${index}.sql`, report(index)] as const),
  );
  return checkCommand({ 'planlock.yaml': CONFIG, 'schema.sql': SCHEMA, ...queries }, '--variant', 'on');
}

function manyRows(count: number): string[] {
  const sales = sequence(count, (id) => `${id},${id % 100},${id % 9},${(id * 37) % 5000}.50\n`);
  const files = {
    'planlock.yaml': `${CONFIG}data: data\n`,
    'schema.sql': SCHEMA,
    'data/shop.csv': `id,region\n${sequence(100, (id) => `${id},${id % 12}\n`).join('')}`,
    'data/sale.csv': `id,shop_id,quantity,price\n${sales.join('')}`,
    'queries/reports.sql': sequence(20, report).join(';'),
  };
  return checkCommand(files, '--variant', 'on');
}

/** Ten times the cases, and ten times the data. */
export function timeScaling({ runs }: BenchOptions): void {
  const row = (name: string, command: (size: number) => string[], size: number): string[] => {
    const { small, large } = measure({ small: command(size), large: command(size * 10) }, Math.min(runs, 3));
    return [`${size} ${name}`, describe(small), describe(large), (large.seconds / small.seconds).toFixed(1)];
  };
  printTable('Scaling', [
    ['suite', 'that size', 'ten times', 'ratio'],
    row('distinct cases, plans only', manyCases, 1000),
    row('rows, 20 linear queries', manyRows, 50_000),
  ]);
}
