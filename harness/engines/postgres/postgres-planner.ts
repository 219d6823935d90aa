import { setImmediate } from 'node:timers/promises';
import type { PlanNode } from '../../../src/base/tree.js';
import type { Case } from '../../model/case.js';
import type { Evaluation, InputDigests, Planned, RuleInfo, RunOptions } from '../../model/engine.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { running } from '../common/counting.js';
import { InputDigester } from '../common/input-digests.js';
import { PlanMask } from '../common/plan-mask.js';
import { BlindSpots } from './blind-spots.js';
import type { FoldedRows } from './folded-rows.js';
import type { Definitions } from './hidden/definitions.js';
import { HiddenWork } from './hidden/hidden-work.js';
import { planCase, type PlannedCase } from './plan-case.js';
import { ancestorsByTable, describeObject, sizesByTable, type PostgresCatalog } from './postgres-catalog.js';
import { postgresTree } from './postgres-tree.js';
import { runCase } from './run-case.js';
import type { PostgresSession, Settings } from './session.js';
import type { Target } from './target.js';

/** Works in a read-only transaction, under the config's settings and those that come `first` and `last`. `runs` needs rows. */
export type Transaction = <T>(
  work: (session: PostgresSession) => Promise<T>,
  settings?: { readonly first?: Settings; readonly last?: Settings; readonly runs?: boolean },
) => Promise<T>;

/** Only a superuser may set it, so it goes before the config's `role`. */
const COUNT_CALLS: Settings = { track_functions: 'all' };

/** One choice of rules, and the hidden work that was planned under it. */
interface Switched {
  readonly switches: Settings;
  readonly hidden: HiddenWork;
}

/** Turns what PostgreSQL makes of a case into what the gate needs. */
export class PostgresPlanner {
  private readonly ancestors: ReadonlyMap<string, readonly string[]>;
  private readonly sizes: ReadonlyMap<string, number>;
  private readonly digester: InputDigester;
  private readonly mask: PlanMask;
  private readonly blindSpots: BlindSpots;
  private readonly switched = new Map<string, Switched>();

  constructor(
    private readonly settings: SettingsOf<'postgres'>,
    private readonly target: Target,
    private readonly catalog: PostgresCatalog,
    private readonly transaction: Transaction,
    private readonly definitions: Definitions,
    private readonly folded?: FoldedRows,
  ) {
    const objects = catalog.objects.map((object) => ({
      name: object.name,
      describe: () => transaction((session) => describeObject(session, object)),
    }));
    this.ancestors = ancestorsByTable(catalog);
    this.sizes = sizesByTable(catalog);
    this.digester = new InputDigester(objects, 'postgres');
    this.mask = new PlanMask(settings);
    this.blindSpots = new BlindSpots(catalog);
  }

  async plan(testCase: Case, rules: ReadonlySet<string>): Promise<Planned> {
    const { settings, target, catalog, mask } = this;
    const { switches, hidden } = this.switchedTo(rules);
    const server = { version: Number.parseInt(catalog.version), clockRuns: settings.url !== undefined };
    const alwaysGeneric = settings.settings?.plan_cache_mode === 'force_generic_plan';
    const planned = await this.transaction(
      (session) => planCase({ session, ...server }, testCase, alwaysGeneric, hidden),
      {
        last: switches,
      },
    );
    // The next case goes to PostgreSQL first, which plans it while this plan is read.
    await setImmediate();
    const { plan, unsteady } = planned;
    const unmasked = postgresTree(plan, (table) => this.ancestors.get(table));
    const tree = mask.tree(this.folded?.masked(unmasked, planned.text) ?? unmasked);
    let inputs: Promise<InputDigests> | undefined;
    return {
      tree,
      estimatesMove: unsteady.estimates !== undefined,
      inputs: () => (inputs ??= this.inputsOf(planned, tree)),
      ...running({
        counts: settings.counts,
        obstacle: target.obstacle,
        whyNotRun: planned.whyNotRun,
        whyNotCounted: unsteady.counts,
        warnings: [
          ...target.warningsFor(tree),
          ...this.blindSpots.warningsFor(plan),
          ...planned.warnings,
          ...(unsteady.estimates ? [`estimates are not compared: ${unsteady.estimates}`] : []),
        ],
        evaluate: (options) => this.evaluate(planned, switches, options),
      }),
    };
  }

  private switchedTo(rules: ReadonlySet<string>): Switched {
    const key = this.catalog.rules.map(({ name }) => Number(rules.has(name))).join('');
    // Behind a pooler, another client may have left any switch in any state.
    const isNeeded = ({ name, state }: RuleInfo): boolean =>
      this.settings.url !== undefined || rules.has(name) !== (state === 'default');
    const switched = this.switched.get(key) ?? {
      switches: Object.fromEntries(this.catalog.rules.filter(isNeeded).map(({ name }) => [name, rules.has(name)])),
      hidden: new HiddenWork(this.definitions),
    };
    this.switched.set(key, switched);
    return switched;
  }

  private async inputsOf({ text }: PlannedCase, tree: PlanNode): Promise<InputDigests> {
    const sizes = nodesOf(tree)
      .flatMap((node) => valuesOf(node, 'table'))
      .flatMap((table) => {
        const rows = this.sizes.get(table);
        return rows === undefined ? [] : [[table, rows] as const];
      });
    const digests = await this.digester.digestsFor(text);
    const isAssumed = sizes.some(([table]) => this.target.assumed?.includes(table));
    return { ...digests, settings: this.catalog.settings, sizes: Object.fromEntries(sizes), isAssumed };
  }

  private async evaluate(
    { query, unsteady }: PlannedCase,
    switches: Settings,
    options?: RunOptions,
  ): Promise<Evaluation> {
    const counted = this.settings.counts === true && unsteady.counts === undefined;
    const first = counted && this.catalog.countsCalls ? COUNT_CALLS : {};
    const evaluation = await this.transaction((session) => runCase(session, query, counted, options), {
      first,
      last: switches,
      runs: true,
    });
    return unsteady.rows ? { ...evaluation, allowed: { inexactColumns: [], unfixed: unsteady.rows } } : evaluation;
  }
}
