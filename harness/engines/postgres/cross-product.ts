import { tokenize } from '../../../src/sql/scanner.js';
import { conjunctsOf } from '../common/plan-text.js';
import { explainNodes, textsOf, unnumbered, type ExplainNode } from './explain-output.js';
import { nameOf } from './sql-words.js';

const CONDITIONS = ['Filter', 'Index Cond', 'TID Cond', 'Join Filter', 'Hash Cond', 'Merge Cond', 'One-Time Filter'];
const EXPRESSIONS = [...CONDITIONS, 'Output', 'Function Call', 'Table Function Call', 'Cache Key', 'Order By'];

const allTexts = (root: ExplainNode, properties: readonly string[]): string[] =>
  explainNodes(root).flatMap((node) => textsOf(node, ...properties));

const qualifiersIn = (expression: string): string[] =>
  tokenize(expression, 'postgres').flatMap((token) => (expression[token.end] === '.' ? [nameOf(token)] : []));

/** Above an Append, a column goes by its table's alias. No scan has that one: each partition's adds a number to it. */
function readsFrom(inner: ExplainNode, outer: ExplainNode): boolean {
  const [own, aliases] = [new Set(allTexts(inner, ['Alias'])), new Set(allTexts(outer, ['Alias']))];
  const appends = explainNodes(outer).filter((node) => node['Node Type'].endsWith('Append'));
  const appended = new Set(appends.flatMap((append) => allTexts(append, ['Alias'])).map(unnumbered));
  return allTexts(inner, EXPRESSIONS)
    .flatMap(qualifiersIn)
    .some((name) => aliases.has(name) || (!own.has(name) && (appended.has(name) || appended.has(unnumbered(name)))));
}

/** The values that some column is held equal to. */
const pinnedValues = (root: ExplainNode): string[] =>
  allTexts(root, CONDITIONS)
    .flatMap(conjunctsOf)
    .flatMap((conjunct) => /^[^ ]+(?: varying)? = (?!ANY )(.*)$/s.exec(conjunct)?.[1] ?? []);

/**
 * PostgreSQL has no operator for it: it is a nested loop in which nothing ties the sides together. A join on a key
 * that is also compared with a constant loses its condition, so sides that are pinned to one value count as tied.
 */
export function isCrossProduct(join: ExplainNode): boolean {
  if (join['Node Type'] !== 'Nested Loop' || join['Join Type'] !== 'Inner' || 'Join Filter' in join) return false;
  const [outer, inner] = ['Outer', 'Inner'].map((side) =>
    join.Plans?.find((plan) => plan['Parent Relationship'] === side),
  );
  if (!outer || !inner || readsFrom(inner, outer)) return false;
  const pinned = new Set(pinnedValues(outer));
  return !pinnedValues(inner).some((value) => pinned.has(value));
}
