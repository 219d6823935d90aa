import { PostgresError, type PostgresSession, type TextResult } from '../session.js';

/** SQLSTATEs: it cannot run in a transaction, or it commits. */
const NEEDS_NO_TRANSACTION = /^(?:25001|2D000)$/;
/** It uses a new enum value, alters a table with checks pending, or finds no room for more locks. */
const NEEDS_A_COMMIT = /^(?:55P04|55006|53200)$/;
const NEEDS_A_TRANSACTION = '25P01';

// These match a statement's normalized text.
const CONTROLS = /^(?:begin|start transaction|commit|end|abort|rollback|savepoint|release)\b/;
const BEGINS = /^(?:begin|start)\b|(?<!no) chain$/;
const ON_A_SAVEPOINT = /^(?:savepoint|release|rollback\b.* to )/;

/** Runs a statement that is inside a transaction, and says whether what it did may stay. */
export type Inspection = (run: () => Promise<TextResult>) => Promise<boolean>;

export async function failureOf(work: Promise<unknown>): Promise<PostgresError | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof PostgresError) return error;
    throw error;
  }
}

/**
 * Runs a script's statements so that one which fails leaves no trace. Migration tools each have their own way to keep a
 * file out of a transaction; here PostgreSQL's refusal of a statement is the sign.
 */
export class ScriptRunner {
  /** Who began the open transaction. */
  private owner: 'runner' | 'script' | undefined;

  constructor(private readonly session: PostgresSession) {}

  async begin(): Promise<void> {
    await this.session.query('begin');
    this.owner = 'runner';
  }

  /** Fails if a deferred constraint does. */
  commit(): Promise<PostgresError | undefined> {
    this.owner = undefined;
    return failureOf(this.session.query('commit'));
  }

  /** `words` is the statement, normalized. */
  async run(sql: string, words = '', inspect?: Inspection): Promise<PostgresError | undefined> {
    if (CONTROLS.test(words)) return this.control(sql, words);
    const error = await this.attempt(sql, inspect);
    if (!error || this.owner === 'script') return error;
    if (NEEDS_NO_TRANSACTION.test(error.code)) return (await this.commit()) ?? failureOf(this.session.query(sql));
    if (this.owner && NEEDS_A_COMMIT.test(error.code)) return (await this.commit()) ?? this.attempt(sql, inspect);
    if (this.owner || error.code !== NEEDS_A_TRANSACTION) return error;
    await this.begin();
    return this.attempt(sql, inspect);
  }

  private async control(sql: string, words: string): Promise<PostgresError | undefined> {
    if (ON_A_SAVEPOINT.test(words)) return failureOf(this.session.query(sql));
    // Else the script's ROLLBACK would also undo what came before its BEGIN.
    const error = this.owner === 'runner' ? await this.commit() : undefined;
    this.owner = BEGINS.test(words) ? 'script' : undefined;
    return error ?? failureOf(this.session.query(sql));
  }

  private async attempt(sql: string, inspect?: Inspection): Promise<PostgresError | undefined> {
    const { session, owner } = this;
    const run = (): Promise<TextResult> => session.query(sql);
    if (!owner && !inspect) return failureOf(run());
    await session.query(owner ? 'savepoint planlock' : 'begin');
    let stays = false;
    const error = await failureOf((inspect?.(run) ?? run().then(() => true)).then((may) => (stays = may)));
    if (!stays) await session.query(owner ? 'rollback to planlock' : 'rollback');
    return (await failureOf(session.query(owner ? 'release planlock' : 'commit'))) ?? error;
  }
}
