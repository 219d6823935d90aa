import { sum } from '../../../../src/base/collections.js';
import type { DetailsReader } from '../pack.js';
import {
  cardsIn,
  keyOf,
  withFirstOpen,
  type CardGroup,
  type Heading,
  type Section,
  type StoredCard,
} from '../page-data.js';
import { caseBody } from './case-views.js';
import { h, section, type Content, type Markup } from './element.js';
import { forgetDrawings, later, paged, pagedList } from './later.js';
import { addressOf } from './place.js';

const FIRST_GROUPS = 30;
const FIRST_CARDS = 10;

export const countOf = (cards: readonly StoredCard[]): number => sum(cards.map(({ count }) => count));

const headingOf = ({ kind, badge, title, gist, remarks }: Heading): Content => [
  h(`span.badge.${kind}`, {}, badge),
  h('b', {}, title),
  Boolean(gist) && h('span.gist', {}, gist),
  Boolean(remarks) && h('span.remarks', {}, remarks),
];

/** `card` is the key of the card that it shows when it is opened. */
function fold(
  name: string,
  heading: Heading,
  card: string | undefined,
  body: () => Content | Promise<Content>,
): Markup {
  const drawn = heading.open ? body() : undefined;
  const content =
    heading.open && !(drawn instanceof Promise)
      ? h('div.body', {}, drawn)
      : h('div.body', { 'data-later': later(() => drawn ?? body()) });
  const link = name === 'details.case' && h('a.address', { href: addressOf({ card }) }, 'Link');
  return h(name, { open: heading.open, 'data-card': card }, h('summary', {}, headingOf(heading), link), content);
}

function drawCard(card: StoredCard, read: DetailsReader): Markup {
  const { details } = card;
  if (details === undefined) return h('div.case', {}, h('div.summary', {}, headingOf(card)));
  return fold('details.case', card, keyOf(card), () => {
    const found = read(details);
    return found instanceof Promise ? found.then(caseBody) : caseBody(found);
  });
}

/** A link may lead to one that is further down than a list is drawn at first. */
function upToOpen(items: readonly (Heading & Partial<CardGroup<StoredCard>>)[], least: number): number {
  return Math.max(
    least,
    1 + items.findLastIndex(({ open, cards }) => cards?.some((card) => open && card.open) ?? open),
  );
}

const drawCards = (cards: readonly StoredCard[], read: DetailsReader): Content =>
  paged(cards, {
    first: upToOpen(cards, FIRST_CARDS),
    tag: 'div',
    draw: (card) => drawCard(card, read),
    count: countOf,
  });

function drawGroup(group: CardGroup<StoredCard>, read: DetailsReader): Markup {
  // Whoever opens a group wants to see its example.
  const cards = group.open ? group.cards : withFirstOpen(group.cards, 1);
  return fold(`details.group.${group.kind}`, group, cards[0] && keyOf(cards[0]), () => drawCards(cards, read));
}

export function drawResults(sections: readonly Section<StoredCard>[], read: DetailsReader): Content {
  forgetDrawings();
  return sections.map((each) => {
    const { title, cards = [], groups = [], lines = [] } = each;
    if (cardsIn([each]).length + lines.length === 0) return undefined;
    return section(
      title,
      paged(groups, { first: upToOpen(groups, FIRST_GROUPS), tag: 'div', draw: (group) => drawGroup(group, read) }),
      cards.length > 0 && h('div.panel.cards', {}, drawCards(cards, read)),
      lines.length > 0 && pagedList('ul.panel', lines, FIRST_CARDS),
    );
  });
}
