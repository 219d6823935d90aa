import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CASE_EXTENSION } from './cases/case-id.js';
import type { Config } from './config.js';
import { isInside, relativePath } from './paths.js';

/** A path as the shell completes it, such as `queries/sales/q07.sql`, becomes an id. Any other pattern stays as it is. */
export function asIdPattern(typed: string, { queries, cwd }: Config): string {
  const path = resolve(cwd, typed);
  const isAlreadyAnId = resolve(queries, typed) !== path && existsSync(resolve(queries, typed));
  if (typed === '' || isAlreadyAnId || !existsSync(path)) return typed;
  if (path === queries) return '**';
  return isInside(queries, path) ? relativePath(queries, path).replace(CASE_EXTENSION, '') : typed;
}
