import { basename, dirname, join } from 'node:path';
import { at, groupBy } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import { entryAt } from '../files.js';
import { displayPath } from '../paths.js';
import type { MigrationFolder, MigrationTool } from './migration-tool.js';
import { toolSettingsIn } from './tool-settings.js';

const VERSIONED = /^([VBU])(\d+(?:[._]\d+)*)(?:__.*)?\.sql$/;
const REPEATABLE = /^R__.*\.sql$/;
const CALLBACK = /^((?:before|after)[A-Z][A-Za-z]*|createSchema)(?:__.*)?\.sql$/;

/** The events of `flyway migrate`. Those around each migration run once, before the first and after the last. */
const BEFORE = ['afterConnect', 'beforeValidate', 'afterValidate', 'beforeMigrate', 'beforeEachMigrate'];
const BETWEEN = ['afterVersioned', 'beforeRepeatables'];
const AFTER = ['afterEachMigrate', 'afterMigrateApplied', 'afterMigrate'];

const SETTINGS_FILES =
  'flyway.toml flyway.conf conf/flyway.conf application.properties application.yml application.yaml';
const PLACEHOLDER_KEY = /^(?:(?:spring|quarkus)\.)?flyway\.placeholders\.(.+)/;
/** Spring's `${VARIABLE:default}`. */
const VARIABLE = /\$\{[\w.-]+:([^{}]*)\}/g;
const BUILT_IN = {
  'flyway:defaultSchema': 'public',
  'flyway:user': 'postgres',
  'flyway:database': 'postgres',
  'flyway:table': 'flyway_schema_history',
  'flyway:timestamp': '2000-01-01 00:00:00',
};

/** Sorts as text. `1_2`, `1.02` and `1.2.0` are one version. */
const versionKey = (version: string): string =>
  version
    .replace(/(?:[._]0+)+$/, '')
    .split(/[._]/)
    .map((part) => part.padStart(40, '0'))
    .join('.');

function byDescription(files: readonly string[]): string[] {
  const description = (file: string): string => basename(file, '.sql').replaceAll('_', ' ');
  return files.toSorted((a, b) => (description(a) < description(b) ? -1 : 1));
}

function versioned({ files, cwd }: MigrationFolder, prefix: string): { file: string; version: string }[] {
  const found = files.toSorted().flatMap((file) => {
    const [, kind, version = ''] = VERSIONED.exec(basename(file)) ?? [];
    return kind === prefix ? [{ file, version: versionKey(version) }] : [];
  });
  const twins = [...groupBy(found, ({ version }) => version).values()].find((group) => group.length > 1);
  if (twins) {
    const [first, second] = [0, 1].map((index) => displayPath(at(twins, index).file, cwd));
    throw new InputError(
      `${first} and ${second} have the same version, which Flyway refuses. Renumber one, or list the folders that apply under "schema" in the config`,
    );
  }
  return found.sort((a, b) => (a.version < b.version ? -1 : 1));
}

/** Those in this folder and above it, up to the repository's root, the nearest last. */
function settingsFilesAt(folder: string): string[] {
  const own = SETTINGS_FILES.split(' ').map((name) => join(folder, name));
  const isTop = dirname(folder) === folder || entryAt(join(folder, '.git')) !== undefined;
  return [...(isTop ? [] : settingsFilesAt(dirname(folder))), ...own.filter((file) => entryAt(file) === 'file')];
}

/** The later files win. */
function placeholdersIn(files: readonly string[], cwd: string): Record<string, string> {
  const own = files
    .flatMap((file) => [...toolSettingsIn(file, cwd)])
    .flatMap(([key, written]) => {
      const [name, value] = [PLACEHOLDER_KEY.exec(key)?.[1], written.replace(VARIABLE, '$1')];
      return name === undefined || value.includes('${') ? [] : [[name, value] as const];
    });
  return { ...BUILT_IN, ...Object.fromEntries(own) };
}

/** Versions order the files, whatever their subfolders. A new database starts at the last baseline. */
export const flyway: MigrationTool = (folder) => {
  const { files } = folder;
  const named = (pattern: RegExp): string[] => files.filter((file) => pattern.test(basename(file)));
  const own = new Set([VERSIONED, REPEATABLE, CALLBACK].flatMap(named));
  if (own.size === named(CALLBACK).length || own.size * 2 < files.length) return undefined;
  const callbacks = (events: readonly string[]): string[] =>
    events.flatMap((event) => byDescription(files.filter((file) => CALLBACK.exec(basename(file))?.[1] === event)));
  const baseline = versioned(folder, 'B').slice(-1);
  const later = versioned(folder, 'V').filter(({ version }) => version > (baseline[0]?.version ?? ''));
  const toolFiles = settingsFilesAt(folder.path);
  return {
    files: [
      ...callbacks(BEFORE),
      ...[...baseline, ...later].map(({ file }) => file),
      ...callbacks(BETWEEN),
      ...byDescription(named(REPEATABLE)),
      ...callbacks(AFTER),
    ],
    strays: { files: files.filter((file) => !own.has(file)), why: 'Flyway applies no file with such a name' },
    toolFiles,
    placeholders: placeholdersIn(toolFiles, folder.cwd),
  };
};
