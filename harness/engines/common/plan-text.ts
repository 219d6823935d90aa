import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { tokenize, type Token } from '../../../src/sql/scanner.js';

const OPENS = new Set(['(', '[', 'CASE']);
const CLOSES = new Set([')', ']', 'END']);

/** The tokens that no bracket or CASE encloses, with those that open and close one. */
function topLevel(tokens: readonly Token[]): Token[] {
  let depth = 0;
  return tokens.filter(({ text }) => {
    if (CLOSES.has(text)) return --depth === 0;
    return (OPENS.has(text) ? depth++ : depth) === 0;
  });
}

/** Splits a condition as PostgreSQL and DuckDB print it at its ANDs, and drops the parentheses around each part. */
export function conjunctsOf(condition: string): string[] {
  if (!/^\s*\(|AND/.test(condition)) return [condition.trim()];
  const top = topLevel(tokenize(condition, 'postgres'));
  const [first, second] = top;
  const enclosed = top.length === 2 && first?.text === '(' && second?.end === condition.trimEnd().length;
  if (enclosed) return conjunctsOf(condition.slice(first.end, second.start));
  const ands = top.filter(({ text }) => text === 'AND');
  if (ands.length === 0 || top.some(({ text }) => text === 'OR' || text === 'BETWEEN')) return [condition.trim()];
  return [...ands, undefined].flatMap((and, index) =>
    conjunctsOf(condition.slice(ands[index - 1]?.end ?? 0, and?.start)),
  );
}

/** Applies a change to all of a text but its string literals. */
export const outsideLiterals = (text: string, change: (part: string) => string): string =>
  text.replace(/'[^']*'|(?:"[^"]*"|[^'])+/g, (part) => (part.startsWith("'") ? part : change(part)));

/** Numbers things from 1 in the order in which they first come, so that an engine's own counters do not show. */
export class Numbering {
  private readonly families = new Map<string, Map<string, number>>();

  /** Each family counts by itself. */
  of(family: string, key: string): number {
    const numbers = this.families.get(family) ?? new Map<string, number>();
    this.families.set(family, numbers);
    return numbers.get(key) ?? numbers.set(key, numbers.size + 1).size;
  }
}

/** Joins the parts, and leaves out the attributes that are absent or empty. */
export function attributesOf(...parts: Readonly<Record<string, Attribute | undefined>>[]): Record<string, Attribute> {
  const present: [string, Attribute][] = [];
  for (const part of parts) {
    for (const key in part) {
      const value = part[key];
      if (value?.length) present.push([key, value]);
    }
  }
  return Object.fromEntries(present);
}

/** An attribute that is changed to nothing goes. */
export const withAttributes = (node: PlanNode, changes: Readonly<Record<string, Attribute | undefined>>): PlanNode => ({
  ...node,
  attributes: attributesOf({ ...node.attributes, ...changes }),
});
