import type { JsonReport } from '../report/json.js';
import { scratchSuite, type Files, type ScratchSuite } from './scratch-suite.js';

const FILES: Files = {
  'planlock.yaml': 'data: data\nvalidation: { nullability: true }\n',
  'schema.sql': `
    CREATE TABLE t (id integer NOT NULL, a integer);
    CREATE TABLE u (id integer NOT NULL, b text);
    CREATE FUNCTION udf(x BIGINT) RETURNS BIGINT LANGUAGE sql IMMUTABLE RETURN x;`,
  'data/t.csv': 'id,a\n1,10\n2,\n3,30\n',
  'data/u.csv': 'id,b\n1,one\n3,three\n',
  'queries/joined.sql': 'select a, b from t join u on t.id = u.id where a > 10',
  'queries/plain.sql': 'select a + 1 as next from t',
};

/** Two tables and the cases `joined` and `plain`, on the built-in engine. */
export const smallSuite = (files: Files = {}): ScratchSuite => scratchSuite({ ...FILES, ...files });

/** The same, with its goldens written. */
export async function lockedSuite(files: Files = {}): Promise<ScratchSuite> {
  const suite = smallSuite(files);
  const { exitCode, stdout, stderr } = await suite.run('update');
  if (exitCode !== 0) throw new Error(`update failed: ${stdout}${stderr}`);
  return suite;
}

/** One file of distinct cases: `many/c0`, `many/c1` and so on. */
export const manyCases = (count: number, table = 't'): Files => ({
  'queries/many.sql': Array.from(
    { length: count },
    (_, index) => `-- name: c${index}\nselect id + ${index} from ${table} where id > 1;`,
  ).join('\n'),
});

/** Each result as `id.variant status`. */
export const statusesOf = ({ cases }: Pick<JsonReport, 'cases'>): string[] =>
  cases.map(({ id, variant, status }) => `${id}.${variant} ${status}`);
