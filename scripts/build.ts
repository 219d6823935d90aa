// Bundles the package into dist/, or into the folder given.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };

const root = resolve(import.meta.dirname, '..');
const dir = resolve(process.argv[2] ?? join(root, 'dist'));

/** Found at run time beside the module that needs them. */
const ASSETS = [
  'harness/engines/postgres/pglite-worker.mjs',
  'harness/engines/duckdb/duckdb-host.mjs',
  'harness/engines/command/watchdog.mjs',
  'harness/engines/spark/bridge',
  'harness/report/html/report-page.css',
];

const PACKAGES = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** Every run of the command loads these, and one file loads faster than their hundred. */
const BUNDLED = [
  ...['commander', 'diff', 'env-paths', 'fastest-levenshtein', 'picocolors', 'picomatch', 'valibot', 'yaml'],
  ...['string-width', 'get-east-asian-width', 'strip-ansi', 'ansi-regex'],
];

/** Kept in one chunk, because a call into another goes through a getter. */
const HOT_PATH =
  /[\\/]src[\\/](plan|catalog|explain|integrity|optimizer|rules|evaluate|sql[\\/](bind|postgres))[\\/].*\.ts$/;

const allBut = (bundled: readonly string[]): RegExp[] =>
  PACKAGES.filter((name) => !bundled.includes(name)).map((name) => new RegExp(`^${name}(/|$)`));

function licenceOf(name: string): string {
  const folder = join(root, 'node_modules', name);
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [name, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))].join('\n\n');
}

rmSync(dir, { recursive: true, force: true });
await Promise.all([
  build({
    cwd: root,
    platform: 'node',
    input: { index: 'harness/index.ts', vitest: 'harness/vitest/index.ts', worker: 'harness/cli/worker.ts' },
    external: allBut([]),
    output: { dir, format: 'esm' },
  }),
  // The report page's script, which draws with the same modules as the command.
  build({
    cwd: root,
    platform: 'browser',
    input: 'harness/report/html/report-page.js',
    resolve: { extensionAlias: { '.js': ['.ts', '.js'] } },
    output: { dir, format: 'esm', minify: true, comments: false },
  }),
  // The command is CommonJS, which Node loads in much less time than ES modules.
  build({
    cwd: root,
    platform: 'node',
    input: { cli: 'harness/cli/main.ts' },
    external: allBut(BUNDLED),
    output: {
      dir,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
      comments: false,
      codeSplitting: { groups: [{ name: 'optimizer', test: HOT_PATH }] },
    },
  }),
]);
for (const asset of ASSETS) cpSync(join(root, asset), join(dir, basename(asset)), { recursive: true });
writeFileSync(join(dir, 'THIRD-PARTY-LICENSES.txt'), BUNDLED.map(licenceOf).join('\n---\n\n'));
