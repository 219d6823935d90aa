import { keywordOf, tokenize, type Token } from '../scanner.js';
import type { Syntax } from '../syntax.js';
import type { MysqlReading } from './grammar.js';
import { GRAMMAR_WORDS, RESERVED } from './keywords.js';
import { numberSyntax, stringValue } from './literals.js';
import type { Piece } from './pieces.js';

const OPERATOR = /<=>|<>|<=|>=|<<|>>|!=|==|\|\||&&|->|::|[^]/y;
const PARAMETER = /:[A-Za-z_]\w*|\$\d+|\?/y;
const STRING_PREFIX = /^([xbn]|_\w+)$/i;
const QUERY_STARTS: ReadonlySet<string> = new Set(['select', 'with', 'values']);

const SYNONYMS: Readonly<Record<MysqlReading['dialect'], Readonly<Record<string, string>>>> = {
  spark: { '!=': '<>', '==': '=', '!': 'not' },
  mysql: { '!=': '<>', '||': 'or', '&&': 'and' },
};

const isIdentifier = ({ kind }: Token): boolean => kind === 'word' || kind === 'quoted';

const spelling = ({ kind, text }: Token): string =>
  kind === 'quoted' ? text.slice(1, -1).replaceAll('``', '`') : text;

/** Turns tokens into flat pieces: whole operators, dotted names, and literals with every digit and escape read. */
export class Lexer {
  private readonly tokens: readonly Token[];
  private index = 0;
  private questionMarks = 0;

  constructor(private readonly reading: MysqlReading) {
    // A hint changes no rows.
    this.tokens = tokenize(reading.snippet.text, reading.dialect).filter((token) => token.kind !== 'hint');
  }

  next(): Piece | undefined {
    const token = this.tokens[this.index++];
    if (!token) return undefined;
    switch (token.kind) {
      case 'word':
      case 'quoted':
        return this.name(token);
      case 'string':
        return value(this.string(token));
      case 'number':
        return value(this.number(token));
      case 'symbol':
        return this.symbol(token);
      default:
        throw this.reading.error('this quote or comment is never closed', token.start);
    }
  }

  private name(first: Token): Piece {
    const { tokens, reading } = this;
    const at = first.start;
    const afterAs = keywordOf(tokens[this.index - 2]) === 'as' && !QUERY_STARTS.has(keywordOf(first));
    const names = [spelling(first)];
    while (keywordOf(tokens[this.index]) === '.') {
      const part = tokens[this.index + 1];
      this.index += 2;
      if (keywordOf(part) === '*')
        return value({ kind: 'star', at, qualifier: names.map((name) => name.toLowerCase()) });
      if (!part || !isIdentifier(part)) throw reading.error('expected a name after the dot', part?.start ?? at);
      names.push(spelling(part));
    }
    const spelled = names.at(-1) ?? '';
    const text = spelled.toLowerCase();
    if (names.length > 1 || first.kind === 'quoted' || afterAs) {
      return { kind: 'name', at, parts: names.map((name) => name.toLowerCase()), spelled };
    }
    if (this.touching(first)?.kind === 'string' && STRING_PREFIX.test(text)) {
      throw reading.unsupported(`a string with the prefix ${spelled}`, at);
    }
    if (text === 'null') return value({ kind: 'null', at });
    if (text === 'true' || text === 'false') return value({ kind: 'boolean', at, value: text === 'true' });
    return { kind: 'word', at, text, spelled };
  }

  /** Strings side by side are one. */
  private string(first: Token): Syntax {
    let text = stringValue(first, this.reading);
    for (let next = this.tokens[this.index]; next?.kind === 'string'; next = this.tokens[++this.index]) {
      text += stringValue(next, this.reading);
    }
    return { kind: 'string', at: first.start, value: text };
  }

  private number(token: Token): Syntax {
    const next = this.touching(token);
    const word = next?.kind === 'word' ? keywordOf(next) : '';
    const hasSuffix = word !== '' && !GRAMMAR_WORDS.has(word) && !RESERVED.has(word);
    if (hasSuffix) this.index++;
    return numberSyntax(token, hasSuffix && next ? next.text : '', this.reading);
  }

  private symbol({ start: at }: Token): Piece {
    const parameter = this.take(PARAMETER, at);
    if (parameter) {
      return value({
        kind: 'parameter',
        at,
        name: parameter === '?' ? String(++this.questionMarks) : parameter.slice(1),
      });
    }
    const text = this.take(OPERATOR, at) ?? '';
    return { kind: 'symbol', at, text: SYNONYMS[this.reading.dialect][text] ?? text };
  }

  /** Matches the text at an offset, and skips the tokens that the match covers. */
  private take(pattern: RegExp, at: number): string | undefined {
    pattern.lastIndex = at;
    const text = pattern.exec(this.reading.snippet.text)?.[0];
    while (text && (this.tokens[this.index]?.start ?? Infinity) < at + text.length) this.index++;
    return text;
  }

  private touching({ end }: Token): Token | undefined {
    const next = this.tokens[this.index];
    return next?.start === end ? next : undefined;
  }
}

const value = (syntax: Syntax): Piece => ({ kind: 'value', at: syntax.at, syntax });
