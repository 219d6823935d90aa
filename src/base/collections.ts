/** The item at an index that must exist. */
export function at<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`no item ${index} in a list of ${items.length}`);
  return item;
}

/** Like `map`, but returns the same array when every item maps to itself. */
export function mapSame<T>(items: readonly T[], change: (item: T, index: number) => T): readonly T[] {
  let copy: T[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as T;
    const changed = change(item, index);
    if (changed !== item) (copy ??= items.slice())[index] = changed;
  }
  return copy ?? items;
}

export function partition<T>(items: Iterable<T>, test: (item: T) => boolean): [passed: T[], failed: T[]] {
  const passed: T[] = [];
  const failed: T[] = [];
  for (const item of items) (test(item) ? passed : failed).push(item);
  return [passed, failed];
}

/** Groups keep the order in which their first items came. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** Remembers the result for each argument, for as long as that lives. Plans and expressions have `derived`. */
export function memoize<Node extends object, T extends NonNullable<unknown>>(
  derive: (node: Node) => T,
): (node: Node) => T {
  const cache = new WeakMap<Node, T>();
  return (node) => {
    let derived = cache.get(node);
    if (derived === undefined) cache.set(node, (derived = derive(node)));
    return derived;
  };
}

/** Like `memoize`, for texts. They are kept for as long as the function is. */
export function oncePerText<T extends NonNullable<unknown>>(derive: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let derived = known.get(text);
    if (derived === undefined) known.set(text, (derived = derive(text)));
    return derived;
  };
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
