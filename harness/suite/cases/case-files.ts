import { basename, dirname } from 'node:path';
import { InputError } from '../../../src/base/errors.js';
import type { Config } from '../config.js';
import { entryAt, filesUnder } from '../files.js';
import { isDownMigration } from '../migrations.js';
import { displayPath, isInside, relativePath } from '../paths.js';
import { BINARY_PLAN_EXTENSION, isBinaryPlan } from './binary-plan.js';
import { CASE_EXTENSION } from './case-id.js';
import { exclusionsOf } from './exclusions.js';

export interface CaseFile {
  readonly path: string;
  /** Its path under `queries`, without the extension. */
  readonly id: string;
  /** It is also part of the schema. */
  readonly isSchema: boolean;
}

/** What lies beside the cases when `queries` is a project's own folder. */
const PROJECT_FILE =
  /^(?:planlock(?:\..+)?\.ya?ml|package(?:-lock)?\.json|pnpm-\w+\.yaml|[jt]sconfig.*\.json|sqlc\.(?:ya?ml|json))$/;

/** Where `fuzz` saves by default. Each finding is a suite of its own. */
const FINDINGS_FOLDER = 'fuzz-findings';

function nonCaseTest(config: Config): (path: string) => boolean {
  const { engine } = config;
  const statistics = 'statistics' in engine ? engine.statistics : undefined;
  const named = new Set([config.file, statistics, ...config.plugins]);
  const schemaFolders = new Set(config.schema.map((file) => dirname(file)));
  const schemaNames = new Set(config.schema.map((file) => basename(file)));
  const schema = new Set(config.schema);
  const migrationFolders = config.migrationFolders.filter((folder) => isInside(config.queries, folder));
  return (path) =>
    named.has(path) ||
    (!schema.has(path) && /\.sql$/i.test(path) && migrationFolders.some((folder) => isInside(folder, path))) ||
    PROJECT_FILE.test(basename(path)) ||
    (schemaFolders.has(dirname(path)) && isDownMigration(basename(path), schemaNames));
}

/** The files that hold cases, sorted by path. */
export function caseFilesOf(config: Config): CaseFile[] {
  const { queries, cwd } = config;
  const kind = entryAt(queries);
  if (!kind) {
    throw new InputError(`the folder ${displayPath(queries, cwd)} does not exist. Set "queries" in the config`);
  }
  const root = kind === 'file' ? dirname(queries) : queries;
  const holdsNoCases = (folder: string): boolean =>
    folder === config.golden || folder === config.data || basename(folder) === FINDINGS_FOLDER;
  const isNonCase = nonCaseTest(config);
  const excluded = exclusionsOf(config);
  const schema = new Set(config.schema);
  const files = kind === 'file' ? [queries] : filesUnder(queries, cwd, holdsNoCases);
  return files
    .filter((path) => !isNonCase(path) && (CASE_EXTENSION.test(path) || BINARY_PLAN_EXTENSION.test(path)))
    .sort()
    .map((path) => ({ path, name: relativePath(root, path).normalize('NFC') }))
    .filter(({ path, name }) => !excluded.file(name) && (CASE_EXTENSION.test(path) || isBinaryPlan(path, cwd)))
    .map(({ path, name }) => ({ path, id: name.replace(/\.\w+$/, ''), isSchema: schema.has(path) }));
}
