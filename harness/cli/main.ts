#!/usr/bin/env node
import { constants } from 'node:os';
import { reasonOf } from '../gate/failure.js';
import { shutDown } from '../gate/shutdown.js';
import { runCli } from './run-cli.js';

/** How long engines get to close after a signal. */
const GRACE_MS = 5000;

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((done) => stream.write('', done));

let interrupted: Promise<never> | undefined;
for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  process.once(signal, () => {
    const exit = (): never => process.exit(128 + constants.signals[signal]);
    setTimeout(exit, GRACE_MS);
    interrupted = shutDown().then(exit);
  });
}

// A reader that has seen enough, such as `head`, is no failure. A report that could not be written is one.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: cannot write to stdout: ${reasonOf(error)}\n`);
  process.exitCode = 2;
});
process.stderr.on('error', () => undefined);

const exitCode = await runCli(process.argv.slice(2), {
  cwd: process.cwd(),
  env: process.env,
  // Opening stdin takes time, and few commands read it.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
});
await interrupted;
await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
// A plugin may have left a timer running, and must not keep CI waiting.
setImmediate(() => process.exit(process.exitCode ?? exitCode));
