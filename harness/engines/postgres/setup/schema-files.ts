import type { Source } from '../../../../src/base/source.js';
import type { Config } from '../../../suite/config.js';
import { isInside } from '../../../suite/paths.js';
import { readSource } from '../../../suite/read-source.js';

export interface SchemaFile extends Source {
  /** It runs as a migration tool would run it. Another file runs as under psql. */
  readonly isMigration?: boolean;
}

export const schemaFilesOf = (config: Config): SchemaFile[] =>
  config.schema.map((path) => ({
    ...readSource(path, config),
    isMigration: config.migrationFolders.some((folder) => isInside(folder, path)),
  }));

/** The extensions that the schema creates, as PGlite names its modules. */
export function extensionsIn(schema: readonly Source[]): string[] {
  const named = schema.flatMap(({ text }) =>
    [...text.matchAll(/\bcreate\s+extension\s+(?:if\s+not\s+exists\s+)?"?([\w-]+)/gi)].map(([, name = '']) =>
      name.toLowerCase().replaceAll('-', '_'),
    ),
  );
  return [...new Set(named.includes('earthdistance') ? ['cube', ...named] : named)];
}

/** The names such as `app.tenant` that the schema may set. */
export const customSettingsIn = (schema: readonly Source[]): string[] =>
  schema.flatMap(({ text }) =>
    [...text.matchAll(/\bset(?:_config\s*\(|\s+local|\s+session)?[\s"']+(\w+"?\."?[\w.]+)/gi)].map(([, name = '']) =>
      name.replaceAll('"', ''),
    ),
  );

export const loadsLibrary = ({ text }: Source): boolean => /(?:^|;)\s*load\s+'/im.test(text);
