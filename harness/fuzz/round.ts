import { at } from '../../src/base/collections.js';
import type { DataFolder } from '../suite/data/data-folder.js';
import { Dice } from './dice.js';
import { print, type Fragment } from './fragment.js';
import { generateQuery } from './generate/query.js';
import type { UserFunction } from './generate/scope.js';
import { mutantOf } from './mutate.js';
import { worldFor, type OwnQueries, type OwnQuery } from './own-queries.js';
import { asFragment, constantsIn } from './read-query.js';
import type { Examiner, Subject } from './subject.js';
import { createWorld, userFunctionsOf, type World } from './world.js';

export interface RoundOptions {
  readonly seed: number;
  /** The rules to aim at. Without any, it aims at each rule that it sees fire. */
  readonly underReview: readonly string[];
  readonly data?: DataFolder;
  readonly own?: OwnQueries;
}

interface Ground {
  readonly world: World;
  readonly examiner: Examiner;
}

export interface Trial extends Ground {
  readonly query: Fragment;
  /** The case that it was made from. */
  readonly from?: OwnQuery;
  readonly isMutant?: boolean;
}

export const QUERIES_A_ROUND = 100;
export const roundsFor = (count: number): number => Math.ceil(count / QUERIES_A_ROUND);

/** The suite's rows are the real thing, but generated ones have more NULLs, zeros and matches. */
const OWN_DATA_EVERY = 4;

/** Where each query comes from, in turn. */
const SOURCES = ['suite', 'grammar', 'aimed', 'grammar', 'aimed'] as const;

/** A longer query of the suite's is mutated less often, as it costs more and seldom returns rows, unless it reaches a rule under review. */
const USUAL_LENGTH = 400;

/** How often a mutant that is not valid, or a query that misses the rule, is made again. */
const MOST_TRIES = 4;

/** The suite's queries take turns: first each as it stands, and from then on mutated. */
const ownQueryAt = (done: number, { queries }: OwnQueries): OwnQuery =>
  at(queries, Math.floor(done / SOURCES.length) % queries.length);

/** The queries on one choice of tables. A round depends on no other, so any thread can run it. */
export class Round {
  /** By rule, the queries of this round on which it fired. */
  private readonly firing = new Map<string, Trial[]>();
  private readonly seen = new Set<string>();
  private readonly functions: readonly UserFunction[];

  private constructor(
    private readonly subject: Subject,
    private readonly options: RoundOptions,
    private readonly ground: Ground,
  ) {
    this.functions = userFunctionsOf(subject.catalog);
  }

  static async open(subject: Subject, options: RoundOptions, round: number): Promise<Round> {
    const { seed, data, own } = options;
    const numbers = Array.from({ length: QUERIES_A_ROUND }, (_, index) => round * QUERIES_A_ROUND + index);
    const sharing =
      subject.loadsRows && own?.queries.length ? [...new Set(numbers.map((done) => ownQueryAt(done, own)))] : [];
    const wanted = {
      tables: sharing.flatMap(({ tables }) => tables),
      constants: own && round % 2 === 1 ? sharing.flatMap(({ sql }) => constantsIn(sql, own.dialect)) : [],
    };
    const folder = round % OWN_DATA_EVERY === 1 && !subject.loadsRows ? data : undefined;
    const world = await createWorld(subject.catalog, new Dice(`world ${seed} ${round}`), folder, wanted);
    return new Round(subject, options, { world, examiner: await subject.examinerOf(world) });
  }

  /** `rules` are those that are still being tried. */
  async trial(done: number, dice: Dice, rules: ReadonlySet<string>): Promise<Trial> {
    const source = at(SOURCES, done % SOURCES.length);
    const special =
      source === 'suite'
        ? await this.ownTrial(done, dice, rules)
        : source === 'aimed'
          ? await this.aimedTrial(dice, rules)
          : undefined;
    return special ?? this.generated(dice);
  }

  keep(trial: Trial, fired: Iterable<string>): void {
    // A generated query only tests `random()` for equality. A mutant's rows could depend on it.
    if (!trial.from && print(trial.query).includes('random()')) return;
    for (const rule of fired) this.firing.set(rule, [...(this.firing.get(rule) ?? []), trial]);
  }

  private generated(dice: Dice): Trial {
    return { ...this.ground, query: generateQuery(dice, this.ground.world.relations, this.functions) };
  }

  /** Each rule gets the same share, so one that seldom fires gains most. */
  private async aimedTrial(dice: Dice, rules: ReadonlySet<string>): Promise<Trial | undefined> {
    const underReview = this.options.underReview.filter((rule) => rules.has(rule));
    const targets = underReview.length > 0 ? underReview : [...this.firing.keys()].filter((rule) => rules.has(rule));
    if (targets.length === 0) return undefined;
    const rule = dice.pick(targets);
    const parents = this.firing.get(rule);
    // The suite's queries are the largest, and have a share of their own.
    const small = parents?.filter(({ from }) => !from || underReview.length > 0) ?? [];
    if (small.length > 0) return this.mutated(dice.pick(small), dice);
    if (underReview.length === 0) return undefined;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const trial = this.generated(dice);
      if (await trial.examiner.fires(print(trial.query), rule, rules)) return trial;
    }
    return undefined;
  }

  private async ownTrial(done: number, dice: Dice, rules: ReadonlySet<string>): Promise<Trial | undefined> {
    const { own, data } = this.options;
    if (!own?.queries.length) return undefined;
    const from = ownQueryAt(done, own);
    const isFirst = done / SOURCES.length < own.queries.length;
    const isWanted = isFirst || dice.chance(USUAL_LENGTH / from.sql.length) || (await this.reachesReview(from, rules));
    if (!isWanted) return undefined;
    const query = asFragment(from.sql, own.dialect);
    return isFirst ? { ...(await this.groundFor(from, dice, data)), query, from } : this.mutated({ query, from }, dice);
  }

  private async reachesReview({ sql }: OwnQuery, rules: ReadonlySet<string>): Promise<boolean> {
    const examiner = await this.subject.examinerOf({ ...this.ground.world, parser: this.options.own?.parser });
    for (const rule of this.options.underReview)
      if (rules.has(rule) && (await examiner.fires(sql, rule, rules))) return true;
    return false;
  }

  private async mutated({ query, from }: Pick<Trial, 'query' | 'from'>, dice: Dice): Promise<Trial | undefined> {
    const ground = await this.groundFor(from, dice, dice.chance(1 / OWN_DATA_EVERY) ? this.options.data : undefined);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const mutant = mutantOf(query, this.subject.catalog, dice);
      const sql = print(mutant);
      const isRepeat = ground.world.data === this.ground.world.data && this.seen.has(sql);
      if (isRepeat || !ground.examiner.isValid(sql)) continue;
      this.seen.add(sql);
      return { ...ground, query: mutant, from, isMutant: true };
    }
    return undefined;
  }

  private async groundFor(from: OwnQuery | undefined, dice: Dice, folder?: DataFolder): Promise<Ground> {
    const {
      subject,
      options: { own },
    } = this;
    if (!from || !own) return this.ground;
    const world = subject.loadsRows
      ? { ...this.ground.world, parser: own.parser }
      : await worldFor(from, own, subject.catalog, dice, folder);
    return { world, examiner: await subject.examinerOf(world) };
  }
}
