import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { DiskCache, openCache } from './disk-cache.js';

const [A, B, C] = ['a', 'b', 'c'].map((digit) => digit.repeat(64));

it('gives back what one of several writers put', async () => {
  const { dir } = scratchSuite();
  await Promise.all([1, 2, 3].map(() => new DiskCache(dir).put(A, new Set([1]))));
  expect(await new DiskCache(dir).get(A)).toEqual(new Set([1]));
  expect(readdirSync(dir)).toEqual([A]);
});

it.each([
  ['cut short', (bytes) => bytes.subarray(0, -3)],
  ['with a flipped bit', (bytes) => bytes.map((byte, index) => (index === 500 ? byte ^ 1 : byte))],
  ['empty', () => ''],
])('misses an entry that is %s', async (_, damage) => {
  const { dir } = scratchSuite();
  await new DiskCache(dir).put(A, randomBytes(1000));
  writeFileSync(join(dir, A), damage(readFileSync(join(dir, A))));
  expect(await new DiskCache(dir).get(A)).toBeUndefined();
});

it("drops what was used longest ago, and what a killed run left, but nobody else's file", async () => {
  const { dir } = scratchSuite({ 'notes.txt': 'mine', '.planlock-99999999-a.tmp': 'half' });
  const cache = new DiskCache(dir, 2500);
  for (const key of [A, B]) await cache.put(key, randomBytes(1000));
  for (const name of readdirSync(dir)) utimesSync(join(dir, name), 1, 1);
  await cache.get(A);
  await cache.put(C, randomBytes(1000));
  expect(readdirSync(dir).sort()).toEqual([A, C, 'notes.txt']);
});

it('is a miss where it cannot write, and absent when it is switched off', async () => {
  const cache = new DiskCache(join(scratchSuite({ file: '' }).dir, 'file', 'below'));
  await cache.put(A, 1);
  expect(await cache.get(A)).toBeUndefined();
  expect(openCache('any', { cache: false })).toBeUndefined();
});
