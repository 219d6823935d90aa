import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzip } from 'node:zlib';
import envPaths from 'env-paths';
import { isAbandoned, writeAtomically } from '../../model/atomic-write.js';
import type { Config } from '../../suite/config.js';

const MOST_BYTES = 512 * 2 ** 20;
const OWN_FILE = /^[\da-f]{64}$/;

/**
 * Values that are slow to make, each in a file named by a SHA-256 of all that it is made from. A file appears whole or
 * not at all. Whatever goes wrong here is a miss, and never an error: the value can always be made again.
 */
export class DiskCache<Value> {
  constructor(
    private readonly folder: string,
    private readonly mostBytes = MOST_BYTES,
  ) {}

  async get(key: string): Promise<Value | undefined> {
    const path = join(this.folder, key);
    try {
      // Gzip's checksum shows damage.
      const stored = deserialize(gunzipSync(await readFile(path), { chunkSize: 2 ** 22 })) as {
        key: string;
        value: Value;
      };
      await utimes(path, new Date(), new Date()).catch(() => undefined);
      return stored.key === key ? stored.value : undefined;
    } catch {
      return undefined;
    }
  }

  async put(key: string, value: Value): Promise<void> {
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      writeAtomically(join(this.folder, key), await promisify(gzip)(serialize({ key, value }), { level: 1 }), 0o600);
      await this.trim();
    } catch {
      // The next run makes the value again.
    }
  }

  /** Keeps what was used last. */
  private async trim(): Promise<void> {
    const names = (await readdir(this.folder)).filter((name) => OWN_FILE.test(name) || isAbandoned(name));
    const found = await Promise.allSettled(
      names.map(async (name) => ({ name, ...(await stat(join(this.folder, name))) })),
    );
    const files = found.flatMap((file) => (file.status === 'fulfilled' ? file.value : []));
    let bytes = 0;
    for (const { name, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      if (isAbandoned(name) || (bytes += size) > this.mostBytes) await rm(join(this.folder, name), { force: true });
    }
  }
}

export function openCache<Value>(name: string, { cache }: Pick<Config, 'cache'>): DiskCache<Value> | undefined {
  return cache === false ? undefined : new DiskCache(join(cache ?? envPaths('planlock', { suffix: '' }).cache, name));
}
