import { isAbsolute, resolve } from 'node:path';
import { execaNode } from 'execa';
import { build } from 'rolldown';
import type { BenchOptions } from './measure.js';

/** Bundled and in a process of its own, so that the code is as cold as the command's. */
export async function timePhases({ config }: BenchOptions): Promise<void> {
  const dir = resolve('node_modules/.cache/planlock-bench');
  await build({
    input: { phases: 'scripts/bench/phases-process.ts' },
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    output: { dir, entryFileNames: '[name].mjs', chunkFileNames: '[name].mjs', cleanDir: true },
  });
  await execaNode(resolve(dir, 'phases.mjs'), [config.file], {
    nodeOptions: [],
    stdio: 'inherit',
    ipc: false,
  });
}
