import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { didYouMean, InputError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import type { DocumentPath, Source } from '../../src/base/source.js';
import { printable } from '../model/printable.js';
import type { Surroundings } from '../model/surroundings.js';
import { someOf } from '../model/wording.js';
import { configSchema, type WrittenConfig } from './config-schema.js';
import { expandVariables, parseConfig } from './config-variables.js';
import { DEFAULT_TOLERANCE, type Config } from './config.js';
import { DEFAULT_ENGINE, engineSchema, resolveEnginePaths, type EngineSettings } from './engine-settings.js';
import { entryAt } from './files.js';
import { migrationsIn } from './migrations.js';
import { displayPath } from './paths.js';
import { readSource } from './read-source.js';
import type { YamlDocument } from './yaml/parse-yaml.js';
import { validate } from './yaml/validate.js';

export interface ConfigOptions extends Surroundings {
  /** `--golden`, relative to `cwd`. */
  readonly golden?: string;
  /** `--engine`. */
  readonly engine?: string;
}

export function configIn(folder: string): string | undefined {
  return ['planlock.yaml', 'planlock.yml'].map((name) => join(folder, name)).find((file) => entryAt(file) === 'file');
}

function findUpward(folder: string): string | undefined {
  return configIn(folder) ?? (dirname(folder) === folder ? undefined : findUpward(dirname(folder)));
}

function findConfig(file: string | undefined, cwd: string): string | undefined {
  if (file === undefined) return findUpward(resolve(cwd));
  const path = resolve(cwd, file);
  const found = entryAt(path) === 'file' ? path : configIn(path);
  if (found) return found;
  throw new InputError(`there is no config at ${displayPath(path, cwd)}. Run "planlock init" to write one`);
}

export function engineNamed(name: string): EngineSettings {
  const result = v.safeParse(engineSchema, name);
  if (result.success) return result.output;
  if (name === 'command') throw new InputError('the engine "command" needs its program, under "engine" in the config');
  const names = result.issues[0].expected?.match(/\w+/g) ?? [];
  const advice = didYouMean(name, names) || ` The engines are ${names.join(', ')}.`;
  throw new InputError(`unknown engine "${name}".${advice}`);
}

/** A stored config may hold `ruleset`, which chose between editions of the built-in rules. */
function migrated(stored: unknown): object {
  const isMap = typeof stored === 'object' && stored !== null && !Array.isArray(stored);
  return isMap ? Object.fromEntries(Object.entries(stored).filter(([key]) => key !== 'ruleset')) : (stored as object);
}

function replacesEngine(document: YamlDocument, { engine }: ConfigOptions): boolean {
  const configured = document.within(['engine', 'name']).value ?? document.within(['engine']).value ?? DEFAULT_ENGINE;
  return engine !== undefined && configured !== engine;
}

/** The settings of an engine that `--engine` replaces are dropped first, so that their variables need not be set. */
function readSettings(document: YamlDocument, options: ConfigOptions): WrittenConfig {
  const written = migrated(document.value ?? {});
  const kept = replacesEngine(document, options) ? { ...written, engine: undefined } : written;
  return validate(configSchema, document, 'the config', expandVariables(kept, options.env, document));
}

/** Backslashes count as slashes, so that a config written on Windows works everywhere. */
const pathFrom = (folder: string, written: string): string => resolve(folder, written.replaceAll('\\', '/'));

function schemaFiles(
  written: WrittenConfig,
  document: YamlDocument,
  folder: string,
  { cwd, warn }: Pick<Config, 'cwd' | 'warn'>,
): Pick<Config, 'schema' | 'migrationFolders' | 'toolFiles' | 'placeholders'> {
  const migrationFolders: string[] = [];
  const toolFiles: string[] = [];
  const placeholders = new Map<string, Record<string, string>>();
  const stated = Object.entries(written.placeholders ?? {}).map(([name, value]) => [name, String(value)] as const);
  const queries = pathFrom(folder, written.queries ?? 'queries');
  const migrationsAt = (path: string): readonly string[] => {
    const {
      files,
      strays,
      placeholders: own,
      toolFiles: read = [],
    } = migrationsIn(path, cwd, (inner) => inner === queries);
    const leftOut = strays?.files.map((file) => displayPath(file, cwd)).sort() ?? [];
    if (leftOut.length > 0) warn?.(`the schema leaves out ${someOf(leftOut)}: ${strays?.why}`);
    for (const file of own ? files : []) placeholders.set(file, { ...own, ...Object.fromEntries(stated) });
    migrationFolders.push(path);
    toolFiles.push(...read);
    return files;
  };
  const filesAt = (entry: string, where: DocumentPath): readonly string[] => {
    const path = pathFrom(folder, entry);
    const kind = entryAt(path);
    const files = kind === 'folder' ? migrationsAt(path) : [path];
    if (kind === 'file' && stated.length > 0) placeholders.set(path, Object.fromEntries(stated));
    if (kind && files.length > 0) return files;
    const problem = kind ? 'holds no .sql file' : 'does not exist';
    throw new InputError(`the schema ${displayPath(path, cwd)} ${problem}`, document.spanAt(where));
  };
  if (written.schema !== undefined) {
    const files = [written.schema].flat().flatMap((entry, index) => filesAt(entry, ['schema', index]));
    return { schema: [...new Set(files)], migrationFolders, toolFiles, placeholders };
  }
  const usual = join(folder, 'schema.sql');
  return { schema: entryAt(usual) === 'file' ? [usual] : [], migrationFolders };
}

function variantsOf({ variants, review }: WrittenConfig, document: YamlDocument): Config['variants'] {
  if (!variants) return undefined;
  if (review?.length) {
    const message = '"review" has no effect beside "variants", which replaces "on" and "off": keep one of them';
    throw new InputError(message, document.keySpanAt(['review']));
  }
  return Object.fromEntries(
    Object.entries(variants).map(([name, rules]) => [
      name,
      { enable: rules?.enable ?? [], disable: rules?.disable ?? [] },
    ]),
  );
}

/** Several parts of a run may read one file. */
function warningOnce({ warn = (message) => console.error(`warning: ${message}`) }: Surroundings): Config['warn'] {
  const given = new Set<string>();
  return (message) => given.size < given.add(message).size && warn(printable(message));
}

function configFrom(path: string, source: Source, options: ConfigOptions): Config {
  const { cwd } = options;
  const { PLANLOCK_CACHE: cache } = options.env;
  const folder = dirname(path);
  const document = parseConfig(source);
  const written = readSettings(document, options);
  const warn = warningOnce(options);
  return {
    file: path,
    cwd,
    encoding: written.encoding,
    warn,
    engine: resolveEnginePaths(written.engine ?? engineNamed(options.engine ?? DEFAULT_ENGINE), folder),
    failOn: written['fail-on'],
    dialect: written.dialect ?? 'postgres',
    ...schemaFiles(written, document, folder, { cwd, warn }),
    data: written.data && pathFrom(folder, written.data),
    queries: pathFrom(folder, written.queries ?? 'queries'),
    include: written.include,
    exclude: written.exclude ?? [],
    golden: options.golden === undefined ? pathFrom(folder, written.golden ?? 'golden') : resolve(cwd, options.golden),
    review: written.review,
    variants: variantsOf(written, document),
    validation: { enabled: true, nullability: true, ...written.validation },
    plugins: (written.plugins ?? []).map((plugin) => pathFrom(folder, plugin)),
    policies: written.policies,
    estimates: { tolerance: DEFAULT_TOLERANCE, ...written.estimates },
    limits: { work: LIMITS.work, timeout: 60, ...written.limits },
    cache: cache === 'off' ? false : cache ? resolve(cwd, cache) : undefined,
    states: (where) => !replacesEngine(document, options) && document.within(where).value !== undefined,
    spanAt: (where) => document.spanAt(where),
  };
}

/** Reads `file`, or else the nearest planlock.yaml at or above the working folder. */
export async function loadConfig(file: string | undefined, options: ConfigOptions): Promise<Config> {
  const path = findConfig(file, options.cwd);
  if (path) return configFrom(path, readSource(path, { cwd: options.cwd }), options);
  throw new InputError('there is no planlock.yaml in this folder or above it. Run "planlock init", or pass --config');
}

/** For what needs no suite: where there is no config, it is as if an empty one lay in the working folder. */
export async function loadConfigOrDefault(file: string | undefined, options: ConfigOptions): Promise<Config> {
  return findConfig(file, options.cwd) ? loadConfig(file, options) : emptyConfig(options);
}

export function emptyConfig(options: ConfigOptions): Config {
  return configFrom(resolve(options.cwd, 'planlock.yaml'), { path: 'planlock.yaml', text: '' }, options);
}
