import { castSyntax } from '../make-syntax.js';
import type { MysqlReading } from './grammar.js';
import { readInterval } from './intervals.js';
import { namesFunction, UNSUPPORTED_PHRASES } from './keywords.js';
import { Lexer } from './lexer.js';
import { partsOf, spells, textOf, valueOf, type Call, type Group, type Piece, type Pieces } from './pieces.js';

/** The snippet as nested pieces, in which each call, CASE, typed literal and pair of parentheses is one piece. */
export function readPieces(reading: MysqlReading): Pieces {
  return readUntil(undefined, new Lexer(reading), reading);
}

function readUntil(opener: Piece | undefined, lexer: Lexer, reading: MysqlReading): Pieces {
  const closer = opener && (textOf(opener) === '(' ? ')' : 'end');
  const pieces: Piece[] = [];
  for (let piece = lexer.next(); piece; piece = lexer.next()) {
    const { at } = piece;
    const text = textOf(piece);
    if (text === closer) return fold(pieces, reading);
    if (text === ')') throw opener ? reading.error('this CASE has no END', opener.at) : reading.syntaxError(piece);
    const inside =
      text === '(' || text === 'case' ? reading.nested(at, () => readUntil(piece, lexer, reading)) : undefined;
    pieces.push(inside ? { kind: text === '(' ? 'group' : 'case', at, pieces: inside } : piece);
  }
  if (opener)
    throw reading.error(closer === ')' ? 'this parenthesis is never closed' : 'this CASE has no END', opener.at);
  return fold(pieces, reading);
}

/** A piece made of those from an index on, and how many of them it takes. */
export type Folded = readonly [piece: Piece, taken: number];

function fold(pieces: Pieces, reading: MysqlReading): Pieces {
  refuseUnsupported(pieces, reading);
  const called = foldWith(pieces, readCall);
  return foldWith(
    called,
    (all, index) => readTyped(all, index) ?? readValues(all, index) ?? readInterval(all, index, reading),
  );
}

function foldWith(pieces: Pieces, read: (pieces: Pieces, index: number) => Folded | undefined): Pieces {
  const folded: Piece[] = [];
  for (let index = 0, piece = pieces[0]; piece; piece = pieces[index]) {
    const [next, taken] = read(pieces, index) ?? [piece, 1];
    folded.push(next);
    index += taken;
  }
  return folded;
}

const UNSUPPORTED_STARTS = new Set(UNSUPPORTED_PHRASES.map((phrase) => phrase.split(' ')[0]));

function refuseUnsupported(pieces: Pieces, reading: MysqlReading): void {
  pieces.forEach((piece, index) => {
    const text = textOf(piece);
    if (text === '[') throw reading.unsupported('a subscript', piece.at);
    if (text === '::') throw reading.unsupported('the :: spelling of CAST', piece.at);
    if (text === '@') throw reading.unsupported('a session variable', piece.at);
    const phrase = UNSUPPORTED_STARTS.has(text) && UNSUPPORTED_PHRASES.find((words) => spells(pieces, index, words));
    if (phrase) throw reading.unsupported(phrase.toUpperCase(), piece.at);
  });
}

function isCalled(name: Piece, args: Group, before: Piece | undefined): boolean {
  if (name.kind !== 'word') return name.kind === 'name';
  if (name.text === 'all') return /^[<>=]+$|like$/.test(textOf(before));
  return name.text === 'mod' ? args.pieces.some((piece) => textOf(piece) === ',') : namesFunction(name.text);
}

/** `name(…) [FILTER (…)] [OVER …]`. An alias with column names looks the same, and so does GROUPING SETS. */
function readCall(pieces: Pieces, start: number): Folded | undefined {
  const isSets = textOf(pieces[start]) === 'grouping' && textOf(pieces[start + 1]) === 'sets';
  let index = isSets ? start + 1 : start;
  const [name, args] = [pieces[index], pieces[index + 1]];
  if (!name || args?.kind !== 'group' || !isCalled(name, args, pieces[start - 1])) return undefined;
  let call: Call = {
    kind: 'call',
    at: name.at,
    name: isSets ? 'grouping sets' : (partsOf(name) ?? []).join('.'),
    pieces: args.pieces,
  };
  index += 2;
  const filter = pieces[index + 1];
  if (textOf(pieces[index]) === 'filter' && filter?.kind === 'group') [call, index] = [{ ...call, filter }, index + 2];
  const over = pieces[index + 1];
  if (textOf(pieces[index]) === 'over' && over) [call, index] = [{ ...call, over }, index + 2];
  return [call, index - start];
}

const LITERAL_TYPES: ReadonlySet<string> = new Set(['date', 'time', 'timestamp', 'timestamp_ntz', 'timestamp_ltz']);

function readTyped(pieces: Pieces, index: number): Folded | undefined {
  const [type, text] = [pieces[index], valueOf(pieces[index + 1])];
  if (!type || text?.kind !== 'string' || !LITERAL_TYPES.has(textOf(type))) return undefined;
  return [{ kind: 'value', at: type.at, syntax: castSyntax(text, textOf(type), type.at) }, 2];
}

/** VALUES and its rows, which Spark allows in FROM without parentheses around them. */
function readValues(pieces: Pieces, start: number): Folded | undefined {
  const keyword = pieces[start];
  if (keyword?.kind !== 'word' || keyword.text !== 'values') return undefined;
  const rows: Piece[] = [];
  for (let index = start + 1, row = pieces[index]; row && isRow(row); row = pieces[(index += 2)]) {
    rows.push(row);
    if (textOf(pieces[index + 1]) !== ',') break;
  }
  return rows.length > 0 ? [{ kind: 'values', at: keyword.at, rows }, 2 * rows.length] : undefined;
}

const isRow = (piece: Piece): boolean =>
  piece.kind === 'group' || piece.kind === 'value' || (piece.kind === 'call' && piece.name === 'row');
