import { expect, test } from 'vitest';
import { guardedFinding } from './guarded-finding.js';

const found = (find) => guardedFinding({ kind: 'mine', find }, 'plugin.ts').find({});

test('a finding that finds nothing gives an empty list', () => expect(found(() => [])).toEqual([]));

test.each([
  [() => JSON.parse('{'), /^plugin.ts: finding mine failed: .*JSON/],
  [() => undefined, /finding mine failed: find must return a list/],
  [() => [{ message: 'no operator' }], /finding mine failed: find must return a list/],
])('a faulty finding is named: %s', (find, message) => expect(() => found(find)).toThrow(message));
