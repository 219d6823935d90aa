import { dirname, join } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { setupFilesOf } from '../../session/input-files.js';
import type { Config } from '../../suite/config.js';
import { isInside } from '../../suite/paths.js';

/** `setup` is the config or a file that the engine starts from, `inputs` the schema or data, and `cases` a query or golden. */
export type Change = 'setup' | 'inputs' | 'cases';

/** Starts watching what the suite is made of. The function returned stops it. */
export async function watchFiles(config: Config, onChange: (change: Change) => void): Promise<() => Promise<void>> {
  const setup = new Set(setupFilesOf(config));
  // A schema.sql counts as soon as it is there.
  const schema = new Set([...config.schema, join(dirname(config.file), 'schema.sql')]);
  // A whole folder is watched for each file, to see an editor that saves by renaming.
  const flatFolders = new Set([...schema, ...setup].map((file) => dirname(file)));
  const inputFolders = [...config.migrationFolders, ...(config.data === undefined ? [] : [config.data])];
  const caseFolders = [config.queries, config.golden];
  const deepFolders = [...inputFolders, ...caseFolders];

  const changeAt = (path: string): Change | undefined => {
    if (setup.has(path)) return 'setup';
    // Cases may lie inside a folder of migrations, and the other way round.
    const [nearest] = deepFolders
      .filter((folder) => folder === path || isInside(folder, path))
      .sort((a, b) => b.length - a.length);
    if (schema.has(path)) return 'inputs';
    return nearest === undefined ? undefined : inputFolders.includes(nearest) ? 'inputs' : 'cases';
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
