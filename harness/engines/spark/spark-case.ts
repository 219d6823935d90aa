import { dirname } from 'node:path';
import * as v from 'valibot';
import { at } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import type { PlanNode } from '../../../src/base/tree.js';
import type { Case } from '../../model/case.js';
import type { Evaluation, Planned, Trace } from '../../model/engine.js';
import { nodesOf, sameShape, textOf } from '../../model/plan-tree/nodes.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { askAbout, digestsOf, type AskAboutCase } from '../command/program-case.js';
import { askedOnce, traceFrom } from '../command/program-trace.js';
import type { Program } from '../command/program.js';
import { planReply, runReply } from '../command/protocol.js';
import { filledStatementOf } from '../common/case-sql.js';
import { NO_DATA, ONLY_PLANNED, running, withCalls } from '../common/counting.js';
import type { PlanMask } from '../common/plan-mask.js';
import type { Supervised } from '../common/supervised.js';
import type { TableFiles } from '../common/table-files.js';
import { asPostgresText, typeFromSpelling, type NestedText } from '../common/table-rows.js';
import { bridgePlan, operatorsIn, rootOf, type Operator } from './bridge-plan.js';
import { fullTree } from './full-tree.js';
import { loadingTables } from './load-tables.js';
import { withPinnedClock } from './pin-clock.js';
import type { SparkFacts } from './prepare-session.js';
import { tryingNames, warningsOfQuotes } from './quoted-names.js';
import { sparkCounts } from './spark-counts.js';
import { outlineOf, statedTree } from './stated-tree.js';

/** What all the cases of a run share. */
export interface SparkSession extends SparkFacts {
  readonly config: Config;
  readonly settings: SettingsOf<'spark'>;
  readonly settingsDigest: string;
  readonly bridge: Supervised<Program>;
  readonly data?: TableFiles;
  readonly mask: PlanMask;
}

/** A schema of functions alone needs no rows. */
export const obstacleIn = ({ data, tables = [] }: SparkSession): string | undefined =>
  !data && tables.length > 0 ? NO_DATA : undefined;

const { fired, times, inputs } = planReply.entries;
const sparkPlanReply = v.object({ ...bridgePlan.entries, fired, times, inputs, quotesNames: v.boolean() });
const sparkTraceReply = v.object({
  ...bridgePlan.entries,
  steps: v.array(v.object({ rule: v.string(), batch: v.string(), plan: v.optional(v.number()) })),
});

const nestedText: v.GenericSchema<NestedText> = v.nullable(v.union([v.string(), v.array(v.lazy(() => nestedText))]));
const sparkRunReply = v.object({
  columns: runReply.entries.columns,
  types: v.array(v.string()),
  rows: v.array(v.array(nestedText)),
  ran: v.optional(bridgePlan),
  calls: v.optional(v.record(v.string(), v.number()), {}),
});

async function evaluate(askAboutCase: AskAboutCase, counted: boolean): Promise<Evaluation> {
  const reply = await askAboutCase('run', sparkRunReply, { counts: counted });
  const types = reply.types.map(typeFromSpelling);
  return {
    columns: reply.columns,
    rows: reply.rows.map((row) => types.map((type, column) => asPostgresText(row[column] ?? null, type))),
    ...(reply.ran && { counts: withCalls(sparkCounts(rootOf(reply.ran)), reply.calls) }),
  };
}

async function loadTrace(
  askAboutCase: AskAboutCase,
  treeOf: (root: Operator) => PlanNode,
  config: Config,
): Promise<Trace> {
  const hasPlugins = config.plugins.length > 0;
  const reply = await askAboutCase('trace', sparkTraceReply, { columns: hasPlugins || config.states(['validation']) });
  const operators = operatorsIn(reply);
  return traceFrom(reply.root, reply.steps, (place) => {
    const root = at(operators, place);
    // Attributes are slow to print, and only a plugin's check reads them.
    return { tree: () => treeOf(root), stated: () => statedTree(hasPlugins ? treeOf(root) : outlineOf(root), root) };
  });
}

