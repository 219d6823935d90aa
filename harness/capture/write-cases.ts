import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../src/base/errors.js';
import { loadPostgresLibrary } from '../../src/sql/postgres/grammar.js';
import { writeAtomically } from '../model/atomic-write.js';
import { reasonOf } from '../model/failure.js';
import type { Config } from '../suite/config.js';
import { entryAt } from '../suite/files.js';
import { displayPath } from '../suite/paths.js';
import { judgeAll, type Judged } from './judge.js';
import { editsAmong, queriesBehindLostIndexes, unseenCase } from './pairing.js';
import type { Query } from './queries.js';
import type { SchemaKnowledge } from './schema-knowledge.js';
import { caseText, hasGolden, storedCasesIn, textAt } from './stored-cases.js';

export interface Change {
  readonly kind: 'wrote' | 'edited' | 'moved' | 'pruned';
  readonly path: string;
  readonly whyUnplanned?: string;
}

export interface Written {
  readonly changes: readonly Change[];
  /** How many queries had their files. */
  readonly known: number;
  /** How many captured cases remain that this capture did not see. */
  readonly stale: number;
  readonly judged: readonly Judged[];
  readonly wasPlanned: boolean;
}

interface Target {
  readonly folder: string;
  readonly config: Config;
  readonly url?: string;
  readonly knowledge: SchemaKnowledge;
  readonly prunes: boolean;
}

function changing(path: string, cwd: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    throw new InputError(`cannot write ${displayPath(path, cwd)}: ${reasonOf(error)}`);
  }
}

/** A query's own name may be that of a file which now holds its edit. */
function freePath(folder: string, id: string, number = 1): string {
  const path = join(folder, `${id}${number > 1 ? `-${number}` : ''}.sql`);
  return entryAt(path) ? freePath(folder, id, number + 1) : path;
}

/**
 * Writes a file for each query that has none. An edit of a query that has a golden takes over its file, so that the gate
 * compares their plans. Only pruning loses text: without it, the old query moves to a new file.
 */
export async function writeCases(queries: readonly Query[], target: Target): Promise<Written> {
  const { folder, config, url, knowledge, prunes } = target;
  const stored = storedCasesIn(folder, config);
  const [storedIds, seenIds] = [stored, queries].map((all) => new Set(all.map(({ id }) => id)));
  const parser = await loadPostgresLibrary();
  const absent = stored
    .filter(({ id, isCaptured }) => isCaptured && !seenIds?.has(id))
    .map((one) => unseenCase(one, parser, knowledge.literals));
  const stillSent = queriesBehindLostIndexes(absent, queries);
  const covered = new Set(stillSent.values());
  const fresh = queries.filter((query) => !storedIds?.has(query.id) && !covered.has(query));
  const known = queries.length - fresh.length;

  const { all: judged, wasPlanned } = await judgeAll(fresh, knowledge.words, config, url);
  const writable = judged.filter((one) => 'sql' in one);
  const unseen = absent.filter((one) => !stillSent.has(one));
  const edits = editsAmong(
    unseen.filter((one) => hasGolden(one.stored, config)),
    writable.map(({ query }) => query),
  );

  const changes: Change[] = [];
  const save = (change: Change, id: string, text: string): void => {
    changing(change.path, config.cwd, () => writeAtomically(change.path, textAt(change.path, folder, id, text)));
    changes.push(change);
  };
  for (const { query, sql, whyUnplanned } of writable) {
    const old = edits.get(query);
    if (old && !prunes) save({ kind: 'moved', path: freePath(folder, old.id) }, old.id, old.text);
    const change = { kind: old ? 'edited' : 'wrote', path: old?.path ?? freePath(folder, query.id) } as const;
    save({ ...change, whyUnplanned }, query.id, caseText(query, sql, whyUnplanned, old));
  }
  // A capture that saw none of the application's queries says nothing of which are stale.
  if (!prunes || known + writable.length === 0) return { changes, known, stale: unseen.length, judged, wasPlanned };
  const replaced = new Set(edits.values());
  for (const { path } of unseen.map((one) => one.stored).filter((one) => !replaced.has(one))) {
    changing(path, config.cwd, () => rmSync(path));
    changes.push({ kind: 'pruned', path });
  }
  return { changes, known, stale: 0, judged, wasPlanned };
}
