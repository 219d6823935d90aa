import { join } from 'node:path';
import { partition } from '../../src/base/collections.js';
import { InputError } from '../../src/base/errors.js';
import { snippetOf } from '../../src/base/source.js';
import { descriptorOf } from '../engines/descriptors.js';
import { writeAtomically } from '../model/atomic-write.js';
import { defaultRulesOf, type Engine } from '../model/engine.js';
import { reasonOf } from '../model/failure.js';
import type { Config } from '../suite/config.js';
import { entryAt } from '../suite/files.js';
import { displayPath } from '../suite/paths.js';
import { withCastsThatPlan, type Refusal, type TryPlan } from './casts.js';
import type { Query } from './queries.js';

export interface Written {
  readonly id: string;
  /** `foreign` is on a table that the suite's schema lacks, and has no file. */
  readonly outcome: 'known' | 'new' | 'skipped' | 'foreign';
  /** Why it is skipped, or the table that is missing. */
  readonly detail?: string;
}

const MOST_CALL_SITES = 5;
const MISSING_TABLE = /^(?:relation|schema) "(.+?)" does not exist/;

function plannerOn(engine: Engine): TryPlan {
  const rules = defaultRulesOf(engine);
  return async (text) => {
    const source = { path: 'captured', text };
    const input = { kind: 'sql', sql: snippetOf(source, 0, text.length) } as const;
    const span = { source, offset: 0 };
    try {
      await engine.plan({ id: 'captured', span, input, expect: {}, parameters: {}, enable: [], disable: [] }, rules);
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

function caseText({ calls, callSites }: Query, sql: string, skip: string | undefined): string {
  const lines = [
    `-- calls: ${calls}`,
    ...[...callSites]
      .sort()
      .slice(0, MOST_CALL_SITES)
      .map((callSite) => `-- from: ${callSite}`),
    ...(skip === undefined ? [] : [`-- skip: ${skip}`]),
  ];
  return `${lines.join('\n')}\n${sql};\n`;
}

const firstSentence = ({ message }: Refusal): string => message.replace(/\s+/g, ' ').replace(/\. [A-Z].*/, '');

function save(path: string, text: string, cwd: string): void {
  try {
    writeAtomically(path, text);
  } catch (error) {
    throw new InputError(`cannot write ${displayPath(path, cwd)}: ${reasonOf(error)}`);
  }
}

/** Writes a file for each query that has none. One that is there may hold the user's edits, so it is never changed. */
export async function writeCases(
  queries: readonly Query[],
  folder: string,
  config: Config,
  url: string | undefined,
): Promise<{ written: Written[]; wasPlanned: boolean }> {
  const pathOf = ({ id }: Query): string => join(folder, `${id}.sql`);
  const [known, fresh] = partition(queries, (query) => entryAt(pathOf(query)) !== undefined);
  const written = known.map(({ id }): Written => ({ id, outcome: 'known' }));
  const engine = fresh.length > 0 ? await openJudge(config, url) : undefined;
  try {
    const tryPlan: TryPlan = engine ? plannerOn(engine) : async () => undefined;
    for (const query of fresh) {
      const { sql, refusal } = await withCastsThatPlan(query.shape, tryPlan);
      const missing = refusal && MISSING_TABLE.exec(refusal.message)?.[1];
      const skip = refusal && `it does not plan: ${firstSentence(refusal)}`;
      if (missing === undefined) save(pathOf(query), caseText(query, sql, skip), config.cwd);
      written.push({ id: query.id, outcome: missing ? 'foreign' : skip ? 'skipped' : 'new', detail: missing ?? skip });
    }
  } finally {
    await engine?.close();
  }
  return { written, wasPlanned: engine !== undefined || fresh.length === 0 };
}
