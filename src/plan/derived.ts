let slotCount = 0;

/** Hands back the object it is given, so that a subclass adds its private field to that object. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- the constructor is the point
class Existing {
  constructor(object: object) {
    return object;
  }
}

/** A private field, so a copy made with `...` starts without it, and no comparison or printout sees it. */
class Cache extends Existing {
  readonly #slots: unknown[] = new Array(slotCount);

  static reader<Node extends object, T>(slot: number, derive: (node: Node) => T): (node: Node) => T {
    return (node) => ((#slots in node ? node : new Cache(node)).#slots[slot] ??= derive(node)) as T;
  }
}

/**
 * A property of a plan or expression, computed once. Nodes are immutable, so it never goes stale. A run makes so many
 * nodes that a WeakMap for each property would cost it a tenth of its time.
 */
export function derived<Node extends object, T extends NonNullable<unknown>>(
  derive: (node: Node) => T,
): (node: Node) => T {
  return Cache.reader(slotCount++, derive);
}
