import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import { reasonOf } from '../model/failure.js';
import { displayPath } from '../suite/paths.js';
import { BY_MARK, type ReadSettings } from '../suite/read-source.js';

type Chunks = AsyncIterable<Buffer>;

const GZIP_MARK = '1f8b';
const NEWLINE = 0x0a;
/** Even in the widest characters, a longer line is past the limit on a statement. The rest of it is dropped. */
const LONGEST_LINE_BYTES = 5 * LIMITS.capturedStatementLength;

/** The first two bytes choose how all are converted. Nothing is read twice, so the file may be a pipe. */
async function* convertedByMark(chunks: Chunks, convert: (mark: string, all: Chunks) => Chunks): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done) return;
  async function* all(head: Buffer): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  yield* convert(first.value.toString('hex', 0, 2), all(first.value));
}

const unpacked = (mark: string, all: Chunks): Chunks =>
  mark === GZIP_MARK ? pipeline(Readable.from(all), createGunzip(), () => undefined) : all;

async function* withoutUtf16(mark: string, all: Chunks): Chunks {
  const decoder = BY_MARK[mark] && new TextDecoder(BY_MARK[mark]);
  for await (const chunk of all) yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
}

/** A log's lines, some at a time. A server logs whatever bytes it is sent, so those that are no text refuse nothing. */
export async function* linesOfLog(path: string, { cwd, encoding }: ReadSettings): AsyncGenerator<string[]> {
  const decoder = new TextDecoder(encoding);
  const linesIn = (bytes: Buffer): string[] =>
    (isUtf8(bytes) ? bytes.toString() : decoder.decode(bytes, { stream: true }))
      .replace(/^\ufeff/, '')
      .split(/\r{0,2}\n|\r/);
  let rest: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of convertedByMark(convertedByMark(createReadStream(path), unpacked), withoutUtf16)) {
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end > 0) yield linesIn(Buffer.concat([rest, chunk.subarray(0, end)])).slice(0, -1);
      if (end > 0) rest = chunk.subarray(end);
      else if (rest.length < LONGEST_LINE_BYTES) rest = Buffer.concat([rest, chunk]);
    }
  } catch (error) {
    throw new InputError(`cannot read ${displayPath(path, cwd)}: ${reasonOf(error)}`);
  }
  yield linesIn(rest);
}
