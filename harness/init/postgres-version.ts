import { basename, join } from 'node:path';
import { entriesOf, entryAt } from '../suite/files.js';
import { skim } from './skim.js';

export interface FoundVersion {
  readonly major: number;
  readonly file: string;
}

const COMPOSE_FILE = /^(?:docker-)?compose(?:[.-].*)?\.ya?ml$/;
const COMPOSE_FOLDERS = ['', 'docker', 'deploy', '.devcontainer'];
/** `postgres:16-alpine`, `postgis/postgis:16-3.4`, `pgvector/pgvector:pg16`, `postgres:${TAG:-16}`. */
const IMAGE =
  /^[^#\n]*?\b(?:(?:postgres(?:ql)?|postgis):(?:\$\{\w+:?-)?|(?:pgvector|timescaledb(?:-ha)?):\S*?pg)(\d{1,2})(?![\d@])/m;
const INSTALLED = /^[^#\n]*?\b(?:postgresql-|postgres(?:ql)?[-_]version:\s*["']?)(\d\d)\b/im;
const DUMP_HEADER = /^-- Dumped from database version (\d+)/m;
const SUPABASE = /^\s*major_version\s*=\s*(\d+)/m;

const filesIn = (folder: string, name: RegExp): string[] =>
  (entryAt(folder) === 'folder' ? entriesOf(folder) : [])
    .map((entry) => join(folder, entry.name))
    .filter((file) => name.test(basename(file)))
    .sort((a, b) => a.length - b.length);

/** The likeliest source comes first: a dump may be from a developer's own server. `folders` go from the application up. */
export function postgresVersionIn(folders: readonly string[], schema: readonly string[]): FoundVersion | undefined {
  const workflows = folders.flatMap((folder) => filesIn(join(folder, '.github/workflows'), /\.ya?ml$/));
  const sources: readonly (readonly [files: readonly string[], pattern: RegExp])[] = [
    [folders.map((folder) => join(folder, 'supabase/config.toml')), SUPABASE],
    [folders.flatMap((folder) => COMPOSE_FOLDERS.flatMap((name) => filesIn(join(folder, name), COMPOSE_FILE))), IMAGE],
    [workflows, IMAGE],
    [workflows.filter((file) => !basename(file).startsWith('planlock')), INSTALLED],
    [schema, DUMP_HEADER],
  ];
  for (const [files, pattern] of sources) {
    for (const file of files) {
      const major = pattern.exec(skim(file))?.[1];
      if (major !== undefined) return { major: Number(major), file };
    }
  }
  return undefined;
}
