// A case with no name is numbered by its place. Once it has a golden it keeps that number, whatever comes above it.
import { groupBy } from '../../../src/base/collections.js';
import type { Dialect } from '../../../src/catalog/catalog.js';
import type { Case } from '../../model/case.js';
import { queryDigest } from '../digest.js';

/** The cases that have goldens. */
export interface StoredCases {
  /** This id and those below it, where they have a golden. */
  idsFrom(id: string): readonly string[];
  /** The digest of the query for which the golden was written. */
  queryOf(id: string): string | undefined;
}

/** The number of a case that was alone in its file, and so has the file's id. */
const ALONE = 0;

/** Each statement, with a case for each of its sets of values. */
type Statements = ReadonlyMap<number, readonly Case[]>;

const stemOf = (fileId: string, number: number): string => (number === ALONE ? fileId : `${fileId}/${number}`);

const setOf = ({ id, unnamed }: Case): string => id.slice(unnamed?.stem.length);

function numberIn(id: string, fileId: string): number {
  return Number(/^\/([1-9]\d*)(?:\/|$)/.exec(id.slice(fileId.length))?.[1] ?? ALONE);
}

/** By position, for the statements whose query is that of a golden. Twins take their numbers in order. */
function recognized(
  statements: Statements,
  fileId: string,
  stored: StoredCases,
  dialect: Dialect,
): Map<number, number> {
  const ids = stored.idsFrom(fileId).toSorted((a, b) => numberIn(a, fileId) - numberIn(b, fileId));
  const idsByQuery = groupBy(ids, (id) => stored.queryOf(id));
  const numbers = new Map<number, number>();
  const taken = new Set<number>();
  for (const [position, cases] of ids.length > 0 ? statements : []) {
    const fitting = (testCase: Case): number[] =>
      (idsByQuery.get(queryDigest(testCase, dialect)) ?? [])
        .filter((id) => id === stemOf(fileId, numberIn(id, fileId)) + setOf(testCase))
        .map((id) => numberIn(id, fileId));
    const number = cases.flatMap(fitting).find((found) => !taken.has(found));
    if (number === undefined) continue;
    numbers.set(position, number);
    taken.add(number);
  }
  return numbers;
}

/** An edited statement follows the one above it, and so meets its own golden. A new one takes the first free number. */
function completed(numbers: Map<number, number>, positions: readonly number[], taken: Set<number>): void {
  const give = (position: number, number: number): void => {
    numbers.set(position, number);
    taken.add(number);
  };
  positions.forEach((position, index) => {
    const above = positions[index - 1] ?? 0;
    const next = (index === 0 ? 0 : (numbers.get(above) ?? NaN)) + position - above;
    if (!numbers.has(position) && next > 0 && !taken.has(next)) give(position, next);
  });
  let free = 1;
  for (const position of positions.filter((one) => !numbers.has(one))) {
    while (taken.has(free)) free++;
    give(position, free);
  }
}

/** The cases of one file, those with no name under the numbers that their goldens have. */
export function withSteadyIds(cases: Case[], fileId: string, stored: StoredCases, dialect: Dialect): Case[] {
  const unnamed = cases.filter((testCase) => testCase.unnamed);
  const isAlone = unnamed[0]?.unnamed?.stem === fileId;
  const hasOwnGolden = stored.idsFrom(fileId).some((id) => numberIn(id, fileId) === ALONE);
  if (unnamed.length === 0 || (isAlone && hasOwnGolden)) return cases;
  const statements = groupBy(unnamed, (testCase) => testCase.unnamed?.position ?? 1);
  const numbers = recognized(statements, fileId, stored, dialect);
  if (isAlone && numbers.size === 0) return cases;
  const named = cases.flatMap((testCase) => (testCase.unnamed ? [] : numberIn(testCase.id, fileId)));
  const taken = new Set([...named, ...numbers.values()]);
  const [first = 1] = statements.keys();
  // A file's only statement was edited as a second was added.
  if (!numbers.has(first) && !taken.has(ALONE) && stored.idsFrom(fileId).includes(fileId)) numbers.set(first, ALONE);
  completed(numbers, [...statements.keys()], taken);
  return cases.map((testCase) => {
    const number = numbers.get(testCase.unnamed?.position ?? 0);
    return number === undefined ? testCase : { ...testCase, id: stemOf(fileId, number) + setOf(testCase) };
  });
}
