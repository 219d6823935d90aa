// Bundles the package into dist/, or into the folder given. One file a command starts faster than hundreds.
import { cpSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const root = resolve(import.meta.dirname, '..');
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));

const ENTRIES = {
  cli: 'harness/cli/main.ts',
  index: 'harness/index.ts',
  vitest: 'harness/vitest/index.ts',
  worker: 'harness/gate/worker.ts',
};

/** Found at run time beside the module that starts them. */
const ASSETS = [
  'harness/engines/postgres/pglite-worker.mjs',
  'harness/engines/command/watchdog.mjs',
  'harness/engines/spark/bridge',
  'harness/report/html/report-page.css',
  'harness/report/html/report-page.js',
];

/** Every run loads these, so they are bundled. The others stay in node_modules, and load when a command needs them. */
const BUNDLED = new Set(['commander', 'fastest-levenshtein', 'picocolors', 'valibot', 'yaml']);

rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: ENTRIES,
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
    (name) => !BUNDLED.has(name),
  ),
  // Bundled CommonJS calls `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
for (const asset of ASSETS) {
  cpSync(join(root, asset), join(outdir, basename(asset)), { recursive: true });
}
