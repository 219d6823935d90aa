import { Worker } from 'node:worker_threads';
import { EngineError, type TextRow } from '../../model/engine.js';
import { initdbFlags } from './collation.js';
import { PostgresError, type ErrorFields, type LoadingSession, type TextResult } from './session.js';

/** A file of the cluster, or with no bytes a folder. Its size is more than its bytes where `growRelation` made it so. */
export interface ClusterFile {
  readonly path: string;
  readonly bytes?: Uint8Array;
  readonly size?: number;
}

type Request =
  | { readonly kind: 'boot'; readonly initdbFlags: readonly string[]; readonly files?: readonly ClusterFile[] }
  | { readonly kind: 'listFiles'; readonly logFile: string; readonly logBytes: number; readonly mostBytes: number }
  | { readonly kind: 'resetChance'; readonly seed: number }
  | { readonly kind: 'query'; readonly sql: string; readonly parameters: TextRow }
  | { readonly kind: 'stopClock'; readonly time: number }
  | { readonly kind: 'appendFile'; readonly path: string; readonly text: string }
  | { readonly kind: 'removeFile'; readonly path: string }
  | { readonly kind: 'growRelation'; readonly path: string; readonly bytes: number };

type Answer = TextResult & { readonly files?: ClusterFile[] };
type Reply = Answer | { readonly error: ErrorFields };

/** In the file system that only PGlite sees. */
const ROWS_FILE = '/tmp/planlock-rows';

/** A copy of a larger cluster would take too much memory. */
const MOST_SAVED_BYTES = 256 * 2 ** 20;
/** Enough for the records of one checkpoint. */
const LOG_BYTES = 32_768;

const SESSION_STATE = `
  select where pg_catalog.pg_my_temp_schema() <> 0
    or exists (select from pg_catalog.json_array_elements_text($1) name where pg_catalog.current_setting(name, true) = '')`;

const OUT_OF_MEMORY = /out of memory|allocation failed|cannot enlarge memory|\bOOM\b|invalid (?:typed )?array length/i;

const crashMessage = ({ message }: Error): string =>
  OUT_OF_MEMORY.test(message)
    ? 'PGlite ran out of memory, where it keeps all rows. Use less data, or "statistics" or "assume" in its place, or a server with "scratch: true".'
    : `PGlite crashed: ${message}`;

/** An in-memory PostgreSQL on a thread of its own. Requests must not overlap, and `boot` is the first. */
export class EmbeddedPostgres implements LoadingSession {
  private readonly worker: Worker;
  private waiting: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  private ended: EngineError | undefined;

  /** `extensions` are made available to CREATE EXTENSION, where PGlite has them. */
  constructor(extensions: readonly string[] = []) {
    // With the default stack, a deep expression overflows it before PostgreSQL's own check can refuse the query.
    const options = { workerData: { extensions }, execArgv: [], resourceLimits: { stackSizeMb: 64 } };
    this.worker = new Worker(new URL('./pglite-worker.mjs', import.meta.url), options);
    this.worker.on('message', (reply: Reply) => this.waiting?.resolve(reply));
    this.worker.on('error', (error) => this.end(crashMessage(error)));
    this.worker.on('exit', () => this.end('PGlite ended'));
  }

  get alive(): boolean {
    return !this.ended;
  }

  /** Starts on the files of a saved cluster, or else on an empty one. */
  async boot(collation = 'C', files?: readonly ClusterFile[]): Promise<void> {
    await this.send({ kind: 'boot', initdbFlags: initdbFlags(collation), files });
  }

  /**
   * Nothing, if the cluster is too large, or the session holds what its files would lack: a temporary object, or one of
   * these `settings`, which exist from their first use and are then empty rather than NULL.
   */
  async saveFiles(settings: readonly string[]): Promise<ClusterFile[] | undefined> {
    if ((await this.query(SESSION_STATE, [JSON.stringify(settings)])).rows.length > 0) return undefined;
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

  /** Makes `now()` give this time from here on. The planner reads it for its estimates. */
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
    await this.send({ kind: 'growRelation', path, bytes });
  }

  async stop(): Promise<void> {
    this.end('PGlite was stopped');
    await this.worker.terminate();
  }

  private async send(request: Request): Promise<Answer> {
    if (this.ended) throw this.ended;
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.worker.postMessage(request);
    });
    if ('error' in reply) throw new PostgresError(reply.error);
    return reply;
  }

  private end(reason: string): void {
    this.ended ??= new EngineError(reason);
    this.waiting?.reject(this.ended);
  }
}
