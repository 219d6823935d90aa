import { PlanlockError } from '../../src/base/errors.js';
import { descriptorOf } from '../engines/descriptors.js';
import type { Corpus } from '../model/case.js';
import { defaultRulesOf } from '../model/engine.js';
import { plural } from '../model/wording.js';
import type { Config } from '../suite/config.js';
import { emptyConfig } from '../suite/load-config.js';
import { loadCorpus } from '../suite/load-corpus.js';
import { displayPath } from '../suite/paths.js';
import type { Application } from './application.js';
import { schemaFilesOf } from './own-files.js';

async function unlessRefused<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof PlanlockError) return undefined;
    throw error;
  }
}

/** None, if the schema does not load. */
async function casesPlanned(config: Config, { cases }: Corpus): Promise<number> {
  const engine = await unlessRefused(descriptorOf('postgres').open(config, { name: 'postgres' }));
  if (!engine) return 0;
  try {
    let planned = 0;
    for (const testCase of cases) if (await unlessRefused(engine.plan(testCase, defaultRulesOf(engine)))) planned++;
    return planned;
  } finally {
    await engine.close();
  }
}

/** A tool that only parses its schema may name one that is partial, or does not run. Then migrations can do better. */
export async function withBetterSchema<Found extends Application>(application: Found, cwd: string): Promise<Found> {
  const { tool, otherDatabase, schema, migrations, queries, include, notes = [] } = application;
  if (otherDatabase !== undefined || migrations === undefined || queries === undefined) return application;
  const base = { ...emptyConfig({ cwd, env: {} }), engine: { name: 'postgres' }, queries, include } as const;
  const named = { ...base, schema: schemaFilesOf(schema, cwd) };
  const corpus = await loadCorpus(named);
  const onNamed = await casesPlanned(named, corpus);
  if (onNamed === corpus.cases.length) return application;
  const onMigrations = await casesPlanned({ ...base, schema: schemaFilesOf([migrations], cwd) }, corpus);
  if (onMigrations <= onNamed) return application;
  const note = `The schema is ${displayPath(migrations, cwd)}, on which ${plural(onMigrations, 'query plans', 'queries plan')}. On the one that ${tool} reads, ${onNamed} do.`;
  return { ...application, schema: [migrations], notes: [note, ...notes] };
}
