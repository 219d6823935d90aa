import type { Dialect } from '../../../src/catalog/catalog.js';
import { keywordOf, tokenize, type Token } from '../../../src/sql/scanner.js';
import type { Edit } from './rewrite.js';
import { hugsqlParameterAt, promiseParameterAt, type Form, type Templated } from './templated-parameters.js';

export interface Placeholder {
  /** The key under which a case gives its value. `?` and `%s` count from 1. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** `bare` stands for a whole list, as in `IN :ids`. `item` is inside the brackets of `IN (…)`. */
  readonly list?: 'bare' | 'item';
  /** It is known to stand for several values, even with none given. */
  readonly isSlice?: boolean;
  readonly form?: Form;
  /** For a row: how many columns the brackets before it name. */
  readonly width?: number;
}

export interface Placeholders {
  readonly placeholders: readonly Placeholder[];
  /** What else a driver or generator would rewrite: `sqlc.embed(t)`, and the escapes `??` and `%%`. */
  readonly edits: readonly Edit[];
}

/** The words that an operand follows. After any other, `?` and `%` are operators. */
const BEFORE_OPERAND = new Set(
  `select distinct all where having on and or not in like ilike rlike regexp to escape between symmetric case when then
  else by limit offset first next from for placing both leading trailing zone interval returning values using array rows
  range groups variadic div mod`.split(/\s+/),
);

const SQLC_MACROS = new Set(['arg', 'narg', 'slice']);

interface Found {
  readonly name: string;
  /** In tokens. */
  readonly length: number;
  readonly isSlice?: boolean;
  readonly form?: Form;
}

class Finder {
  private readonly placeholders: Placeholder[] = [];
  private readonly edits: Edit[] = [];
  private readonly escapes: Edit[] = [];
  /** The signs that were used for parameters. Only then is a doubled one an escape. */
  private readonly signs = new Set<string>();
  /** The index of each bracket that is open. */
  private readonly brackets: number[] = [];
  private positions = 0;

  constructor(
    private readonly sql: string,
    private readonly tokens: readonly Token[],
    private readonly dialect: Dialect,
    private readonly hasValue: (name: string) => boolean,
  ) {}

  find(): Placeholders {
    for (let index = 0; index < this.tokens.length;) index += this.read(index);
    const escapes = this.escapes.filter(({ text }) => this.signs.has(text));
    return { placeholders: this.placeholders, edits: [...this.edits, ...escapes] };
  }

  /** Returns how many tokens it took. */
  private read(index: number): number {
    const sign = this.keyword(index);
    const found = this.templatedAt(index) ?? this.placeholderAt(index);
    if (found) {
      const { length, ...rest } = found;
      const width = found.form?.startsWith('row') ? this.widthBefore(index) : undefined;
      this.signs.add(sign);
      this.placeholders.push({ ...rest, ...this.range(index, length), list: this.listAt(index, length), width });
      return length;
    }
    if (this.sqlcMacroAt(index) === 'embed') {
      const length = this.keyword(index + 5) === '.' ? 8 : 6;
      const table = this.tokens.slice(index + 4, index + length - 1).map(({ text }) => text);
      this.edits.push({ ...this.range(index, length), text: `${table.join('')}.*` });
      return length;
    }
    if ((sign === '?' || sign === '%') && this.joined(index + 1) === sign) {
      this.escapes.push({ ...this.range(index, 2), text: sign });
      return 2;
    }
    if (['(', '[', '{'].includes(sign)) this.brackets.push(index);
    if ([')', ']', '}'].includes(sign)) this.brackets.pop();
    return 1;
  }

  private templatedAt(index: number): Found | undefined {
    const found = this.templateAt(index);
    if (!found) return undefined;
    let length = 1;
    while ((this.tokens[index + length]?.start ?? Infinity) < found.end) length++;
    return { name: found.name, length, form: found.form };
  }

  private templateAt(index: number): Templated | undefined {
    const [sign, start = 0] = [this.keyword(index), this.tokens[index]?.start];
    if (sign === ':') {
      const found = hugsqlParameterAt(this.sql, start, this.hasValue);
      return found && this.colonStartsName(index, found.name) ? found : undefined;
    }
    // Spark has variables of the same form, and `a[$1:name]` is a slice.
    if (sign !== '$' || this.dialect !== 'postgres') return undefined;
    const isSlice = this.keyword(index - 1) === '[' && this.keyword(index - 2) !== 'array';
    return isSlice && this.joined(index + 2) === ':' ? undefined : promiseParameterAt(this.sql, start);
  }

  /** As in `(a, b) VALUES …`, `(a, b) = …` and `(a, b) IN (…)`. */
  private widthBefore(index: number): number | undefined {
    let place = index - 1;
    while (['(', '=', '<', '>', 'in', 'not', 'values'].includes(this.keyword(place))) place--;
    if (this.keyword(place) !== ')') return undefined;
    let width = 1;
    for (let depth = 1; depth > 0 && place-- > 0;) {
      const sign = this.keyword(place);
      depth += Number(sign === ')') - Number(sign === '(');
      if (sign === ',' && depth === 1) width++;
    }
    return width;
  }

