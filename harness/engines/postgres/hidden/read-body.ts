// Finds the SQL in the body of a PL/pgSQL or SQL function. libpg-query's reader of PL/pgSQL has no catalog, so it
// refuses a field of a %ROWTYPE variable and an enum in an INTO list. Like PL/pgSQL itself, this one takes all up to
// a closing word for SQL, and leaves that to the SQL parser.
import { keywordOf, tokenize, type Token } from '../../../../src/sql/scanner.js';
import { nameOf } from '../sql-words.js';

/** With neither field, its type is not known. */
export interface Variable {
  /** An expression of its type. */
  readonly sample?: string;
  /** For a record, the statement that last filled it. */
  readonly filledBy?: Statement;
}

export type Variables = ReadonlyMap<string, Variable>;

export interface Statement {
  readonly sql: string;
  readonly variables: Variables;
  /** The statements that a loop runs for each of its rows. */
  readonly forEachRow: readonly Statement[];
}

export interface Body {
  readonly statements: readonly Statement[];
  /** The function's name and its blocks' labels, which may qualify a variable. */
  readonly labels: ReadonlySet<string>;
  /** A name that is both a column's and a variable's means the column. */
  readonly prefersColumns: boolean;
}

const ENDS_A_LIST = ['end', 'else', 'elsif', 'elseif', 'when', 'exception'];
const HAS_NO_QUERY = ['raise', 'get', 'fetch', 'move', 'close', 'null', 'commit', 'rollback'];
const STARTS_A_QUERY = /^[(\s]*(?:select|with|values|table|insert|update|delete|merge|execute)\b/i;

/** Whether a condition holds for this operation, if TG_OP alone decides that. */
function holdsFor(operation: string | undefined, condition: readonly Token[]): boolean | undefined {
  const words = condition.map(({ text }) => text.toLowerCase()).filter((word) => word !== '(' && word !== ')');
  const text = words.join(' ');
  const [hasOr, hasAnd] = [words.includes('or'), words.includes('and')];
  if (operation === undefined || (hasOr && hasAnd) || /\bnot (?!in |null\b|distinct )|\bselect\b/.test(text))
    return undefined;
  const terms = text.split(/ (?:or|and) /).map((term) => {
    const [, operator = '', values] = /^tg_op (=|in|< >|! =|not in) ((?:'\w+'(?: , )?)+)$/.exec(term) ?? [];
    return values === undefined
      ? undefined
      : values.includes(`'${operation}'`) === (operator === '=' || operator === 'in');
  });
  if (terms.includes(hasOr)) return hasOr;
  return terms.includes(undefined) ? undefined : !hasOr;
}

class BodyReader {
  readonly labels = new Set<string>();
  prefersColumns = false;
  private readonly tokens: readonly Token[];
  private place = 0;

  constructor(
    private readonly source: string,
    private variables: Variables,
    private readonly operation?: string,
  ) {
    this.tokens = tokenize(source, 'postgres');
  }

  /** Adds the statements that can be reached to `found`, and says whether they always return. */
  readList(found: Statement[]): boolean {
    let returns = false;
    while (this.place < this.tokens.length && !ENDS_A_LIST.includes(this.word())) {
      returns = this.readStatement(returns ? [] : found) || returns;
    }
    return returns;
  }

  private word(ahead = 0): string {
    return keywordOf(this.tokens[this.place + ahead]);
  }

  private skips(...words: string[]): boolean {
    const isNext = words.includes(this.word());
    if (isNext) this.place++;
    return isNext;
  }

  /** The tokens up to one of these words outside parentheses, or else a semicolon. It moves past that too. */
  private upTo(...ends: string[]): Token[] {
    const start = this.place;
    for (let depth = 0; this.place < this.tokens.length; this.place++) {
      const word = this.word();
      if (depth === 0 && (word === ';' || (ends.includes(word) && this.word(-1) !== '.'))) break;
      depth += Number(word === '(' || word === '[') - Number(word === ')' || word === ']');
    }
    return this.tokens.slice(start, this.place++);
  }

  private textOf(tokens: readonly Token[]): string {
    return tokens.length === 0 ? '' : this.source.slice(tokens[0]?.start, tokens.at(-1)?.end);
  }

  private statementOf(sql: string): Statement {
    return { sql, variables: this.variables, forEachRow: [] };
  }

  private expression(tokens: readonly Token[]): Statement[] {
    return tokens.length === 0 ? [] : [this.statementOf(`select ${this.textOf(tokens)}`)];
  }

  private define(name: Token | undefined, variable: Variable = {}): void {
    this.variables = new Map(this.variables).set(nameOf(name), variable);
  }

  private fill(targets: readonly Token[], filledBy: Statement): void {
    if (targets.length === 1 && !this.variables.get(nameOf(targets[0]))?.sample) this.define(targets[0], { filledBy });
  }

  private readStatement(found: Statement[]): boolean {
    const word = this.word();
    if (/^(?:[:=]|\.|\[)$/.test(this.word(1)) && word !== '<') {
      this.upTo('=');
      found.push(...this.expression(this.upTo()));
    } else if (this.skips('#')) {
      this.prefersColumns ||= this.word(1) === 'use_column';
      this.place += 2;
    } else if (word === '<') {
      this.labels.add(nameOf(this.tokens[this.place + 2]));
      this.place += 5;
    } else if (word === 'declare' || word === 'begin') return this.readBlock(found);
    else if (this.skips('if', 'case')) return this.readBranches(found, word === 'case');
    else if (['loop', 'while', 'for', 'foreach'].includes(word)) this.readLoop(found);
    else if (this.skips('return')) return this.readReturn(found);
    else if (this.skips('perform', 'assert')) found.push(...this.expression(this.upTo()));
    else if (this.skips('exit', 'continue', 'open')) {
      this.upTo('when', 'for');
      if (this.word(-1) === 'when') found.push(...this.expression(this.upTo()));
      else if (this.word(-1) === 'for') found.push(this.statementOf(this.textOf(this.upTo())));
    } else if (HAS_NO_QUERY.includes(word)) this.upTo();
    else found.push(this.readSql());
    return false;
  }

  private readReturn(found: Statement[]): boolean {
    const goesOn = this.skips('next', 'query');
    const isQuery = this.word(-1) === 'query';
    found.push(...(isQuery ? [this.statementOf(this.textOf(this.upTo()))] : this.expression(this.upTo())));
    return !goesOn;
  }

  /** Takes out an INTO that names variables. */
  private readSql(): Statement {
    const tokens = this.upTo();
    const words = tokens.map(keywordOf);
    const into = words.findIndex(
      (word, index) => word === 'into' && !/^(?:insert|merge)$/.test(words[index - 1] ?? ''),
    );
    if (into < 0) return this.statementOf(this.textOf(tokens));
    const first = into + (words[into + 1] === 'strict' ? 2 : 1);
    let last = first;
    while (words[last + 1] === ',' || words[last + 1] === '.') last += 2;
    const statement = this.statementOf(`${this.textOf(tokens.slice(0, into))} ${this.textOf(tokens.slice(last + 1))}`);
    this.fill(tokens.slice(first, last + 1), statement);
    return statement;
  }

  private readBlock(found: Statement[]): boolean {
    const outer = this.variables;
    while (this.place < this.tokens.length && !this.skips('begin')) {
      if (!this.skips('declare')) this.readDeclaration(found);
    }
    const declared = this.variables;
    this.skips('atomic');
    let returns = this.readList(found);
    this.skips('exception');
    while (this.skips('when')) {
      this.upTo('then');
      returns = this.readList(found) && returns;
    }
    this.upTo();
    const hidden = [...outer].filter(([name, variable]) => declared.get(name) !== variable);
    this.variables = new Map([...[...this.variables].filter(([name]) => outer.has(name)), ...hidden]);
    return returns;
  }

  private readDeclaration(found: Statement[]): void {
    const name = this.tokens[this.place++];
    while (this.skips('constant', 'no', 'scroll'));
    if (this.skips('alias')) {
      this.skips('for');
      this.define(
        name,
        this.variables.get(
          this.upTo()
            .map((token) => nameOf(token) || token.text)
            .join(''),
        ),
      );
    } else if (this.skips('cursor')) {
      if (this.skips('(')) {
        while (this.word(-1) === '(' || this.word(-1) === ',')
          this.define(this.tokens[this.place++], this.typed(this.upTo(',', ')')));
      }
      this.skips('for', 'is');
      const filledBy = this.statementOf(this.textOf(this.upTo()));
      found.push(filledBy);
      this.define(name, { filledBy });
    } else {
      const variable = this.typed(this.upTo('collate', 'not', 'default', ':', '='));
      if (!['default', '=', ';'].includes(this.word(-1))) this.upTo('default', '=');
      if (this.word(-1) !== ';') found.push(...this.expression(this.upTo()));
      this.define(name, variable);
    }
  }

  private typed(type: readonly Token[]): Variable {
    const words = type.map(keywordOf);
    const percent = words.indexOf('%');
    if (percent < 0) return words.join() === 'record' ? {} : { sample: `null::${this.textOf(type)}` };
    if (percent + 2 < type.length) return {};
    if (words[percent + 1] === 'rowtype') return { sample: `null::${this.textOf(type.slice(0, percent))}` };
    const variable = this.variables.get(nameOf(type[0]));
    if (percent === 1) return variable ?? {};
    const row = (percent === 3 ? variable?.sample : undefined) ?? `null::${this.textOf(type.slice(0, percent - 2))}`;
    return { sample: `(${row}).${type[percent - 1]?.text}` };
  }

  /** Of an IF or a CASE. A trigger's branch for another operation is left out. */
  private readBranches(found: Statement[], isCase: boolean): boolean {
    const subject = isCase ? this.upTo('when') : [];
    found.push(...this.expression(subject));
    let [isDecided, allReturn] = [false, true];
    do {
      const condition = this.upTo('then');
      const whole = subject.length > 0 ? [...subject, ...tokenize('in', 'postgres'), ...condition] : condition;
      const holds: boolean | undefined = !isDecided && holdsFor(this.operation, whole);
      if (holds === undefined) found.push(...this.expression(condition));
      const returns = this.readList(holds === false ? [] : found);
      allReturn &&= returns || holds === false;
      isDecided ||= holds === true;
    } while (this.skips('elsif', 'elseif', 'when'));
    const elseReturns = this.skips('else') && this.readList(isDecided ? [] : found);
    this.upTo();
    return allReturn && (isDecided || elseReturns);
  }

  private readLoop(found: Statement[]): void {
    const kind = this.word();
    this.place++;
    const targets = kind.startsWith('for') ? this.upTo('in') : [];
    if (kind === 'foreach') this.skips('array');
    const head = kind === 'loop' ? [] : this.upTo('loop');
    const forEachRow: Statement[] = [];
    const isQuery = kind === 'for' && STARTS_A_QUERY.test(this.textOf(head));
    if (isQuery) {
      const query = { ...this.statementOf(this.textOf(head)), forEachRow };
      found.push(query);
      this.fill(targets, query);
    } else if (kind !== 'for') found.push(...this.expression(head));
    else {
      const filledBy = this.variables.get(nameOf(head[0]))?.filledBy;
      this.define(targets[0], filledBy && keywordOf(head[1]) !== '.' ? { filledBy } : { sample: 'null::integer' });
    }
    this.readList(isQuery ? forEachRow : found);
    this.upTo();
  }
}

/** `operation` is TG_OP in lower case, for a trigger. */
export function readBody(source: string, variables: Variables, operation?: string): Body {
  const reader = new BodyReader(source, variables, operation);
  const statements: Statement[] = [];
  reader.readList(statements);
  return { statements, labels: reader.labels, prefersColumns: reader.prefersColumns };
}
