import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const TEMPORARY = /^\.planlock-(\d+)-[a-z\d]+\.tmp$/;

/** Whenever the process dies or the disk fills up, the file is wholly old or wholly new. It keeps its mode. */
export function writeAtomically(path: string, content: string | Uint8Array, newMode = 0o666): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.planlock-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const descriptor = openSync(temporary, 'wx', statSync(path, { throwIfNoEntry: false })?.mode ?? newMode);
  try {
    try {
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Whether this is the temporary file of a writer that was killed. */
export function isAbandoned(path: string): boolean {
  const pid = TEMPORARY.exec(basename(path))?.[1];
  return pid !== undefined && !isRunning(Number(pid));
}
