import { castSyntax, infix } from '../make-syntax.js';
import type { Syntax } from '../syntax.js';
import type { Folded } from './brackets.js';
import type { MysqlReading } from './grammar.js';
import { lowerExpression } from './lower-expression.js';
import { textOf, valueOf, type IntervalPiece, type Piece, type Pieces } from './pieces.js';

const UNIT = /^(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?$/;
const COMPOUND_UNIT = /^(to|(year|day|hour|minute|second)_(month|hour|minute|second|microsecond))$/;
const ARITHMETIC = /^[-+*/%]$/;

const unitOf = (piece: Piece | undefined): string | undefined => UNIT.exec(textOf(piece))?.[1];

/** Where an amount ends: operands, joined by arithmetic. */
function amountEnd(pieces: Pieces, start: number): number {
  let index = start;
  do {
    while (ARITHMETIC.test(textOf(pieces[index]))) index++;
    index++;
  } while (ARITHMETIC.test(textOf(pieces[index])));
  return index;
}

/** `INTERVAL amount unit`, then any more `number unit`; or `INTERVAL '3 days'`. */
export function readInterval(pieces: Pieces, start: number, reading: MysqlReading): Folded | undefined {
  const keyword = pieces[start];
  if (keyword?.kind !== 'word' || keyword.text !== 'interval') return undefined;
  const { at } = keyword;
  const text = valueOf(pieces[start + 1]);
  const parts: { amount: Pieces; unit: string }[] = [];
  let index = start + 1;
  do {
    const end = text?.kind === 'string' ? index + 1 : amountEnd(pieces, index);
    const unit = unitOf(pieces[end]);
    const compound = pieces[unit ? end + 1 : end];
    if (COMPOUND_UNIT.test(textOf(compound))) throw reading.unsupported('an interval with a compound unit', at);
    if (unit === undefined) break;
    parts.push({ amount: pieces.slice(index, end), unit });
    index = end + 1;
  } while (pieces[index]?.kind === 'value');
  if (parts.length > 0) return [{ kind: 'interval', at, parts }, index - start];
  return text?.kind === 'string' ? [{ kind: 'value', at, syntax: castSyntax(text, 'interval', at) }, 2] : undefined;
}

export function lowerInterval({ parts, at }: IntervalPiece, reading: MysqlReading): Syntax {
  const interval = (value: string): Syntax => castSyntax({ kind: 'string', at, value }, 'interval', at);
  const terms = parts.map(({ amount: pieces, unit }) => {
    const amount = lowerExpression({ pieces, at }, reading);
    const digits = amount.kind === 'number' ? amount.text : amount.kind === 'string' ? amount.value.trim() : undefined;
    if (digits !== undefined && !(unit === 'second' ? /^[+-]?\d+(\.\d+)?$/ : /^[+-]?\d+$/).test(digits)) {
      throw reading.error(`an interval's ${unit}s must be a whole number`, amount.at);
    }
    if (digits !== undefined && unit !== 'quarter') return interval(`${digits} ${unit}`);
    return infix('*', amount, interval(unit === 'quarter' ? '3 month' : `1 ${unit}`), at);
  });
  return terms.reduce((sum, term) => infix('+', sum, term, at));
}
