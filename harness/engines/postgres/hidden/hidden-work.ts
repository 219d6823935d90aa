// Puts under a plan the work that EXPLAIN leaves out: the lookups of foreign keys, and the statements of triggers and functions.
import { uniqueBy } from '../../../../src/base/collections.js';
import { InputError } from '../../../../src/base/errors.js';
import { snippetOf } from '../../../../src/base/source.js';
import { quoteName } from '../../common/quote.js';
import { explainCase, explainUnder, type Explainer } from '../explain-case.js';
import { explainNodes, isWrite, tableOf, textsOf, type ExplainNode } from '../explain-output.js';
import { underSettings } from '../read-only.js';
import { PostgresError, shortName, type Settings } from '../session.js';
import { wordsOf } from '../sql-words.js';
import { explainStatement } from './bind-variables.js';
import { callsOf, routinesCalledIn } from './calls.js';
import { withClauses } from './clauses.js';
import { Definitions, type Names, type Operation, type Routine } from './definitions.js';
import { AS_THE_TRIGGER, type ForeignKey } from './foreign-keys.js';
import { withLimits } from './limits.js';
import type { Body, Statement } from './read-body.js';
import { bodyOf, settingsOf, type Firing } from './routine-body.js';

/** What led to a piece of work. */
interface Way {
  /** The keys and functions on it, so that a cycle is cut. */
  readonly path: readonly string[];
  readonly settings: Settings;
}

interface Change {
  readonly operation: Operation;
  /** The table, and those of its partitions that are written. */
  readonly tables: readonly string[];
  /** The columns that an update sets. */
  readonly columns: readonly string[];
  /** Those of them that get the value that they have. */
  readonly kept?: readonly string[];
}

/** One call of a function. */
interface Call extends Way {
  readonly routine: Routine;
  readonly firing?: Firing;
  readonly body: Body;
  readonly label: string;
}

/** A plan, or why there is none. */
type Outcome = ExplainNode | string;

/** Past this many plans under one case, what was shown once is not shown again. */
const MOST_PLANS = 200;

