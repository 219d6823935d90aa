import type { DataFolder } from '../suite/data/data-folder.js';
import { rowsOf } from '../verify/answer.js';
import { Dice } from './dice.js';
import { Examiner, type Baseline, type Fault, type Subject } from './examine.js';
import { print } from './fragment.js';
import { generateQuery } from './generate/query.js';
import type { UserFunction } from './generate/scope.js';
import { shrink, type Witness } from './shrink.js';
import { createWorld, userFunctionsOf, type World } from './world.js';

interface FuzzOptions {
  readonly seed: number;
  readonly count: number;
  /** The rules to try. */
  readonly rules: readonly string[];
  /** Those of them that are on in every subset. */
  readonly required: ReadonlySet<string>;
  readonly data?: DataFolder;
  /** Called before each query. */
  progress?(done: number): void | Promise<void>;
}

export interface Finding extends Fault {
  /** Which query of the run it was shrunk from, counting from 1. */
  readonly number: number;
  readonly sql: string;
  /** The fewest rules that show it. */
  readonly rules: readonly string[];
  readonly world: World;
}

/** How much a run has shown. */
export interface Tally {
  /** Queries that were run and compared. The rest were too much work unoptimized, or not valid. */
  checked: number;
  withRows: number;
  comparedWithPostgres: number;
}

/** Each round has tables and rows of its own. */
const QUERIES_A_ROUND = 100;
/** The suite's rows are the real thing, but generated ones have more NULLs, zeros and matches. */
const OWN_DATA_EVERY = 4;

/** One search. A query depends only on the seed, its number and the suite. */
export class Fuzzer {
  readonly tally: Tally = { checked: 0, withRows: 0, comparedWithPostgres: 0 };
  private readonly functions: readonly UserFunction[];
  /** A rule is reported once, and then switched off so that it hides no other. */
  private readonly convicted = new Set<string>();

  constructor(
    private readonly subject: Subject,
    private readonly options: FuzzOptions,
  ) {
    this.functions = userFunctionsOf(subject.catalog);
  }

  async *findings(): AsyncIterable<Finding> {
    const { seed, count, data, required, progress } = this.options;
    for (let round = 0; round * QUERIES_A_ROUND < count; round++) {
      const folder = round % OWN_DATA_EVERY === 1 ? data : undefined;
      const world = await createWorld(this.subject.catalog, new Dice(`world ${seed} ${round}`), folder);
      const examiner = new Examiner(this.subject, world);
      for (let done = round * QUERIES_A_ROUND; done < Math.min(count, (round + 1) * QUERIES_A_ROUND); done++) {
        await progress?.(done);
        const witness = await this.attempt(new Dice(`query ${seed} ${done}`), world, examiner);
        if (!witness || this.convicted.has(witness.fault.rule ?? witness.fault.kind)) continue;
        this.convicted.add(witness.fault.rule ?? witness.fault.kind);
        const { query, rules, fault } = await shrink(witness, examiner, required);
        yield { ...fault, number: done + 1, sql: print(query), rules: [...rules], world };
      }
    }
  }

  private async attempt(dice: Dice, world: World, examiner: Examiner): Promise<Witness | undefined> {
    const query = generateQuery(dice, world.relations, this.functions);
    const baseline = await examiner.baseline(print(query));
    if (!baseline) return undefined;
    this.tally.checked++;
    if (rowsOf(baseline.answer)?.rows.length) this.tally.withRows++;
    // PostgreSQL works on its own thread meanwhile.
    const [ofEvaluator, ofRules] = await Promise.all([
      examiner.againstPostgres(baseline),
      this.tryRules(dice, baseline, examiner),
    ]);
    if (ofEvaluator !== false) this.tally.comparedWithPostgres++;
    if (ofRules) return { query, ...ofRules };
    return ofEvaluator ? { query, rules: this.options.required, fault: ofEvaluator } : undefined;
  }

  private async tryRules(
    dice: Dice,
    baseline: Baseline,
    examiner: Examiner,
  ): Promise<Omit<Witness, 'query'> | undefined> {
    for (const rules of this.ruleSets(dice)) {
      const fault = await examiner.underRules(baseline, rules);
      if (fault) return { rules, fault };
    }
    return undefined;
  }

  /** Every rule, and a subset: one rule can mask another's fault, or be the only way to it. */
  private ruleSets(dice: Dice): ReadonlySet<string>[] {
    const { rules, required } = this.options;
    const open = rules.filter((rule) => required.has(rule) || !this.convicted.has(rule));
    const share = dice.pick([0.25, 0.5, 0.8]);
    return [new Set(open), new Set(open.filter((rule) => dice.chance(share) || required.has(rule)))];
  }
}
