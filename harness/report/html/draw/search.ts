import { groupBy } from '../../../../src/base/collections.js';
import { formatNumber } from '../../../model/wording.js';
import { cardsIn, keyOf, type CardGroup, type PageData, type Section, type StoredCard } from '../page-data.js';
import type { Place } from './place.js';
import { countOf } from './results.js';

interface Found {
  readonly sections: readonly Section<StoredCard>[];
  /** How much that is, in the words of the verdict. */
  readonly tally: string;
}

/** Each term, as a test of a text in lower case. */
const termsOf = (text: string): ((phrase: string) => boolean)[] =>
  [...text.toLowerCase().matchAll(/"([^"]+)"(?!\S)|\S+/g)].map(
    ([word, name]) =>
      (phrase) =>
        phrase === name || phrase.includes(word),
  );

function narrowed(
  sections: PageData['sections'],
  cards: ReadonlySet<StoredCard>,
  keepsLine: (line: string) => boolean,
): Found['sections'] {
  const found = (some: readonly StoredCard[] = []): StoredCard[] =>
    some.filter((card) => cards.has(card)).map((card) => ({ ...card, open: cards.size === 1 }));
  const groupWith = (group: CardGroup<StoredCard>): CardGroup<StoredCard>[] => {
    const left = found(group.cards);
    const part = left.length < group.cards.length ? `${formatNumber(countOf(left))} of ` : '';
    return left.length === 0 ? [] : [{ ...group, open: true, cards: left, remarks: part + group.remarks }];
  };
  return sections.map(({ title, cards: loose, groups, lines }) => ({
    title,
    cards: found(loose),
    groups: groups?.flatMap(groupWith),
    lines: lines?.filter(keepsLine),
  }));
}

/** The same, with this card open and in an open group. */
export function withOpen(sections: Found['sections'], key: string): Found['sections'] {
  const opened = (cards: readonly StoredCard[] = []): StoredCard[] =>
    cards.map((card) => (keyOf(card) === key ? { ...card, open: true } : card));
  return sections.map((section) => ({
    ...section,
    cards: opened(section.cards),
    groups: section.groups?.map((group) =>
      group.cards.some((card) => keyOf(card) === key) ? { ...group, open: true, cards: opened(group.cards) } : group,
    ),
  }));
}

export function searchIn({ sections, phrases, tiles }: PageData): (place: Place) => Found {
  const lowered = phrases.map((phrase) => phrase.toLowerCase());
  const all = cardsIn(sections).map((card) => ({
    card,
    heading: [card.title, card.kind, card.badge, card.remarks ?? ''].map((text) => text.toLowerCase()),
  }));
  return ({ search = '', kinds = [] }) => {
    const terms = termsOf(search);
    if (terms.length + kinds.length === 0) return { sections, tally: '' };
    let found = all.filter(({ card }) => kinds.length === 0 || kinds.includes(card.kind));
    for (const term of terms) {
      const hits = lowered.map(term);
      found = found.filter(({ card, heading }) => heading.some(term) || card.phrases.some((number) => hits[number]));
    }
    const cards = new Set(found.map(({ card }) => card));
    const byKind = groupBy(cards, ({ kind }) => kind);
    const counts = tiles
      .filter(({ kind }) => byKind.has(kind))
      .map(
        ({ kind, label, count }) =>
          `${formatNumber(countOf(byKind.get(kind) ?? []))} of ${formatNumber(count)} ${label}`,
      );
    const keepsLine = (line: string): boolean => kinds.length === 0 && terms.every((term) => term(line.toLowerCase()));
    return {
      sections: narrowed(sections, cards, keepsLine),
      tally: counts.length > 0 ? `Showing ${counts.join(', ')}.` : 'No case matches.',
    };
  };
}
