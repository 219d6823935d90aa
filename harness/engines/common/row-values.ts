// Keeps the values of a user's rows out of plans.
import type { PlanNode } from '../../../src/base/tree.js';
import { tokenize, type Token } from '../../../src/sql/scanner.js';
import { maskTexts } from './plan-mask.js';
import { MASK } from './secrets.js';

/** Attributes that name or count parts of the plan, and hold no expression. */
const STRUCTURE = /^(?:target|part-of|alias|subplan|defines|reads|delim|files-read|files-total|workers|source)$/;
/** The number of a parameter, a column or a subplan, and a type's length. */
const BEFORE_A_LABEL =
  /(?:[$#]|#\[|Plan |\b(?:numeric|decimal|varying|character|varchar|bit|timestamp|time)\((?:\d+, ?)?)$/i;

const literalTokens = (text: string): Token[] =>
  tokenize(text, 'postgres').filter(
    ({ kind, start }) =>
      kind === 'string' ||
      kind === 'unclosed' ||
      (kind === 'number' && !BEFORE_A_LABEL.test(text.slice(Math.max(0, start - 20), start))),
  );

/** An engine may quote a number, and move its sign inside the quotes. */
const valueOf = ({ text }: Token): string => text.replace(/^e?'-?|'$/gi, '');

/** Those in a dollar-quoted body count too. */
export const literalsIn = (sql: string): string[] =>
  literalTokens(sql).flatMap((token) =>
    token.text.startsWith('$') ? literalsIn(token.text.replace(/^\$\w*\$|\$\w*\$$/g, '')) : valueOf(token),
  );

function isAmong(known: ReadonlySet<string>, value: string): boolean {
  const items = /^\{(.*)\}$/s.exec(value)?.[1]?.split(',');
  return known.has(value) || (items?.every((item) => known.has(item.replace(/^"|"$/g, ''))) ?? false);
}

/** The plan with every other literal masked. */
export function withOnlyLiterals(plan: PlanNode, known: ReadonlySet<string>): PlanNode {
  return maskTexts(plan, (text, key) => {
    const foreign = STRUCTURE.test(key) ? [] : literalTokens(text).filter((token) => !isAmong(known, valueOf(token)));
    return foreign.reduceRight(
      (masked, { start, end }) =>
        `${masked.slice(0, start).replace(/(?<![\w)] ?)-$|(?<=[<>=] )-$/, '')}'${MASK}'${masked.slice(end)}`,
      text,
    );
  });
}
