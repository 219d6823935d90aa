import { isAbsolute, relative, resolve, sep } from 'node:path';

/** With forward slashes on every system. */
export const relativePath = (from: string, to: string): string => relative(from, to).split(sep).join('/');

/** A path as messages show it: relative to the working folder, unless the absolute one is shorter. */
export function displayPath(path: string, cwd: string = process.cwd()): string {
  const absolute = resolve(cwd, path);
  const shown = relativePath(cwd, absolute) || '.';
  return shown.length > absolute.length ? absolute : shown;
}

/** Whether the path lies somewhere below the folder. */
export function isInside(folder: string, path: string): boolean {
  const steps = relativePath(folder, path);
  return steps !== '' && steps !== '..' && !steps.startsWith('../') && !isAbsolute(steps);
}
