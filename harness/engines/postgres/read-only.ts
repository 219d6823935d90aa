import { InputError } from '../../../src/base/errors.js';
import { applySettings, PostgresError, TEXT_SETTINGS, type PostgresSession, type Settings } from './session.js';

/** Both differ between PGlite and a server, and the second makes counts depend on how many workers are free. */
const QUIET_SETTINGS: Settings = { jit: 'off', max_parallel_workers_per_gather: 0 };

/** The server must stop working on a query when we stop waiting for it. */
export const timeoutSetting = (seconds: number): Settings => ({
  statement_timeout: Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1),
});

/** Waits for both, so that nothing is left running, and throws the first failure in their order. */
async function lastOf<T>(first: Promise<unknown>, last: Promise<T>): Promise<T> {
  await Promise.allSettled([first, last]);
  await first;
  return last;
}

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
    return await lastOf(lastOf(begun, applied), work());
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
