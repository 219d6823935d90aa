import { InputError } from '../../src/base/errors.js';
import { snippetOf } from '../../src/base/source.js';
import { descriptorOf } from '../engines/descriptors.js';
import { bareCase } from '../model/case.js';
import { defaultRulesOf, type Engine } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import { withCastsThatPlan, type TryPlan } from './casts.js';
import type { Query } from './queries.js';

/** A query as it is to be written, or why it gets no file. */
export type Judged = { readonly query: Query } & (
  | { readonly sql: string; readonly whyUnplanned?: string }
  /** `foreign` is on a table that the schema lacks. `doubtful` names something else that it lacks, which may be a value. */
  | { readonly leftOut: 'foreign' | 'doubtful'; readonly detail: string }
);

const MISSING_TABLE = /^(?:relation|schema) "(.+?)" does not exist/;
const UNKNOWN_COLUMN = /^(?:column .* does not exist|missing FROM-clause entry)/;

function plannerOn(engine: Engine): TryPlan {
  const rules = defaultRulesOf(engine);
  return async (text) => {
    const source = { path: 'captured', text };
    try {
      await engine.plan(bareCase('captured', source, { kind: 'sql', sql: snippetOf(source) }), rules);
      return undefined;
    } catch (error) {
      if (error instanceof InputError) return { message: error.message, offset: error.span?.offset ?? 0 };
      throw error;
    }
  };
}

/** The suite's own PostgreSQL if it has tables, since that must plan the cases. Failing that, the server. */
async function openJudge(config: Config, url: string | undefined): Promise<Engine | undefined> {
  const { engine, schema } = config;
  const postgres = descriptorOf('postgres');
  if (engine.name === 'postgres' && (engine.url !== undefined || schema.length > 0))
    return postgres.open(config, engine);
  const settings = { name: 'postgres', url } as const;
  return url === undefined
    ? undefined
    : postgres.open({ ...config, engine: settings, schema: [], data: undefined }, settings);
}

async function judged(query: Query, tryPlan: TryPlan, words: ReadonlySet<string>): Promise<Judged> {
  const { sql, refusal } = await withCastsThatPlan(query.shape, tryPlan);
  if (!refusal) return { query, sql };
  const missing = MISSING_TABLE.exec(refusal.message)?.[1];
  if (missing !== undefined) return { query, leftOut: 'foreign', detail: missing };
  // A log also holds what the server refused, such as a value that lacks its quotes and so reads as a column.
  const isKnown = !UNKNOWN_COLUMN.test(refusal.message) && query.columns.every((one) => words.has(one.toLowerCase()));
  if (query.place !== undefined && !isKnown) return { query, leftOut: 'doubtful', detail: query.place };
  return { query, sql, whyUnplanned: refusal.message.replace(/\s+/g, ' ').replace(/\. [A-Z].*/, '') };
}

/** Plans each query, to find the casts that it needs. `words` are the schema's. */
export async function judgeAll(
  queries: readonly Query[],
  words: ReadonlySet<string>,
  config: Config,
  url: string | undefined,
): Promise<{ all: Judged[]; wasPlanned: boolean }> {
  const engine = queries.length > 0 ? await openJudge(config, url) : undefined;
  try {
    const tryPlan: TryPlan = engine ? plannerOn(engine) : async () => undefined;
    const all: Judged[] = [];
    for (const query of queries) all.push(await judged(query, tryPlan, words));
    return { all, wasPlanned: engine !== undefined || queries.length === 0 };
  } finally {
    await engine?.close();
  }
}
