import { expect, it } from 'vitest';
import { encode } from '../../engines/builtin/testing/substrait-wire.js';
import { scratchSuite } from '../../testing/scratch-suite.js';

const baseSchema = { names: ['a'], struct: { types: [{ i32: { nullability: 'NULLABILITY_NULLABLE' } }] } };
const PLAN = { relations: [{ root: { input: { read: { baseSchema, namedTable: { names: ['t'] } } }, names: ['a'] } }] };

it('takes a binary plan for a case under any of its names, and leaves other binary files alone', async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'review: []',
    'queries/text.json': JSON.stringify(PLAN),
    'queries/misnamed.json': encode(PLAN),
    'queries/binary.pb': encode(PLAN),
    'queries/short.substrait': encode(PLAN).subarray(0, -3),
    'queries/picture.bin': Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 1),
  });
  const { cases } = await suite.json('check');
  expect(cases.map(({ id, status }) => `${id} ${status}`)).toEqual([
    'binary missing',
    'misnamed missing',
    'short error',
    'text missing',
  ]);
  expect(cases[2]!.message).toContain('short.substrait: it is cut short');
  expect((await suite.run('explain', 'binary')).stdout).toMatch(/Scan\b.*\bt\b/);
});
