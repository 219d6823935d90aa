import protobuf, { type IField, type Type } from 'protobufjs/light.js';
import { InputError, messageOf } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { GENERATE_TYPE_URL } from '../vocabulary.js';
import { MESSAGES, UNREAD } from './messages.js';

type Decoded = Readonly<Record<string, unknown>> & { readonly $unknowns?: readonly Uint8Array[] };

function fieldOf(description: string): [string, IField] {
  const [id = '', name = '', type = ''] = description.trim().split(' ');
  return [name, { id: Number(id), type: type.replace('*', ''), ...(type.startsWith('*') && { rule: 'repeated' }) }];
}

/** By proto2's rules a field that is written stays set, even to its default, as a choice of a `oneof` must. */
const ROOT = protobuf.Root.fromJSON({
  nested: Object.fromEntries(
    Object.entries(MESSAGES).map(([name, fields]) => [
      name,
      { edition: 'proto2', fields: Object.fromEntries(fields.split(',').filter(Boolean).map(fieldOf)) },
    ]),
  ),
}).resolveAll();

// One level of a plan is up to four messages deep.
protobuf.Reader.recursionLimit = 4 * LIMITS.nesting;

function decode(type: Type, bytes: Uint8Array): Decoded {
  const reader = protobuf.Reader.create(bytes);
  reader.discardUnknown = false;
  try {
    return type.decode(reader) as unknown as Decoded;
  } catch (error) {
    throw new InputError(`it is cut short, nested too deeply or no Substrait plan: ${messageOf(error)}`);
  }
}

function scalarAsJson(value: unknown): unknown {
  if (value instanceof Uint8Array) return protobuf.util.base64.encode(value, 0, value.length);
  if (Object.is(value, -0)) return '-0';
  // A 64-bit integer is an object, and JSON has no number for it, or for NaN and the infinities.
  return typeof value === 'object' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
}

function asJson(type: Type, message: Decoded, path: string): object {
  const [unknown] = message.$unknowns ?? [];
  if (unknown) {
    const number = protobuf.Reader.create(unknown).uint32() >>> 3;
    const name = UNREAD[type.name]?.[number];
    throw new InputError(`the field ${name ? `"${name}"` : `number ${number}`} is not supported (at ${path})`);
  }
  if (type.name === 'Any') return anyAsJson(message, path);
  const entries = type.fieldsArray.flatMap(({ name, resolvedType }): [string, unknown][] => {
    const value = Object.hasOwn(message, name) ? message[name] : [];
    const convert = (item: unknown, step = ''): unknown =>
      resolvedType instanceof protobuf.Type
        ? asJson(resolvedType, item as Decoded, `${path}.${name}${step}`)
        : scalarAsJson(item);
    if (!Array.isArray(value)) return [[name, convert(value)]];
    return value.length === 0 ? [] : [[name, value.map((item, index) => convert(item, `[${index}]`))]];
  });
  return Object.fromEntries(entries);
}

/** A message of a type that is not known keeps its bytes. */
function anyAsJson({ typeUrl, value }: Decoded, path: string): object {
  const bytes = value instanceof Uint8Array ? value : new Uint8Array();
  const calls = ROOT.lookupType('Fields');
  const body =
    typeUrl === GENERATE_TYPE_URL ? asJson(calls, decode(calls, bytes), path) : { value: scalarAsJson(bytes) };
  return { '@type': typeUrl, ...body };
}

/** A binary Substrait plan in protobuf's JSON form. A field that would be lost on the way is refused. */
export function binaryPlanAsJson(bytes: Uint8Array): string {
  const plan = ROOT.lookupType('Plan');
  return JSON.stringify(asJson(plan, decode(plan, bytes), '$'), undefined, 1);
}
