import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { Catalog } from '../../src/catalog/catalog.js';
import { writeAtomically } from '../model/atomic-write.js';
import type { RuleInfo } from '../model/engine.js';
import { parseConfig } from '../suite/config-variables.js';
import type { Config } from '../suite/config.js';
import { relativePath } from '../suite/paths.js';
import { readSource } from '../suite/read-source.js';
import type { Finding } from './fuzz.js';
import { writePlainSchema, writeRows } from './write-world.js';

export interface Saved {
  readonly caseFile: string;
  readonly configFile: string;
}

export interface Origin {
  readonly config: Config;
  readonly catalog: Catalog;
  readonly rules: readonly RuleInfo[];
  readonly seed: number;
  /** For an engine that loads the rows: whether it was given plain tables in place of the suite's schema. */
  readonly loaded?: { readonly plainSchema: boolean };
}

/** An earlier finding is never overwritten. */
function freeFolder(parent: string, name: string): string {
  let folder = join(parent, name);
  for (let copy = 2; existsSync(folder); copy++) folder = join(parent, `${name}-${copy}`);
  return folder;
}

function caseOf({ sql, message, number, rules: needed }: Finding, { rules, seed }: Origin): object {
  const enable = rules.filter(({ name, state }) => state === 'opt-in' && needed.includes(name));
  const disable = rules.filter(({ name, state }) => state === 'default' && !needed.includes(name));
  return {
    description: `Shrunk from query ${number} of "planlock fuzz --seed ${seed}".\n${message}`,
    sql,
    ...(enable.length > 0 && { enable: enable.map(({ name }) => name) }),
    ...(disable.length > 0 && { disable: disable.map(({ name }) => name) }),
  };
}

/** Settings as they are written, so that a variable's secret stays out, and with their paths moved. */
function settingsFrom(folder: string, config: Config, key: string): unknown {
  if (!config.states([key])) return undefined;
  const moved = (word: string): string => {
    const path = resolve(dirname(config.file), word);
    return /^(?![\\/]).*[.\\/]/.test(word) && existsSync(path) ? relativePath(folder, path) : word;
  };
  const written = parseConfig(readSource(config.file, config)).within([key]).value;
  return JSON.parse(JSON.stringify(written), (_, value: unknown) =>
    typeof value === 'string' ? moved(value).replaceAll('\ue000', '{').replaceAll('\ue001', '}') : value,
  );
}

/** Writes the finding as a suite of one case, with the rows that show it, so that `verify` can repeat it. */
export function saveFinding(finding: Finding, origin: Origin, parent: string): Saved {
  const { config, catalog, seed, loaded } = origin;
  const name = `seed-${seed}-query-${finding.number}`;
  const folder = freeFolder(parent, name);
  const write = (file: string, text: string): string => {
    const path = join(folder, file);
    writeAtomically(path, text);
    return path;
  };
  const fromFolder = (path: string): string => relativePath(folder, path);

  writeRows(join(folder, 'data'), finding.world, catalog);
  // The built-in engine gets a generated query in PostgreSQL's dialect, and a suite has one dialect.
  const dialect = loaded || finding.from !== undefined ? config.dialect : 'postgres';
  const isPlain = loaded?.plainSchema ?? dialect !== config.dialect;
  const schema = isPlain ? [writePlainSchema(join(folder, 'schema.sql'), catalog, dialect)] : config.schema;
  const { statistics } = finding.world;
  const engine = loaded
    ? (settingsFrom(folder, config, 'engine') ?? config.engine.name)
    : statistics && { name: 'builtin', statistics: fromFolder(write('statistics.json', JSON.stringify(statistics))) };
  const settings = {
    dialect,
    engine,
    schema: schema.map(fromFolder),
    data: 'data',
    queries: 'queries',
    golden: 'golden',
    review: [],
    validation: loaded && settingsFrom(folder, config, 'validation'),
    plugins: config.plugins.map(fromFolder),
  };
  return {
    caseFile: write(`queries/${name}.yaml`, stringify(caseOf(finding, origin), { lineWidth: 120 })),
    configFile: write('planlock.yaml', stringify(settings)),
  };
}
