import type { Dialect } from '../catalog/catalog.js';

type TokenKind =
  | 'word'
  /** An identifier in double quotes or backticks. */
  | 'quoted'
  | 'string'
  | 'number'
  /** One character of punctuation or of an operator. */
  | 'symbol'
  | 'comment'
  /** A comment that starts with `+`, which engines read. */
  | 'hint'
  /** A quote or comment that the text never closes. */
  | 'unclosed';

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const SPACE = /\s*/y;
const WORD = /(?:[A-Za-z_]|[^\s\p{ASCII}])(?:[\w$]|[^\s\p{ASCII}])*/uy;
const NUMBER = /0x[\da-f]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const DOLLAR_TAG = /\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$/y;
const MYSQL_LINE_COMMENT = /#|--(?=\s|$)/y;
const MYSQL_VERSION_GUARD = /\/\*!\d*/y;

/** Reads SQL only as far as its quotes and comments, which is enough to split, compare and skim statements. */
export class Scanner {
  offset = 0;
  private inVersionGuard = false;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {}

  next(): Token | undefined {
    const start = this.endOf(SPACE, this.offset) ?? this.offset;
    if (start >= this.text.length) return undefined;
    const [kind, end] = this.word(start) ?? this.comment(start) ?? this.quote(start) ?? this.numberOrSymbol(start);
    this.offset = end ?? this.text.length;
    return { kind: end === undefined ? 'unclosed' : kind, text: this.text.slice(start, end), start, end: this.offset };
  }

  /** Consumes the rest of the current line. */
  restOfLine(): string {
    const start = this.offset;
    this.offset = this.lineEnd(start);
    return this.text.slice(start, this.offset);
  }

  /** Not the letter that gives a string its kind, as in `E'…'`. */
  private word(start: number): Lexeme | undefined {
    const end = this.endOf(WORD, start);
    return end === undefined || (end === start + 1 && this.quote(start)) ? undefined : ['word', end];
  }

  private comment(start: number): Lexeme | undefined {
    const { text, dialect } = this;
    const toLineEnd = dialect === 'mysql' ? this.endOf(MYSQL_LINE_COMMENT, start) : text.startsWith('--', start);
    if (toLineEnd) return ['comment', this.lineEnd(start)];
    const guard = dialect === 'mysql' ? this.versionGuard(start) : undefined;
    if (guard) return guard;
    if (!text.startsWith('/*', start)) return undefined;
    return [text[start + 2] === '+' ? 'hint' : 'comment', this.blockCommentEnd(start)];
  }

  /** MySQL runs what a comment that starts with `!` holds, so only its two ends are comments. */
  private versionGuard(start: number): Lexeme | undefined {
    const closes = this.inVersionGuard && this.text.startsWith('*/', start);
    const end = closes ? start + 2 : this.endOf(MYSQL_VERSION_GUARD, start);
    if (end === undefined) return undefined;
    this.inVersionGuard = !closes;
    return ['comment', end];
  }

  private blockCommentEnd(start: number): number | undefined {
    let depth = 1;
    for (let offset = start + 2; offset < this.text.length; offset++) {
      if (this.text.startsWith('*/', offset)) {
        if (--depth === 0) return offset + 2;
        offset++;
      } else if (this.dialect !== 'mysql' && this.text.startsWith('/*', offset)) {
        depth++;
        offset++;
      }
    }
    return undefined;
  }

  private quote(start: number): Lexeme | undefined {
    const first = this.text[start];
    const postgres = this.dialect === 'postgres';
    if (first === "'") return ['string', this.quoteEnd(start, !postgres)];
    if (first === '"') return [postgres ? 'quoted' : 'string', this.quoteEnd(start, !postgres)];
    if (first === '`' && !postgres) return ['quoted', this.quoteEnd(start, false)];
    if (first === '$' && this.dialect !== 'mysql') return this.dollarQuote(start);
    if (this.text[start + 1] !== "'") return undefined;
    const prefix = first?.toLowerCase();
    if (prefix === 'e' && postgres) return ['string', this.quoteEnd(start + 1, true)];
    return prefix === 'r' && this.dialect === 'spark' ? ['string', this.quoteEnd(start + 1, false)] : undefined;
  }

  private quoteEnd(start: number, backslashEscapes: boolean): number | undefined {
    const { text } = this;
    for (let offset = start + 1; offset < text.length; offset++) {
      if (text[offset] === '\\' && backslashEscapes) offset++;
      else if (text[offset] === text[start] && text[++offset] !== text[start]) return offset;
    }
    return undefined;
  }

  private dollarQuote(start: number): Lexeme | undefined {
    const bodyStart = this.endOf(DOLLAR_TAG, start);
    if (bodyStart === undefined) return undefined;
    const tag = this.text.slice(start, bodyStart);
    const bodyEnd = this.text.indexOf(tag, bodyStart);
    return ['string', bodyEnd < 0 ? undefined : bodyEnd + tag.length];
  }

  private numberOrSymbol(start: number): Lexeme {
    const numberEnd = this.endOf(NUMBER, start);
    return numberEnd === undefined ? ['symbol', start + 1] : ['number', numberEnd];
  }

  private endOf(pattern: RegExp, start: number): number | undefined {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }

  private lineEnd(start: number): number {
    const end = this.text.indexOf('\n', start);
    return end < 0 ? this.text.length : end;
  }
}

/** Without an end, it is never closed. */
type Lexeme = readonly [kind: TokenKind, end: number | undefined];

/** One statement is read by several steps in a row. */
let last: { readonly text: string; readonly dialect: Dialect; readonly tokens: readonly Token[] } | undefined;

/** Every token but the comments. */
export function tokenize(text: string, dialect: Dialect): readonly Token[] {
  if (last?.text === text && last.dialect === dialect) return last.tokens;
  const scanner = new Scanner(text, dialect);
  const tokens: Token[] = [];
  for (let token = scanner.next(); token; token = scanner.next()) if (token.kind !== 'comment') tokens.push(token);
  last = { text, dialect, tokens };
  return tokens;
}

const UNUSUAL_SPACE = /[^\S \t\n]/g;

/** Text pasted from a web page has no-break spaces between its words, which a parser would take for letters. */
export function withPlainSpaces(text: string, dialect: Dialect): string {
  if (text.search(UNUSUAL_SPACE) < 0) return text;
  const tokens = tokenize(text, dialect);
  const gapBefore = (index: number): string =>
    text.slice(tokens[index - 1]?.end, tokens[index]?.start).replace(UNUSUAL_SPACE, ' ');
  return tokens.map((token, index) => gapBefore(index) + token.text).join('') + gapBefore(tokens.length);
}

/** A word in lower case, or a symbol. Anything else, such as a string that spells a keyword, gives nothing. */
export function keywordOf(token: Token | undefined): string {
  return token?.kind === 'word' || token?.kind === 'symbol' ? token.text.toLowerCase() : '';
}
