import type { Node, RawStmt, ScanToken } from 'libpg-query';
import { partition } from '../../src/base/collections.js';
import { isPlannable, namesIn, type PostgresLibrary } from '../../src/sql/postgres/grammar.js';
import { callSiteIn } from './call-site.js';
import type { BoundValue, IndexLiterals } from './index-literals.js';
import { idOf, lookupColumnsOf, sourcesOf } from './naming.js';
import { nodeAs, nodesUnder } from './parse-tree.js';
import { shapeKey, shapeOf, type Shape } from './shape.js';
import { valueRolesIn } from './value-roles.js';

/** A statement with a plan, on the application's tables. */
export interface Statement {
  readonly id: string;
  readonly shape: Shape;
  readonly callSite?: string;
  /** Every column that it names. */
  readonly columns: readonly string[];
  /** Those of its WHERE. */
  readonly lookup: readonly string[];
  /** It holds an index's literal where the source hid the value. */
  readonly isAssumed: boolean;
  /** The bytes at which its constants that are syntax start, such as that of `ORDER BY 2`. */
  readonly syntax: readonly number[];
}

/** Why a statement is no case, and a name for it that holds no value. */
export interface Omission {
  readonly reason: 'planless' | 'system' | 'unreadable' | 'refused';
  readonly name?: string;
}

const isComment = ({ tokenName }: ScanToken): boolean => tokenName.endsWith('_COMMENT');

/** The query of a PREPARE or a cursor is planned like any other. `after` is the word that precedes it. */
function plannedPartOf(statement: Node | undefined): { statement: Node; after?: string } | undefined {
  const [prepare, cursor] = [nodeAs('PrepareStmt', statement), nodeAs('DeclareCursorStmt', statement)];
  if (prepare?.query && !prepare.name?.startsWith('planlock')) return { statement: prepare.query, after: 'as' };
  if (cursor?.query) return { statement: cursor.query, after: 'for' };
  const isPlanned = statement && isPlannable(statement) && !nodeAs('SelectStmt', statement)?.intoClause;
  return isPlanned ? { statement } : undefined;
}

function statementIn(
  { stmt }: RawStmt,
  tokens: readonly ScanToken[],
  literals: IndexLiterals,
  bound: BoundValue,
): Statement | Omission {
  const [comments, code] = partition(tokens, isComment);
  const words = code.filter(({ text }) => text !== ';');
  const planned = plannedPartOf(stmt);
  if (!planned) return { reason: 'planless', name: words[0]?.text.toUpperCase() };
  const { statement, after } = planned;
  const [table] = sourcesOf(statement);
  if (table === undefined) return { reason: 'system' };
  const first = after === undefined ? 0 : words.findIndex(({ text }) => text.toLowerCase() === after) + 1;
  const roles = valueRolesIn(statement);
  const { texts, isAssumed } = literals.keptIn(statement, bound);
  const shape = shapeOf(words.slice(first), statement, roles, texts);
  return {
    id: idOf(statement, table, shapeKey(shape)),
    shape,
    callSite: callSiteIn(comments.map(({ text }) => text)),
    columns: nodesUnder('ColumnRef', statement)
      .flatMap(({ fields }) => namesIn(fields?.slice(-1)))
      .filter(Boolean),
    lookup: lookupColumnsOf(statement),
    isAssumed,
    syntax: [...roles.syntax],
  };
}

/** What becomes of each statement in the text. */
export function statementsIn(
  text: string,
  parser: PostgresLibrary,
  literals: IndexLiterals,
  bound: BoundValue,
): (Statement | Omission)[] {
  // The parser's library fails on a control character, even in a string. A space keeps each offset.
  const sql = text.replace(/(?![\t\n\r])(?=\p{ASCII})\p{Cc}/gu, ' ');
  try {
    const { stmts = [] } = parser.parseSync(sql);
    const { tokens } = parser.scanSync(sql);
    let next = 0;
    return stmts.map((raw, index) => {
      // The comments before a statement are its own, and the last one also has those after it.
      const end = index === stmts.length - 1 ? Infinity : (raw.stmt_location ?? 0) + (raw.stmt_len ?? 0);
      const first = next;
      while ((tokens[next]?.start ?? Infinity) < end) next++;
      return statementIn(raw, tokens.slice(first, next), literals, bound);
    });
  } catch (error) {
    if (parser.hasSqlDetails(error) || error instanceof RangeError) return [{ reason: 'unreadable' }];
    throw error;
  }
}
