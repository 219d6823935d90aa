import { at } from '../../src/base/collections.js';
import type { DataFolder } from '../suite/data/data-folder.js';
import { rowsOf } from '../verify/answer.js';
import { Dice } from './dice.js';
import { Examiner, type Baseline, type Fault, type Subject } from './examine.js';
import { print, type Fragment } from './fragment.js';
import { generateQuery } from './generate/query.js';
import type { UserFunction } from './generate/scope.js';
import { asFragment, mutantOf } from './mutate.js';
import { worldFor, type OwnQueries } from './own-queries.js';
import { shrink, type Witness } from './shrink.js';
import { addTo, emptyTally, type Tally } from './tally.js';
import { createWorld, userFunctionsOf, type World } from './world.js';

interface FuzzOptions {
  readonly seed: number;
  readonly count: number;
  /** The rules to try. */
  readonly rules: readonly string[];
  /** Those of them that are on in every subset. */
  readonly required: ReadonlySet<string>;
  readonly data?: DataFolder;
  readonly own?: OwnQueries;
  /** Called before each query, and after each round that ran elsewhere. */
  progress?(done: number): void | Promise<void>;
}

export interface Finding extends Fault {
  /** Which query of the run it was shrunk from, counting from 1. */
  readonly number: number;
  /** The case that this query was made from. Absent for a generated one. */
  readonly from?: string;
  readonly sql: string;
  /** The fewest rules that show it. */
  readonly rules: readonly string[];
  readonly world: World;
}

/** Runs a round elsewhere, without these rules. It gives the round's tally only if there was no finding. */
export type RoundRunner = (round: number, convicted: readonly string[]) => Promise<Tally | undefined>;

interface Trial {
  readonly query: Fragment;
  readonly world: World;
  readonly examiner: Examiner;
  readonly from?: string;
}

/** Each round has tables and rows of its own. */
const QUERIES_A_ROUND = 100;
/** The suite's rows are the real thing, but generated ones have more NULLs, zeros and matches. */
const OWN_DATA_EVERY = 4;
const OWN_QUERY_EVERY = 5;

export const roundsFor = (count: number): number => Math.ceil(count / QUERIES_A_ROUND);

const culpritOf = ({ rule, kind }: Fault): string => rule ?? kind;

/** One search. A query depends only on the seed, its number and the suite. */
export class Fuzzer {
  readonly tally: Tally;
  private readonly functions: readonly UserFunction[];

  constructor(
    private readonly subject: Subject,
    private readonly options: FuzzOptions,
  ) {
    this.tally = emptyTally(options.rules);
    this.functions = userFunctionsOf(subject.catalog);
  }

  /** A round in which `elsewhere` finds something is run again here, so the findings are the same without it. */
  async *findings(elsewhere?: RoundRunner): AsyncIterable<Finding> {
    const { count, required, progress } = this.options;
    // A rule is reported once, and then switched off so that it hides no other.
    const convicted = new Set<string>();
    for (let round = 0; round < roundsFor(count); round++) {
      const clean = await elsewhere?.(round, [...convicted]);
      if (clean) {
        addTo(this.tally, clean);
        await progress?.(Math.min(count, (round + 1) * QUERIES_A_ROUND));
        continue;
      }
      for await (const { witness, number, trial } of this.witnessesIn(round, convicted, this.tally)) {
        convicted.add(culpritOf(witness.fault));
        const { query, rules, fault } = await shrink(witness, trial.examiner, required);
        yield { ...fault, number, from: trial.from, sql: print(query).trim(), rules: [...rules], world: trial.world };
      }
    }
  }

  readonly runRound: RoundRunner = async (round, convicted) => {
    const tally = emptyTally(this.options.rules);
    const { done } = await this.witnessesIn(round, new Set(convicted), tally).next();
    return done ? tally : undefined;
  };

  readonly scout = this.runRound;

