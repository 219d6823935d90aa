import { groupBy, sum } from '../../src/base/collections.js';
import type { Advisor, ExistingIndex, Index } from '../model/advisor.js';
import type { Advice } from '../model/advice.js';

/** One case's use for an index. */
export interface Want {
  readonly index: Index;
  readonly id: string;
  /** The work that it saves, in all the case's calls. */
  readonly gain: number;
}

/** Whether `wide` serves every lookup and order that `narrow` does. */
export function covers(wide: Index, narrow: Index): boolean {
  const isAlike = wide.table === narrow.table && wide.method === narrow.method && wide.predicate === narrow.predicate;
  const isPrefix = narrow.keys.every((key, place) => key === wide.keys[place]);
  return isAlike && isPrefix && (wide.method === 'btree' || wide.keys.length === narrow.keys.length);
}

const isNeedless = (index: ExistingIndex, other: Index & Partial<ExistingIndex>): boolean =>
  !index.enforces &&
  covers(other, index) &&
  index.included.every((name) => [...other.keys, ...(other.included ?? [])].includes(name));

async function additions(
  wants: readonly Want[],
  existing: readonly ExistingIndex[],
  advisor: Advisor,
): Promise<Advice['add']> {
  const widestFirst = wants.map(({ index }) => index).sort((a, b) => b.keys.length - a.keys.length);
  const merged = groupBy(wants, (want) => widestFirst.find((wide) => covers(wide, want.index)) ?? want.index);
  const added = [...merged].map(async ([index, served]) => ({
    table: index.table,
    statement: await advisor.statementFor('create', index),
    gain: sum(served.map(({ gain }) => gain)),
    cases: [...new Set(served.map(({ id }) => id))],
    replaces: await Promise.all(
      existing.filter((old) => isNeedless(old, index)).map((old) => advisor.statementFor('drop', old)),
    ),
  }));
  return (await Promise.all(added)).sort((a, b) => b.gain - a.gain);
}

/** `used` names the indexes in the plans. It is absent unless every case of the suite was planned. */
export async function suiteIndexes(
  advisor: Advisor,
  wants: readonly Want[],
  used?: ReadonlySet<string>,
): Promise<Pick<Advice, 'add' | 'unused' | 'covered'>> {
  const existing = [...(await advisor.tables()).values()].flatMap(({ indexes }) => indexes);
  const spare = async (index: ExistingIndex): Promise<{ table: string; name: string; statement: string }> => ({
    table: index.table,
    name: index.name,
    statement: await advisor.statementFor('drop', index),
  });
  // Of two that are the same, the first stays.
  const coverOf = (index: ExistingIndex, place: number): ExistingIndex | undefined =>
    existing.find((other, at) => at !== place && isNeedless(index, other) && (at < place || !isNeedless(other, index)));
  const covering = existing.map(coverOf);
  const covered = existing.flatMap((index, place) => {
    const by = covering[place]?.name;
    return by === undefined ? [] : spare(index).then((entry) => ({ ...entry, by }));
  });
  const unused = existing
    .filter((index, place) => used && !index.enforces && !covering[place] && !covering.includes(index))
    .filter(({ shownAs }) => !shownAs.some((name) => used?.has(name)))
    .map(async (index) => ({ ...(await spare(index)), servesForeignKey: index.servesForeignKey }));
  return {
    add: await additions(wants, existing, advisor),
    unused: await Promise.all(unused),
    covered: await Promise.all(covered),
  };
}
