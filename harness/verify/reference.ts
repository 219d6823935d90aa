import { EvaluationError, PlanlockError } from '../../src/base/errors.js';
import { keywordOf, tokenize } from '../../src/sql/scanner.js';
import { openEngine } from '../engines/descriptors.js';
import type { Case } from '../model/case.js';
import { requiredAmong, type AllowedDifferences, type Engine, type Evaluation, type TextRow } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import { readSource } from '../suite/read-source.js';
import { answerOf, type Answer } from './answer.js';
import { TRIAL_WORK } from './blame.js';

/** Why a reference has no answer to give. */
export interface Refusal {
  readonly reason: string;
}

/** A second implementation of SQL, which shares no code with the engine under test. */
export interface Reference {
  readonly name: string;
  /** The engine means by a query what the reference does, so any difference is a fault. */
  readonly isBinding: boolean;
  ask(testCase: Case): Promise<Answer | Refusal>;
  close(): Promise<void>;
}

export const EVALUATOR = "planlock's evaluator";

/** Without these, the joins of a query that people wrote are cross products. */
export const JOINING_RULES = ['push-filters', 'reorder-joins'];

/** The suite, as the built-in engine reads it. */
export const onBuiltin = (config: Config): Config => ({ ...config, engine: { name: 'builtin' }, plugins: [] });

/** A real database has a dialect of its own. A program says by the config which one it has. */
export const speaksAsEvaluator = ({ engine, dialect }: Config): boolean =>
  'command' in engine && dialect === 'postgres';

export const schemaSays = ({ schema, dialect, ...reading }: Config, keywords: readonly string[]): boolean =>
  schema.some((path) =>
    tokenize(readSource(path, reading).text, dialect).some((token) => keywords.includes(keywordOf(token))),
  );

const TRUTH_VALUES: Readonly<Record<string, string>> = { true: 't', false: 'f' };

const withShortBooleans = (row: TextRow): TextRow =>
  row.map((value) => (value !== null && Object.hasOwn(TRUTH_VALUES, value) ? (TRUTH_VALUES[value] ?? null) : value));

function loosened({ columns, rows, allowed }: Evaluation): AllowedDifferences {
  const cells = (column: number): string[] => rows.concat(allowed?.cutTies ?? []).flatMap((row) => row[column] ?? []);
  const numbers = [...columns.keys()].filter((column) =>
    cells(column).every((cell) => /^-?\d[\d.e+-]*$/.test(cell) && Number.isFinite(Number(cell))),
  );
  return {
    ...allowed,
    inexactColumns: numbers,
    realColumns: numbers.filter((column) => cells(column).some((cell) => cell.includes('.'))),
    unpaddedColumns: [...columns.keys()],
  };
}

/** An answer in the form that another implementation's is held to: each keeps its own digits, and pads in its own way. */
export function asTrusted({ name, outcome }: Answer): Answer {
  if (outcome instanceof EvaluationError) return { name, outcome };
  const { columns, rows } = outcome;
  return { name, outcome: { columns, rows: rows.map(withShortBooleans), allowed: loosened(outcome) } };
}

/** A program may give a boolean as JSON's. */
export const asTested = <Given extends Answer>(answer: Given): Given =>
  answer.outcome instanceof EvaluationError || 'allowed' in answer.outcome
    ? answer
    : { ...answer, outcome: { ...answer.outcome, rows: answer.outcome.rows.map(withShortBooleans) } };

/** The built-in evaluator, on a plan that no rule has touched. Unlike a database, it knows which ties leave an answer open. */
export class EvaluatorReference implements Reference {
  readonly name = EVALUATOR;
  readonly isBinding: boolean;
  private engine: Promise<Engine | Refusal> | undefined;

  constructor(private readonly config: Config) {
    this.isBinding = speaksAsEvaluator(config);
  }

  async ask(testCase: Case): Promise<Answer | Refusal> {
    try {
      const engine = await (this.engine ??= this.open());
      return 'reason' in engine ? engine : await this.answer(engine, testCase);
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      return { reason: error.message };
    }
  }

  async close(): Promise<void> {
    const engine = await this.engine?.catch(() => undefined);
    if (engine && 'close' in engine) await engine.close();
  }

  private async open(): Promise<Engine | Refusal> {
    if (schemaSays(this.config, ['copy', 'insert']))
      return { reason: 'the schema may add rows, and it reads only those of "data"' };
    return openEngine(onBuiltin(this.config));
  }

  private async answer(engine: Engine, testCase: Case): Promise<Answer | Refusal> {
    const required = requiredAmong(engine.rules);
    for (const [rules, workLimit] of [
      [required, TRIAL_WORK / 10],
      [[...required, ...JOINING_RULES], this.config.limits.work],
    ] as const) {
      const { evaluate } = await engine.plan(testCase, new Set(rules));
      if (!evaluate) return { reason: 'the config names no data' };
      const answer = await answerOf(EVALUATOR, () => evaluate({ workLimit }));
      if (answer) return asTrusted(answer);
    }
    return { reason: 'the query takes more than limits.work' };
  }
}
