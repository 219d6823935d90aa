import { memoize } from '../../src/base/collections.js';
import type { Examiner, Fault } from './subject.js';
import { print, simplificationsOf, type Fragment } from './fragment.js';

/** A query, the rules that are on, and what goes wrong. */
export interface Witness {
  readonly query: Fragment;
  readonly rules: ReadonlySet<string>;
  readonly fault: Fault;
}

const MOST_ATTEMPTS = 4000;

class Shrinker {
  private readonly tried = new Set<string>();
  private readonly baselineOf = memoize((query: Fragment) => this.examiner.baseline(print(query)));

  constructor(
    public best: Witness,
    private readonly examiner: Examiner,
  ) {}

  async dropRules(required: ReadonlySet<string>): Promise<void> {
    for (const rule of this.best.rules) {
      if (!required.has(rule))
        await this.attempt(this.best.query, new Set([...this.best.rules].filter((other) => other !== rule)));
    }
  }

  /** Whether it found a shorter query. */
  async shortenQuery(): Promise<boolean> {
    const { length } = print(this.best.query);
    for (const candidate of simplificationsOf(this.best.query)) {
      const text = print(candidate);
      if (this.tried.size >= MOST_ATTEMPTS) return false;
      if (text.length >= length || this.tried.has(text)) continue;
      this.tried.add(text);
      if (await this.attempt(candidate, this.best.rules)) return true;
    }
    return false;
  }

  /** Keeps the candidate if the same rule goes wrong on it in the same way. */
  private async attempt(query: Fragment, rules: ReadonlySet<string>): Promise<boolean> {
    const { examiner } = this;
    const { kind, rule } = this.best.fault;
    const baseline = await this.baselineOf(query);
    const fault =
      baseline &&
      (await (kind === 'evaluator'
        ? examiner.againstPostgres(baseline)
        : examiner.underRules(baseline, rules, { suspect: rule })));
    if (!fault || fault.kind !== kind || fault.rule !== rule) return false;
    this.best = { query, rules, fault };
    return true;
  }
}

/** The shortest query that it can find with the same fault, under the fewest rules. */
export async function shrink(witness: Witness, examiner: Examiner, required: ReadonlySet<string>): Promise<Witness> {
  // Each attempt would cost the whole timeout.
  if (witness.fault.hung) return witness;
  const shrinker = new Shrinker(witness, examiner);
  while (await shrinker.shortenQuery());
  await shrinker.dropRules(required);
  return shrinker.best;
}
