// Substrait's JSON form as protobuf's binary one, which is all that DataFusion reads.
import { readFileSync } from 'node:fs';

const ENTRIES = new Map(
  readFileSync(new URL('substrait-fields.txt', import.meta.url), 'utf8')
    .split('\n')
    .map((line) => line.split(' '))
    .map(([owner, ...entries]) => [
      owner,
      entries.map((entry) => {
        const [name, number, type] = entry.split(/[=:]/);
        return { name, number: Number(number), type: type?.replace('*', '') };
      }),
    ]),
);

const isEnum = (type) => ENTRIES.has(type) && !ENTRIES.get(type)[0].type;
const isMessage = (type) => /^[A-Z]/.test(type) && !isEnum(type);

function entryOf(type, key) {
  const entry = ENTRIES.get(type)?.find(({ name }) => key === name);
  if (!entry) throw new Error(`substrait-fields.txt lacks ${key} of ${type}`);
  return entry;
}

function varint(number) {
  const bytes = [];
  for (let rest = BigInt.asUintN(64, BigInt(number)); bytes.length === 0 || rest > 0; rest >>= 7n) {
    bytes.push(Number(rest & 127n) + (rest > 127 ? 128 : 0));
  }
  return Buffer.from(bytes);
}

function encodeValue(value, { number, type }) {
  if (type === 'double') return [varint(number * 8 + 1), Buffer.from(Float64Array.of(value).buffer)];
  if (type === 'float') return [varint(number * 8 + 5), Buffer.from(Float32Array.of(value).buffer)];
  if (!isMessage(type) && type !== 'string' && type !== 'bytes') {
    return [varint(number * 8), varint(isEnum(type) ? entryOf(type, value).number : value)];
  }
  const bytes = isMessage(type) ? encode(value, type) : Buffer.from(value, type === 'bytes' ? 'base64' : 'utf8');
  return [varint(number * 8 + 2), varint(bytes.length), bytes];
}

export function encode(message, type = 'Plan') {
  return Buffer.concat(
    Object.entries(message).flatMap(([key, value]) =>
      [value].flat().flatMap((item) => encodeValue(item, entryOf(type, key))),
    ),
  );
}
