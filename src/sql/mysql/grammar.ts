import type { InputError } from '../../base/errors.js';
import type { Snippet } from '../../base/source.js';
import { SnippetPass } from '../snippet-pass.js';
import type { Located } from '../syntax.js';

// The part of node-sql-parser's tree that a skeleton can produce. Its own declarations leave these nodes out or loose.

export type RawExpr =
  | { readonly type: 'column_ref'; readonly column: string }
  | { readonly type: 'unary_expr'; readonly operator: string; readonly expr: RawExpr }
  | { readonly type: 'binary_expr'; readonly operator: string; readonly left: RawExpr; readonly right: RawExpr }
  | { readonly type: 'expr_list'; readonly value: readonly RawExpr[] };

export interface RawTable {
  readonly table: string;
  readonly as?: string | null;
  readonly join?: string;
  readonly on?: RawExpr | null;
  readonly using?: readonly { readonly value: string }[];
}

export interface RawSelect {
  readonly type?: string;
  readonly distinct?: string | null;
  readonly columns: readonly { readonly expr: RawExpr; readonly as?: string | null }[];
  readonly from?: readonly RawTable[] | null;
  readonly where?: RawExpr | null;
  readonly groupby?: { readonly columns: readonly RawExpr[] } | null;
  readonly having?: RawExpr | null;
}

/** Gives the tree, or the offset in the text at which it stops making sense. */
type MysqlGrammar = (text: string) => RawSelect | number;

export async function loadMysqlGrammar(): Promise<MysqlGrammar> {
  const { default: library } = await import('node-sql-parser/build/mysql.js');
  const parser = new library.Parser();
  return (text) => {
    try {
      const tree = parser.astify(text) as unknown as RawSelect;
      // It takes `select = x` for an assignment to a variable.
      return tree.type === 'select' ? tree : text.indexOf(' ') + 1;
    } catch (error) {
      const { location } = error as { location?: { start: { offset: number } } };
      if (error instanceof RangeError) throw error;
      // What its actions refuse comes without a place.
      return location?.start.offset ?? 0;
    }
  };
}

const TOKEN = /`[^`\n]{0,60}`|'[^'\n]{0,60}'|[\p{L}\p{N}_.]+|[<>=!|&-]+|\S/uy;

export class MysqlReading extends SnippetPass {
  constructor(
    snippet: Snippet,
    readonly dialect: 'spark' | 'mysql',
    readonly grammar: MysqlGrammar,
  ) {
    super(snippet);
  }

  syntaxError({ at }: Located, where: 'at or near' | 'after' = 'at or near'): InputError {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(this.snippet.text)?.[0];
    return this.error(token === undefined ? 'syntax error at end of input' : `syntax error ${where} "${token}"`, at);
  }
}
