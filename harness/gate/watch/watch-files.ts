import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import type { Config } from '../../suite/config.js';
import { isInside } from '../../suite/paths.js';

/** `setup` is the config or a plugin, `inputs` the schema or data, and `cases` a query or golden. */
export type Change = 'setup' | 'inputs' | 'cases';

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g;

function filesNamedBy(specifier: string): string[] {
  const stem = specifier.replace(/\.js$/, '');
  return [specifier, `${stem}.ts`, `${stem}.js`, `${stem}/index.ts`, `${stem}/index.js`];
}

/** The plugins, and the user's own modules that they import. */
function modulesOf(plugins: readonly string[]): Set<string> {
  const modules = new Set(plugins);
  for (const module of modules) {
    const text = existsSync(module) ? readFileSync(module, 'utf8') : '';
    for (const [, specifier = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const candidates = filesNamedBy(resolve(dirname(module), specifier));
      const file = candidates.find((path) => existsSync(path) && statSync(path).isFile());
      if (file !== undefined) modules.add(file);
    }
  }
  return modules;
}

/** Starts watching what the suite is made of. The function returned stops it. */
export async function watchFiles(config: Config, onChange: (change: Change) => void): Promise<() => Promise<void>> {
  const setup = modulesOf(config.plugins).add(config.file);
  // A whole folder is watched for each file, to see a new migration, and an editor that saves by renaming.
  const schemaFolders = new Set(config.schema.map((file) => dirname(file)));
  const flatFolders = new Set([...schemaFolders, ...[...setup].map((file) => dirname(file))]);
  const deepFolders = [config.queries, config.golden, config.data].filter((folder) => folder !== undefined);

  const changeAt = (path: string): Change | undefined => {
    if (setup.has(path)) return 'setup';
    const isSchema = config.schema.includes(path) || (schemaFolders.has(dirname(path)) && /\.sql$/i.test(path));
    if (isSchema || (config.data !== undefined && isInside(config.data, path))) return 'inputs';
    return deepFolders.some((folder) => isInside(folder, path)) ? 'cases' : undefined;
  };

  const options = { ignoreInitial: true, ignored: (path: string) => /[\\/](?:node_modules|\.git)$/.test(path) };
  const watchers = [watch([...flatFolders], { ...options, depth: 0 }), watch(deepFolders, options)];
  const start = (watcher: FSWatcher): Promise<void> =>
    new Promise((ready, failed) => {
      watcher.on('ready', ready).on('error', failed);
      watcher.on('all', (_event, path) => {
        const change = changeAt(path);
        if (change) onChange(change);
      });
    });
  await Promise.all(watchers.map(start));
  return async () => void (await Promise.all(watchers.map((watcher) => watcher.close())));
}
