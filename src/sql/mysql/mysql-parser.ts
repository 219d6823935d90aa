import type { ParseStatement } from '../fragments.js';
import type { Statement } from '../syntax.js';
import { readPieces } from './brackets.js';
import { loadMysqlGrammar, MysqlReading } from './grammar.js';
import { lowerAlias } from './lower-from.js';
import { lowerQuery } from './lower-query.js';
import { cutAt, sliceOf, spells, textOf, type Piece, type Run } from './pieces.js';

export async function loadMysqlParser(dialect: MysqlReading['dialect']): Promise<ParseStatement> {
  const grammar = await loadMysqlGrammar();
  return (snippet, prefix) => {
    const reading = new MysqlReading(snippet, dialect, grammar);
    const before = (prefix.toLowerCase().match(/\w+/g) ?? []).map((text): Piece => ({
      kind: 'word',
      at: 0,
      text,
      spelled: text,
    }));
    const [statement, next] = cutAt({ at: 0, pieces: [...before, ...readPieces(reading)] }, ';');
    if (next?.pieces.length) throw reading.error('expected one statement, but there are several', next.at);
    return lowerStatement(statement, reading);
  };
}

function lowerStatement(run: Run, reading: MysqlReading): Statement {
  const { pieces } = run;
  if (!spells(pieces, 0, 'create materialized view')) return { query: lowerQuery(run, reading) };
  const nameAt = spells(pieces, 3, 'if not exists') ? 6 : 3;
  const name = pieces[nameAt];
  if (!name || textOf(pieces[nameAt + 1]) !== 'as') throw reading.error('expected name AS query', (name ?? run).at);
  const view = name.kind === 'name' ? { name: name.parts.join('.'), columns: [] } : lowerAlias(name, reading);
  return { query: lowerQuery(sliceOf(run, nameAt + 2), reading), view };
}
