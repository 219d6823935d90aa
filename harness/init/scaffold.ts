import { dirname, join, resolve } from 'node:path';
import { InputError, PlanlockError } from '../../src/base/errors.js';
import type { Source } from '../../src/base/source.js';
import type { Dialect } from '../../src/catalog/catalog.js';
import { readSchema } from '../../src/sql/schema/read-schema.js';
import { descriptorOf } from '../engines/descriptors.js';
import { DEFAULT_ENGINE, OLDEST_POSTGRES } from '../suite/engine-settings.js';
import { entryAt } from '../suite/files.js';
import { engineNamed } from '../suite/load-config.js';
import { displayPath, isInside, relativePath } from '../suite/paths.js';
import type { Application, OwnFiles } from './application.js';
import { databaseOfDdl, manifestsIn, otherDatabaseIn } from './databases.js';
import { applicationsUnder, type FoundApplication } from './find-application.js';
import { installationFor, isIgnored } from './installation.js';
import { configText, type Layout } from './layout.js';
import { nextSteps } from './next-steps.js';
import { holdsApplicationQueries, ownFilesIn, schemaFilesOf } from './own-files.js';
import { postgresVersionIn } from './postgres-version.js';
import { foldersUp, nearestWith } from './repository.js';
import { testsIn } from './runtimes.js';
import { sampleFiles } from './sample-suite.js';
import { withBetterSchema } from './schema-trial.js';
import { skim } from './skim.js';
import { workflowPath, workflowText } from './workflow.js';

interface InitOptions {
  readonly engine?: string;
  readonly dialect?: Dialect;
  readonly schema: readonly string[];
  readonly queries?: string;
}

interface Suite {
  readonly layout: Layout;
  /** By path from the suite's folder. */
  readonly files: Readonly<Record<string, string>>;
  readonly dump?: string;
  /** The user has a schema, and no queries in files. */
  readonly lacksQueries?: boolean;
  /** The schema's files that exist. */
  readonly ddl?: readonly Source[];
}

export interface Scaffold extends Pick<Suite, 'files'> {
  /** What was recognized, and in which file. */
  readonly found: readonly { readonly file: string; readonly what: string }[];
  readonly steps: readonly string[];
  /** What else the user must know or do. */
  readonly notes: readonly string[];
}

const CREATES_INDEX = /^\s*create\s+(?:unique\s+)?index\b/im;
const DIALECTS: Readonly<Record<string, Dialect>> = { MySQL: 'mysql', Spark: 'spark' };

/** A path on the command line is relative to the working folder, or failing that to the suite's. */
function givenPath(written: string, dir: string, cwd: string): string {
  const found = [resolve(cwd, written), resolve(dir, written)].find((path) => entryAt(path));
  if (found) return found;
  throw new InputError(`${written} does not exist`);
}

/** A suite in a new subfolder is for the application around it. A folder that is plainly a suite needs no search. */
function applicationsFor(options: InitOptions, own: OwnFiles, dir: string, cwd: string): FoundApplication[] {
  if (options.schema.length > 0 && options.queries !== undefined) return [];
  const inside = applicationsUnder(dir, cwd);
  if (own.schema.length > 0 && own.queries !== undefined) return inside.filter(({ marker }) => dirname(marker) === dir);
  const isBare = inside.length === 0 && own.schema.length === 0;
  return isBare && isInside(cwd, dir) ? applicationsUnder(cwd, cwd) : inside;
}

/** Flags come first, then what the application's tool says, then what lies in the usual places. */
function partsOf(
  options: InitOptions,
  application: Application | undefined,
  own: OwnFiles,
  dir: string,
  cwd: string,
): OwnFiles & Pick<Application, 'dump' | 'prelude'> {
  const named = { schema: options.schema.map((path) => givenPath(path, dir, cwd)) };
  // A dump that the workflow keeps fresh is better than one that happens to lie there.
  const known = [named, application?.dump && !application.orm ? undefined : application, own, application];
  const schema = known.find((parts) => parts && parts.schema.length > 0) ?? named;
  // Beside an application, a loose SQL file is more likely a script than a query.
  const found = application?.queries !== undefined || own.queries === dir ? (application ?? own) : own;
  const { queries, include }: Partial<OwnFiles> =
    options.queries === undefined ? found : { queries: givenPath(options.queries, dir, cwd) };
  return { ...schema, queries, include, data: application ? undefined : own.data };
}

/** The engine may well read a schema that planlock's own reader refuses. */
function firstTable(ddl: readonly Source[], dialect: Dialect): string | undefined {
  try {
    return [...readSchema(ddl, dialect).tables.keys()][0];
  } catch (error) {
    if (error instanceof PlanlockError) return undefined;
    throw error;
  }
}

/** So that `update` has something to do before the user has saved a query. */
function firstQuery(ddl: readonly Source[], dialect: Dialect): string {
  const quote = dialect === 'postgres' ? '"' : '`';
  const name = firstTable(ddl, dialect)
    ?.split('.')
    .map((part) => quote + part.replaceAll(quote, quote + quote) + quote)
    .join('.');
  return `-- Replace this with the queries whose plans you want to keep.\nSELECT count(*)${name ? ` FROM ${name}` : ''};\n`;
}

function sampleSuite(options: InitOptions): Suite {
  const {
    name: engine,
    starter,
    ownOptimizer = false,
  } = descriptorOf(engineNamed(options.engine ?? DEFAULT_ENGINE).name);
  const dialect = options.dialect ?? starter?.dialect ?? 'postgres';
  const layout = { engine, dialect, schema: ['schema.sql'], queries: 'queries', data: 'data' };
  return { layout, files: sampleFiles(ownOptimizer) };
}

