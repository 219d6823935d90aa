import { InputError } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { Source } from '../../../src/base/source.js';
import { readBytes } from '../files.js';
import { displayPath } from '../paths.js';

/** What producers call a plan in protobuf's binary form. Other files have these names too. */
export const BINARY_PLAN_EXTENSION = /\.(?:substrait|pb|binpb|bin)$/i;

/** The tags of a plan's extensions, relations and version, one of which comes first. */
const FIRST_TAGS = [0x0a, 0x12, 0x1a, 0x32, 0x42];
const SPACES = [0x09, 0x0a, 0x0d];

/** Whether the file starts as such a plan does, and as no text would. */
export function isBinaryPlan(path: string, cwd: string): boolean {
  const start = readBytes(path, displayPath(path, cwd), LIMITS.dataFileBytes).subarray(0, 200);
  return FIRST_TAGS.includes(start[0] ?? 0) && start.some((byte) => byte > 0 && byte < 0x20 && !SPACES.includes(byte));
}

/** The plan as JSON text, which is what every engine takes. */
export async function readBinaryPlan(path: string, cwd: string): Promise<Source> {
  const shown = displayPath(path, cwd);
  const bytes = readBytes(path, shown, LIMITS.textFileBytes);
  const { binaryPlanAsJson } = await import('../../../src/substrait/binary/decode.js');
  try {
    return { path: shown, text: binaryPlanAsJson(bytes) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${shown}: ${error.message}`) : error;
  }
}
