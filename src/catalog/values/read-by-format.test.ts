import { expect, it } from 'vitest';
import { partsOfFormat } from './date-codes.js';
import { readInterval } from './interval.js';
import { readByFormat } from './read-by-format.js';

it.each([
  ['2011-12-18 11:38 +05', 'YYYY-MM-DD HH24:MI TZH', 'TZH'],
  ['44-02-01 BC', 'YYYY-MM-DD BC', 'BC'],
  ['2458872', 'J', 'J'],
  ['2005 42', 'IYYY IW', 'IYYY'],
])('refuses to read %s by %s, and does not skip the code', (text, format, code) => {
  expect(() => readByFormat(text, partsOfFormat(format))).toThrow(`"${code}" is not supported when reading a date`);
});

it.each(['P0002-10-15T10:30:20', 'P00021015T103020', 'PT1.5'])('does not guess at the interval %s', (text) => {
  expect(readInterval(text)).toBeUndefined();
});
