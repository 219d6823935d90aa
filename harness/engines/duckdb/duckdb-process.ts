import { fork, type ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EngineError } from '../../model/engine.js';
import type { Stoppable } from '../common/supervised.js';

/** The instance has two connections, which work at the same time. */
export type Lane = 'main' | 'second';

interface Reply {
  readonly lane: Lane;
  readonly result?: unknown;
  readonly error?: { readonly message: string; readonly code?: string };
  /** The connection is in no state for another statement. */
  readonly broken: boolean;
}

interface Waiting {
  readonly lane: Lane;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export const LESS_MEMORY = "Use less data, or set memory_limit in the engine's settings";

function deathOf(code: number | null, signal: NodeJS.Signals | null): string {
  if (signal === 'SIGKILL')
    return `DuckDB was killed, most likely because the machine ran out of memory. ${LESS_MEMORY}.`;
  return `DuckDB crashed (${signal ?? `exit code ${code}`})`;
}

/** The process that runs duckdb-host.mjs. Requests may overlap, and those of a lane are answered in their order. */
export class DuckdbProcess implements Stoppable {
  alive = true;
  /** Where DuckDB puts what does not fit in memory. It is removed when the process ends. */
  readonly scratch = mkdtempSync(join(tmpdir(), 'planlock-duckdb-'));
  private readonly child: ChildProcess;
  private readonly waiting: Waiting[] = [];
  private readonly ended: Promise<void>;
  private reason: string | undefined;

  constructor() {
    this.child = fork(fileURLToPath(new URL('./duckdb-host.mjs', import.meta.url)), [this.scratch], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('message', (reply: Reply) => this.receive(reply));
    this.ended = new Promise<string>((resolve) => {
      this.child.on('exit', (code, signal) => resolve(deathOf(code, signal)));
      this.child.on('error', ({ message }) => resolve(`cannot start a process for DuckDB: ${message}`));
    }).then((reason) => this.end(reason));
  }

  /** Rejects with an `EngineError` if the process ends, and else with the error that the request met there. */
  request<Result>(kind: string, fields: object, lane: Lane = 'main'): Promise<Result> {
    if (!this.alive) return Promise.reject(new EngineError(this.reason ?? 'DuckDB was stopped'));
    this.holdOpen(true);
    // A request that cannot be sent is rejected when the process's end is known.
    this.child.send({ kind, lane, ...fields }, () => undefined);
    return new Promise((resolve, reject) => this.waiting.push({ lane, resolve, reject }));
  }

  stop(): Promise<void> {
    this.alive = false;
    this.reason ??= 'DuckDB was stopped';
    this.holdOpen(true);
    if (this.waiting.length > 0) this.child.kill('SIGKILL');
    else if (this.child.connected) this.child.disconnect();
    return this.ended;
  }

  private receive({ lane, result, error, broken }: Reply): void {
    const place = this.waiting.findIndex((one) => one.lane === lane);
    const [waiting] = place < 0 ? [] : this.waiting.splice(place, 1);
    if (broken) this.alive = false;
    if (this.waiting.length === 0 && this.reason === undefined) this.holdOpen(false);
    if (error) waiting?.reject(Object.assign(new Error(error.message), error));
    else waiting?.resolve(result);
  }

  /** An idle engine must not keep a program from ending that forgot to close it. */
  private holdOpen(hold: boolean): void {
    for (const handle of [this.child, this.child.channel]) handle?.[hold ? 'ref' : 'unref']();
  }

  private end(reason: string): void {
    this.alive = false;
    this.reason ??= reason;
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
    for (const { reject } of this.waiting.splice(0)) reject(new EngineError(this.reason));
  }
}
