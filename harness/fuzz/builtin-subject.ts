import { EvaluationError, InputError, LimitError } from '../../src/base/errors.js';
import { snippetOf } from '../../src/base/source.js';
import type { Catalog } from '../../src/catalog/catalog.js';
import type { TableData } from '../../src/evaluate/table-data.js';
import { nullability } from '../../src/integrity/nullability.js';
import { validatorFor, type Validator } from '../../src/integrity/validator.js';
import { RuleError } from '../../src/optimizer/errors.js';
import type { Statistics } from '../../src/optimizer/estimates/statistics.js';
import type { Optimized } from '../../src/optimizer/optimize.js';
import type { Query } from '../../src/plan/operators.js';
import type { Table } from '../../src/plan/table.js';
import { bindQuery } from '../../src/sql/bind-query.js';
import type { SqlParser } from '../../src/sql/parser.js';
import { evaluationOf } from '../engines/builtin/evaluation.js';
import { ruleAtFault, runOptimizer } from '../engines/builtin/run-optimizer.js';
import { statisticsFrom } from '../engines/builtin/statistics/read-statistics.js';
import type { Toolkit } from '../engines/builtin/toolkit.js';
import { InvalidPlanError, type Evaluation } from '../model/engine.js';
import { answerOf, departure, rowsOf, type Answer } from '../verify/answer.js';
import { blame, describeBlame } from '../verify/blame.js';
import { JOINING_RULES } from '../verify/reference.js';
import type { PostgresMirror } from './postgres-mirror.js';
import type { Baseline, Examiner, Fault, Hints, Subject } from './subject.js';
import type { World } from './world.js';

/** The built-in optimizer, with the plugins' rules. */
export interface Optimizer {
  readonly toolkit: Toolkit;
  readonly catalog: Catalog;
  /** For PostgreSQL's dialect, whichever the suite has. */
  readonly parser: SqlParser;
  readonly postgres?: PostgresMirror;
}

/** A query that people wrote joins more tables than a generated one, so it is soon given the rules that join them. */
const WORK_LIMITS = { generated: 200_000, ownUnjoined: 20_000, own: 400_000 };

/** Overflow is the one error that a rule may bring about, and a limit may stop before the row that raises another. */
function isExcused({ outcome }: Answer, trusted: Answer): boolean {
  if (!(outcome instanceof EvaluationError)) return false;
  return /out of range|overflow/.test(outcome.message) || rowsOf(trusted)?.allowed?.unfixed !== undefined;
}

/** Hands the rows to the evaluator as they are, and blames a rule by running each step of the trace. */
export class BuiltinExaminer implements Examiner {
  private readonly validate: Validator;
  private readonly statistics?: Statistics;
  private last?: { readonly sql: string; readonly query: Query | undefined };

  constructor(
    private readonly optimizer: Optimizer,
    private readonly world: World,
  ) {
    this.validate = validatorFor([...new Set([...optimizer.toolkit.checks, nullability])]);
    this.statistics = world.statistics && statisticsFrom(world.statistics.relations).of;
  }

  readonly spell = (sql: string): string => sql;

  readonly isValid = (sql: string): boolean => this.bind(sql) !== undefined;

  async fires(sql: string, rule: string, rules: ReadonlySet<string>): Promise<boolean> {
    const query = this.bind(sql);
    const optimized = query && this.optimize(query, rules, false);
    return optimized !== undefined && ('message' in optimized || optimized.steps.some((step) => step.rule === rule));
  }

  async baseline(sql: string): Promise<Baseline | undefined> {
    const query = this.bind(sql);
    if (!query) return undefined;
    const isOwn = this.world.parser !== undefined;
    const answer = await answerOf('"none"', () => this.run(query, isOwn ? 'ownUnjoined' : 'generated'));
    if (answer) return { sql, answer, needs: [] };
    const joined = isOwn && this.optimize(query, new Set(JOINING_RULES));
    if (!joined || 'message' in joined) return undefined;
    const withJoins = await answerOf(`the plan with only ${JOINING_RULES.join(' and ')}`, () => this.run(joined.query));
    return withJoins && { sql, answer: withJoins, needs: JOINING_RULES };
  }

  async againstPostgres({ sql, answer }: Baseline): Promise<Fault | undefined | false> {
    const theirs = rowsOf(answer) && (await this.optimizer.postgres?.ask(sql, this.world));
    if (!theirs || !rowsOf(theirs)) return false;
    const message = departure(answer, theirs);
    return message === undefined ? undefined : { kind: 'evaluator', message };
  }

  async underRules(
    { sql, answer: trusted }: Baseline,
    rules: ReadonlySet<string>,
    { fired }: Hints = {},
  ): Promise<Fault | undefined> {
    const query = this.bind(sql);
    if (!query) return undefined;
    const optimized = this.optimize(query, rules);
    if ('message' in optimized) return optimized;
    for (const rule of rules)
      fired?.set(rule, fired.get(rule) === true || optimized.steps.some((step) => step.rule === rule));
    if (optimized.steps.length === 0) return undefined;
    const answer = await answerOf('the optimized plan', () => this.run(optimized.query));
    const difference = answer && departure(answer, trusted);
    if (!answer || difference === undefined || isExcused(answer, trusted)) return undefined;

    const snapshot = (plan: Query): { evaluate(): Promise<Evaluation> } => ({ evaluate: () => this.run(plan) });
    const steps = optimized.steps.map((step) => ({ rule: step.rule, ...snapshot(step.query) }));
    const found = await blame(
      { trace: { input: snapshot(query), steps }, rules: [], without: async () => undefined },
      trusted,
    );
    return {
      kind: 'answer',
      rule: found.kind === 'rule' ? found.rule : undefined,
      message: `${difference}\n${describeBlame(found)}`,
    };
  }

  private bind(sql: string): Query | undefined {
    if (this.last?.sql === sql) return this.last.query;
    const { parser = this.optimizer.parser } = this.world;
    let query: Query | undefined;
    try {
      query = bindQuery(snippetOf({ path: 'query', text: sql }), { catalog: this.optimizer.catalog, parser });
    } catch (error) {
      if (!(error instanceof InputError || error instanceof LimitError)) throw error;
    }
    this.last = { sql, query };
    return query;
  }

  private optimize(query: Query, enabled: ReadonlySet<string>, validates = true): Optimized | Fault {
    const { toolkit, catalog } = this.optimizer;
    try {
      return runOptimizer(query, {
        batches: toolkit.batches,
        enabled,
        functions: catalog.functions,
        statistics: this.statistics,
        validate: validates ? this.validate : undefined,
      });
    } catch (error) {
      const isInvalid = error instanceof InvalidPlanError;
      if (!(isInvalid || error instanceof RuleError || error instanceof LimitError)) throw error;
      return { kind: isInvalid ? 'integrity' : 'rule', rule: ruleAtFault(error)?.rule, message: error.message };
    }
  }

  private async run(
    query: Query,
    limit: keyof typeof WORK_LIMITS = this.world.parser ? 'own' : 'generated',
  ): Promise<Evaluation> {
    const tables = (table: Table): TableData => this.world.data.get(table) ?? { rowCount: 0, column: () => [] };
    return evaluationOf(query, { tables, seed: 'fuzz', workLimit: WORK_LIMITS[limit] });
  }
}

export const builtinSubject = (optimizer: Optimizer): Subject => ({
  catalog: optimizer.catalog,
  loadsRows: false,
  examinerOf: async (world) => new BuiltinExaminer(optimizer, world),
  close: async () => optimizer.postgres?.close(),
});
