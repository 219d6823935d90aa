/** A piece of SQL that knows how it may be made smaller. One object may stand in several places, and shrinks in all. */
export interface Fragment {
  readonly parts: readonly Part[];
  /** Any fragment inside it with the same role may take its place. */
  readonly role?: string;
  /** What may also take its place. For a clause that can be left out, nothing. */
  readonly simplest?: string;
  /** Makes it a list, from which any part but the last one left may be dropped. */
  readonly separator?: string;
}

export type Part = string | Fragment;

export function sql(texts: TemplateStringsArray, ...holes: readonly (Part | number)[]): Fragment {
  const parts = texts.flatMap((text, index) => {
    const hole = holes[index] ?? '';
    return [text, typeof hole === 'number' ? String(hole) : hole];
  });
  return { parts };
}

export const list = (parts: readonly Part[], separator = ', '): Fragment => ({ parts, separator });
export const optional = (part: Part): Fragment => ({ parts: [part], simplest: '' });
export const inRole = (role: string, part: Part, simplest?: string): Fragment => ({ parts: [part], role, simplest });

export function print(part: Part): string {
  return typeof part === 'string' ? part : part.parts.map(print).join(part.separator ?? '');
}

/** Outer ones first. */
export function fragmentsIn(root: Fragment): Set<Fragment> {
  const found = new Set([root]);
  for (const { parts } of found) for (const part of parts) if (typeof part !== 'string') found.add(part);
  return found;
}

export function replaced(root: Fragment, old: Fragment, replacement: Fragment): Fragment {
  const copies = new Map([[old, replacement]]);
  const copy = (fragment: Fragment): Fragment => {
    const known = copies.get(fragment);
    if (known) return known;
    const parts = fragment.parts.map((part) => (typeof part === 'string' ? part : copy(part)));
    const made = parts.every((part, index) => part === fragment.parts[index]) ? fragment : { ...fragment, parts };
    copies.set(fragment, made);
    return made;
  };
  return copy(root);
}

export function* replacementsFor(fragment: Fragment): Iterable<Fragment> {
  const { parts, role, simplest, separator } = fragment;
  if (simplest !== undefined) yield { parts: [simplest], role };
  if (separator !== undefined && parts.length > 1) {
    for (const index of parts.keys()) yield { ...fragment, parts: parts.toSpliced(index, 1) };
  }
  if (role === undefined) return;
  for (const inner of fragmentsIn(fragment)) if (inner !== fragment && inner.role === role) yield inner;
}

/** Every tree that one step makes of this one, the big steps first. Many are not valid SQL. */
export function* simplificationsOf(root: Fragment): Iterable<Fragment> {
  for (const fragment of fragmentsIn(root)) {
    for (const replacement of replacementsFor(fragment)) yield replaced(root, fragment, replacement);
  }
}
