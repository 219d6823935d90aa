import * as v from 'valibot';
import { entryAt } from '../suite/files.js';
import { readSource } from '../suite/read-source.js';

/** No config names an encoding yet, and `init` looks only for ASCII words. Empty if there is no such file. */
export const skim = (file: string, cwd?: string): string =>
  entryAt(file) === 'file' ? readSource(file, { cwd, encoding: 'latin1' }).text : '';

/** Nothing, unless the file is JSON of this shape. */
export function skimJson<Output>(shape: v.GenericSchema<unknown, Output>, file: string): Output | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), shape), skim(file));
  return parsed.success ? parsed.output : undefined;
}
