import { basename, dirname } from 'node:path';
import { groupBy } from '../../src/base/collections.js';
import type { PostgresLibrary } from '../../src/sql/postgres/grammar.js';
import type { IndexLiterals } from './index-literals.js';
import type { Query } from './queries.js';
import { statementsIn, type Statement } from './read-statements.js';
import { shapeKey } from './shape.js';
import { parameterCount, type StoredCase } from './stored-cases.js';

/** A stored case whose query this capture did not see. */
export interface Unseen {
  readonly stored: StoredCase;
  /** As a capture would write it with today's indexes. Absent if an edit by hand has made it unreadable. */
  readonly statement?: Statement;
  /** It holds a literal that no index names any more. */
  readonly lostIndex: boolean;
}

/** Below this share of common words, two statements are not one that was edited. */
const LEAST_LIKENESS = 0.6;
const CAST_OF_PARAMETER = /\$(?: :: \S+(?: (?:with(?:out)?|time|zone|precision|varying|\[|\])(?= |$))*)+/g;

export function unseenCase(stored: StoredCase, parser: PostgresLibrary, literals: IndexLiterals): Unseen {
  const [found] = statementsIn(stored.text, parser, literals, () => 'NULL');
  const statement = found && 'id' in found ? found : undefined;
  const written = parameterCount(stored.text);
  const open = new Set(statement?.shape.flatMap(({ parameter }) => parameter ?? [])).size;
  return { stored, statement, lostIndex: open > written };
}

/** Capture adds casts of its own, which the application does not send. */
const withoutCasts = ({ shape }: Pick<Query, 'shape'>): string => shapeKey(shape).replace(CAST_OF_PARAMETER, '$');

/**
 * Once an index is gone, capture no longer keeps its literal, although the application sends the same statement.
 * The stored case stays as it is, so that the gate names the lost index. Gives the query that each such case stands for.
 */
export function queriesBehindLostIndexes(unseen: readonly Unseen[], queries: readonly Query[]): Map<Unseen, Query> {
  const byKey = new Map(queries.map((query) => [withoutCasts(query), query]));
  return new Map(
    unseen.flatMap((one) => {
      const query = one.lostIndex && one.statement && byKey.get(withoutCasts(one.statement));
      return query ? [[one, query] as const] : [];
    }),
  );
}

interface Profile {
  /** The table and the verb. */
  readonly family: string;
  readonly lookup: readonly string[];
  readonly callSites: readonly string[];
  /** The words up to the first FROM or WHERE, and the rest. An ORM's long list of columns would drown a condition. */
  readonly halves: readonly ReadonlySet<string>[];
}

function profileOf({ id, shape, lookup }: Query | Statement, callSites: readonly string[]): Profile {
  const words = shapeKey(shape).split(' ');
  const middle = words.findIndex((word) => word === 'from' || word === 'where');
  const halves = middle < 0 ? [words, words] : [words.slice(0, middle), words.slice(middle)];
  const family = `${dirname(id)} ${basename(id).split('-')[0]}`;
  // An edit higher up in a file moves a call's line.
  const places = callSites.map((callSite) => callSite.replace(/[:=]\d+\b/g, ''));
  return { family, lookup, callSites: places, halves: halves.map((half) => new Set(half)) };
}

function overlap(a: ReadonlySet<string> = new Set(), b: ReadonlySet<string> = new Set()): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size);
}

/** Zero for two that are no pair. One from the same call site beats any other. */
function likeness(old: Profile, fresh: Profile): number {
  const shared = (overlap(old.halves[0], fresh.halves[0]) + 2 * overlap(old.halves[1], fresh.halves[1])) / 3;
  const isPlace = (callSite: string): boolean => !/^application=\S+$/.test(callSite);
  if (old.callSites.some((callSite) => isPlace(callSite) && fresh.callSites.includes(callSite))) return 1 + shared;
  const seeksAlike =
    old.lookup.length + fresh.lookup.length === 0 || old.lookup.some((one) => fresh.lookup.includes(one));
  return seeksAlike && shared >= LEAST_LIKENESS ? shared : 0;
}

/** For each new query that is an edit of a stored one, that case. The likeliest pairs are made first. */
export function editsAmong(unseen: readonly Unseen[], fresh: readonly Query[]): Map<Query, StoredCase> {
  const olds = unseen.flatMap(({ stored, statement }) =>
    statement ? [{ stored, profile: profileOf(statement, stored.callSites) }] : [],
  );
  const families = groupBy(olds, ({ profile }) => profile.family);
  const candidates = fresh.flatMap((query) => {
    const own = profileOf(query, query.callSites);
    return (families.get(own.family) ?? [])
      .map(({ stored, profile }) => ({ query, stored, score: likeness(profile, own) }))
      .filter(({ score }) => score > 0);
  });
  const pairs = new Map<Query, StoredCase>();
  const taken = new Set<StoredCase>();
  for (const { query, stored } of candidates.sort((a, b) => b.score - a.score)) {
    if (pairs.has(query) || taken.has(stored)) continue;
    pairs.set(query, stored);
    taken.add(stored);
  }
  return pairs;
}
