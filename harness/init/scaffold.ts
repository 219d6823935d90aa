import { dirname, join, resolve } from 'node:path';
import { InputError, PlanlockError } from '../../src/base/errors.js';
import type { Source } from '../../src/base/source.js';
import type { Dialect } from '../../src/catalog/catalog.js';
import { readSchema } from '../../src/sql/schema/read-schema.js';
import { descriptorOf } from '../engines/descriptors.js';
import { DEFAULT_ENGINE } from '../suite/engine-settings.js';
import { entryAt } from '../suite/files.js';
import { engineNamed } from '../suite/load-config.js';
import { displayPath, isInside, relativePath } from '../suite/paths.js';
import type { Application, OwnFiles } from './application.js';
import { applicationsUnder, type FoundApplication } from './find-application.js';
import { installationFor, isIgnored } from './installation.js';
import { dialectOf, holdsApplicationQueries, ownFilesIn, schemaFilesOf } from './own-files.js';
import { nearestWith } from './repository.js';
import { sampleFiles } from './sample-suite.js';
import { withBetterSchema } from './schema-trial.js';
import { skim } from './skim.js';
import { configText, workflowText, type Layout } from './templates.js';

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
  /** The command that writes the schema, if that is not there yet. */
  readonly dumpCommand?: string;
  /** The user has a schema, and no queries in files. */
  readonly lacksQueries?: boolean;
}

export interface Scaffold extends Suite {
  readonly application?: FoundApplication;
  /** What the user must still do. */
  readonly notes: readonly string[];
}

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
): OwnFiles & Pick<Application, 'dumpCommand' | 'prelude'> {
  const named = { schema: options.schema.map((path) => givenPath(path, dir, cwd)) };
  const known = [named, application?.dumpCommand ? undefined : application, own, application];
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

function suiteFor(
  options: InitOptions,
  application: Application | undefined,
  own: OwnFiles,
  dir: string,
  cwd: string,
): Suite {
  const parts = partsOf(options, application, own, dir, cwd);
  const { prelude, dumpCommand, include } = parts;
  if (parts.schema.length === 0 && parts.queries === undefined) return sampleSuite(options);
  const ddl = dumpCommand ? [] : schemaFilesOf(parts.schema, cwd).map((path) => ({ path, text: skim(path, cwd) }));
  const chosen = options.engine === undefined ? undefined : engineNamed(options.engine).name;
  const stated = options.dialect ?? (chosen && descriptorOf(chosen).starter?.dialect) ?? application?.dialect;
  const dialect = stated ?? dialectOf(ddl.map(({ text }) => text).join('\n')) ?? 'postgres';
  const wantsPostgres = (): boolean =>
    dialect === 'postgres' && (application !== undefined || holdsApplicationQueries(parts, cwd));
  const local = (path: string): string => relativePath(dir, path) || '.';
  const engine = chosen ?? (wantsPostgres() ? 'postgres' : DEFAULT_ENGINE);
  const layout = {
    engine,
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
  return { layout, files, dumpCommand, lacksQueries };
}

/** GitHub looks only at the repository's root. A second suite gets a workflow of its own. */
function workflowPath(root: string, suite: string): string {
  const usual = join(root, '.github/workflows/planlock.yml');
  const isTaken = suite !== '' && entryAt(usual) !== undefined;
  return isTaken ? usual.replace(/\.yml$/, () => `-${suite.replace(/[^\p{L}\d]+/gu, '-')}.yml`) : usual;
}

/** A config and a workflow around the user's own files, or a sample suite where there are none. */
export async function scaffoldFor(options: InitOptions, dir: string, cwd: string): Promise<Scaffold> {
  const own = ownFilesIn(dir, cwd);
  const [nearest, ...others] = applicationsFor(options, own, dir, cwd);
  const application = nearest && options.schema.length === 0 ? await withBetterSchema(nearest, cwd) : nearest;
  const suite = suiteFor(options, application, own, dir, cwd);
  const { engine } = suite.layout;
  const root = nearestWith('.git', dir) ?? dir;
  const { folder, command, warnings } = installationFor(dir, cwd);
  const install = { folder: isInside(root, folder) ? relativePath(root, folder) : '', command };
  const fromRoot = relativePath(root, dir);
  const workflow = {
    [relativePath(dir, workflowPath(root, fromRoot))]: workflowText({ engine, suite: fromRoot, install }),
  };
  const goldens = displayPath(join(dir, 'golden'), cwd);
  const notes = [
    ...(application?.notes ?? []),
    ...others.map(({ marker }) => `${displayPath(marker, cwd)} was left out: a suite has one schema.`),
    ...(isIgnored(join(dir, 'golden', engine, 'case.on.plan'), root)
      ? [`git ignores the goldens, which CI needs. Let .gitignore keep the *.plan files under ${goldens}.`]
      : []),
    ...warnings,
  ];
  return {
    ...suite,
    application,
    files: { 'planlock.yaml': configText(suite.layout), ...suite.files, ...workflow },
    notes,
  };
}
