import { rowsOf } from '../verify/answer.js';
import { Dice } from './dice.js';
import { print } from './fragment.js';
import { QUERIES_A_ROUND, Round, roundsFor, type RoundOptions, type Trial } from './round.js';
import { shrink, type Witness } from './shrink.js';
import type { Baseline, Examiner, Fault, Subject } from './subject.js';
import { addTo, emptyTally, type Tally } from './tally.js';
import type { World } from './world.js';

interface FuzzOptions extends RoundOptions {
  readonly count: number;
  /** The rules to try. */
  readonly rules: readonly string[];
  /** Those of them that cannot be switched off. */
  readonly required: ReadonlySet<string>;
  /** Those that the user wants in every subset. */
  readonly kept: readonly string[];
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

const culpritOf = ({ rule, kind }: Fault): string => rule ?? kind;

/** One search. Its queries depend only on the seed, the suite and the optimizer. */
export class Fuzzer {
  readonly tally = emptyTally();

  constructor(
    readonly subject: Subject,
    private readonly options: FuzzOptions,
  ) {}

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
        const { examiner, from, world } = trial;
        const { query, rules, fault } = await shrink(witness, examiner, required);
        yield { ...fault, number, from: from?.id, sql: examiner.spell(print(query)).trim(), rules: [...rules], world };
      }
    }
  }

  readonly runRound: RoundRunner = async (round, convicted) => {
    const tally = emptyTally();
    const { done } = await this.witnessesIn(round, new Set(convicted), tally).next();
    return done ? tally : undefined;
  };

  private async *witnessesIn(
    number: number,
    convicted: ReadonlySet<string>,
    tally: Tally,
  ): AsyncGenerator<{ witness: Witness; number: number; trial: Trial }> {
    const { seed, count, rules, required, progress } = this.options;
    const round = await Round.open(this.subject, this.options, number);
    for (let done = number * QUERIES_A_ROUND; done < Math.min(count, (number + 1) * QUERIES_A_ROUND); done++) {
      await progress?.(done);
      const dice = new Dice(`query ${seed} ${done}`);
      const open = new Set(rules.filter((rule) => required.has(rule) || !convicted.has(rule)));
      const trial = await round.trial(done, dice, open);
      const fired = new Map<string, boolean>();
      const witness = await this.attempt(trial, open, dice, tally, fired);
      for (const [rule, hasFired] of fired) tally.fired[rule] = (tally.fired[rule] ?? 0) + Number(hasFired);
      round.keep(
        trial,
        [...fired.keys()].filter((rule) => fired.get(rule)),
      );
      if (witness && !convicted.has(culpritOf(witness.fault))) yield { witness, number: done + 1, trial };
    }
  }

  private async attempt(
    { query, examiner, from, isMutant }: Trial,
    open: ReadonlySet<string>,
    dice: Dice,
    tally: Tally,
    fired: Map<string, boolean>,
  ): Promise<Witness | undefined> {
    const baseline = await examiner.baseline(print(query));
    if (!baseline) return undefined;
    tally.checked++;
    if (from) tally.fromSuite++;
    if (rowsOf(baseline.answer)?.rows.length) tally.withRows++;
    // PostgreSQL works on its own thread meanwhile. Only the grammar keeps to what both are known to read alike.
    const [ofEvaluator, ofRules] = await Promise.all([
      !from && !isMutant && examiner.againstPostgres(baseline),
      tryRules(baseline, this.ruleSets(open, baseline, dice), examiner, fired),
    ]);
    if (ofEvaluator !== false) tally.comparedWithPostgres++;
    if (ofRules) return { query, ...ofRules };
    return ofEvaluator ? { query, rules: this.options.required, fault: ofEvaluator } : undefined;
  }

  /** Every rule, and a subset: one rule can mask another's fault, or be the only way to it. */
  private ruleSets(open: ReadonlySet<string>, { needs }: Baseline, dice: Dice): ReadonlySet<string>[] {
    const { required, kept } = this.options;
    const share = dice.pick([0.25, 0.5, 0.8]);
    const stays = (rule: string): boolean => required.has(rule) || kept.includes(rule) || needs.includes(rule);
    const subset = new Set([...open].filter((rule) => dice.chance(share) || stays(rule)));
    return subset.size === open.size || subset.size === required.size ? [open] : [open, subset];
  }
}

async function tryRules(
  baseline: Baseline,
  ruleSets: readonly ReadonlySet<string>[],
  examiner: Examiner,
  fired: Map<string, boolean>,
): Promise<Omit<Witness, 'query'> | undefined> {
  for (const rules of ruleSets) {
    const fault = await examiner.underRules(baseline, rules, { fired });
    if (fault) return { rules, fault };
  }
  return undefined;
}
