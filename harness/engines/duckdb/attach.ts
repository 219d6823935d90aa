// A database that the schema attaches is the user's own, so it is opened read-only, or else a copy of it is.
import { keywordOf, tokenize } from '../../../src/sql/scanner.js';
import { quoteName, quoteText } from '../common/quote.js';
import type { DuckdbDatabase } from './duckdb-database.js';

interface Attached {
  readonly name: string;
  readonly path: string;
}

export const attachedFiles = (database: DuckdbDatabase): Promise<Attached[]> =>
  database.select(`select database_name as name, path from duckdb_databases() where readonly and type = 'duckdb'`);

const ACCESS = /^(?:read_?only|read_?write)$/;

/** The statement with READ_ONLY in place of its own access mode. Nothing, unless it attaches a file. */
export function asReadOnlyAttach(sql: string): string | undefined {
  const tokens = tokenize(sql, 'postgres');
  const path = tokens.find(({ kind }) => kind === 'string');
  if (keywordOf(tokens[0]) !== 'attach' || /^'(?::memory:.*)?'$/.test(path?.text ?? '')) return undefined;
  const open = tokens.findIndex(({ text }) => text === '(');
  if (open < 0) return `${sql} (read_only)`;
  const options: string[][] = [[]];
  let depth = 0;
  for (const { text } of tokens.slice(open + 1, -1)) {
    depth += Number('([{'.includes(text)) - Number(')]}'.includes(text));
    if (text === ',' && depth === 0) options.push([]);
    else options.at(-1)?.push(text);
  }
  const kept = options.filter(([name = '']) => !ACCESS.test(name.toLowerCase().replaceAll('"', '')));
  return `${sql.slice(0, tokens[open]?.start)}(${['read_only', ...kept.map((words) => words.join(' '))].join(', ')})`;
}

/** DuckDB does not even explain a write to a read-only file. */
export async function swapForCopies(database: DuckdbDatabase): Promise<void> {
  for (const { name, path } of await attachedFiles(database)) {
    await database.run(
      `detach ${quoteName(name)}; attach ${quoteText(await database.copyOf(path))} as ${quoteName(name)}`,
    );
  }
}
