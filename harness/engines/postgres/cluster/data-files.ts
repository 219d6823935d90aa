import * as fs from 'node:fs';
import { join } from 'node:path';
import { MOST_SAVED_BYTES, segmentsOf, type ClusterFile } from '../own-postgres.js';
import type { Launch } from './binaries.js';

const { O_CREAT, O_NOFOLLOW, O_WRONLY } = fs.constants;

/** The files of a cluster's data folder. A grown relation ends in a hole, which takes no room on the disk. */
export class DataFiles {
  /** For each grown file, where its hole begins. */
  private readonly written = new Map<string, number>();

  constructor(
    private readonly folder: string,
    private readonly owner: Launch,
  ) {}

  write(files: readonly ClusterFile[]): void {
    for (const { path, bytes, size = 0 } of [{ path: '' }, ...files]) {
      if (bytes) {
        this.change(path, (file) => {
          fs.writeFileSync(file, bytes);
          if (size > bytes.length) fs.ftruncateSync(file, size);
        });
      } else {
        fs.mkdirSync(join(this.folder, path), 0o700);
        fs.lchownSync(join(this.folder, path), this.owner.uid ?? -1, this.owner.gid ?? -1);
      }
    }
  }

  grow(relation: string, bytes: number): void {
    for (const { path, size } of segmentsOf(relation, bytes)) {
      this.change(path, (file) => {
        const present = fs.fstatSync(file).size;
        if (present >= size) return;
        if (!this.written.has(path)) this.written.set(path, present);
        fs.ftruncateSync(file, size);
      });
    }
  }

  /** All but the other databases than the one with this oid, or nothing if that is too much. The server must be down. */
  read(database: string): ClusterFile[] | undefined {
    const listed = this.listed('', database);
    const lengthOf = ({ path, size = 0 }: ClusterFile): number => this.written.get(path) ?? size;
    if (listed.reduce((sum, file) => sum + lengthOf(file), 0) > MOST_SAVED_BYTES) return undefined;
    return listed.map((entry) => {
      if (entry.size === undefined) return entry;
      const [bytes, file] = [Buffer.alloc(lengthOf(entry)), fs.openSync(join(this.folder, entry.path), O_NOFOLLOW)];
      fs.readSync(file, bytes);
      fs.closeSync(file);
      return { ...entry, bytes };
    });
  }

  private listed(folder: string, database: string): ClusterFile[] {
    return fs.readdirSync(join(this.folder, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isFile()) return [{ path, size: fs.statSync(join(this.folder, path)).size }];
      const isWanted = entry.isDirectory() && (folder !== 'base' || entry.name === database);
      return isWanted ? [{ path }, ...this.listed(path, database)] : [];
    });
  }

  private change(path: string, work: (file: number) => void): void {
    const file = fs.openSync(join(this.folder, path), O_WRONLY | O_CREAT | O_NOFOLLOW, 0o600);
    try {
      fs.fchownSync(file, this.owner.uid ?? -1, this.owner.gid ?? -1);
      work(file);
    } finally {
      fs.closeSync(file);
    }
  }
}
