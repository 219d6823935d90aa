import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, lstatSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { outputOf, type Binaries, type Launch } from './binaries.js';

export const PORT = 5432;

const PREFIX = 'planlock-cluster-';
const SERVER_SOCKET = `.s.PGSQL.${PORT}`;
/** Answers for as long as the run that made the folder lives. A process id could be reused, or be another container's. */
const OWNER_SOCKET = 'owner';
/** A socket's whole path may have 103 bytes. */
const LONGEST_PARENT = 60;
/** A younger folder may be about to get its owner's socket. */
const SETTLING_MS = 60_000;

/** Reads the id of the process that runs in the folder. Its input ends when this process does, however that happens. */
const WATCHDOG = `
  while read -r line; do running=$line; done
  tries=0
  while [ -n "$running" ] && [ $((tries += 1)) -le 30 ] && kill -QUIT "$running"; do sleep 0.1; done
  rm -rf "$0"`;

const isOpenToAll = (folder: string): boolean =>
  (statSync(folder).mode & 0o001) !== 0 && (folder === dirname(folder) || isOpenToAll(dirname(folder)));

function parentFor({ uid }: Launch): string {
  const folder = resolve(tmpdir());
  return Buffer.byteLength(folder) <= LONGEST_PARENT && (uid === undefined || isOpenToAll(folder)) ? folder : '/tmp';
}

/** The error's code, or nothing if something listens there. */
function refusalAt(path: string): Promise<string | undefined> {
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => void socket.destroy(),
    (error: NodeJS.ErrnoException) => error.code,
  );
}

async function clearIfAbandoned(path: string, { folder, launch }: Binaries): Promise<void> {
  const entry = lstatSync(path);
  if (!entry.isDirectory() || ![process.getuid?.(), launch.uid].includes(entry.uid)) return;
  const isAbandoned = existsSync(join(path, OWNER_SOCKET))
    ? (await refusalAt(join(path, OWNER_SOCKET))) === 'ECONNREFUSED'
    : Date.now() - entry.mtimeMs > SETTLING_MS;
  if (!isAbandoned) return;
  // Only while the server answers is the process id in its folder sure to be its own.
  if ((await refusalAt(join(path, SERVER_SOCKET))) === undefined)
    await outputOf(join(folder, 'pg_ctl'), ['stop', '-D', join(path, 'data'), '-m', 'immediate'], launch);
  rmSync(path, { recursive: true, force: true });
}

/** Clears what runs left that were killed together with their watchdog. */
export async function clearAbandoned(binaries: Binaries): Promise<void> {
  const parent = parentFor(binaries.launch);
  const names = readdirSync(parent).filter((name) => name.startsWith(PREFIX));
  await Promise.allSettled(names.map((name) => clearIfAbandoned(join(parent, name), binaries)));
}

/** The private folder of one cluster, which holds its socket and its data. It does not outlive this process. */
export class ClusterFolder {
  readonly path: string;
  readonly data: string;
  private readonly owner: Server;
  private readonly watchdog: ChildProcess;

  constructor(launch: Launch) {
    this.path = mkdtempSync(join(parentFor(launch), PREFIX));
    this.data = join(this.path, 'data');
    this.owner = createServer((socket) => socket.destroy()).listen(join(this.path, OWNER_SOCKET));
    chownSync(this.path, launch.uid ?? -1, launch.gid ?? -1);
    const { cwd, env } = launch;
    const stdio: StdioOptions = ['pipe', 'ignore', 'ignore'];
    this.watchdog = spawn('/bin/sh', ['-c', WATCHDOG, this.path], { cwd, env, stdio, detached: true });
    this.watchdog.stdin?.on('error', () => undefined);
  }

  /** Names the process that must end before the folder goes, or none. */
  watch(pid?: number): void {
    this.watchdog.stdin?.write(`${pid ?? ''}\n`);
  }

  async remove(): Promise<void> {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
    this.owner.close();
    if (this.watchdog.kill()) await once(this.watchdog, 'exit');
  }
}
