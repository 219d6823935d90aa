import { spawn, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { EngineError } from '../../../model/engine.js';
import { installedInitdbFlags } from '../collation.js';
import { outputOf, type Binaries } from './binaries.js';
import { PORT, type ClusterFolder } from './folder.js';

const READY = 'ready to accept connections';
const LOG_CHARACTERS = 2000;

/** None of these bears on a plan. The folder is private, so whoever reaches the socket is trusted. */
const serverSettings = (major: number, folder: ClusterFolder): Record<string, string | number> => ({
  listen_addresses: '',
  port: PORT,
  unix_socket_directories: `"${folder.path}"`,
  dynamic_shared_memory_type: 'mmap',
  shared_buffers: '32MB',
  max_connections: 8,
  max_locks_per_transaction: 1024,
  autovacuum: 'off',
  max_logical_replication_workers: 0,
  fsync: 'off',
  full_page_writes: 'off',
  wal_recycle: 'off',
  max_wal_size: '1GB',
  restart_after_crash: 'off',
  log_min_messages: 'log',
  log_checkpoints: 'off',
  logging_collector: 'off',
  log_destination: 'stderr',
  ...(major >= 18 && { io_method: 'sync' }),
});

/** One of PostgreSQL's programs, in a process group of its own, so that Ctrl-C reaches only planlock. */
export class Program {
  /** Says whether it ended well. */
  readonly ended: Promise<boolean>;
  private readonly child: ChildProcess;
  private log = '';

  constructor(
    private readonly binaries: Binaries,
    home: ClusterFolder,
    private readonly name: string,
    args: readonly string[],
  ) {
    const { folder, launch } = binaries;
    this.child = spawn(join(folder, name), args, { ...launch, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
    this.child.stderr?.setEncoding('utf8').on('data', (text) => (this.log = (this.log + text).slice(-LOG_CHARACTERS)));
    home.watch(this.child.pid);
    this.child.on('exit', () => home.watch());
    this.ended = new Promise((resolve) => {
      this.child.on('error', ({ message }) => (this.log += message)).on('close', (code) => resolve(code === 0));
    });
  }

  async succeeds(): Promise<void> {
    if (!(await this.ended)) throw this.failure();
  }

  async isReady(): Promise<void> {
    const ready = new Promise<'ready'>((resolve) =>
      this.child.stderr?.on('data', () => this.log.includes(READY) && resolve('ready')),
    );
    if ((await Promise.race([ready, this.ended])) !== 'ready') throw this.failure();
  }

  /** To a server, SIGINT means to shut down cleanly, and SIGQUIT at once. */
  async end(signal: 'SIGINT' | 'SIGQUIT'): Promise<void> {
    this.child.kill(signal);
    await this.ended;
  }

  private failure(): EngineError {
    const lastLines = this.log.trim().split('\n').slice(-4).join(' ');
    return new EngineError(`${join(this.binaries.folder, this.name)} failed: ${lastLines}`);
  }
}

export async function initdbArguments(
  binaries: Binaries,
  { data }: ClusterFolder,
  collation: string,
  withIcu: boolean,
): Promise<string[]> {
  const locales = await outputOf('locale', ['-a'], binaries.launch).catch(() => 'C.UTF-8');
  return [
    ...['--pgdata', data, '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-sync', '--wal-segsize=1'],
    ...installedInitdbFlags(collation, withIcu, locales.split('\n')),
  ];
}

export const serverArguments = ({ major }: Binaries, folder: ClusterFolder): string[] => [
  ...['-D', folder.data],
  ...Object.entries(serverSettings(major, folder)).map(([name, value]) => `--${name}=${value}`),
];
