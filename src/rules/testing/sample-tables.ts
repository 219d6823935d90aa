import { defineFunction } from '../../catalog/define-function.js';

const schema = `
  CREATE TABLE t (id integer NOT NULL, a integer, b integer, s text);
  CREATE TABLE u (id integer NOT NULL, a integer, c integer);
  CREATE TABLE n (id integer NOT NULL, big bigint, f double precision, cents decimal(9,2), mills decimal(9,3), span interval);
  CREATE FUNCTION udf(x bigint) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN x;
`;

const data = {
  t: [
    [1, 2, 4, 'p'],
    [2, 2, 0, 'q'],
    [3, 5, -3, null],
    [4, null, 6, 'p'],
    [5, 7, null, 'r'],
  ],
  u: [
    [1, 2, 40],
    [2, 5, null],
    [3, 5, 60],
    [7, null, 70],
  ],
  n: [
    [1, 2, '0', '2.00', '2.000', '1 day'],
    [2, 5, '-0', '1.50', '1.500', '24 hours'],
  ],
};

const buffered = defineFunction({
  name: 'buffered',
  parameters: ['integer'],
  returns: 'integer',
  volatility: 'immutable',
  stateful: true,
  implementation: (value) => value,
});

/** Small tables with NULLs, zeros, duplicates, and values that are equal without being identical. */
export const SAMPLE = { schema, data, functions: [buffered] };
