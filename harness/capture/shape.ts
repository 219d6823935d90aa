import type { Node, ScanToken } from 'libpg-query';
import { at } from '../../src/base/collections.js';
import { nodesUnder } from './parse-tree.js';
import type { ValueRoles } from './value-roles.js';

export interface Piece {
  /** Empty for a parameter. */
  readonly text: string;
  readonly isSpaced: boolean;
  /** The same for each use of one parameter. */
  readonly parameter?: object;
  /** For a parameter: nothing beside it is sure to give it a type. */
  readonly mayNeedCast?: boolean;
  readonly startsColumn?: boolean;
}

/** A statement with no comment, and no value but the literals of indexes. */
export type Shape = readonly Piece[];

/** By parameter. */
export type Casts = ReadonlyMap<object, string>;

/** By the byte at which a value starts, the literal that stands for it. */
type Kept = ReadonlyMap<number, string>;

/** The scanner has no name for some kinds of string. */
const isString = ({ text, tokenName }: ScanToken): boolean => tokenName === 'SCONST' || /^(?:u&|[bx])'/i.test(text);
const VALUE = /^(?:-|\.?\d.*|true|false|null)$/i;
const CLAUSES = new Set(
  'from where group having window order limit union intersect except set values returning'.split(' '),
);
const JOIN_STARTS = new Set(['join', 'inner', 'left', 'right', 'full', 'cross', 'natural']);

