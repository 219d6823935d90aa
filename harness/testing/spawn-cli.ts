import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { testEnv, type RunOptions } from './run-in-process.js';

/** The built package, which the global setup keeps fresh. */
export const DIST = process.env.PLANLOCK_DIST ?? fileURLToPath(new URL('../../dist', import.meta.url));

export const CLI = [process.execPath, join(DIST, 'cli.cjs')];

/** A process that the test started. It is killed when the test ends. */
export class Spawned {
  readonly child: ChildProcessWithoutNullStreams;
  readonly finished: Promise<{ exitCode: number | null; stdout: string; stderr: string }>;
  stdout = '';
  stderr = '';

  constructor([program, ...argv]: readonly string[], { cwd, env }: Pick<RunOptions, 'cwd' | 'env'>) {
    this.child = spawn(program!, argv, { cwd, env: testEnv(env) });
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.finished = new Promise((done) =>
      this.child.on('close', (exitCode) => done({ exitCode, stdout: this.stdout, stderr: this.stderr })),
    );
    onTestFinished(() => void this.child.kill('SIGKILL'));
  }
}

/** Runs the built command, for what needs a process of its own: signals, pipes and worker threads. */
export const spawnCli = (argv: readonly string[], options: Pick<RunOptions, 'cwd' | 'env'>): Spawned =>
  new Spawned([...CLI, ...argv], options);

export const until = (holds: () => boolean): Promise<void> =>
  expect.poll(holds, { interval: 5, timeout: 120_000 }).toBe(true);
