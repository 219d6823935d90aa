import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { application, statementsOn } from './large-inputs.js';
import { median, planlock, printTable, runNode, scratchFolder, type BenchOptions } from './measure.js';

/** The seconds from saving a file to the verdict on it: for an edited query, and for a new migration. */
export async function timeWatch({ runs }: BenchOptions): Promise<void> {
  const cwd = scratchFolder(application(30));
  runNode(planlock('update', '--config', cwd));
  const watcher = spawn(process.execPath, planlock('check', '--watch'), { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const lines = createInterface(watcher.stderr)[Symbol.asyncIterator]();
  const verdict = async (): Promise<void> => {
    for (let line = await lines.next(); !String(line.value).includes('Watching'); line = await lines.next()) {
      if (line.done) throw new Error('check --watch ended');
    }
  };
  const timeSaves = async (fileOf: (run: number) => readonly [path: string, text: string]): Promise<number> => {
    const times: number[] = [];
    for (let run = 0; run < runs; run++) {
      await sleep(300);
      const [path, text] = fileOf(run);
      const start = performance.now();
      writeFileSync(join(cwd, path), text);
      await verdict();
      times.push((performance.now() - start) / 1000);
    }
    return median(times);
  };
  try {
    await verdict();
    const query = await timeSaves((run) => ['queries/t7.sql', statementsOn(7, 100 + run)]);
    const migration = await timeSaves((run) => [`migrations/${100 + run}.sql`, `alter table t7 add extra${run} int`]);
    printTable('--watch on PGlite, 120 statements', [
      ['an edited query', `${query.toFixed(3)} s`],
      ['a new migration', `${migration.toFixed(3)} s`],
    ]);
  } finally {
    watcher.kill();
    await once(watcher, 'exit');
  }
}
