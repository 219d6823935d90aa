import { InputError } from '../../../src/base/errors.js';
import { spanIn, type Snippet, type Span } from '../../../src/base/source.js';
import type { Dialect } from '../../../src/catalog/catalog.js';
import type { Case, ParameterShape, ParameterValue, ScalarValue, SqlInput } from '../../model/case.js';
import { placeholdersIn, type Placeholder } from './placeholders.js';
import { quoteEscapedText, quoteName, quoteText } from './quote.js';
import { rewritten } from './rewrite.js';

/** One value in the statement: a whole parameter, or an item or field of one. */
interface Slot {
  readonly name: string;
  readonly value: ParameterValue | undefined;
  readonly span: Span;
}

/** With a single item, PostgreSQL would plan `IN` as `=`. */
const ITEMS_OF_OPEN_LIST = 2;
const CAST_TO_JSON = /^\s*(?:::|as\s)\s*jsonb?\b(?!\s*\[)/i;
const CAST_TO_ARRAY = /^\s*(?:::|as\s)\s*\w+\s*\[/i;

const isList = (value: ParameterValue | undefined): value is readonly ParameterValue[] => Array.isArray(value);
const isScalar = (value: ParameterValue): value is ScalarValue => value === null || typeof value !== 'object';
const holdsMap = (value: ParameterValue): boolean => (isList(value) ? value.some(holdsMap) : !isScalar(value));

function own<Value>(map: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** `a.b` is a key of its own, or else a path into a map or list. */
function valueNamed(values: Case['parameters'], name: string): ParameterValue | undefined {
  const step = (from: ParameterValue | undefined, key: string): ParameterValue | undefined =>
    from === undefined || isScalar(from) ? undefined : isList(from) ? from[Number(key)] : own(from, key);
  return Object.hasOwn(values, name) ? values[name] : name.split('.').reduce(step, values);
}

/** A parameter that stands for a name or a piece of SQL cannot stay open. */
function asSql({ name, value, span }: Slot, quote: (text: string) => string): string {
  const parts = isList(value) ? value : [value];
  if (parts.every((part) => typeof part === 'string' || typeof part === 'number'))
    return parts.map((part) => quote(String(part))).join(', ');
  throw new InputError(
    `the parameter "${name}" is part of the SQL. Give its text under "parameters" in the case`,
    span,
  );
}

function itemsOf({ name, value, span }: Slot, length = ITEMS_OF_OPEN_LIST): Slot[] {
  if (value === undefined) {
    return Array.from({ length }, (_, index) => ({ name: `${name}[${index + 1}]`, value, span }));
  }
  const items = isList(value) ? value : [value];
  if (items.length === 0) throw new InputError(`the list for the parameter "${name}" needs at least one value`, span);
  return items.map((item, index) => ({ name: `${name}[${index + 1}]`, value: item, span }));
}

/** As in pgTyped, a field that a map leaves out is null. */
function fieldsOf({ name, value, span }: Slot, fields: readonly string[]): Slot[] {
  if (value !== undefined && (isScalar(value) || isList(value))) {
    throw new InputError(`the parameter "${name}" must be a map with the keys ${fields.join(', ')}`, span);
  }
  return fields.map((field) => ({ name: `${name}.${field}`, value: value && (own(value, field) ?? null), span }));
}

/** A list or map that is one value becomes JSON text, unless it is meant as an array. */
function asOneValue(slot: Slot, following: string): Slot {
  const { value } = slot;
  if (value === undefined || isScalar(value)) return slot;
  const isArray = isList(value) && (holdsMap(value) ? CAST_TO_ARRAY.test(following) : !CAST_TO_JSON.test(following));
  return isArray ? slot : { ...slot, value: JSON.stringify(value) };
}

function expanded(
  slot: Slot,
  { list, isSlice, form, width }: Placeholder,
  shape: ParameterShape | undefined,
  write: (slot: Slot) => string,
): string {
  const inBrackets = (texts: readonly string[]): string => `(${texts.join(', ')})`;
  if (form === 'name' || form === 'text') return asSql(slot, form === 'name' ? quoteName : String);
  if (form === 'list') return itemsOf(slot).map(write).join(', ');
  if (form === 'row' || form === 'rows') {
    const rows = form === 'row' ? [slot] : itemsOf(slot);
    return rows.map((row) => inBrackets(itemsOf(row, width).map(write))).join(', ');
  }
  const fields = shape?.fields;
  if (fields) {
    const rows = (shape.isList ? itemsOf(slot) : [slot]).map((row) => inBrackets(fieldsOf(row, fields).map(write)));
    return shape.isList && list === 'bare' ? inBrackets(rows) : rows.join(', ');
  }
  const item = (one: Slot): string => (isList(one.value) ? inBrackets(itemsOf(one).map(write)) : write(one));
  if (list === 'bare' || shape?.isList) return inBrackets(itemsOf(slot).map(item));
  return list && (isSlice || isList(slot.value)) ? itemsOf(slot).map(item).join(', ') : write(slot);
}

type Fill = (write: (slot: Slot) => string) => Snippet;

/** Gives what replaces each parameter, in whatever form it is written, by what `write` gives for each of its values. */
function fillerOf({ sql, shapes }: SqlInput, values: Case['parameters'], dialect: Dialect): Fill {
  const isKnown = (name: string): boolean => Object.hasOwn(values, name) || own(shapes, name) !== undefined;
  const { placeholders, edits } = placeholdersIn(sql.text, dialect, isKnown);
  const gap = (neighbour = ''): string => (/[\w'"]/.test(neighbour) ? ' ' : '');
  return (write) => {
    const filled = placeholders.map((placeholder) => {
      const { name, start, end } = placeholder;
      const slot = { name, value: valueNamed(values, name), span: spanIn(sql, start, end - start) };
      const text = expanded(slot, placeholder, own(shapes, name), (one) => write(asOneValue(one, sql.text.slice(end))));
      return { start, end, text: gap(sql.text[start - 1]) + text + gap(sql.text[end]) };
    });
    return rewritten(
      sql,
      [...filled, ...edits].sort((a, b) => a.start - b.start),
    );
  };
}

/** PostgreSQL's text for an array, which takes its type from where it stands. */
function arrayText(value: ParameterValue): string {
  if (isList(value)) return `{${value.map(arrayText).join(',')}}`;
  if (isScalar(value) && typeof value !== 'string') return String(value);
  return `"${(typeof value === 'string' ? value : JSON.stringify(value)).replace(/["\\]/g, '\\$&')}"`;
}

function literalOf(value: ParameterValue, dialect: Dialect, arraysAsText: boolean): string {
  if (isList(value)) {
    if (arraysAsText) return quoteText(arrayText(value));
    const items = value.map((item) => literalOf(item, dialect, false)).join(', ');
    return dialect === 'postgres' ? `array[${items}]` : `array(${items})`;
  }
  if (!isScalar(value)) return literalOf(JSON.stringify(value), dialect, arraysAsText);
  if (typeof value === 'string') return dialect === 'postgres' ? quoteText(value) : quoteEscapedText(value);
  if (typeof value !== 'number') return String(value);
  if (!Number.isFinite(value)) return `cast('${value}' as real)`;
  // After a minus sign, a bare negative number would start a comment.
  return value < 0 ? `(${value})` : String(value);
}

export interface OpenParameter {
  /** The key under which a case would give its value, or for a part of it `ids[1]` or `user.name`. */
  readonly name: string;
  /** Where it first stands. */
  readonly span: Span;
}

export interface Filled {
  readonly sql: Snippet;
  /** The parameters that have no value. They stand in `sql` as `$1`, `$2` and so on, in this order. */
  readonly open: readonly OpenParameter[];
}

/** Numbered parameters come first, so that `$2` is still `$2` in the plan. */
function openParameters(fill: Fill): OpenParameter[] {
  const open = new Map<string, OpenParameter>();
  fill(({ name, value, span }) => {
    if (value === undefined && !open.has(name)) open.set(name, { name, span });
    return '';
  });
  const rank = ({ name }: OpenParameter): number => Number.parseInt(name) || Number.MAX_SAFE_INTEGER;
  return [...open.values()].sort((a, b) => rank(a) - rank(b));
}

/** Writes each parameter as its value, so that an engine plans for that value. */
export function withParameters(
  input: SqlInput,
  values: Case['parameters'],
  dialect: Dialect,
  arraysAsText = false,
): Filled {
  const fill = fillerOf(input, values, dialect);
  const open = openParameters(fill);
  const numbers = new Map(open.map(({ name }, index) => [name, index + 1]));
  const sql = fill(({ name, value }) =>
    value === undefined ? `$${numbers.get(name)}` : literalOf(value, dialect, arraysAsText),
  );
  return { sql, open };
}

/** For an engine that binds values itself: each becomes `$1`, `$2` and so on. Those with no value are in `open`. */
export function withNumberedParameters(
  input: SqlInput,
  values: Case['parameters'],
  dialect: Dialect,
  bindsArrays = false,
): Filled & { readonly parameters: Readonly<Record<string, ScalarValue>> } {
  const numbers = new Map<string, number>();
  const parameters: Record<string, ScalarValue> = {};
  const fill = fillerOf(input, values, dialect);
  const sql = fill(({ name, value = null }) => {
    if (!isScalar(value) && !bindsArrays) return literalOf(value, dialect, dialect === 'postgres');
    const number = numbers.get(name) ?? numbers.size + 1;
    numbers.set(name, number);
    parameters[number] = isScalar(value) ? value : arrayText(value);
    return `$${number}`;
  });
  return { sql, parameters, open: openParameters(fill) };
}

/** The values as a driver sends them, with no type: `1042` then also suits a text column. Absent when none is a number. */
export function withNumbersAsText(values: Case['parameters']): Case['parameters'] | undefined {
  const asText = (value: ParameterValue): ParameterValue => (typeof value === 'number' ? String(value) : value);
  if (
    !Object.values(values)
      .flat()
      .some((value) => typeof value === 'number')
  )
    return undefined;
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, isList(value) ? value.map(asText) : asText(value)]),
  );
}
