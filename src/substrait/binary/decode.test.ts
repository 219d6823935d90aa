import { expect, it } from 'vitest';
import { encode } from '../../../harness/engines/builtin/testing/substrait-wire.js';
import { db } from '../../builder/testing/sample.js';
import { explainQuery } from '../../explain/explain-query.js';
import { importSubstrait } from '../import.js';
import { binaryPlanAsJson } from './decode.js';

const plain = (kind: string) => ({ [kind]: { nullability: 'NULLABILITY_NULLABLE' } });
const planOf = (input: object) => ({ relations: [{ root: { input, names: ['x'] } }] });
const valueOf = (literal: object, type: object) => ({
  read: {
    baseSchema: { names: ['x'], struct: { types: [type] } },
    virtualTable: { expressions: [{ fields: [{ literal }] }] },
  },
});
const imported = (text: string) => explainQuery(importSubstrait({ path: 'plan', text }, db.catalog));

/** A field of less than 128 bytes. */
const field = (number: number, ...bytes: number[]) => [(number << 3) | 2, bytes.length, ...bytes];

it.each([
  [{ boolean: false }, 'bool'],
  [{ i32: 0 }, 'i32'],
  [{ i32: -7 }, 'i32'],
  [{ i64: '9007199254740993' }, 'i64'],
  [{ fp64: 0.25 }, 'fp64'],
  [{ string: '' }, 'string'],
  [{ string: 'é€' }, 'string'],
])('reads the literal %j as its JSON form is read', (literal, kind) => {
  const plan = planOf(valueOf(literal, plain(kind)));
  expect(imported(binaryPlanAsJson(encode(plan)))).toEqual(imported(JSON.stringify(plan)));
});

it.each([
  [
    'one that the specification has',
    field(3, ...field(1, ...field(15))),
    '"exchange" is not supported (at $.relations[0].rel)',
  ],
  ['a later one', field(3, ...field(9)), 'number 9 is not supported (at $.relations[0])'],
])('refuses a field that it would lose: %s', (_, bytes, message) => {
  expect(() => binaryPlanAsJson(Uint8Array.from(bytes))).toThrow(message);
});

it('refuses a plan that is cut short', () => {
  const bytes = encode(planOf(valueOf({ i32: 1 }, plain('i32'))));
  expect(() => binaryPlanAsJson(bytes.subarray(0, -2))).toThrow('cut short');
});
