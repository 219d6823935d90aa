import type { Readable, Writable } from 'node:stream';
import type { Surroundings } from '../model/surroundings.js';
import { writeOutput } from './output-file.js';

type OutputStream = Writable & { readonly isTTY?: boolean; readonly columns?: number };

/** All that a command knows of its process, so that a test can stand in for it. */
export interface Io extends Surroundings {
  readonly stdin: Readable & { readonly isTTY?: boolean };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
}

/** Whether what goes to `--output`, or else to stdout, should be coloured. */
export function usesColor({ env, stdout }: Io, output?: string): boolean {
  if (output !== undefined || env.NO_COLOR) return false;
  if (env.FORCE_COLOR !== undefined) return env.FORCE_COLOR !== '0' && env.FORCE_COLOR !== 'false';
  return stdout.isTTY === true && env.TERM !== 'dumb';
}

/** Writes a command's result to `--output`, or else to stdout. It ends with a newline, unless it is empty. */
export function emit(io: Io, text: string, output?: string): void {
  const whole = text === '' || text.endsWith('\n') ? text : `${text}\n`;
  if (output === undefined) io.stdout.write(whole);
  else writeOutput(output, whole, io.cwd);
}
