/** What a reader is looking at. It stands in the address after the `#`, so a link, a reload and Back lead there. */
export interface Place {
  /** Words that must all occur. One in double quotes must be a whole name. */
  readonly search?: string;
  /** Of the tiles that are pressed. None means any. */
  readonly kinds?: readonly string[];
  /** The key of the card that is open. */
  readonly card?: string;
  readonly view?: string;
  readonly step?: number;
}

export function addressOf({ search, kinds = [], card, view, step }: Place): string {
  const parts = { search, show: kinds.join(), case: card, view, step: step?.toString() };
  return `#${new URLSearchParams(Object.entries(parts).filter((part): part is [string, string] => Boolean(part[1]))).toString()}`;
}

export function placeAt(address: string): Place {
  const parts = new URLSearchParams(address.slice(1));
  const [search, kinds, card, view, step] = ['search', 'show', 'case', 'view', 'step'].map(
    (name) => parts.get(name) || undefined,
  );
  return { search, kinds: kinds?.split(','), card, view, step: /^\d+$/.test(step ?? '') ? Number(step) : undefined };
}
