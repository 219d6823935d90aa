// Keeps the page and its address in step.
import { htmlOf } from '../draw/element.js';
import { addressOf, placeAt, type Place } from '../draw/place.js';
import { drawResults } from '../draw/results.js';
import { searchIn, withOpen } from '../draw/search.js';
import { detailsReader } from '../pack.js';
import type { PageData } from '../page-data.js';
import { all, one } from './dom.js';
import { fillVisible, selectTab, step } from './parts.js';

const data = JSON.parse(one(document, '#data').textContent) as PageData;
const [search, read] = [searchIn(data), detailsReader(data)];
const results = one(document, '#results');

export const searchBox = one<HTMLInputElement>(document, '[type=search]');

const kindOf = (tile: Element): string => tile.getAttribute('value') ?? '';

function filterNow(): Place {
  return { search: searchBox.value, kinds: all(document, '.tile[aria-pressed=true]').map(kindOf) };
}

/** Draws the cards that pass the filters, with this one open. */
export async function showResults(card?: string): Promise<void> {
  const { sections, tally } = search(filterNow());
  one(document, 'output').textContent = tally;
  results.innerHTML = htmlOf(drawResults(card === undefined ? sections : withOpen(sections, card), read));
  await fillVisible(results);
}

/** `card` may also be a group, which stands for its first card. */
function placeOf(card: HTMLElement | null): Place {
  const shown = card?.matches('.case') ? card : undefined;
  const tab = shown?.querySelector<HTMLElement>('[aria-selected=true]');
  const menu = shown?.querySelector<HTMLSelectElement>('[role=tabpanel]:not([hidden]) select');
  return { ...filterNow(), card: card?.dataset.card, view: tab?.dataset.view, step: menu?.selectedIndex };
}

let lastRun: unknown;

/** Notes where the reader is. Moves of one `run`, such as the letters of a search, are one entry for Back. */
export function remember(card: HTMLElement | null, run?: unknown): void {
  const address = addressOf(placeOf(card));
  if (address === (location.hash || '#')) return;
  if (run !== undefined && run === lastRun) history.replaceState(null, '', address);
  else history.pushState(null, '', address);
  lastRun = run;
}

async function showView(card: HTMLElement, place: Place): Promise<void> {
  const tab = all(card, '[role=tab]').find(({ dataset }) => dataset.view === place.view);
  if (tab) await selectTab(tab);
  const stepper = card.querySelector<HTMLElement>('.stepper');
  if (stepper && place.step !== undefined)
    await step(stepper, place.step - one<HTMLSelectElement>(stepper, 'select').selectedIndex);
}

/** Shows what the address names. */
export async function followAddress(): Promise<void> {
  const place = placeAt(location.hash);
  const { search = '', kinds = [] } = place;
  lastRun = undefined;
  searchBox.value = search;
  for (const tile of all(document, '.tile')) tile.setAttribute('aria-pressed', String(kinds.includes(kindOf(tile))));
  await showResults(place.card);
  const card = all(results, 'details.case').find(({ dataset }) => dataset.card === place.card);
  if (card) await showView(card, place);
  else if (place.card !== undefined) one(document, 'output').textContent = `There is no case ${place.card} here.`;
  if (card ?? (search !== '' || kinds.length > 0)) (card ?? one(document, '.filters')).scrollIntoView();
}
