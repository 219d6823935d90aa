import { expect, test, vi } from 'vitest';
import { derived } from './derived.js';

test('a property is computed once for a node, and anew for a copy of it', () => {
  const derive = vi.fn((node) => node.count * 2);
  const doubled = derived(derive);
  const node = { count: 1 };
  expect([doubled(node), doubled(node), doubled({ ...node, count: 5 })]).toEqual([2, 2, 10]);
  expect(derive).toHaveBeenCalledTimes(2);
});

test('properties do not mix, even one that is declared later, and leave no mark on a node', () => {
  const node = Object.freeze({ count: 1 });
  expect(derived(() => 'first')(node)).toBe('first');
  expect(derived(() => 'second')(node)).toBe('second');
  expect(Reflect.ownKeys(node)).toEqual(['count']);
});
