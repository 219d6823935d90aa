import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,harness,scripts}/**/*.test.ts'],
    exclude: ['**/fixtures/**'],
    globalSetup: 'vitest.setup.ts',
    // A worker that starts embedded PostgreSQL takes nearly 1 GB.
    maxWorkers: Math.min(availableParallelism(), 4),
    // No test measures time. This only stops a hang, and must hold on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