/** Spark tracks its rules, but not its settings. One has fired if the plan is another without it. */
async function firedSwitches(
  switches: readonly string[],
  tree: PlanNode,
  planWithout: (name: string) => Promise<PlanNode>,
): Promise<Record<string, number>> {
  const firings: Record<string, number> = {};
  for (const name of switches) {
    try {
      if (!sameShape(tree, await planWithout(name))) firings[name] = 1;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      firings[name] = 1;
    }
  }
  return firings;
}

function warningsOfNoScan(tree: PlanNode, objects: readonly string[]): string[] {
  const nodes = nodesOf(tree);
  const isCut =
    objects.some((label) => label.startsWith('table ')) &&
    !nodes.some(({ attributes }) => attributes.table) &&
    nodes.some(({ operator, attributes }) => /^Local(?:TableScan|Relation)$/.test(operator) && !attributes.values);
  return isCut ? ['Spark found that no row can match, so the plan reads no table and its golden guards nothing'] : [];
}

async function planStatement(
  session: SparkSession,
  testCase: Case,
  { sql, writes }: { sql: Snippet; writes: boolean },
  rules: ReadonlySet<string>,
): Promise<Planned> {
  const { config, settings, bridge, data, mask } = session;
  const askWith = (on: ReadonlySet<string>): AskAboutCase =>
    loadingTables(askAbout(bridge, testCase, { sql, writes }, on), bridge, data);
  const treeOf = (root: Operator): PlanNode => mask.tree(fullTree(root, sql.text, dirname(config.file)));
  const reply = await askWith(rules)('plan', sparkPlanReply);
  const tree = treeOf(rootOf(reply));

  const switches = (settings.switches ?? []).filter((name) => rules.has(name));
  const switched = await firedSwitches(switches, tree, async (name) => {
    const others = new Set([...rules].filter((other) => other !== name));
    return treeOf(rootOf(await askWith(others)('plan', sparkPlanReply)));
  });
  const objects = Object.keys(reply.inputs?.objects ?? {}).map((label) => label.toLowerCase());
  const mayBeName = (text: string): boolean =>
    config.dialect === 'postgres' ||
    objects.some((label) => label.startsWith('column ') && label.endsWith(`.${text.toLowerCase()}`));
  const scanned = new Set(nodesOf(tree).map((node) => textOf(node, 'table')));
  const sizes = Object.entries(reply.inputs?.sizes ?? {}).filter(([table]) => scanned.has(table));

  return {
    tree,
    fired: { ...reply.fired, ...switched },
    ruleTimes: reply.times,
    loadTrace: askedOnce(() => loadTrace(askWith(rules), treeOf, config)),
    inputs: async () => ({
      ...digestsOf({ ...reply.inputs, sizes: Object.fromEntries(sizes) }),
      settings: session.settingsDigest,
    }),
    ...running({
      counts: settings.counts,
      obstacle: obstacleIn(session),
      whyNotRun: writes ? ONLY_PLANNED.write : undefined,
      warnings: [
        ...(reply.quotesNames ? [] : warningsOfQuotes(sql, mayBeName)),
        ...warningsOfNoScan(tree, objects),
        ...(data?.warningsFor(tree) ?? []),
      ],
      evaluate: () => evaluate(askWith(rules), settings.counts ?? false),
    }),
  };
}

export async function planCase(session: SparkSession, testCase: Case, rules: ReadonlySet<string>): Promise<Planned> {
  const { sql, write } = filledStatementOf(testCase, 'spark', 'spark');
  const plan = (sent: Snippet): Promise<Planned> =>
    planStatement(session, testCase, { sql: sent, writes: write !== undefined }, rules);
  return session.needsBackticks ? tryingNames(withPinnedClock(sql), plan) : plan(withPinnedClock(sql));
}
