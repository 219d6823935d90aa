import { InputError } from '../../../../src/base/errors.js';
import type { Advisor } from '../../../model/advisor.js';
import type { PostgresPlanner, Transaction } from '../postgres-planner.js';
import { readOnly, underSettings } from '../read-only.js';
import { applySettings, PostgresError, type Settings } from '../session.js';
import type { Target } from '../target.js';
import { candidatesFor, statementFor } from './candidates.js';
import { readAdvisedSchema, type AdvisedSchema, type AdvisedTable } from './table-facts.js';
import { createTrialIndex } from './trial-index.js';

interface Means {
  readonly target: Target;
  /** Those of every transaction. */
  readonly settings: Settings;
  readonly transaction: Transaction;
  /** One that remembers nothing of the plans made without the index. */
  plannerOn(transaction: Transaction): PostgresPlanner;
}

export function postgresAdvisor({ target, settings, transaction, plannerOn }: Means): Advisor {
  let read: Promise<AdvisedSchema> | undefined;
  const schema = (): Promise<AdvisedSchema> => (read ??= transaction(readAdvisedSchema));
  const tableOf = async (name: string): Promise<AdvisedTable> => {
    const table = (await schema()).tables.get(name);
    if (!table) throw new RangeError(`no table ${name}`);
    return table;
  };

  const planWith: Advisor['planWith'] = async (index, testCase, rules) => {
    const table = await tableOf(index.table);
    return target.database.use(async (session) => {
      const inTrial: Transaction = (work, { last = {} } = {}) => underSettings(session, last, () => work(session));
      await session.query('begin');
      try {
        const { search_path } = settings;
        if (search_path !== undefined) await applySettings(session, { search_path }, 'transaction');
        await createTrialIndex(session, index, table);
        return await readOnly(session, settings, async () => (await plannerOn(inTrial).plan(testCase, rules)).tree);
      } catch (error) {
        if (error instanceof PostgresError || error instanceof InputError) return undefined;
        throw error;
      } finally {
        await session.query('rollback').catch(() => session.stop());
      }
    });
  };

  return {
    tables: async () => (await schema()).tables,
    candidatesFor: async (wish) => candidatesFor(wish, await schema()),
    statementFor: async (action, index) => statementFor(action, index, await tableOf(index.table)),
    ...(!target.holdsUsersRows && { planWith }),
  };
}
