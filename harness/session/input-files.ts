import { dirname, resolve } from 'node:path';
import { caseFilesOf } from '../suite/cases/case-files.js';
import type { Config } from '../suite/config.js';
import { DATA_EXTENSION, entryAt, filesUnder } from '../suite/files.js';
import { modulesOf } from './plugin-modules.js';

/** The config, and the files that the engine starts from other than the schema and the data. */
export function setupFilesOf({ file, engine, plugins, toolFiles = [] }: Config): string[] {
  const program = 'command' in engine ? engine.command.map((word) => resolve(dirname(file), word)) : [];
  return [
    file,
    ...toolFiles,
    ...modulesOf([...plugins, ...program.filter((path) => entryAt(path) === 'file' && /\.\w+$/.test(path))]),
    ...('statistics' in engine && engine.statistics ? [engine.statistics] : []),
    ...('database' in engine && engine.database ? [engine.database] : []),
  ];
}

/** Every file that a run reads, but for the goldens. */
export function inputFilesOf(config: Config): string[] {
  const { data, queries, schema, cwd } = config;
  return [
    ...setupFilesOf(config),
    ...schema,
    ...(data && entryAt(data) === 'folder' ? filesUnder(data, cwd).filter((path) => DATA_EXTENSION.test(path)) : []),
    ...(entryAt(queries) ? caseFilesOf(config).map(({ path }) => path) : []),
  ];
}
