import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { EngineError, type TextRow } from '../../model/engine.js';
import { initdbFlags } from './collation.js';
import { holdsSessionState, MOST_SAVED_BYTES, segmentsOf } from './own-postgres.js';
import type { ClusterFile, OwnPostgres, PostgresBuild } from './own-postgres.js';
import { PostgresError, type ErrorFields, type TextResult } from './session.js';

type Request =
  | { readonly kind: 'boot'; readonly initdbFlags: readonly string[]; readonly files?: readonly ClusterFile[] }
  | { readonly kind: 'listFiles'; readonly logFile: string; readonly logBytes: number; readonly mostBytes: number }
  | { readonly kind: 'resetChance'; readonly seed: number }
  | { readonly kind: 'query'; readonly sql: string; readonly parameters: TextRow }
  | { readonly kind: 'control'; readonly statements: string }
  | { readonly kind: 'stopClock'; readonly time: number }
  | { readonly kind: 'appendFile'; readonly path: string; readonly text: string }
  | { readonly kind: 'removeFile'; readonly path: string }
  | { readonly kind: 'growRelation'; readonly segments: readonly ClusterFile[] };

type Answer = TextResult & { readonly files?: ClusterFile[] };
type Reply = Answer | { readonly error: ErrorFields };

/** In the file system that only PGlite sees. */
const ROWS_FILE = '/tmp/planlock-rows';

/** Enough for the records of one checkpoint. */
const LOG_BYTES = 32_768;

const OUT_OF_MEMORY = /out of memory|allocation failed|cannot enlarge memory|\bOOM\b|invalid (?:typed )?array length/i;

const crashMessage = ({ message }: Error): string =>
  OUT_OF_MEMORY.test(message)
    ? 'PGlite ran out of memory, where it keeps all rows. Use less data, or "statistics" or "assume" in its place, or a server with "scratch: true".'
    : `PGlite crashed: ${message}`;

/** An in-memory PostgreSQL on a thread of its own. Requests are answered in their order, and `boot` is the first. */
export class EmbeddedPostgres implements OwnPostgres {
  private readonly worker: Worker;
  private readonly waiting: { resolve(reply: Reply): void; reject(error: Error): void }[] = [];
  private ended: EngineError | undefined;

  /** `extensions` are made available to CREATE EXTENSION, where PGlite has them. */
  constructor(extensions: readonly string[] = []) {
    // With the default stack, a deep expression overflows it before PostgreSQL's own check can refuse the query.
    const options = { workerData: { extensions }, execArgv: [], resourceLimits: { stackSizeMb: 64 } };
    this.worker = new Worker(new URL('./pglite-worker.mjs', import.meta.url), options);
    this.worker.on('message', (reply: Reply) => this.waiting.shift()?.resolve(reply));
    this.worker.on('error', (error) => this.end(crashMessage(error)));
    this.worker.on('exit', () => this.end('PGlite ended'));
  }

  get alive(): boolean {
    return !this.ended;
  }

  async boot(collation = 'C', files?: readonly ClusterFile[]): Promise<void> {
    await this.send({ kind: 'boot', initdbFlags: initdbFlags(collation), files });
  }

  async saveFiles(settings: readonly string[]): Promise<ClusterFile[] | undefined> {
    if (await holdsSessionState(this, settings)) return undefined;
    await this.query('select pg_catalog.pg_switch_wal()');
    await this.query('checkpoint (flush_unlogged)');
    const logFile =
      (await this.query('select redo_wal_file from pg_catalog.pg_control_checkpoint()')).rows[0]?.[0] ?? '';
    return (await this.send({ kind: 'listFiles', logFile, logBytes: LOG_BYTES, mostBytes: MOST_SAVED_BYTES })).files;
  }

  async resetChance(seed: number): Promise<void> {
    await this.send({ kind: 'resetChance', seed });
  }

  query(sql: string, parameters: TextRow = []): Promise<TextResult> {
    return this.send({ kind: 'query', sql, parameters });
  }

  control(statements: string): Promise<unknown> {
    return this.send({ kind: 'control', statements });
  }

  async stopClock(time: Date): Promise<void> {
    await this.send({ kind: 'stopClock', time: time.getTime() });
  }

  async copy(target: string, parts: Iterable<string>): Promise<void> {
    try {
      for (const text of parts) await this.send({ kind: 'appendFile', path: ROWS_FILE, text });
      await this.query(`copy ${target} from '${ROWS_FILE}'`);
    } finally {
      await this.send({ kind: 'removeFile', path: ROWS_FILE });
    }
  }

  /** Makes a table or index look this large to the planner. Its rows cannot be read afterwards. */
  async growRelation(path: string, bytes: number): Promise<void> {
    await this.send({ kind: 'growRelation', segments: segmentsOf(path, bytes) });
  }

  async stop(): Promise<void> {
    this.end('PGlite was stopped');
    await this.worker.terminate();
  }

  private async send(request: Request): Promise<Answer> {
    if (this.ended) throw this.ended;
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(request);
    });
    if ('error' in reply) throw new PostgresError(reply.error);
    return reply;
  }

  private end(reason: string): void {
    this.ended ??= new EngineError(reason);
    for (const { reject } of this.waiting.splice(0)) reject(this.ended);
  }
}

export const PGLITE_MAJOR = 19;

export const PGLITE: PostgresBuild<EmbeddedPostgres> = {
  name: 'PGlite',
  place: 'pglite',
  identity() {
    const packages = createRequire(import.meta.url).resolve.paths('@electric-sql/pglite') ?? [];
    const manifestOf = (name: string): string | undefined =>
      packages.map((folder) => join(folder, name, 'package.json')).find(existsSync);
    const manifests = ['@electric-sql/pglite', '@electric-sql/pglite-pgvector'].map(manifestOf);
    return [new URL('./pglite-worker.mjs', import.meta.url), ...manifests].map(
      (file) => file && readFileSync(file, 'utf8'),
    );
  },
  start: (extensions) => new EmbeddedPostgres(extensions),
};
