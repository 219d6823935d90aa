import type { Engine } from '../../model/engine.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { refuseCounts } from '../common/idle-settings.js';
import { openRedacted, redactorFor } from '../common/secrets.js';
import { closingOnFailure } from '../common/supervised.js';
import { postgresAdvisor } from './advice/postgres-advisor.js';
import { FoldedRows } from './folded-rows.js';
import { Definitions } from './hidden/definitions.js';
import { readCatalog, tablesIn } from './postgres-catalog.js';
import { PostgresPlanner, type Transaction } from './postgres-planner.js';
import { readOnly, timeoutSetting } from './read-only.js';
import { targetOf } from './target.js';

async function open(config: Config, settings: SettingsOf<'postgres'>): Promise<Engine> {
  const target = await targetOf(config, settings);
  const base = { ...timeoutSetting(config.limits.timeout), ...target.settings, ...settings.settings };
  const transaction: Transaction = (work, { first, last, runs } = {}) =>
    ((runs && target.rows) || target.database).use((session) =>
      readOnly(session, { ...first, ...base, ...last }, () => work(session), target.holdsUsersRows ? 'users' : 'own'),
    );

  const { catalog, folded } = await closingOnFailure(target, async () => {
    refuseCounts(config, settings.counts, target.obstacle);
    const catalog = await transaction(readCatalog);
    return { catalog, folded: target.holdsUsersRows ? await transaction(FoldedRows.read) : undefined };
  });
  const definitions = new Definitions();
  const planner = new PostgresPlanner(settings, target, catalog, transaction, definitions, folded);

  return {
    name: 'postgres',
    version: catalog.version,
    rules: catalog.rules,
    tables: tablesIn(catalog),
    defaultReview: [],
    notes: target.notes,
    overlapsCases: true,
    advisor: postgresAdvisor({
      target,
      settings: base,
      transaction,
      plannerOn: (inTrial) => new PostgresPlanner(settings, target, catalog, inTrial, definitions),
    }),
    plan: (testCase, rules) => planner.plan(testCase, rules),
    close: () => target.close(),
  };
}

export function openPostgres(config: Config, settings: SettingsOf<'postgres'>): Promise<Engine> {
  return openRedacted(redactorFor(settings), () => open(config, settings));
}
