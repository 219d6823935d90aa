import { join } from 'node:path';
import * as v from 'valibot';
import { InputError } from '../../../src/base/errors.js';
import { entryAt } from '../files.js';
import { readSource } from '../read-source.js';
import type { MigrationTool } from './migration-tool.js';

const journalShape = v.pipe(v.string(), v.parseJson(), v.object({ entries: v.array(v.object({ tag: v.string() })) }));

/** Drizzle applies what its journal lists, in that order. */
export const drizzle: MigrationTool = ({ path, files, cwd }) => {
  const journal = join(path, 'meta/_journal.json');
  if (!entryAt(journal)) return undefined;
  const source = readSource(journal, { cwd });
  const parsed = v.safeParse(journalShape, source.text);
  if (!parsed.success) throw new InputError(`${source.path} is no journal of Drizzle's: ${parsed.issues[0].message}`);
  const listed = parsed.output.entries.map(({ tag }) => {
    const file = join(path, `${tag}.sql`);
    if (entryAt(file)) return file;
    throw new InputError(`${tag}.sql does not exist`, { source, offset: Math.max(0, source.text.indexOf(tag)) });
  });
  const strays = files.filter((file) => !listed.includes(file));
  return {
    files: listed,
    toolFiles: [journal],
    strays: { files: strays, why: `Drizzle applies only what ${source.path} lists` },
  };
};
