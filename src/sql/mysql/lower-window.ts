import type { BoundSyntax, FrameSyntax, SelectSyntax, WindowSyntax } from '../syntax.js';
import type { MysqlReading } from './grammar.js';
import { lowerExpression, lowerExpressions, lowerOrder } from './lower-expression.js';
import { commaSeparated, cutAt, partsOf, sliceOf, spells, textOf, type Piece, type Run } from './pieces.js';

/** What follows OVER: a window's name, or its definition in parentheses. */
export function lowerOver(over: Piece, reading: MysqlReading): WindowSyntax {
  const run = over.kind === 'group' ? over : { at: over.at, pieces: [over] };
  const frameStart = run.pieces.findIndex((_, index) => startsFrame(run, index));
  const [beforeOrder, order] = cutAt(frameStart < 0 ? run : sliceOf(run, 0, frameStart), 'order by');
  const [{ pieces: head }, partition] = cutAt(beforeOrder, 'partition by');
  const base = partsOf(head[0])?.join('.');
  const extra = head[base === undefined ? 0 : 1];
  if (extra) throw reading.syntaxError(extra);
  return {
    at: run.at,
    base,
    partition: partition ? lowerExpressions(partition, reading) : [],
    order: order ? lowerOrder(order, reading) : [],
    frame: frameStart < 0 ? undefined : lowerFrame(sliceOf(run, frameStart), reading),
  };
}

/** A column may be called `rows` too. */
function startsFrame({ pieces }: Run, index: number): boolean {
  const next = pieces[index + 1];
  const isBound =
    next?.kind === 'value' || next?.kind === 'interval' || /^(between|unbounded|current)$/.test(textOf(next));
  return /^(rows|range)$/.test(textOf(pieces[index])) && isBound;
}

function lowerFrame(run: Run, reading: MysqlReading): FrameSyntax {
  const unit = textOf(run.pieces[0]) === 'rows' ? 'rows' : 'range';
  const isBetween = textOf(run.pieces[1]) === 'between';
  const [from, to] = isBetween ? cutAt(sliceOf(run, 2), 'and') : [sliceOf(run, 1)];
  if (isBetween && !to) throw reading.error('BETWEEN needs its AND here', from.at);
  const start = lowerBound(from, 'preceding', reading);
  const end: BoundSyntax = to ? lowerBound(to, 'following', reading) : { kind: 'current' };
  const places = ['preceding', 'current', 'following'];
  if (end.kind !== 'unbounded' && places.indexOf(start.kind) > places.indexOf(end.kind)) {
    throw reading.error('this frame ends before it starts', run.at);
  }
  return { unit, start, end };
}

function lowerBound(run: Run, open: 'preceding' | 'following', reading: MysqlReading): BoundSyntax {
  const { pieces } = run;
  if (pieces.length === 2 && spells(pieces, 0, 'current row')) return { kind: 'current' };
  if (pieces.length === 2 && spells(pieces, 0, `unbounded ${open}`)) return { kind: 'unbounded' };
  const kind = textOf(pieces.at(-1));
  if ((kind !== 'preceding' && kind !== 'following') || textOf(pieces[0]) === 'unbounded') {
    throw reading.syntaxError(pieces.at(-1) ?? run);
  }
  return { kind, offset: lowerExpression(sliceOf(run, 0, -1), reading) };
}

export function lowerWindowClause(run: Run, reading: MysqlReading): SelectSyntax['windows'] {
  return commaSeparated(run).map((definition) => {
    const [first, as, over, extra] = definition.pieces;
    const name = partsOf(first)?.join('.');
    if (name === undefined || textOf(as) !== 'as' || !over || extra)
      throw reading.syntaxError(extra ?? first ?? definition);
    return { name, window: lowerOver(over, reading) };
  });
}
