import type { LoadingSession, Place, PostgresSession } from './session.js';

/** A file of the cluster, or with no bytes a folder. Its size is more than its bytes where `growRelation` made it so. */
export interface ClusterFile {
  readonly path: string;
  readonly bytes?: Uint8Array;
  readonly size?: number;
}

/** A PostgreSQL that planlock starts, and that nobody else uses: PGlite, or a throwaway cluster. */
export interface OwnPostgres extends LoadingSession {
  /** Starts on the files of a saved cluster, or else on an empty one. */
  boot(collation?: string, files?: readonly ClusterFile[]): Promise<void>;
  /** Nothing, if the cluster is too large or `holdsSessionState`. The session may lose its settings and its clock. */
  saveFiles(settings: readonly string[]): Promise<ClusterFile[] | undefined>;
  /** What is drawn from here on depends on the seed alone. */
  resetChance(seed: number): Promise<void>;
  /** Makes `now()` give this time from here on. The planner reads it for its estimates. */
  stopClock(time: Date): Promise<void>;
  growRelation(path: string, bytes: number): Promise<void>;
}

export interface PostgresBuild<Database extends OwnPostgres = OwnPostgres> {
  /** What messages call it. */
  readonly name: string;
  readonly place: Exclude<Place, 'server'>;
  /** All of it that shapes a database. */
  identity(): unknown;
  /** `extensions` are those that the schema creates. */
  start(extensions: readonly string[]): Database;
}

/** A copy of a larger cluster would take too much memory. */
export const MOST_SAVED_BYTES = 256 * 2 ** 20;

const SEGMENT_BYTES = 2 ** 30;

/** The files in which PostgreSQL keeps a relation of this size. */
export const segmentsOf = (path: string, bytes: number): { path: string; size: number }[] =>
  Array.from({ length: Math.ceil(bytes / SEGMENT_BYTES) }, (_, segment) => ({
    path: segment === 0 ? path : `${path}.${segment}`,
    size: Math.min(SEGMENT_BYTES, bytes - segment * SEGMENT_BYTES),
  }));

const SESSION_STATE = `
  select where pg_catalog.pg_my_temp_schema() <> 0
    or exists (select from pg_catalog.json_array_elements_text($1) name where pg_catalog.current_setting(name, true) = '')`;

/**
 * Whether the session holds what the cluster's files would lack: a temporary object, or one of these `settings`, which
 * exist from their first use and are then empty rather than NULL.
 */
export const holdsSessionState = async (session: PostgresSession, settings: readonly string[]): Promise<boolean> =>
  (await session.query(SESSION_STATE, [JSON.stringify(settings)])).rows.length > 0;
