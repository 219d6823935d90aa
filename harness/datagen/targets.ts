import { validatorFor } from '../../src/integrity/validator.js';
import { optimize } from '../../src/optimizer/optimize.js';
import { loadParser } from '../../src/sql/parser.js';
import { readSchema } from '../../src/sql/schema/read-schema.js';
import { openBuiltin } from '../engines/builtin/builtin-engine.js';
import { queryOf } from '../engines/builtin/case-query.js';
import { describeError } from '../gate/failure.js';
import type { Config } from '../suite/config.js';
import { loadCorpus } from '../suite/load-corpus.js';
import { readSource } from '../suite/read-source.js';
import type { SchemaFacts } from './database.js';
import type { Target } from './generate.js';

export interface SuiteTargets {
  readonly facts: SchemaFacts;
  readonly targets: readonly Target[];
  /** The cases that could not be read or planned. */
  readonly failures: readonly { readonly id: string; readonly message: string }[];
}

/** Plans every case with the built-in optimizer, whichever engine the suite checks. */
export async function targetsOf(config: Config): Promise<SuiteTargets> {
  const { dialect, cwd } = config;
  const { catalog, toolkit, rules } = await openBuiltin(config);
  const parser = await loadParser(dialect);
  const draft = readSchema(
    config.schema.map((file) => readSource(file, cwd)),
    dialect,
  );
  const enabled = new Set(rules.filter(({ state }) => state !== 'opt-in').map(({ name }) => name));
  const options = {
    batches: toolkit.batches,
    enabled,
    functions: catalog.functions,
    validate: validatorFor(toolkit.checks),
  };
  const corpus = await loadCorpus(config);
  const failures = corpus.failures.map(({ id, error }) => ({ id, message: error.describe() }));
  const targets: Target[] = [];
  for (const testCase of corpus.cases.filter(({ expect }) => expect.invalid === undefined)) {
    try {
      const query = await queryOf(testCase, catalog, parser);
      targets.push({ id: testCase.id, query, optimized: optimize(query, options).query });
    } catch (error) {
      failures.push({ id: testCase.id, message: describeError(error) });
    }
  }
  return { facts: { catalog, draft, parser }, targets, failures };
}
