import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { scratchFolder } from './measure.js';

/** Release 2, against which the benchmark holds what has no outside peer. */
const COMMIT = 'd735665';

/** Builds it from git with today's packages, and gives its command. */
export async function buildLastRelease(): Promise<string> {
  const cwd = scratchFolder();
  await execa('git', ['archive', COMMIT], { encoding: 'buffer', buffer: false }).pipe('tar', ['-x'], { cwd });
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  await execa('tsx', ['scripts/build.ts'], { cwd, preferLocal: true });
  return join(cwd, 'dist/cli.cjs');
}
