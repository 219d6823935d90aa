import { at } from '../base/collections.js';
import { InputError, LimitError } from '../base/errors.js';
import { snippetOf, type Snippet, type Source } from '../base/source.js';
import type { Dialect } from '../catalog/catalog.js';
import { keywordOf, Scanner, tokenize, withPlainSpaces, type Token } from './scanner.js';

interface Statement {
  /** At least one. Comments and the closing semicolon are not among them. */
  readonly tokens: readonly Token[];
  /** The comments between the statement before and this one. */
  readonly comments: readonly Token[];
}

interface ScriptReader {
  /** Statements are handed over one by one, so that a dump with its data never has all its tokens in memory. */
  statement(statement: Statement): void;
  /** Whether a comment starts a new statement even though no semicolon closed the last. */
  readonly isHeading?: (comment: Token) => boolean;
  /** Else the script is a schema, and the queries that sqlc lets it hold are left out. */
  readonly wantsQueries?: boolean;
}

export const SQLC_HEADING = /^--\s*name\s*:.*\s:(?:one|many|exec\w*|batch\w*|copyfrom)\s*$/m;

const MAX_STATEMENT_TOKENS = 2_000_000;
/** As goose, sql-migrate, dbmate, node-pg-migrate, tern, MyBatis and Play mark the halves of a migration. */
const UP_SECTION = /^--[\s-]*(?:(?:\+goose\s+|\+migrate\s+|migrate:)up\b|up\s+migration|!ups\b)/i;
const DOWN_SECTION =
  /^--[\s-]*(?:(?:\+goose\s+|\+migrate\s+|migrate:)down\b|down\s+migration\W*$|create above \/ drop below|\/\/\s*@undo\b|!downs\b)/i;
/** Marks the down half only after an up half. Elsewhere it is prose. */
const WORDY_DOWN_SECTION = /^--[\s-]*down\s+migration/i;
/** goose, sql-migrate, Drizzle and Liquibase end a statement here, with or without a semicolon. */
const STATEMENT_END = /^--(?:\s*\+\w+\s+StatementEnd|> statement-breakpoint|\s*changeset\s+\S+:\S)/i;
const PSQL_INCLUDE = /^(?:i|ir|include|include_relative)\s/;
const STATEMENT_STARTS = new Set(['select', 'with', 'values', 'table', '(', 'create', 'insert', 'update', 'delete']);
const AWAITS_QUERY = new Set(['union', 'intersect', 'except', 'as', 'from', 'join', 'in', ',']);

/** Splits as psql and the mysql client do. It leaves out their own commands, and the down half of a migration. */
class Splitter {
  private readonly scanner: Scanner;
  private tokens: Token[] = [];
  private leading: Token[] = [];
  /** Those since the last token. */
  private comments: Token[] = [];
  private parentheses = 0;
  private blocks = 0;
  private delimiter = ';';
  private section: 'start of up' | 'up' | 'down' | undefined;

  constructor(
    private readonly source: Source,
    private readonly dialect: Dialect,
    private readonly reader: ScriptReader,
  ) {
    this.scanner = new Scanner(source.text, dialect);
  }

  split(): readonly Token[] {
    for (let token = this.scanner.next(); token; token = this.scanner.next()) {
      if (token.kind === 'unclosed') throw this.error(token, `this ${unclosedName(token)} is never closed`);
      if (token.kind === 'comment') this.addComment(token);
      else if (!this.skipClientCommand(token) && !this.closeAtDelimiter(token)) this.add(token);
    }
    if (this.blocks > 0) throw this.error(at(this.tokens, 0), 'the BEGIN ATOMIC in this statement has no END');
    this.close();
    return this.comments;
  }

  private addComment(comment: Token): void {
    const { text } = comment;
    const isUp = UP_SECTION.test(text);
    const followsUpHalf = this.section === 'up' || (this.section === 'start of up' && this.tokens.length > 0);
    const isDown = DOWN_SECTION.test(text) || (followsUpHalf && WORDY_DOWN_SECTION.test(text));
    if (isUp || isDown || STATEMENT_END.test(text)) this.close();
    if (isUp || isDown) this.section = isUp ? 'start of up' : 'down';
    this.comments.push(comment);
  }

  private skipClientCommand(token: Token): boolean {
    if (this.tokens.length > 0) return false;
    if (this.dialect === 'mysql' && keywordOf(token) === 'delimiter') {
      this.delimiter = this.scanner.restOfLine().trim() || ';';
      return true;
    }
    if (token.text !== '\\') return false;
    if (PSQL_INCLUDE.test(this.scanner.restOfLine())) {
      throw this.error(token, 'psql includes are not followed: list that file under "schema" in the config instead');
    }
    return true;
  }

