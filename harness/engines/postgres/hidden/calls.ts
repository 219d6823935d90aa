// The calls of the user's functions that are left in a plan. The planner has inlined or folded all others.
import { keywordOf, tokenize, type Token } from '../../../../src/sql/scanner.js';
import { textsOf, type ExplainNode } from '../explain-output.js';
import { receivedBy } from '../output-columns.js';
import { nameOf } from '../sql-words.js';
import type { Names, Routine } from './definitions.js';

/** The fields whose expressions are evaluated as a scan starts, and those for each row. */
const ONCE = ['Function Call', 'Table Function Call', 'One-Time Filter', 'Index Cond', 'TID Cond'];
const PER_ROW = ['Filter', 'Join Filter', 'Hash Cond', 'Merge Cond', 'Conflict Filter', 'Output'];

function argumentCount(tokens: readonly Token[], open: number): number {
  if (keywordOf(tokens[open + 1]) === ')') return 0;
  let commas = 0;
  for (let index = open + 1, depth = 1; depth > 0 && index < tokens.length; index++) {
    const word = keywordOf(tokens[index]);
    depth += Number(word === '(' || word === '[') - Number(word === ')' || word === ']');
    if (word === ',' && depth === 1) commas++;
  }
  return commas + 1;
}

/** Overloads that take as many arguments cannot be told apart, so all of them count. */
export function routinesCalledIn(expression: string, names: Names): Routine[] {
  const tokens = tokenize(expression, 'postgres');
  return tokens.flatMap((token, index) => {
    const name = nameOf(token);
    const namesakes = names.routines.get(name.toLowerCase());
    if (!namesakes || keywordOf(tokens[index + 1]) !== '(') return [];
    const schema = keywordOf(tokens[index - 1]) === '.' ? nameOf(tokens[index - 2]) : undefined;
    const count = argumentCount(tokens, index + 1);
    const fitting = namesakes.filter(
      (routine) =>
        routine.name === name &&
        routine.schema === (schema ?? routine.schema) &&
        count >= routine.fewestArguments &&
        count <= (routine.mostArguments ?? count),
    );
    const visible = fitting.filter(({ isVisible }) => isVisible);
    return (visible.length > 0 ? visible : fitting).filter(({ oid }) => names.querying.has(oid));
  });
}

/** Each function that this operator itself calls, and whether it does so for each row. */
export function callsOf(node: ExplainNode, names: Names): Map<Routine, boolean> {
  if (names.querying.size === 0) return new Map();
  const received = receivedBy(node).filter((item) => item.includes('('));
  const calledIn = (fields: readonly string[]): Routine[] =>
    textsOf(node, ...fields)
      .filter((expression) => expression.includes('('))
      .map((expression) => received.reduce((rest, item) => rest.replaceAll(item, 'null'), expression))
      .flatMap((expression) => routinesCalledIn(expression, names));
  return new Map([
    ...calledIn(ONCE).map((routine) => [routine, false] as const),
    ...calledIn(PER_ROW).map((routine) => [routine, true] as const),
  ]);
}
