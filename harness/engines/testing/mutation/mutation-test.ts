// Edits one thing in a view behind a fixed query. Whenever the answer changes, the golden must.
import { rmSync } from 'node:fs';
import { PlanlockError } from '../../../../src/base/errors.js';
import { Dice } from '../../../datagen/dice.js';
import { ScratchSuite, type Files } from '../../../testing/scratch-suite.js';
import { OpenSuite, planText, suiteFiles } from '../open-suite.js';
import { NUMBER_COLUMNS, QueryMaker, TABLES, textOf, WORDS, type Choice, type Clause } from './mutable-sql.js';

export interface MutationOptions {
  /** The config's `engine`. It must apply the schema and the data. */
  readonly engine: { readonly name: string; readonly [setting: string]: unknown };
  readonly size: number;
  readonly seed?: string;
}

export interface Mutant {
  readonly choice: Choice;
  readonly to: string;
  readonly before: string;
  readonly after: string;
}

export interface MutationResult {
  /** The answer changed, and so did the plan. */
  readonly caught: Mutant[];
  /** The answer changed and the plan did not, in a way that the engine's page lists. */
  readonly invisible: Mutant[];
  /** The same, in any other way. */
  readonly missed: Mutant[];
  readonly sameAnswer: Mutant[];
  /** The engine could not plan or run one of the two. */
  readonly refused: (Mutant & { readonly reason: string })[];
}

/** What each engine's page in docs/engines lists as invisible, by the engine's major version. */
const INVISIBLE: Readonly<Record<string, (version: number) => readonly Clause[]>> = {
  postgres: (version) => (version < 18 ? ['values', 'window'] : ['values']),
};

const MUTANTS_A_QUERY = 5;
const DEEPEST = 3;
const ROWS = 14;

function mutantsOf(dice: Dice, size: number): Mutant[] {
  const mutants: Mutant[] = [];
  while (mutants.length < size) {
    const query = new QueryMaker(dice).query(dice.between(1, DEEPEST));
    const choices = dice.shuffled(query.filter((part) => typeof part !== 'string'));
    // One of each kind comes first, or columns would crowd out the rest.
    const ofEachKind = dice.shuffled([...new Map(choices.map((choice) => [choice.kind, choice])).values()]);
    for (const choice of [...new Set([...ofEachKind, ...choices])].slice(0, MUTANTS_A_QUERY)) {
      const to = dice.pick(choice.options.slice(1));
      mutants.push({ choice, to, before: textOf(query), after: textOf(query, { choice, to }) });
    }
  }
  return mutants.slice(0, size);
}

function tableFiles(dice: Dice): Files {
  const orNull = (value: string | number): string => (dice.chance(0.12) ? '' : String(value));
  const row = (): string => [...NUMBER_COLUMNS.map(() => dice.between(0, 5)), dice.pick(WORDS)].map(orNull).join();
  const csv = (): string => `a,b,c,s\n${Array.from({ length: ROWS }, row).join('\n')}\n`;
  return Object.fromEntries(TABLES.map((table) => [`data/${table}.csv`, csv()]));
}

type Sighting = { readonly plan: string; readonly answer: string } | { readonly reason: string };

/** The plan is taken without its estimates, which a tolerance may excuse. */
async function sight(suite: OpenSuite, view: string): Promise<Sighting> {
  try {
    const planned = await suite.plan(`select a, b, c, s from ${view} v`);
    const { rows } = await planned.evaluate!();
    const answer = rows.map((row) => JSON.stringify(row)).sort();
    return { plan: planText(planned.tree).replace(/\bview_\d+/g, 'view'), answer: answer.join() };
  } catch (error) {
    if (error instanceof PlanlockError) return { reason: error.message };
    throw error;
  }
}

/** All the views go into one schema, so that the engine starts once. */
export async function mutationTest({ engine, size, seed = '1' }: MutationOptions): Promise<MutationResult> {
  const dice = new Dice(seed);
  const data = tableFiles(dice);
  const mutants = mutantsOf(dice, size);
  const bodies = [...new Set(mutants.flatMap(({ before, after }) => [before, after]))];
  const schema = [
    ...TABLES.map((table) => `create table ${table} (a integer, b integer, c integer, s varchar(10));`),
    ...bodies.map((body, index) => `create view view_${index} as ${body};`),
  ];
  const [scratch, suite] = [new ScratchSuite(), new OpenSuite()];
  try {
    scratch.write(suiteFiles({ engine, data: 'data' }, { 'schema.sql': schema.join('\n'), ...data }));
    await suite.open(scratch);
    const sightings = new Map<string, Sighting>();
    for (const [index, body] of bodies.entries()) sightings.set(body, await sight(suite, `view_${index}`));
    return sorted(mutants, sightings, INVISIBLE[engine.name]?.(Number.parseInt(suite.engine.version)) ?? []);
  } finally {
    await suite.engine?.close();
    rmSync(scratch.dir, { recursive: true });
  }
}

function sorted(
  mutants: readonly Mutant[],
  sightings: ReadonlyMap<string, Sighting>,
  invisible: readonly (Clause | undefined)[],
): MutationResult {
  const result: MutationResult = { caught: [], invisible: [], missed: [], sameAnswer: [], refused: [] };
  for (const mutant of mutants) {
    const [before, after] = [sightings.get(mutant.before)!, sightings.get(mutant.after)!];
    if ('reason' in before) result.refused.push({ ...mutant, ...before });
    else if ('reason' in after) result.refused.push({ ...mutant, ...after });
    else if (before.answer === after.answer) result.sameAnswer.push(mutant);
    else if (before.plan !== after.plan) result.caught.push(mutant);
    else result[invisible.includes(mutant.choice.clause) ? 'invisible' : 'missed'].push(mutant);
  }
  return result;
}

export const describeMutant = ({ choice, to, before, after }: Mutant): string =>
  `${choice.kind} ${choice.options[0]} → ${to}\n  ${before}\n  ${after}`;