  private closeAtDelimiter(token: Token): boolean {
    const { delimiter, source } = this;
    // A delimiter such as $$ can be the tail of a word.
    const isTail = token.kind === 'word' && token.text.endsWith(delimiter);
    const start = isTail ? token.end - delimiter.length : token.start;
    if (!source.text.startsWith(delimiter, start) || this.holdsStatements()) return false;
    if (start > token.start) this.add({ ...token, text: source.text.slice(token.start, start), end: start });
    this.scanner.offset = start + delimiter.length;
    if (this.keyword(0) === 'copy' && this.tokens.some((word) => keywordOf(word) === 'stdin')) this.skipCopyData();
    this.close();
    return true;
  }

  private holdsStatements(): boolean {
    return this.blocks > 0 || (this.parentheses > 0 && (this.keyword(1) === 'rule' || this.keyword(3) === 'rule'));
  }

  private skipCopyData(): void {
    const end = this.source.text.indexOf('\n\\.', this.scanner.offset);
    this.scanner.offset = end < 0 ? this.source.text.length : end + 3;
    this.tokens = [];
  }

  private add(token: Token): void {
    const keyword = keywordOf(token);
    if (this.tokens.length > 0 && this.followsHeading(keyword)) this.close();
    if (this.tokens.length === 0) this.leading = this.comments;
    if (this.comments.length > 0 || this.tokens.length === 0) this.comments = [];
    if (keyword === '(') this.parentheses++;
    else if (keyword === ')') this.parentheses--;
    else if (keyword === 'atomic' && this.keyword(-1) === 'begin') this.blocks++;
    else if (this.blocks > 0 && keyword === 'case') this.blocks++;
    else if (this.blocks > 0 && keyword === 'end') this.blocks--;
    if (this.tokens.push(token) > MAX_STATEMENT_TOKENS) {
      const message = `this statement has more words and symbols than the limit of ${MAX_STATEMENT_TOKENS}`;
      throw new LimitError(message, { source: this.source, offset: at(this.tokens, 0).start });
    }
  }

  private followsHeading(keyword: string): boolean {
    const { isHeading } = this.reader;
    if (!isHeading || !this.comments.some(isHeading) || !STATEMENT_STARTS.has(keyword)) return false;
    const isQuantified = ['all', 'distinct'].includes(this.keyword(-1));
    return this.parentheses === 0 && !AWAITS_QUERY.has(this.keyword(isQuantified ? -2 : -1));
  }

  private close(): void {
    if (this.tokens.length > 0 && this.section !== 'down' && (this.reader.wantsQueries || !this.isSqlcQuery())) {
      this.section &&= 'up';
      this.reader.statement({ tokens: this.tokens, comments: this.leading });
    }
    this.tokens = [];
    this.parentheses = this.blocks = 0;
  }

  private isSqlcQuery(): boolean {
    return !['create', 'alter'].includes(this.keyword(0)) && this.leading.some(({ text }) => SQLC_HEADING.test(text));
  }

  private keyword(index: number): string {
    return keywordOf(this.tokens.at(index));
  }

  private error(token: Token, message: string): InputError {
    return new InputError(message, { source: this.source, offset: token.start, length: 1 });
  }
}

const unclosedName = (token: Token): string => (token.text.startsWith('/*') ? 'comment' : 'quote');

/** Returns the comments after the last statement. */
export function scanScript(source: Source, dialect: Dialect, reader: ScriptReader): readonly Token[] {
  return new Splitter(source, dialect, reader).split();
}

/** The text from the first of the tokens to the last. */
export function snippetOver(source: Source, tokens: readonly Token[], dialect: Dialect): Snippet {
  const snippet = snippetOf(source, at(tokens, 0).start, at(tokens, tokens.length - 1).end);
  return { ...snippet, text: withPlainSpaces(snippet.text, dialect) };
}

/** Each statement, without the comments before it or its closing semicolon. */
export function splitStatements(source: Source, dialect: Dialect, wantsQueries = false): Snippet[] {
  const snippets: Snippet[] = [];
  scanScript(source, dialect, {
    wantsQueries,
    statement: ({ tokens }) => snippets.push(snippetOver(source, tokens, dialect)),
  });
  return snippets;
}

/** The same for two texts that differ only in layout, comments and the case of unquoted words. */
export function normalizedSql(text: string, dialect: Dialect): string {
  const tokens = [...tokenize(text, dialect)];
  while (tokens.at(-1)?.text === ';') tokens.pop();
  return tokens.map((token) => keywordOf(token) || token.text).join(' ');
}
