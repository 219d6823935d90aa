// The parameters of HugSQL and pg-promise, which also say how their values are written.

/** `text` is written into the SQL as it is, and `name` as an identifier. */
export type Form = 'value' | 'list' | 'row' | 'rows' | 'name' | 'text';

export interface Templated {
  readonly name: string;
  readonly end: number;
  readonly form: Form;
}

const HUGSQL = /:(?:(\w+\*?):)?([a-z_](?:[\w.?!/-]*[\w?!])?)/iy;
const HUGSQL_TYPES: readonly (readonly [RegExp, Form])[] = [
  [/^v(?:alue)?$/, 'value'],
  [/^v(?:alue)?\*$/, 'list'],
  [/^t(?:uple)?$/, 'row'],
  [/^t(?:uple)?\*$/, 'rows'],
  [/^(?:i|identifier|sql|snip)\*?$/, 'text'],
];

const FILTER = ':(?:raw|alias|name|json|csv|list|value)\\b';
const PROMISE_NAMED = new RegExp(`\\$([{(<[/])\\s*([\\w$.]+)([~^#]|${FILTER})?\\s*([})>\\]/])`, 'y');
/** After a number, `~`, `^` and `#` are PostgreSQL's operators. */
const PROMISE_NUMBERED = new RegExp(`\\$(\\d+)(${FILTER})`, 'y');
const BRACKETS = ['{}', '()', '<>', '[]', '//'];
const PROMISE_FILTERS: readonly (readonly [RegExp, Form])[] = [
  [/^(?::json)?$/, 'value'],
  [/csv|list/, 'list'],
  [/~|name|alias/, 'name'],
  [/./, 'text'],
];

function matchAt(pattern: RegExp, sql: string, start: number): readonly (string | undefined)[] {
  pattern.lastIndex = start;
  return pattern.exec(sql) ?? [];
}

const formOf = (forms: typeof HUGSQL_TYPES, written: string): Form | undefined =>
  forms.find(([pattern]) => pattern.test(written))?.[1];

/** `:type:name`, or a known name that SQL would read as an expression, such as `:user-id`. */
export function hugsqlParameterAt(
  sql: string,
  start: number,
  isKnown: (name: string) => boolean,
): Templated | undefined {
  const [whole = '', type, name = ''] = matchAt(HUGSQL, sql, start);
  const form =
    type === undefined ? (/\W/.test(name) && isKnown(name) ? 'value' : undefined) : formOf(HUGSQL_TYPES, type);
  return form && { name, end: start + whole.length, form };
}

export function promiseParameterAt(sql: string, start: number): Templated | undefined {
  const [named, open, key, keyFilter, close] = matchAt(PROMISE_NAMED, sql, start);
  const [whole = '', name, filter = ''] = BRACKETS.includes(`${open}${close}`)
    ? [named, key, keyFilter]
    : matchAt(PROMISE_NUMBERED, sql, start);
  const form = formOf(PROMISE_FILTERS, filter);
  return name !== undefined && form ? { name, end: start + whole.length, form } : undefined;
}