const wordOf = (piece: Piece | undefined): string =>
  piece && /^["']/.test(piece.text) ? piece.text : (piece?.text.toLowerCase() ?? '');
const symbol = (text: string, isSpaced = false): Piece => ({ text, isSpaced });

/** One object for each parameter: a constant has its own, and so has each number. Twins share one. */
function parametersOf(tokens: readonly ScanToken[], { twins }: ValueRoles): (token: ScanToken) => object {
  const keyOf = ({ tokenName, text, start }: ScanToken): string => (tokenName === 'PARAM' ? text : String(start));
  const keys = new Map(tokens.map((token) => [token.start, keyOf(token)]));
  const merged = new Map<string | undefined, string | undefined>();
  const rootOf = (key: string | undefined): string | undefined => (merged.has(key) ? rootOf(merged.get(key)) : key);
  for (const pair of twins) {
    const [first, second] = pair.map((start) => rootOf(keys.get(start)));
    if (first !== second) merged.set(second, first);
  }
  const parameters = new Map<string | undefined, object>();
  return (token) => {
    const key = rootOf(keyOf(token));
    return parameters.get(key) ?? parameters.set(key, {}).get(key) ?? {};
  };
}

/** pg_stat_statements leaves the constants of a GROUP BY in, which tells what `extract($1 from …)` took. */
function fieldOfTwin(start: number, tokens: readonly ScanToken[], { twins, syntax }: ValueRoles): string | undefined {
  const twin = twins.find((pair) => pair.includes(start) && pair.some((one) => syntax.has(one)));
  return tokens.find((token) => token.start !== start && twin?.includes(token.start))?.text;
}

/** A string becomes a parameter unless it is known to be syntax, so that none is left in by oversight. */
function withoutValues(tokens: readonly ScanToken[], statement: Node, roles: ValueRoles, kept: Kept): Piece[] {
  const parameterOf = parametersOf(tokens, roles);
  const columns = new Set(nodesUnder('ColumnRef', statement).map(({ location }) => location));
  const pieces: (Piece & { readonly start?: number })[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = at(tokens, index);
    const { text, start } = token;
    const isSpaced = index > 0 && at(tokens, index - 1).end < start;
    const isData = isString(token) ? !roles.syntax.has(start) : roles.data.has(start) && VALUE.test(text);
    const field = roles.extractFields.has(start) ? fieldOfTwin(start, tokens, roles) : undefined;
    if (field !== undefined || (!isData && token.tokenName !== 'PARAM')) {
      pieces.push({ text: field ?? text, start, isSpaced, startsColumn: columns.has(start) });
      continue;
    }
    // A negative number starts at its sign, and takes in any brackets before its digits.
    let brackets = 0;
    for (; ['-', '('].includes(at(tokens, index).text); index++) brackets += Number(at(tokens, index).text === '(');
    index += brackets + (tokens[index + 1]?.text.toLowerCase() === 'uescape' ? 2 : 0);
    const literal = kept.get(start);
    const parameter =
      literal === undefined
        ? { text: '', isSpaced, parameter: parameterOf(token), mayNeedCast: !roles.typed.has(start) }
        : symbol(literal, isSpaced);
    const typeStart = roles.typeBefore.get(start);
    if (typeStart !== undefined) {
      // `interval $1` is no SQL, and `$1::interval` is.
      const [first, ...rest] = pieces.splice(pieces.findLastIndex((piece) => piece.start === typeStart));
      pieces.push(
        { ...parameter, isSpaced: first?.isSpaced ?? true },
        symbol('::'),
        symbol(first?.text ?? ''),
        ...rest,
      );
    } else if (roles.extractFields.has(start)) {
      // Nor is `extract($1 from x)`, but the function behind it takes any field.
      const [name] = pieces.splice(-2);
      pieces.push(
        symbol('pg_catalog.extract', name?.isSpaced),
        symbol('('),
        { ...parameter, mayNeedCast: false },
        symbol(','),
      );
      index++;
    } else pieces.push(parameter);
  }
  return pieces;
}

/** The same for two statements that differ only in values, layout and the case of their words. */
export const shapeKey = (shape: Shape): string =>
  shape.map((piece) => (piece.parameter ? '$' : wordOf(piece))).join(' ');

const depthStep = (piece: Piece): number =>
  Number(['(', '['].includes(piece.text)) - Number([')', ']'].includes(piece.text));

/** The items from `start` up to the bracket that closes their list. Rows end at the first that no comma follows. */
function itemsFrom(pieces: Shape, start: number, areRows: boolean): { items: Shape[]; end: number } {
  const items: Shape[] = [];
  let [from, end, depth] = [start, start, 0];
  for (; end < pieces.length; end++) {
    const piece = at(pieces, end);
    if (depth === 0 && piece.text === ',') {
      items.push(pieces.slice(from, end));
      from = end + 1;
    } else if (depth === 0 && (depthStep(piece) < 0 || (areRows && end > from))) break;
    depth += depthStep(piece);
  }
  return { items: [...items, pieces.slice(from, end)], end };
}

/** How many items a list of values that starts after this piece is given. With one, IN would be planned as `=`. */
function listLengthAfter(pieces: Shape, index: number): number | undefined {
  const [before, word, next] = [-1, 0, 1].map((step) => wordOf(pieces[index + step]));
  if (word === 'values' && next === '(') return before === '(' || before === '' ? 2 : 1;
  return (before === 'in' && word === '(') || (before === 'array' && word === '[') ? 2 : undefined;
}

/** How long a list is depends on the values of one call, so each gets the same length. */
function withFixedLists(pieces: Shape): Shape {
  const fixed: Piece[] = [];
  for (let index = 0; index < pieces.length; index++) {
    fixed.push(at(pieces, index));
    const length = listLengthAfter(pieces, index);
    if (length === undefined) continue;
    const { items, end } = itemsFrom(pieces, index + 1, wordOf(pieces[index]) === 'values');
    const first = withFixedLists(at(items, 0));
    const isValue = (item: Shape): boolean =>
      item.every((piece) => !piece.startsColumn && !['select', 'values'].includes(wordOf(piece)));
    // The rows of an INSERT may differ in where they say DEFAULT, which is no matter to its plan.
    const isUniform = length === 1 || items.every((item) => shapeKey(withFixedLists(item)) === shapeKey(first));
    if (!first.some(({ parameter }) => parameter) || !items.every(isValue) || !isUniform) continue;
    const second = first.map((piece, place) => ({
      ...piece,
      isSpaced: place === 0 || piece.isSpaced,
      parameter: piece.parameter && {},
    }));
    fixed.push(...first, ...(length === 2 ? [symbol(','), ...second] : []));
    index = end - 1;
  }
  return fixed;
}

/** `tokens` are those of the statement, without comments. */
export const shapeOf = (tokens: readonly ScanToken[], statement: Node, roles: ValueRoles, kept: Kept): Shape =>
  withFixedLists(withoutValues(tokens, statement, roles, kept));

function startsLine(shape: Shape, index: number): boolean {
  const [before = '', word = '', next] = [-1, 0, 1].map((step) => wordOf(shape[index + step]));
  if (JOIN_STARTS.has(word)) return !JOIN_STARTS.has(before) && before !== 'outer' && (word === 'join' || next !== '(');
  return (
    (CLAUSES.has(word) && !['delete', 'distinct', 'within', 'default', 'as'].includes(before)) ||
    (word === 'on' && next === 'conflict')
  );
}

export interface Printed {
  readonly sql: string;
  /** Where each piece starts in `sql`. */
  readonly offsets: readonly number[];
  /** `$1` is the first. */
  readonly parameters: readonly object[];
}

/** One clause a line. */
export function printShape(shape: Shape, casts: Casts = new Map()): Printed {
  const numbers = new Map<object, number>();
  const offsets: number[] = [];
  let [sql, depth, last] = ['', 0, ''];
  shape.forEach((piece, index) => {
    const { parameter } = piece;
    if (parameter && !numbers.has(parameter)) numbers.set(parameter, numbers.size + 1);
    const cast = parameter && casts.get(parameter);
    const text = parameter ? `$${numbers.get(parameter)}${cast ? `::${cast}` : ''}` : piece.text;
    if (piece.isSpaced && index > 0) sql += depth === 0 && startsLine(shape, index) ? '\n' : ' ';
    else if (/[\p{L}\d_]$/u.test(last) && /^[\p{L}\d_$]/u.test(text)) sql += ' ';
    offsets.push(sql.length);
    sql += last = text;
    depth += depthStep(piece);
  });
  return { sql, offsets, parameters: [...numbers.keys()] };
}
