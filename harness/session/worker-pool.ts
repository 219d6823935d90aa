import { closeOnSignal } from '../model/signals.js';

export interface WorkerPool {
  /** Calls a function that cli/worker.ts exports. */
  run<Request, Reply>(name: 'runBatch' | 'runRound' | 'fuzzRound', request: Request): Promise<Reply>;
  close(): Promise<void>;
}

/** Fresh threads, which share no loaded module with this one or with an earlier pool. */
export async function openWorkers(threads: number): Promise<WorkerPool> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    // The build puts the worker's entry point beside this module.
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: threads,
    maxThreads: threads,
    teardown: 'closeSession',
    // A thread that blocks while idle would stop reading from its engine's process or socket.
    useAtomics: false,
  });
  return { run: (name, request) => pool.run(request, { name }), close: closeOnSignal(() => pool.destroy()) };
}

export async function withWorkers<T>(threads: number, work: (pool: WorkerPool) => Promise<T>): Promise<T> {
  const pool = await openWorkers(threads);
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}
