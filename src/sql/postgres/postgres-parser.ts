import type { CreateTableAsStmt, Node } from 'libpg-query';
import type { ParseStatement } from '../fragments.js';
import type { Statement } from '../syntax.js';
import { loadPostgresGrammar, namesIn, type PostgresReading, type RawParse } from './grammar.js';
import { relationName } from './lower-from.js';
import { lowerSubquery } from './lower-query.js';

export async function loadPostgresParser(): Promise<ParseStatement> {
  const grammar = await loadPostgresGrammar();
  return (snippet, prefix) => lowerStatement(grammar(snippet, prefix));
}

function onlyStatement({ statements: [first, second], reading }: RawParse): Node {
  if (!first?.stmt) throw reading.error('expected a query, but there is none', 0);
  if (second)
    throw reading.error('expected one statement, but there are several', reading.offsetOf(second.stmt_location));
  return first.stmt;
}

function lowerStatement(parse: RawParse): Statement {
  const { reading } = parse;
  const node = onlyStatement(parse);
  if ('SelectStmt' in node) return { query: lowerSubquery(node, reading) };
  if ('CreateTableAsStmt' in node && node.CreateTableAsStmt.objtype === 'OBJECT_MATVIEW') {
    return lowerView(node.CreateTableAsStmt, reading);
  }
  const at = reading.offsetOf(parse.statements[0]?.stmt_location);
  const command = /^(create\s+)?\w+/i.exec(reading.snippet.text.slice(at))?.[0].toUpperCase();
  const write = /^(Insert|Update|Delete|Merge)/.exec(Object.keys(node).join())?.[0].toUpperCase();
  throw reading.error(`${write ?? command} is not supported: a case is a query or a CREATE MATERIALIZED VIEW`, at);
}

/** Storage options and WITH NO DATA do not change the view's plan. */
function lowerView({ query, into }: CreateTableAsStmt, reading: PostgresReading): Statement {
  const name = relationName(into?.rel ?? {})
    .join('.')
    .replace(/^public\./, '');
  return { query: lowerSubquery(query, reading), view: { name, columns: namesIn(into?.colNames) } };
}
