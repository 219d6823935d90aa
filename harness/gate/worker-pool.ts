import { Tinypool } from 'tinypool';
import { closeOnSignal } from './signals.js';
import type * as Worker from './worker.js';

type Job = 'runBatch' | 'verifyBatch' | 'measureBatch' | 'runRound';

export interface WorkerPool {
  run<Name extends Job>(name: Name, request: Parameters<(typeof Worker)[Name]>[0]): ReturnType<(typeof Worker)[Name]>;
}

/** Fresh threads, which share no loaded module with this one or with an earlier pool. */
export async function withWorkers<T>(threads: number, work: (pool: WorkerPool) => Promise<T>): Promise<T> {
  const pool = new Tinypool({
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: threads,
    maxThreads: threads,
    teardown: 'closeSession',
    // A thread that blocks while idle would stop reading from its engine's process or socket.
    useAtomics: false,
  });
  const close = closeOnSignal(() => pool.destroy());
  try {
    return await work({ run: (name, request) => pool.run(request, { name }) as never });
  } finally {
    await close();
  }
}