  private async *witnessesIn(
    round: number,
    convicted: ReadonlySet<string>,
    tally: Tally,
  ): AsyncGenerator<{ witness: Witness; number: number; trial: Trial }> {
    const { seed, count, data, progress } = this.options;
    const folder = round % OWN_DATA_EVERY === 1 ? data : undefined;
    const world = await createWorld(this.subject.catalog, new Dice(`world ${seed} ${round}`), folder);
    const examiner = new Examiner(this.subject, world);
    for (let done = round * QUERIES_A_ROUND; done < Math.min(count, (round + 1) * QUERIES_A_ROUND); done++) {
      await progress?.(done);
      const dice = new Dice(`query ${seed} ${done}`);
      const trial = (await this.ownTrial(done, dice)) ?? {
        query: generateQuery(dice, world.relations, this.functions),
        world,
        examiner,
      };
      const witness = await this.attempt(trial, this.ruleSets(dice, convicted), tally);
      if (witness && !convicted.has(culpritOf(witness.fault))) yield { witness, number: done + 1, trial };
    }
  }

  /** The suite's queries take turns: first each as it stands, and from then on mutated. */
  private async ownTrial(done: number, dice: Dice): Promise<Trial | undefined> {
    const { own, data } = this.options;
    if (!own?.queries.length || done % OWN_QUERY_EVERY > 0) return undefined;
    const turn = done / OWN_QUERY_EVERY;
    const chosen = at(own.queries, turn % own.queries.length);
    const isFirst = turn < own.queries.length;
    const query = isFirst ? asFragment(chosen.sql, own.dialect) : mutantOf(chosen.sql, own.dialect, dice);
    const world = await worldFor(
      chosen,
      own,
      this.subject.catalog,
      dice,
      isFirst || dice.chance(0.5) ? data : undefined,
    );
    return { query, world, examiner: new Examiner(this.subject, world), from: chosen.id };
  }

  private async attempt(
    { query, examiner, from }: Trial,
    ruleSets: readonly ReadonlySet<string>[],
    tally: Tally,
  ): Promise<Witness | undefined> {
    const baseline = await examiner.baseline(print(query));
    if (!baseline) return undefined;
    tally.checked++;
    if (from !== undefined) tally.fromSuite++;
    if (rowsOf(baseline.answer)?.rows.length) tally.withRows++;
    // PostgreSQL works on its own thread meanwhile.
    const [ofEvaluator, ofRules] = await Promise.all([
      from === undefined && examiner.againstPostgres(baseline),
      tryRules(baseline, ruleSets, examiner, tally),
    ]);
    if (ofEvaluator !== false) tally.comparedWithPostgres++;
    if (ofRules) return { query, ...ofRules };
    return ofEvaluator ? { query, rules: this.options.required, fault: ofEvaluator } : undefined;
  }

  /** Every rule, and a subset: one rule can mask another's fault, or be the only way to it. */
  private ruleSets(dice: Dice, convicted: ReadonlySet<string>): ReadonlySet<string>[] {
    const { rules, required } = this.options;
    const open = rules.filter((rule) => required.has(rule) || !convicted.has(rule));
    const share = dice.pick([0.25, 0.5, 0.8]);
    return [new Set(open), new Set(open.filter((rule) => dice.chance(share) || required.has(rule)))];
  }
}

async function tryRules(
  baseline: Baseline,
  ruleSets: readonly ReadonlySet<string>[],
  examiner: Examiner,
  tally: Tally,
): Promise<Omit<Witness, 'query'> | undefined> {
  const fired = new Set<string>();
  let found: Omit<Witness, 'query'> | undefined;
  for (const rules of ruleSets) {
    const fault = await examiner.underRules(baseline, rules, fired);
    if (!fault) continue;
    found = { rules, fault };
    break;
  }
  for (const rule of fired) tally.fired[rule] = (tally.fired[rule] ?? 0) + 1;
  return found;
}