function refuse(database: string, evidence: string): never {
  throw new InputError(
    `this project uses ${database} (${evidence}), whose plans planlock cannot see, so nothing was written. A gate here would not notice a lost index. If production runs on PostgreSQL, pass --engine postgres`,
  );
}

function suiteFor(
  options: InitOptions,
  application: FoundApplication | undefined,
  own: OwnFiles,
  dir: string,
  cwd: string,
): Suite {
  const parts = partsOf(options, application, own, dir, cwd);
  const { prelude, dump, include } = parts;
  const existing = parts.schema.filter((path) => entryAt(path));
  const ddl = schemaFilesOf(existing, cwd).map((path) => ({ path, text: skim(path, cwd) }));
  const ddlText = ddl.map(({ text }) => text).join('\n');
  const written = databaseOfDdl(ddlText);
  const chosen = options.engine === undefined ? undefined : engineNamed(options.engine).name;
  if (chosen === undefined && options.dialect === undefined) {
    if (application?.otherDatabase) refuse(application.otherDatabase, `see ${displayPath(application.marker, cwd)}`);
    if (!application && (written === 'MySQL' || written === 'SQLite')) refuse(written, 'see its schema');
    const listed = !application && !written && ddl.length > 0 && otherDatabaseIn(manifestsIn(dir));
    if (listed) refuse(listed, 'see its dependencies');
  }
  if (parts.schema.length === 0 && parts.queries === undefined) return sampleSuite(options);
  const stated = options.dialect ?? (chosen && descriptorOf(chosen).starter?.dialect);
  const isPostgres = chosen === 'postgres' || (application && !application.otherDatabase);
  const dialect =
    stated ?? (isPostgres ? undefined : DIALECTS[application?.otherDatabase ?? written ?? '']) ?? 'postgres';
  // The built-in engine uses no index.
  const wantsPostgres = (): boolean =>
    dialect === 'postgres' &&
    (isPostgres || written === 'PostgreSQL' || CREATES_INDEX.test(ddlText) || holdsApplicationQueries(parts, cwd));
  const local = (path: string): string => relativePath(dir, path) || '.';
  const engine = chosen ?? (wantsPostgres() ? 'postgres' : DEFAULT_ENGINE);
  const layout = {
    engine,
    isApplication: engine === 'postgres',
    dialect,
    schema: [...(prelude ? [prelude.name] : []), ...parts.schema.map(local)],
    queries: parts.queries === undefined ? 'queries' : local(parts.queries),
    include,
    data: parts.data && local(parts.data),
  };
  const lacksQueries = parts.queries === undefined;
  const files = {
    ...(prelude && { [prelude.name]: prelude.text }),
    ...(lacksQueries && { 'queries/example.sql': firstQuery(ddl, dialect) }),
  };
  return { layout, files, dump, lacksQueries, ddl };
}

/** A config and a workflow around the user's own files, or a sample suite where there are none. */
export async function scaffoldFor(options: InitOptions, dir: string, cwd: string): Promise<Scaffold> {
  const own = ownFilesIn(dir, cwd);
  const [nearest, ...others] = applicationsFor(options, own, dir, cwd);
  const application = nearest && options.schema.length === 0 ? await withBetterSchema(nearest, cwd) : nearest;
  const suite = suiteFor(options, application, own, dir, cwd);
  const { engine, isApplication = false } = suite.layout;
  const root = nearestWith('.git', dir) ?? dir;
  const folders = [...foldersUp(application ? dirname(application.marker) : dir, root), ...foldersUp(dir, root)];
  const version = isApplication ? postgresVersionIn(folders, suite.ddl?.map(({ path }) => path) ?? []) : undefined;
  const layout = { ...suite.layout, version: version && Math.max(version.major, OLDEST_POSTGRES) };
  const orm = isApplication ? (application?.orm ?? (suite.lacksQueries ? testsIn(folders) : undefined)) : undefined;
  const captures = isApplication && (orm !== undefined || suite.lacksQueries === true);
  const nodeFolder = orm?.runtime.isNode ? orm.folder : undefined;
  const installation = installationFor(dir, cwd, descriptorOf(engine).starter?.packages ?? [], nodeFolder);
  const workflow = { root, suite: dir, layout, installation, orm, dump: suite.dump };
  const goldens = displayPath(join(dir, 'golden'), cwd);
  const notes = [
    ...(orm ? ['The workflow migrates and tests against $DATABASE_URL. Check that its commands are your own.'] : []),
    ...(captures && !orm
      ? ['The workflow captures no queries, since it does not know how to run your tests. Add that step.']
      : []),
    ...(isApplication && !version
      ? [
          'No file names a version of PostgreSQL. Set production\'s as "version" under "engine", since plans differ between them.',
        ]
      : []),
    ...(version && version.major < OLDEST_POSTGRES
      ? [`planlock plans on no PostgreSQL older than ${OLDEST_POSTGRES}.`]
      : []),
    ...(application?.notes ?? []),
    ...others.map(({ marker }) => `${displayPath(marker, cwd)} was left out: a suite has one schema.`),
    ...(isIgnored(join(dir, 'golden', engine, 'case.on.plan'), root)
      ? [`git ignores the goldens, which CI needs. Let .gitignore keep the *.plan files under ${goldens}.`]
      : []),
    ...installation.warnings,
  ];
  const workflowFile = { [relativePath(dir, workflowPath(root, dir))]: workflowText(workflow) };
  return {
    found: [
      ...(application ? [{ file: application.marker, what: application.tool }] : []),
      ...(version ? [{ file: version.file, what: `PostgreSQL ${version.major}` }] : []),
    ],
    files: { 'planlock.yaml': configText(layout), ...suite.files, ...workflowFile },
    steps: nextSteps(workflow, captures),
    notes,
  };
}
