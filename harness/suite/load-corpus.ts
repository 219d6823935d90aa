import { extname } from 'node:path';
import { at, groupBy, partition } from '../../src/base/collections.js';
import { InputError, PlanlockError } from '../../src/base/errors.js';
import { positionOf, type Source } from '../../src/base/source.js';
import { bareCase, type Case, type Corpus, type LoadFailure } from '../model/case.js';
import { BINARY_PLAN_EXTENSION, isBinaryPlan, readBinaryPlan } from './cases/binary-plan.js';
import { caseFilesOf, type CaseFile } from './cases/case-files.js';
import { idPart } from './cases/case-id.js';
import { exclusionsOf } from './cases/exclusions.js';
import { skippedIfPlanless } from './cases/no-plan.js';
import { sqlCases, sqlcCasesInSchema } from './cases/sql-cases.js';
import { withSteadyIds, type StoredCases } from './cases/steady-ids.js';
import { yamlCases } from './cases/yaml-cases.js';
import type { Config } from './config.js';
import { readSource } from './read-source.js';
import { fileMatcherFor, matcherFor } from './select-cases.js';

/** `--output` may put a JSON report among the cases, as it does when `queries` is the project's own folder. */
const OWN_REPORT = /^\{\s*"format":\s*"planlock /;

const substraitCase = (source: Source, id: string): Case => bareCase(id, source, { kind: 'substrait', source });

function parseCases(source: Source, id: string, { dialect }: Config): Case[] {
  switch (extname(source.path).toLowerCase()) {
    case '.sql':
      return sqlCases(source, id, dialect);
    case '.json':
      return [substraitCase(source, id)];
    default:
      return yamlCases(source, id, dialect);
  }
}

async function casesIn(file: CaseFile, config: Config): Promise<Case[]> {
  if (BINARY_PLAN_EXTENSION.test(file.path) || (/\.json$/i.test(file.path) && isBinaryPlan(file.path, config.cwd))) {
    const source = await readBinaryPlan(file.path, config.cwd);
    return [substraitCase(source, idPart(file.id, { source, offset: 0 }))];
  }
  const source = readSource(file.path, config);
  if (file.isSchema) return sqlcCasesInSchema(source, file.id, config.dialect);
  if (OWN_REPORT.test(source.text)) return [];
  const start = { source, offset: 0 };
  const cases = parseCases(source, idPart(file.id, start), config);
  if (cases.length === 0) throw new InputError('this file holds no case: add one, or delete the file', start);
  return cases;
}

function collision(first: Case, other: Case): InputError {
  const { file, line } = positionOf(first.span);
  const clash =
    first.id === other.id
      ? `the id "${other.id}" is already taken by ${file}:${line}`
      : `the id "${other.id}" differs only in letter case from "${first.id}" at ${file}:${line}`;
  return new InputError(`${clash}, so they would share a golden. Rename one`, other.span);
}

const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : Number(a.id > b.id));

interface CorpusOptions {
  readonly patterns?: readonly string[];
  /** The engine has a plan for CREATE MATERIALIZED VIEW. */
  readonly plansViews?: boolean;
  /** Without them, the cases that have no name go by their places. */
  readonly stored?: StoredCases;
}

/** The suite's cases, or those that the patterns select. A file that cannot be read fails alone. */
export async function loadCorpus(config: Config, options: CorpusOptions = {}): Promise<Corpus> {
  const { patterns = [], plansViews = true, stored } = options;
  const mayHoldSelected = fileMatcherFor(patterns);
  const isSelected = matcherFor(patterns);
  const excluded = exclusionsOf(config);
  const loaded: Case[][] = [];
  const failures: LoadFailure[] = [];
  for (const file of caseFilesOf(config).filter(({ id }) => mayHoldSelected(id))) {
    try {
      const written = await casesIn(file, config);
      const cases = stored ? withSteadyIds(written, file.id, stored, config.dialect) : written;
      loaded.push(cases.filter(({ id }) => !excluded.id(id)));
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      failures.push({ id: file.id, error });
    }
  }
  const cases: Case[] = [];
  for (const rivals of groupBy(loaded.flat(), ({ id }) => id.toLowerCase()).values()) {
    const ids = new Set(rivals.map(({ id }) => id).filter(isSelected));
    if (ids.size === 0) continue;
    if (rivals.length === 1) cases.push(skippedIfPlanless(at(rivals, 0), config.dialect, plansViews));
    else for (const id of ids) failures.push({ id, error: collision(at(rivals, 0), at(rivals, 1)) });
  }
  const [skipped, checked] = partition(cases.sort(byId), ({ skip }) => skip !== undefined);
  return { cases: checked, skipped, failures: failures.sort(byId) };
}