  private placeholderAt(index: number): Found | undefined {
    const next = this.joined(index + 1) ?? '';
    const word = next !== '' && this.tokens[index + 1]?.kind === 'word' ? next : undefined;
    switch (this.keyword(index)) {
      case '$':
        return word || /^\d+$/.test(next) ? { name: next, length: 2 } : undefined;
      case ':':
        return word && this.colonStartsName(index, word) ? this.withRequiredMark(index, word) : undefined;
      case '@':
        return word && this.atStartsName(index, word) ? { name: word, length: 2 } : undefined;
      case '?':
        if (!this.questionMarkIsOperand(index)) return undefined;
        return /^\d+$/.test(next) ? { name: next, length: 2 } : { name: String(++this.positions), length: 1 };
      case '%':
        return this.followsOperand(index) ? undefined : this.pythonPlaceholder(index);
      case 'sqlc':
        return this.sqlcPlaceholder(index);
      default:
        return undefined;
    }
  }

  /** A colon that is joined to what precedes it belongs to a cast, a slice, a struct or an alias. */
  private colonStartsName(index: number, name: string): boolean {
    const before = this.tokens[index - 1];
    if (before && this.joined(index) && (before.kind !== 'symbol' || ':)]'.includes(before.text))) return false;
    const open = this.brackets.at(-1) ?? -1;
    if (this.hasValue(name) || !['[', '{'].includes(this.keyword(open))) return true;
    return !this.followsOperand(open === index - 1 ? open : index);
  }

  /** pgTyped's `:name!`, as opposed to `:name!=1`. */
  private withRequiredMark(index: number, name: string): Found {
    const isMarked = this.joined(index + 2) === '!' && !['=', '~'].includes(this.joined(index + 3) ?? '');
    return { name, length: isMarked ? 3 : 2 };
  }

  /** Not the end of `<@`, `@@` or `^@`, nor a variable of MySQL's. */
  private atStartsName(index: number, name: string): boolean {
    const isJoined = this.joined(index) !== undefined;
    if (isJoined && (['<', '@', '^'].includes(this.keyword(index - 1)) || this.followsOperand(index))) return false;
    return this.dialect !== 'mysql' || this.hasValue(name);
  }

  /** Only PostgreSQL has operators with a `?`, such as jsonb's `?`, `?|`, `?&` and `@?`. */
  private questionMarkIsOperand(index: number): boolean {
    if (this.dialect !== 'postgres') return true;
    if (this.followsOperand(index) || (this.joined(index) && ['@', '^'].includes(this.keyword(index - 1))))
      return false;
    const endsOperator = ['-', '|', '&'].includes(this.joined(index + 1) ?? '') && this.joined(index + 2) !== '|';
    const isMinus = this.joined(index + 1) === '-' && this.joined(index + 2) !== undefined;
    // A column may be called `first` or `zone`, but no string follows a parameter.
    return (!endsOperator || isMinus) && this.tokens[index + 1]?.kind !== 'string';
  }

  private pythonPlaceholder(index: number): Found | undefined {
    const [first, name, close, last] = [1, 2, 3, 4].map((step) => this.joined(index + step));
    if (first === 's') return { name: String(++this.positions), length: 2 };
    return first === '(' && name && close === ')' && last === 's' ? { name, length: 5 } : undefined;
  }

  private sqlcPlaceholder(index: number): Found | undefined {
    const macro = this.sqlcMacroAt(index);
    const name = this.tokens[index + 4];
    if (!name || !SQLC_MACROS.has(macro) || this.keyword(index + 5) !== ')') return undefined;
    return { name: name.kind === 'word' ? name.text : name.text.slice(1, -1), length: 6, isSlice: macro === 'slice' };
  }

  private sqlcMacroAt(index: number): string {
    const isCall = this.keyword(index) === 'sqlc' && this.keyword(index + 1) === '.' && this.keyword(index + 3) === '(';
    return isCall ? this.keyword(index + 2) : '';
  }

  private listAt(index: number, length: number): Placeholder['list'] {
    const open = this.brackets.at(-1) ?? -1;
    if (this.keyword(index - 1) === 'in') return this.keyword(open - 1) === 'position' ? undefined : 'bare';
    const isAlone = ['(', ','].includes(this.keyword(index - 1)) && [')', ','].includes(this.keyword(index + length));
    return isAlone && this.keyword(open - 1) === 'in' ? 'item' : undefined;
  }

  private followsOperand(index: number): boolean {
    const before = this.tokens[index - 1];
    if (!before || before.kind === 'hint') return false;
    if (this.placeholders.at(-1)?.end === before.end) return true;
    if (before.kind === 'symbol') return ')]}'.includes(before.text);
    return !BEFORE_OPERAND.has(keywordOf(before)) || this.keyword(index - 2) === '.';
  }

  /** The token's text, if no space comes before it. */
  private joined(index: number): string | undefined {
    const token = this.tokens[index];
    return token && token.start === this.tokens[index - 1]?.end ? token.text : undefined;
  }

  private keyword(index: number): string {
    return keywordOf(this.tokens[index]);
  }

  private range(index: number, length: number): { start: number; end: number } {
    const taken = this.tokens.slice(index, index + length);
    return { start: taken[0]?.start ?? 0, end: taken.at(-1)?.end ?? 0 };
  }
}

/** Finds the parameters of every usual driver and generator. Where a form is also SQL, as `a[:n]` is, a value decides. */
export function placeholdersIn(sql: string, dialect: Dialect, hasValue: (name: string) => boolean): Placeholders {
  return new Finder(sql, tokenize(sql, dialect), dialect, hasValue).find();
}
