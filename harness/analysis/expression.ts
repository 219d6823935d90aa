import { at } from '../../src/base/collections.js';
import { partsOf, tokensOf, type Token } from './tokens.js';

export interface ColumnReference {
  /** The table or alias that qualifies it, without quotes. */
  readonly relation?: string;
  readonly name: string;
}

export interface Call {
  /** In lower case. */
  readonly name: string;
  readonly whole: Expression;
  readonly arguments: readonly Expression[];
}

export interface Comparison {
  /** In upper case, such as `=`, `= ANY` or `IS NOT NULL`. */
  readonly operator: string;
  readonly left: Expression;
  /** Empty after `IS NULL` and its kin. */
  readonly right: Expression;
}

const COMPARES = /^(?:=|<>|!=|<=?|>=?|<=>|!?~~?\*?|~[<>]=?~|@>|<@|&&|@@|\?[|&]?|%|<%|%>|\^@|is|in|i?like|between)$/i;
const CONTINUES = /^(?:not|null|true|false|distinct|from|any|all)$/i;
const EQUALITY = /^(?:=|<=>|IS NOT DISTINCT FROM)(?: ANY)?$/;

const bareName = (parts: readonly string[]): string => (parts.at(-1) ?? '').replace(/#\d+L?$/, '');
const isWord = (word: string) => (token: Token) => token.kind === 'keyword' && token.text.toLowerCase() === word;

/** An item of a plan's attribute, such as a condition or a sort key. It is read once, and only as far as it is asked. */
export class Expression {
  private known?: Map<string, unknown>;
  private readTokens?: readonly Token[];
  private readBare?: string;

  constructor(readonly text: string) {}

  get columns(): readonly ColumnReference[] {
    return this.once('columns', () =>
      this.tokensOfKind('column').map(({ text }) => {
        const parts = partsOf(text);
        return { relation: parts.at(-2)?.replace(/^"|"$/g, ''), name: bareName(parts) };
      }),
    );
  }

  /** Of its columns, each once. */
  get names(): readonly string[] {
    return this.once('names', () => [...new Set(this.columns.map(({ name }) => name))]);
  }

  /** Without the qualifiers and suffixes that come and go as other parts of the plan change. */
  get bare(): string {
    return (this.readBare ??= this.renamed(bareName));
  }

  /** What is left of a condition that was moved through a projection, which renames its columns. */
  get outline(): string {
    return this.once('outline', () => this.renamed(() => '_'));
  }

  /** The same text for `b = a` and `a = b`, with or without qualifiers. */
  get unordered(): string {
    return this.once('unordered', () => new Expression(this.bare).withSidesSorted);
  }

  get withSidesSorted(): string {
    const { operator, left, right } = this.comparison ?? {};
    const isPlain = operator === '=' && left?.tokens.length === 1 && right?.tokens.length === 1;
    return isPlain ? [left.text, right.text].sort().join(' = ') : this.text;
  }

  /** The built-in engine writes a column's type after a colon. */
  get untyped(): Expression {
    const [colon, type] = this.tokens.slice(-2);
    return colon?.text === ':' && type?.kind === 'type' ? this.slice(0, -2) : this;
  }

  /** The name after a last AS. */
  get alias(): string | undefined {
    const [as, name] = this.untyped.tokens.slice(-2);
    return as?.text === 'AS' && as.depth === 0 ? name?.text : undefined;
  }

  get hasLiteral(): boolean {
    return this.tokens.some(({ kind }) => kind === 'literal' || kind === 'parameter');
  }

  /** The numbers of its parameters. */
  get parameters(): number[] {
    return this.tokensOfKind('parameter').map(({ text }) => Number(text.slice(1)));
  }

  get hasParameter(): boolean {
    return this.parameters.length > 0;
  }

  get isColumn(): boolean {
    return this.inner.tokens.length === 1 && this.columns.length === 1;
  }

  /** The subplans that it runs, as in `SubPlan 1` or `hashed SubPlan 2`. */
  get subplans(): string[] {
    return this.tokensOfKind('subplan').map(({ text }) => text);
  }

  /** Whether it takes a column by its position, like DuckDB's `#0`. */
  get isPositional(): boolean {
    return this.tokens.some(({ text, end }) => text === '#' && /[\d[]/.test(this.text[end] ?? ''));
  }

  has(keyword: string): boolean {
    return this.tokens.some(isWord(keyword));
  }

  /** At any depth, the outer ones first. A cast is none. */
  get calls(): readonly Call[] {
    return this.once('calls', () =>
      this.tokens.flatMap(({ kind, text, depth }, index) => {
        if (kind !== 'call') return [];
        let close = index + 2;
        while (close < this.tokens.length && at(this.tokens, close).depth > depth) close++;
        const inside = this.slice(index + 2, close);
        return {
          name: text.toLowerCase(),
          whole: this.slice(index, close + 1),
          arguments: inside.splitAt(({ text }) => text === ','),
        };
      }),
    );
  }

  /** Without the brackets around all of it. */
  get inner(): Expression {
    const { tokens } = this;
    const isEnclosed =
      tokens[0]?.text === '(' && tokens.length > 2 && tokens.slice(1, -1).every(({ depth }) => depth > 0);
    return isEnclosed ? this.once('inner', () => this.slice(1, -1).inner) : this;
  }

  /** What a cast at its end is applied to, and to which type. */
  get cast(): { readonly operand: Expression; readonly type: string } | undefined {
    const { inner } = this;
    const [colons, type] = inner.tokens.slice(-2);
    const isWhole =
      colons?.text === '::' &&
      inner.tokens.slice(0, -2).filter(({ depth, text }) => depth === 0 && !'()'.includes(text)).length <= 1;
    return isWhole && type ? { operand: inner.slice(0, -2).inner, type: type.text } : undefined;
  }

  /** The parts between its outermost ORs, and between its outermost ANDs. Just itself, where it has none. */
  get disjuncts(): readonly Expression[] {
    return this.once('disjuncts', () => this.inner.splitAt(isWord('or')));
  }

  get conjuncts(): readonly Expression[] {
    return this.disjuncts.length > 1 || this.has('between') ? [this.inner] : this.inner.splitAt(isWord('and'));
  }

  /** Its outermost operator, if that compares. */
  get comparison(): Comparison | undefined {
    return this.once('comparison', () => {
      const { inner } = this;
      if (this.disjuncts.length > 1) return undefined;
      const compares = ({ kind, text, depth }: Token): boolean =>
        depth === 0 && kind !== 'column' && COMPARES.test(text);
      // A remainder binds more tightly than what compares it.
      const found = inner.tokens.filter(compares);
      const first = inner.tokens.findIndex((token) => token === (found.find(({ text }) => text !== '%') ?? found[0]));
      if (first <= 0) return undefined;
      let last = first;
      while (
        CONTINUES.test(inner.tokens[last + 1]?.text ?? '') &&
        (/^is$/i.test(at(inner.tokens, first).text) || /^a/i.test(at(inner.tokens, last + 1).text))
      )
        last++;
      const operator = inner.tokens.slice(first, last + 1).map(({ text }) => text.toUpperCase());
      return { operator: operator.join(' '), left: inner.slice(0, first).inner, right: inner.slice(last + 1).inner };
    });
  }

  get isEquality(): boolean {
    return this.tokens.length > 0 && EQUALITY.test(this.comparison?.operator ?? '');
  }

  /** Its text with each column replaced. A column is given as its dotted parts. */
  renamed(replace: (parts: readonly string[]) => string): string {
    let [text, done] = ['', 0];
    for (const { start, end, text: name } of this.tokensOfKind('column')) {
      text += this.text.slice(done, start) + replace(partsOf(name));
      done = end;
    }
    return text + this.text.slice(done);
  }

  private get tokens(): readonly Token[] {
    return (this.readTokens ??= tokensOf(this.text));
  }

  private tokensOfKind(kind: Token['kind']): Token[] {
    return this.tokens.filter((token) => token.kind === kind);
  }

  /** Of some of its tokens, which are not read again. */
  private slice(from: number, to?: number): Expression {
    const tokens = this.tokens.slice(from, to);
    const { start: offset = 0, depth: level = 0 } = tokens[0] ?? {};
    const part = new Expression(this.text.slice(offset, tokens.at(-1)?.end ?? 0));
    part.readTokens = tokens.map(({ kind, text, start, end, depth }) => ({
      kind,
      text,
      start: start - offset,
      end: end - offset,
      depth: depth - level,
    }));
    return part;
  }

  private splitAt(isSeparator: (token: Token) => boolean): Expression[] {
    const places = this.tokens.flatMap((token, index) => (token.depth === 0 && isSeparator(token) ? index : []));
    if (places.length === 0) return this.tokens.length > 0 ? [this] : [];
    return [...places, this.tokens.length].map((end, index) => this.slice((places[index - 1] ?? -1) + 1, end).inner);
  }

  private once<T>(key: string, derive: () => T): T {
    this.known ??= new Map();
    if (!this.known.has(key)) this.known.set(key, derive());
    return this.known.get(key) as T;
  }
}