/** Statements that run queries which cannot be planned from here. */
const UNPLANNED = /^(?:do|refresh|create .*\bas (?:\( )?(?:select|with))\b/;
const IS_QUERY = /^(?:\(|(?:select|with|values|table|insert|update|delete|merge)\b)/;

const withoutOutput = (node: ExplainNode): ExplainNode => ({
  ...node,
  Output: [],
  Plans: node.Plans?.map(withoutOutput),
});

const withChildren = (node: ExplainNode, more: readonly ExplainNode[]): ExplainNode => ({
  ...node,
  Plans: [...(node.Plans ?? []), ...more],
});

function operationsOf(write: ExplainNode): Operation[] {
  const actions = textsOf(write, 'Operation', 'Conflict Resolution', 'Actions').join().toLowerCase();
  return (['Insert', 'Update', 'Delete'] as const).filter((operation) => actions.includes(operation.toLowerCase()));
}

async function outcomeOf(plan: () => Promise<ExplainNode>): Promise<Outcome> {
  try {
    return await plan();
  } catch (error) {
    if (error instanceof InputError || error instanceof PostgresError) return error.message;
    throw error;
  }
}

/** Plans each lookup and statement once, so it is for one state of the schema and the settings. */
export class HiddenWork {
  private readonly plans = new Map<string, Outcome>();
  private readonly bodies = new Map<string, Body | undefined>();

  constructor(readonly definitions = new Definitions()) {}

  /** `texts` is the SQL that went into the plan besides the statement's own. */
  async addedTo(
    plan: ExplainNode,
    sql: string,
    explainer: Explainer,
  ): Promise<{ whole: ExplainNode; texts: string[]; warnings: string[] }> {
    const expansion = new Expansion(this, await this.definitions.names(explainer.session), explainer);
    const whole = await expansion.of(await expansion.withTextOf(plan, sql), { path: [], settings: {} });
    return { whole, texts: [...expansion.texts], warnings: [...expansion.warnings] };
  }

  async planned(key: readonly unknown[], plan: () => Promise<ExplainNode>): Promise<Outcome> {
    const text = JSON.stringify(key);
    const outcome = this.plans.get(text) ?? (await outcomeOf(plan));
    this.plans.set(text, outcome);
    return outcome;
  }

  bodyOf(routine: Routine, firing?: Firing): Body | undefined {
    const key = [routine.oid, firing?.trigger.rowType, firing?.operation].join();
    if (!this.bodies.has(key)) this.bodies.set(key, bodyOf(routine, firing));
    return this.bodies.get(key);
  }
}

/** The hidden work of one case. */
class Expansion {
  readonly texts = new Set<string>();
  readonly warnings = new Set<string>();
  private readonly shown = new Set<string>();
  private plans = 0;

  constructor(
    private readonly work: HiddenWork,
    private readonly names: Names,
    private readonly explainer: Explainer,
  ) {}

  /** Adds what only the statement's text says. */
  async withTextOf(plan: ExplainNode, sql: string): Promise<ExplainNode> {
    const hasLimit = explainNodes(plan).some((node) => node['Node Type'] === 'Limit');
    const inlined = hasLimit ? await this.work.definitions.inlinedIn(sql, this.explainer.session) : [];
    return withClauses(withLimits(plan, sql, inlined), sql);
  }

  async of(node: ExplainNode, way: Way): Promise<ExplainNode> {
    const Plans: ExplainNode[] = [];
    for (const child of node.Plans ?? []) Plans.push(await this.of(child, way));
    for (const [routine, isPerRow] of callsOf(node, this.names)) {
      const plans = await this.ofRoutine(routine, way);
      Plans.push(...plans.map((plan) => (isPerRow ? plan : { ...plan, Runs: 'once' })));
    }
    if (isWrite(node)) Plans.push(...(await this.ofWrite(node, way)));
    return { ...node, Plans };
  }

  private async ofWrite(write: ExplainNode, way: Way): Promise<ExplainNode[]> {
    const table = tableOf(write) ?? '';
    const targets = ((write['Target Tables'] ?? []) as ExplainNode[]).flatMap((target) => tableOf(target) ?? []);
    const plans: ExplainNode[] = [];
    for (const operation of operationsOf(write)) {
      // An insert finds its partition as it runs.
      const tables =
        operation === 'Insert' || write.Operation === 'Insert' ? await this.withPartitions(table) : [table, ...targets];
      plans.push(
        ...(await this.ofChange(
          { operation, tables, columns: textsOf(write, 'Assigns'), kept: textsOf(write, 'Keeps') },
          way,
        )),
      );
    }
    // An upsert fires a trigger for one of its two operations.
    return operationsOf(write).length > 1 ? uniqueBy(plans, (plan) => JSON.stringify(plan)) : plans;
  }

  private async withPartitions(table: string): Promise<string[]> {
    const { partitions } = await this.work.definitions.reactions(this.explainer.session);
    return [table, ...(partitions.get(table) ?? []).map(({ partition }) => partition)];
  }

  private async ofChange({ operation, tables, columns, kept = [] }: Change, way: Way): Promise<ExplainNode[]> {
    const { keys, triggers, checks } = await this.work.definitions.reactions(this.explainer.session);
    const isTouched = (watched: readonly string[], by = columns): boolean =>
      operation !== 'Update' || watched.length === 0 || watched.some((column) => by.includes(column));
    const changed = columns.filter((column) => !kept.includes(column));
    const referring = tables
      .flatMap((table) => keys.get(table) ?? [])
      .filter((key) => key.on === operation && isTouched(key.targetColumns, changed));
    const fired = tables
      .flatMap((table, index) => (triggers.get(table) ?? []).filter(({ isPerRow }) => isPerRow || index === 0))
      .filter((trigger) => trigger.on.includes(operation) && isTouched(trigger.columns));
    const called = tables
      .flatMap((table) => checks.get(table) ?? [])
      .filter(({ on, isPolicy }) => on.includes(operation) && !(isPolicy && 'role' in way.settings))
      .flatMap(({ expression }) => routinesCalledIn(expression, this.names));
    const plans: ExplainNode[] = [];
    for (const routine of new Set(called)) plans.push(...(await this.ofRoutine(routine, way)));
    for (const key of uniqueBy(referring, ({ table, name }) => `${table} ${name}`))
      plans.push(await this.ofKey(key, way));
    for (const trigger of uniqueBy(fired, ({ name, routine }) => `${routine} ${name}`)) {
      const routine = this.names.querying.get(trigger.routine);
      const own = routine ? await this.ofRoutine(routine, way, { trigger, operation }) : [];
      plans.push(...own.map((plan) => (trigger.isPerRow ? plan : { ...plan, Runs: 'once' })));
    }
    return plans;
  }

  /** Undefined where going on would close a cycle, or repeat work in a plan that is large already. */
  private stepInto(step: string, way: Way): Way | undefined {
    if (way.path.includes(step) || (this.shown.has(step) && this.plans >= MOST_PLANS)) return undefined;
    this.shown.add(step);
    return { ...way, path: [...way.path, step] };
  }

  private async ofKey(key: ForeignKey, way: Way): Promise<ExplainNode> {
    const { name, lookup, on, action, table, columns } = key;
    const query = { sql: snippetOf({ path: name, text: lookup }), values: columns.map(() => null) };
    const outcome = await this.work.planned([lookup], async () =>
      withoutOutput(await explainUnder(AS_THE_TRIGGER, this.explainer, query)),
    );
    this.texts.add(lookup);
    this.plans++;
    if (typeof outcome === 'string') {
      this.warnings.add(
        `the lookup of foreign key ${name} is not planned, so the golden guards only its list of indexes: ${outcome}`,
      );
    }
    const plan = typeof outcome === 'string' ? { 'Node Type': 'Unplanned Lookup', Indexes: key.indexes } : outcome;
    const operation = action === 'cascade' ? on : 'Update';
    const writes = action !== 'restrict' && action !== 'no action';
    // The key's own write is made as the table's owner.
    const asOwner = { ...way, settings: { ...way.settings, role: 'none' } };
    const further =
      writes && this.stepInto([operation, table, ...(operation === 'Update' ? columns : [])].join(' '), asOwner);
    const plans = further
      ? await this.ofChange({ operation, tables: await this.withPartitions(table), columns }, further)
      : [];
    return withChildren({ ...plan, 'Subplan Name': `Foreign Key ${name}`, [`On ${on}`]: action }, plans);
  }

  private async ofRoutine(routine: Routine, way: Way, firing?: Firing): Promise<ExplainNode[]> {
    const further = this.stepInto([routine.oid, firing?.trigger.table, firing?.operation].join(' '), way);
    if (!further) return [];
    this.texts.add(quoteName(routine.name));
    const body = this.work.bodyOf(routine, firing);
    if (!body) return this.unplanned(routine, `it is in ${routine.language}`);
    const label = firing ? `Trigger ${firing.trigger.name}` : `Function ${shortName(routine.schema, routine.name)}`;
    const settings = { ...way.settings, ...settingsOf(routine) };
    return this.ofStatements(body.statements, { path: further.path, settings, routine, firing, body, label });
  }

  private async ofStatements(statements: readonly Statement[], call: Call): Promise<ExplainNode[]> {
    const plans: ExplainNode[] = [];
    for (const statement of statements) {
      const [plan, ...others] = await this.ofStatement(statement, call);
      const inLoop = await this.ofStatements(statement.forEachRow, call);
      plans.push(...(plan ? [withChildren(plan, inLoop), ...others] : inLoop));
    }
    return plans;
  }

  private async ofStatement(statement: Statement, call: Call): Promise<ExplainNode[]> {
    const { sql } = statement;
    const { routine, firing, body, settings } = call;
    const { explainer } = this;
    const words = wordsOf(sql, false).join(' ');
    if (/^execute\b/.test(words)) return this.unplanned(routine, 'it is dynamic SQL');
    if (UNPLANNED.test(words)) return this.unplanned(routine, 'it is no plain query or write');
    if (words.startsWith('call ')) {
      const [procedure] = routinesCalledIn(sql, this.names);
      return procedure ? this.ofRoutine(procedure, call) : [];
    }
    if (!IS_QUERY.test(words) || !this.names.leadToTable(sql)) return [];
    const key = [
      routine.oid,
      firing?.trigger.rowType,
      firing?.trigger.transitionTables,
      settings,
      sql,
      typesOf(statement),
    ];
    const outcome = await this.work.planned(key, async () => {
      const plan = await explainStatement(statement, { body, trigger: firing?.trigger }, (query) =>
        underSettings(explainer.session, settings, async () => (await explainCase(explainer, query)).plan),
      );
      return this.withTextOf(plan, sql);
    });
    if (typeof outcome === 'string') return this.unplanned(routine, outcome);
    const whole = withoutOutput(await this.of(outcome, call));
    if (!explainNodes(whole).some((node) => 'Relation Name' in node)) return [];
    this.plans++;
    return [{ ...whole, 'Subplan Name': call.label }];
  }

  private unplanned({ name }: Routine, why: string): [] {
    this.warnings.add(`a query in function ${name} is not planned, so add it as a case to guard it: ${why}`);
    return [];
  }
}

/** One text can stand twice in a body, over other variables. */
const typesOf = ({ variables }: Statement): unknown =>
  [...variables.values()].map(({ sample, filledBy }) => sample ?? filledBy?.sql);
