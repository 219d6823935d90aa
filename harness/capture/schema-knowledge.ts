import { splitStatements } from '../../src/sql/statements.js';
import { loadPostgresLibrary } from '../../src/sql/postgres/grammar.js';
import { superviseServer } from '../engines/postgres/server.js';
import type { Config } from '../suite/config.js';
import { readSource } from '../suite/read-source.js';
import { IndexLiterals } from './index-literals.js';
import { nodesUnder } from './parse-tree.js';

/** What may stand in a case although a value could be spelled the same, because the schema holds it anyway. */
export interface SchemaKnowledge {
  readonly literals: IndexLiterals;
  /** In lower case. */
  readonly words: ReadonlySet<string>;
}

const CREATES_INDEX = /\bcreate\s+(?:unique\s+)?index\b[^;]*/gi;
const INDEXES = `select pg_catalog.pg_get_indexdef(indexrelid) from pg_catalog.pg_index
  where indexprs is not null or indpred is not null order by 1`;

async function indexesOn(url: string, { limits }: Config): Promise<string[]> {
  const server = superviseServer(url, limits.timeout);
  try {
    return (await server.use((session) => session.query(INDEXES))).rows.map(([definition]) => definition ?? '');
  } finally {
    await server.close();
  }
}

/** From the suite's schema, or where it has none from the server. */
export async function schemaKnowledgeOf(config: Config, url: string | undefined): Promise<SchemaKnowledge> {
  const written = config.schema
    .flatMap((file) => splitStatements(readSource(file, config), 'postgres'))
    .map(({ text }) => text)
    .filter((text) => /^(?:create|alter|do)\b/i.test(text));
  const statements = config.schema.length === 0 && url !== undefined ? await indexesOn(url, config) : written;
  const parser = await loadPostgresLibrary();
  const indexes = statements
    .flatMap((text) =>
      /^do\b/i.test(text) ? (text.match(CREATES_INDEX) ?? []) : text.search(CREATES_INDEX) === 0 ? text : [],
    )
    .flatMap((text) => {
      try {
        return nodesUnder('IndexStmt', parser.parseSync(text));
      } catch (error) {
        // The engine reports a schema that it cannot read, with the line.
        if (parser.hasSqlDetails(error)) return [];
        throw error;
      }
    });
  const words = statements.flatMap((text) => text.toLowerCase().match(/[\p{L}\d_$]+/gu) ?? []);
  return { literals: new IndexLiterals(indexes), words: new Set(words) };
}
