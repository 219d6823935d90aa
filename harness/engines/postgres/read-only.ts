import { InputError } from '../../../src/base/errors.js';
import { allEnded } from '../common/all-ended.js';
import { applySettings, PostgresError, TEXT_SETTINGS, type PostgresSession, type Settings } from './session.js';

/** Both differ between PGlite and a server, and the second makes counts depend on how many workers are free. */
const QUIET_SETTINGS: Settings = { jit: 'off', max_parallel_workers_per_gather: 0 };

/** The server must stop working on a query when we stop waiting for it. */
export const timeoutSetting = (seconds: number): Settings => ({
  statement_timeout: Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1),
});

/**
 * All that is ever sent to a user's server goes through here: read-only, rolled back, and leaving no setting behind.
 * On a database of planlock's `own`, the work is sent without waiting to hear that the transaction began.
 */
export async function readOnly<T>(
  session: PostgresSession,
  settings: Settings,
  work: () => Promise<T>,
  database: 'own' | 'users' = 'users',
): Promise<T> {
  const begun = session.control('begin read only');
  if (database === 'users') await begun;
  // If they fail, so does the transaction, and all that follows in it.
  const applied = applySettings(session, { ...TEXT_SETTINGS, ...QUIET_SETTINGS, ...settings }, 'transaction').catch(
    (error: unknown) => {
      throw error instanceof PostgresError ? new InputError(`the engine's settings: ${error.message}`) : error;
    },
  );
  try {
    const [, , result] = await allEnded([begun, applied, work()]);
    return result;
  } finally {
    // A session that cannot roll back is dropped, which does the same.
    const ended = session.control('rollback').catch(() => session.stop());
    if (database === 'users') await ended;
  }
}

export const SAVEPOINT = 'savepoint planlock';
export const UNDO = 'rollback to planlock; release planlock';

/** Inside a transaction: takes back the settings that the work made, and lets the transaction go on if it fails. */
export async function undone<T>(session: PostgresSession, work: () => Promise<T>): Promise<T> {
  await session.control(SAVEPOINT);
  try {
    return await work();
  } finally {
    await session.control(UNDO).catch(() => session.stop());
  }
}

/** Inside a transaction: the settings hold for this work alone. */
export const underSettings = <T>(session: PostgresSession, settings: Settings, work: () => Promise<T>): Promise<T> =>
  undone(session, async () => {
    if (Object.keys(settings).length > 0) await applySettings(session, settings, 'transaction');
    return work();
  });
