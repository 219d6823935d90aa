import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { partition } from '../../../src/base/collections.js';
import type { Report } from '../../model/report.js';
import { formatNumber } from '../../model/wording.js';
import { inert } from '../inert.js';
import type { Tone } from '../verdict.js';
import { h, type Content, type Markup } from './draw/element.js';
import { drawResults } from './draw/results.js';
import { detailsReader, Numbering, pack } from './pack.js';
import { cardsIn, PACK_SIZE, type Card, type PageData, type Section, type StoredCard, type Tile } from './page-data.js';

const read = (url: URL): string => readFileSync(url, 'utf8').replaceAll('\r\n', '\n');

function dataOf(tiles: readonly Tile[], sections: readonly Section[]): PageData {
  const [open, closed] = partition(
    cardsIn(sections).filter(({ details }) => details),
    (card) => card.open === true,
  );
  const numbers = new Map([...open, ...closed].map((card, number) => [card, number]));
  const phrases = new Numbering<string>();
  const store = (card: Card): StoredCard => ({
    ...card,
    phrases: [...new Set(card.phrases)].map((phrase) => phrases.of(phrase)),
    details: numbers.get(card),
  });
  const stored = sections.map((section) => ({
    ...section,
    cards: section.cards?.map(store),
    groups: section.groups?.map((group) => ({ ...group, cards: group.cards.map(store) })),
  }));
  const packOf = (cards: readonly Card[]): string => pack(cards.flatMap(({ details }) => details ?? []));
  const packs = Array.from({ length: Math.ceil(closed.length / PACK_SIZE) }, (_, index) =>
    deflateSync(packOf(closed.slice(index * PACK_SIZE, (index + 1) * PACK_SIZE))).toString('base64'),
  );
  return { tiles, sections: stored, phrases: phrases.items, opening: packOf(open), packs };
}

/** No text of a user's can end the element, and entities would not be read in it. */
function dataBlock(data: PageData): Markup {
  const json = inert(JSON.stringify(data)).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
  return h('script', { type: 'application/json', id: 'data' }, { html: json });
}

function filters(tiles: readonly Tile[]): Markup {
  const buttons = tiles.map(({ kind, label, count }) =>
    h(
      `button.tile.${kind}`,
      { type: 'button', value: kind, 'aria-pressed': 'false' },
      h('b', {}, formatNumber(count)),
      ` ${label}`,
    ),
  );
  const placeholder = 'Search cases, operators, tables and changes';
  return h(
    'div.filters',
    { role: 'search' },
    buttons,
    h('input', { type: 'search', placeholder, 'aria-label': placeholder, autocomplete: 'off' }),
    h('output', { 'aria-live': 'polite' }),
  );
}

interface PageParts extends Pick<Report, 'command' | 'engine'> {
  readonly verdict: string;
  readonly tone: Tone;
  readonly tiles: readonly Tile[];
  readonly sections: readonly Section[];
  /** What stands before the filters, and after the cards. */
  readonly above: Content;
  readonly below?: Content;
}

const NO_SCRIPT =
  'Scripts are off, so the other cases, the tabs and the search do not open. Save this file and open it.';

/** The whole file. Its policy lets it load nothing, and run no script but its own. */
export function page({ command, engine, verdict, tone, tiles, sections, above, below }: PageParts): string {
  // The minifier writes NUL as it is, and a browser would read another character.
  const script = read(new URL('./report-page.js', import.meta.url)).replaceAll('\0', '\\x00');
  const hash = createHash('sha256').update(script).digest('base64');
  const head = [
    h('meta', { charset: 'utf-8' }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('meta', {
      'http-equiv': 'Content-Security-Policy',
      content: `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`,
    }),
    h('title', {}, `planlock ${command}: ${verdict}`),
    h('style', {}, { html: read(new URL('./report-page.css', import.meta.url)) }),
  ];
  const header = h(
    'header',
    {},
    h('h1', {}, `planlock ${command} `, h('small', {}, `${engine.name} ${engine.version}`)),
    h(`p.verdict.${tone}`, {}, verdict),
    h('noscript', {}, h('p.note', {}, NO_SCRIPT)),
  );
  const data = dataOf(
    tiles.filter(({ count }) => count > 0),
    sections,
  );
  const results = h('div', { id: 'results' }, drawResults(data.sections, detailsReader(data)));
  const main = h('main', {}, above, filters(data.tiles), results, below);
  const body = h('body', {}, header, main, dataBlock(data), h('script', { type: 'module' }, { html: script }));
  return `<!doctype html>\n${h('html', { lang: 'en' }, h('head', {}, head), body).html}\n`;
}
