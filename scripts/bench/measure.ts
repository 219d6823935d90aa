import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '../../harness/suite/config.js';
import { at } from '../../src/base/collections.js';

export interface BenchOptions {
  readonly config: Config;
  readonly runs: number;
}

export interface Measurement {
  readonly seconds: number;
  readonly megabytes: number;
}

/** The target is the most that the ratio of the two times should be. */
export type Comparison = readonly [work: string, ours: Measurement, peer: string, theirs: Measurement, target?: number];

/** Node's arguments for a run of the built command. */
export const planlock = (...args: string[]): string[] => [resolve('dist/cli.cjs'), ...args];

/** A file of the outside corpora, if they lie beside the repository. */
export const outside = (path: string): string | undefined => [resolve('../shared', path)].find(existsSync);

const REPORT_PEAK = `import { writeSync } from 'node:fs'; import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

/** Runs Node to its end. Not through execa, whose own work would be timed too. */
export function runNode(args: readonly string[], exitCode = 0): { seconds: number; peakKilobytes: number } {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, args, {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== exitCode)
    throw new Error(`node ${args.join(' ')} exited with ${status}:\n${output.join('').slice(0, 2000)}`);
  return { seconds, peakKilobytes: Number(String(output[3])) };
}

export const median = (values: readonly number[]): number =>
  at(
    values.toSorted((a, b) => a - b),
    values.length >> 1,
  );

/** Runs the commands in turn, so that a slow spell hits them alike. A first, untimed round takes their peak memory. */
export function measure<Name extends string>(
  commands: Record<Name, readonly string[]>,
  runs: number,
  exitCode = 0,
): Record<Name, Measurement> {
  const hook = ['--import', `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`];
  const samples = Object.entries<readonly string[]>(commands).map(([name, args]) => ({
    name,
    args,
    megabytes: runNode([...hook, ...args], exitCode).peakKilobytes / 1024,
    times: [] as number[],
  }));
  for (let round = 0; round < runs; round++)
    for (const { args, times } of samples) times.push(runNode(args, exitCode).seconds);
  const entries = samples.map(({ name, megabytes, times }) => [name, { seconds: median(times), megabytes }]);
  return Object.fromEntries(entries) as Record<Name, Measurement>;
}

export const describe = ({ seconds, megabytes }: Measurement): string =>
  `${seconds.toFixed(3)} s, ${megabytes.toFixed(0)} MB`;

export function printTable(title: string, rows: readonly (readonly string[])[]): void {
  const widths = at(rows, 0).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  console.log(`\n${title}`);
  for (const row of rows)
    console.log(`  ${row.map((cell, column) => cell.padEnd(at(widths, column))).join('   ')}`.trimEnd());
}

/** A temporary folder with these files, which is deleted when the process ends. */
export function scratchFolder(files: Readonly<Record<string, string>> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'planlock-bench-'));
  process.setMaxListeners(0).on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

/** Writes a suite and its goldens, and gives the command that checks it within a 1 GB heap. */
export function checkCommand(files: Readonly<Record<string, string>>, ...flags: string[]): string[] {
  const suiteFlags = ['--config', join(scratchFolder(files), 'planlock.yaml'), ...flags];
  runNode(planlock('update', ...suiteFlags));
  return ['--max-old-space-size=1024', ...planlock('check', ...suiteFlags)];
}
