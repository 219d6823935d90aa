import type { Catalog } from '../../src/catalog/catalog.js';
import type { Answer } from '../verify/answer.js';
import type { World } from './world.js';

export interface Fault {
  /** `evaluator`: the plan that no rule has touched disagrees with PostgreSQL. */
  readonly kind: 'integrity' | 'rule' | 'answer' | 'evaluator';
  readonly rule?: string;
  readonly message: string;
  /** The engine gave no answer in time. */
  readonly hung?: boolean;
}

/** A valid query, and the answer that is trusted. */
export interface Baseline {
  readonly sql: string;
  readonly answer: Answer;
  /** The rules without which it is too much work. */
  readonly needs: readonly string[];
}

export interface Hints {
  /** Gains each rule of which it is known whether it changed the plan. */
  readonly fired?: Map<string, boolean>;
  /** The only rule worth blaming, while a fault of its own is being shrunk. */
  readonly suspect?: string;
}

/** Runs queries on one world, and says what is wrong with how they fare. */
export interface Examiner {
  /** The query as the engine gets it. */
  spell(sql: string): string;
  isValid(sql: string): boolean;
  /** Whether the rule changes the plan when these are on. Nothing is run. */
  fires(sql: string, rule: string, rules: ReadonlySet<string>): Promise<boolean>;
  /** Absent when the query is not valid, is too much work unoptimized, or has no answer that a plan can be held to. */
  baseline(sql: string): Promise<Baseline | undefined>;
  /** `undefined` when they agree, and `false` when there is nothing to compare. */
  againstPostgres(baseline: Baseline): Promise<Fault | undefined | false>;
  underRules(baseline: Baseline, rules: ReadonlySet<string>, hints?: Hints): Promise<Fault | undefined>;
}

/** The optimizer under test. */
export interface Subject {
  readonly catalog: Catalog;
  /** It has to start again for new rows, so all queries of a round share theirs. */
  readonly loadsRows: boolean;
  /** Why it last refused a query that it was given without rules. */
  readonly lastRefusal?: string;
  /** An examiner of other rows is of no use after this. */
  examinerOf(world: World): Promise<Examiner>;
  close(): Promise<void>;
}
