import { at } from '../../../../src/base/collections.js';
import { messageOf } from '../../../../src/base/errors.js';
import { EngineError, type TextRow } from '../../../model/engine.js';
import { closeOnSignal } from '../../../model/signals.js';
import { PINNED_TIMESTAMP } from '../../common/clock.js';
import { holdsSessionState, type ClusterFile, type OwnPostgres, type PostgresBuild } from '../own-postgres.js';
import { connectLocally } from '../server.js';
import { applySettings, type LoadingSession, type TextResult } from '../session.js';
import type { Binaries } from './binaries.js';
import { DataFiles } from './data-files.js';
import { clearAbandoned, ClusterFolder, PORT } from './folder.js';
import { initdbArguments, Program, serverArguments } from './programs.js';
import { CLOCK_SETTING, queryAtFixedTime, STAND_IN_FUNCTIONS } from './stopped-clock.js';

/**
 * What the schema stored for new connections must not act on ours, or a run from the cache would differ from a first
 * one. So while the server is down, those settings belong to no database.
 */
const moveStoredSettings = (sign: '+' | '-'): string =>
  `update pg_catalog.pg_db_role_setting set setdatabase = (setdatabase::bigint ${sign} ${2 ** 31})::oid`;

const FIRST_WITH_ICU_DATABASES = 15;

const OWN_OID = 'select oid from pg_catalog.pg_database where datname = pg_catalog.current_database()';

/** A throwaway server from the installed programs, and one connection to it. `boot` comes first. */
class ClusterPostgres implements OwnPostgres {
  readonly stop = closeOnSignal(() => this.remove());
  stoppedAt: Date | undefined;
  private readonly folder: ClusterFolder;
  private readonly files: DataFiles;
  private program: Program | undefined;
  private session: LoadingSession | undefined;
  private isRemoved = false;

  constructor(private readonly binaries: Binaries) {
    this.folder = new ClusterFolder(binaries.launch);
    this.files = new DataFiles(this.folder.data, binaries.launch);
  }

  get alive(): boolean {
    return !this.isRemoved && this.session?.alive !== false;
  }

  async boot(collation = 'C', files?: readonly ClusterFile[]): Promise<void> {
    await clearAbandoned(this.binaries);
    if (files) {
      this.refuseIfRemoved();
      this.files.write(files);
      return this.resume();
    }
    await this.initdb(collation, this.binaries.major >= FIRST_WITH_ICU_DATABASES);
    await this.serve();
    for (const sql of STAND_IN_FUNCTIONS) await this.query(sql);
  }

  async saveFiles(settings: readonly string[]): Promise<ClusterFile[] | undefined> {
    if (await holdsSessionState(this, settings)) return undefined;
    const database = at((await this.query(OWN_OID)).rows, 0)[0] ?? '';
    await this.query(moveStoredSettings('+'));
    await this.connected.stop();
    await this.program?.end('SIGINT');
    this.refuseIfRemoved();
    const files = this.files.read(database);
    await this.resume();
    return files;
  }

  async resetChance(seed: number): Promise<void> {
    await this.query('select pg_catalog.setseed($1)', [String(seed / 2 ** 20)]);
  }

  stopClock(time: Date): Promise<void> {
    this.stoppedAt = time;
    return applySettings(this, { [CLOCK_SETTING]: time.toISOString() }, 'session');
  }

  query(sql: string, parameters?: TextRow): Promise<TextResult> {
    return queryAtFixedTime(this.connected, sql, parameters);
  }

  control(statements: string): Promise<unknown> {
    return this.connected.control(statements);
  }

  copy(target: string, parts: Iterable<string>): Promise<void> {
    return this.connected.copy(target, parts);
  }

  async growRelation(path: string, bytes: number): Promise<void> {
    this.refuseIfRemoved();
    this.files.grow(path, bytes);
  }

  private get connected(): LoadingSession {
    if (!this.session) throw new EngineError('PostgreSQL has not started');
    return this.session;
  }

  private refuseIfRemoved(): void {
    if (this.isRemoved) throw new EngineError('PostgreSQL was stopped');
  }

  private run(name: string, args: readonly string[]): Program {
    this.refuseIfRemoved();
    return (this.program = new Program(this.binaries, this.folder, name, args));
  }

  private async initdb(collation: string, withIcu: boolean): Promise<void> {
    try {
      await this.run('initdb', await initdbArguments(this.binaries, this.folder, collation, withIcu)).succeeds();
    } catch (error) {
      if (!withIcu || !messageOf(error).includes('ICU is not supported')) throw error;
      await this.initdb(collation, false);
    }
  }

  private async serve(): Promise<void> {
    await this.run('postgres', serverArguments(this.binaries, this.folder)).isReady();
    const clock = `-c ${CLOCK_SETTING}=${PINNED_TIMESTAMP.replace(' ', 'T')}Z`;
    this.session = await connectLocally(this.folder.path, PORT, clock);
  }

  private async resume(): Promise<void> {
    await this.serve();
    await this.query(moveStoredSettings('-'));
  }

  private async remove(): Promise<void> {
    this.isRemoved = true;
    await this.program?.end('SIGQUIT');
    await this.session?.stop();
    await this.folder.remove();
  }
}

export const installedBuild = (binaries: Binaries): PostgresBuild => ({
  name: `PostgreSQL ${binaries.major}`,
  place: 'cluster',
  identity: () => binaries.identity,
  start: () => new ClusterPostgres(binaries),
});
