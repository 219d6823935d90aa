// What the page holds. The command writes it into the file, and the modules in draw/ show it, there and in the browser.
import type { PlanNode } from '../../../src/base/tree.js';
import type { Counts } from '../../model/engine.js';
import type { Finding } from '../../model/finding.js';
import type { Step } from '../../model/report.js';

export interface Side {
  readonly title: string;
  readonly plan?: PlanNode;
  readonly counts?: Counts;
  /** The rows of the tables that it reads, where the engine tells them. */
  readonly sizes?: readonly (readonly [table: string, rows: number])[];
}

export type PlannedSide = Side & { readonly plan: PlanNode };

export const hasPlan = (side: Side | undefined): side is PlannedSide => side?.plan !== undefined;

/** What a card shows once it is open. */
export interface Details {
  readonly message?: string;
  readonly findings?: readonly Finding[];
  readonly reason?: string;
  readonly cause?: string;
  readonly changes?: readonly string[];
  readonly notes?: readonly string[];
  readonly before?: Side;
  readonly after?: Side;
  readonly steps?: readonly Step[];
  readonly source?: string;
  readonly accept?: string;
}

export interface Heading {
  /** A status or a severity. It gives the colour, and names the tile that counts a card. */
  readonly kind: string;
  readonly badge: string;
  readonly title: string;
  readonly gist?: string;
  readonly remarks?: string;
  readonly open?: boolean;
}

/** One case, in the variants that fared alike. */
export interface Card extends Heading {
  /** What a link names it by, where its title does not tell it from the other cards. */
  readonly key?: string;
  /** How many results it stands for. */
  readonly count: number;
  /** What a search finds it by, besides its heading. */
  readonly phrases: readonly string[];
  readonly details?: Details;
}

/** A card as the file holds it, with places in the page's `phrases` and among its packed details. */
export interface StoredCard extends Omit<Card, 'phrases' | 'details'> {
  readonly phrases: readonly number[];
  readonly details?: number;
}

export interface CardGroup<Member = Card> extends Heading {
  readonly cards: readonly Member[];
}

export interface Section<Member = Card> {
  readonly title: string;
  readonly cards?: readonly Member[];
  readonly groups?: readonly CardGroup<Member>[];
  /** Plain lines, such as warnings. */
  readonly lines?: readonly string[];
}

/** A count of the verdict, which also narrows the page to the cards of its kind. */
export interface Tile {
  readonly kind: string;
  readonly label: string;
  readonly count: number;
}

export interface PageData {
  readonly tiles: readonly Tile[];
  readonly sections: readonly Section<StoredCard>[];
  readonly phrases: readonly string[];
  /** The packed details of the cards that start open, which are numbered first. */
  readonly opening: string;
  /** Those of the others, `PACK_SIZE` to a pack, deflated and in base 64. */
  readonly packs: readonly string[];
}

export const keyOf = ({ key, title }: Pick<Card, 'key' | 'title'>): string => key ?? title;

export const withFirstOpen = <Member extends Heading>(cards: readonly Member[], count: number): Member[] =>
  cards.map((card, index) => (index < count ? { ...card, open: true } : card));

export const PACK_SIZE = 16;

export const cardsIn = <Member>(sections: readonly Section<Member>[]): Member[] =>
  sections.flatMap(({ cards = [], groups = [] }) => [...cards, ...groups.flatMap((group) => group.cards)]);
