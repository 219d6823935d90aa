import type { Supervised } from '../engines/common/supervised.js';
import { textRowsOf } from '../engines/common/table-rows.js';
import type { EmbeddedPostgres } from '../engines/postgres/embedded.js';
import { copyRows } from '../engines/postgres/load-data.js';
import { superviseEmbedded } from '../engines/postgres/supervise-embedded.js';
import { EngineError } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import type { Answer } from '../verify/answer.js';
import { askPostgres } from '../verify/postgres-oracle.js';
import { declarationOf } from './write-world.js';
import { sqlNameOf, type World } from './world.js';

/** Embedded PostgreSQL, holding the tables of the world last asked about. */
export class PostgresMirror {
  private readonly database: Supervised<EmbeddedPostgres>;
  private loaded: World | undefined;

  constructor(config: Config) {
    this.database = superviseEmbedded({ schema: [], config });
  }

  /** Absent when PostgreSQL refuses the query, or hangs or crashes on it. */
  async ask(sql: string, world: World): Promise<Answer | undefined> {
    if (this.loaded !== world) await this.database.use((database) => this.load(database, world));
    try {
      const answer = await this.database.use((database) => askPostgres(database, sql));
      return 'reason' in answer ? undefined : answer;
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      // It starts again empty.
      this.loaded = undefined;
      return undefined;
    }
  }

  close(): Promise<void> {
    return this.database.close();
  }

  private async load(database: EmbeddedPostgres, world: World): Promise<void> {
    for (const table of this.loaded?.data.keys() ?? []) await database.query(`drop table ${sqlNameOf(table)}`);
    for (const [table, data] of world.data) {
      // Without keys, its planner has less to be clever with, and rows that break one still load.
      for (const statement of declarationOf({ ...table, uniqueKeys: [] })) await database.query(statement);
      await copyRows(database, sqlNameOf(table), textRowsOf(table, data));
    }
    this.loaded = world;
  }
}
