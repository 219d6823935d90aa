import { LimitError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import { loadPostgresLibrary, type PostgresLibrary } from '../../src/sql/postgres/grammar.js';
import { COMMANDS_WITHOUT_PLAN } from '../suite/cases/no-plan.js';
import { IndexLiterals } from './index-literals.js';
import { statementsIn, type Omission, type Statement } from './read-statements.js';
import type { Sighting, Sightings } from './sighting.js';
import { namedValuesIn, skeletonOf } from './skeleton.js';

/** All the calls of one shape. */
export interface Query extends Omit<Statement, 'callSite' | 'syntax'> {
  calls: number;
  /** The first few, sorted. */
  callSites: readonly string[];
  /** Where a log first has it. */
  readonly place?: string;
}

export interface LeftOut {
  calls: number;
  /** The first few commands, or places in a log. */
  readonly names: Set<string>;
}

export interface Queries {
  /** Sorted by id. */
  readonly queries: readonly Query[];
  readonly leftOut: ReadonlyMap<Omission['reason'], LeftOut>;
}

type Outcome = Query | Omission;

const MOST_CALL_SITES = 5;
const MOST_NAMES = 8;
/** The characters of skeletons that are remembered. Past it they are forgotten, which only costs time. */
const MOST_REMEMBERED = 16_000_000;
/** Such as `SAVEPOINT s_71`, whose name differs in each call. */
const LONE_COMMAND = /^\s*(\w+)[^;]*;?\s*$/;

/** A part of a string keeps the whole in memory. */
const detached = (text: string): string => Buffer.from(text).toString();

class Collector {
  readonly byId = new Map<string, Query>();
  readonly leftOut = new Map<Omission['reason'], LeftOut>();
  /** By skeleton, which of its literals are syntax. */
  private readonly syntaxOf = new Map<string, readonly number[]>();
  /** By skeleton and the text of those literals. */
  private readonly outcomes = new Map<string, readonly Outcome[]>();
  private remembered = 0;

  constructor(
    private readonly parser: PostgresLibrary,
    private readonly literals: IndexLiterals,
  ) {}

  add(sighting: Sighting): void {
    for (const outcome of this.outcomesOf(sighting)) {
      if ('id' in outcome) {
        outcome.calls += sighting.calls;
        continue;
      }
      const { reason, name = reason === 'system' ? undefined : sighting.place } = outcome;
      const leftOut = this.leftOut.get(reason) ?? { calls: 0, names: new Set() };
      this.leftOut.set(reason, leftOut);
      leftOut.calls += sighting.calls;
      if (name !== undefined && leftOut.names.size < MOST_NAMES) leftOut.names.add(name);
    }
  }

  private outcomesOf({ sql, bound, place, wasRefused }: Sighting): readonly Outcome[] {
    if (wasRefused) return [{ reason: 'refused' }];
    if (sql === '' || sql.length > LIMITS.capturedStatementLength) return [{ reason: 'unreadable' }];
    const command = /^\s*(\w+)/.exec(sql)?.[1]?.toLowerCase() ?? '';
    if (COMMANDS_WITHOUT_PLAN.has(command) && LONE_COMMAND.test(sql))
      return [{ reason: 'planless', name: command.toUpperCase() }];

    const skeleton = skeletonOf(sql, this.literals.values);
    const values = bound === undefined ? undefined : namedValuesIn(bound, this.literals.values);
    const keyWith = (syntax: readonly number[]): string =>
      `${skeleton.text}\0${syntax.map((index) => skeleton.literals[index]).join()}\0${values?.join()}`;
    const knownSyntax = this.syntaxOf.get(skeleton.text);
    const known = knownSyntax && this.outcomes.get(keyWith(knownSyntax));
    if (known) return known;

    const byNumber = new Map(values);
    const found = statementsIn(sql, this.parser, this.literals, (number) => values && (byNumber.get(number) ?? 'NULL'));
    const starts = new Set(found.flatMap((one) => ('id' in one ? one.syntax : [])));
    let byte = 0;
    const syntax = skeleton.offsets.flatMap((offset, index) => {
      byte += Buffer.byteLength(sql.slice(skeleton.offsets[index - 1], offset));
      return starts.has(byte) ? [index] : [];
    });
    const outcomes = found.map((one) => ('id' in one ? this.queryFor(one, place) : one));
    if ((this.remembered += skeleton.text.length) > MOST_REMEMBERED) {
      this.syntaxOf.clear();
      this.outcomes.clear();
      this.remembered = 0;
    }
    // A value can be what makes a text unreadable, so that says nothing of its skeleton.
    if (outcomes.some((one) => 'reason' in one && one.reason === 'unreadable')) return outcomes;
    this.syntaxOf.set(detached(skeleton.text), syntax);
    this.outcomes.set(detached(keyWith(syntax)), outcomes);
    return outcomes;
  }

  private queryFor({ id, shape, columns, lookup, isAssumed, callSite }: Statement, place?: string): Query {
    const query = this.byId.get(id) ?? { id, shape, columns, lookup, isAssumed, place, calls: 0, callSites: [] };
    if (callSite) query.callSites = [...new Set([...query.callSites, callSite])].sort().slice(0, MOST_CALL_SITES);
    if (this.byId.set(id, query).size <= LIMITS.capturedShapes) return query;
    throw new LimitError(
      `there are more shapes of query than the limit of ${LIMITS.capturedShapes}, so none was written`,
    );
  }
}

/** One query for each shape, and a count of all else. Memory grows with the shapes, and not with their calls. */
export async function queriesOf(batches: Sightings['batches'], literals = new IndexLiterals()): Promise<Queries> {
  const collector = new Collector(await loadPostgresLibrary(), literals);
  for await (const batch of batches) for (const sighting of batch) collector.add(sighting);
  return { queries: [...collector.byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1)), leftOut: collector.leftOut };
}
