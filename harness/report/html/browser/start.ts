import { htmlOf } from '../draw/element.js';
import { drawResults } from '../draw/results.js';
import { searchIn } from '../draw/search.js';
import { detailsReader } from '../pack.js';
import type { PageData } from '../page-data.js';
import { all, one } from './dom.js';
import { zoomGraphs } from './graphs.js';
import { fillVisible, selectTab, step, swapPart } from './parts.js';

const data = JSON.parse(one(document, '#data').textContent) as PageData;
const [search, read] = [searchIn(data), detailsReader(data)];
const searchBox = one<HTMLInputElement>(document, '[type=search]');
const results = one(document, '#results');

const isPressed = (tile: Element): boolean => tile.getAttribute('aria-pressed') === 'true';
const kindOf = (tile: Element): string => tile.getAttribute('value') ?? '';

function showResults(): Promise<void> {
  const kinds = all(document, '.tile').filter(isPressed).map(kindOf);
  const { sections, tally } = search({ text: searchBox.value, kinds });
  one(document, 'output').textContent = tally;
  results.innerHTML = htmlOf(drawResults(sections, read));
  return fillVisible(results);
}

function followLink({ dataset }: HTMLElement): Promise<void> {
  searchBox.value = dataset.search ?? '';
  for (const tile of all(document, '.tile')) tile.setAttribute('aria-pressed', String(kindOf(tile) === dataset.kind));
  return showResults();
}

function toggleTile(tile: HTMLElement): Promise<void> {
  tile.setAttribute('aria-pressed', String(!isPressed(tile)));
  return showResults();
}

/** The text is selected too, so that the keyboard can copy it where a browser keeps the page from the clipboard. */
async function copy(button: HTMLElement): Promise<void> {
  const code = one(button.parentElement ?? document, 'code');
  getSelection()?.selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected: press Ctrl-C';
  }
}

const around = (target: EventTarget | null, selector: string): HTMLElement | null =>
  target instanceof Element ? target.closest<HTMLElement>(selector) : null;

const CLICKS: Readonly<Record<string, (clicked: HTMLElement) => unknown>> = {
  '.tile': toggleTile,
  '[data-search]': followLink,
  '[data-copy]': copy,
  '[data-swap]': swapPart,
  '[role=tab]': selectTab,
  '[data-step]': (button) => step(around(button, '.stepper') ?? button, Number(button.dataset.step)),
  '[data-zoom]': (button) => zoomGraphs(around(button, '.graphs') ?? button, button.dataset.zoom),
};

document.addEventListener('click', ({ target }) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const clicked = around(target, selector);
    if (clicked) act(clicked);
  }
});

document.addEventListener('input', ({ target }) => {
  const stepper = around(target, '.stepper');
  void (stepper ? step(stepper, 0) : showResults());
});

// It does not bubble.
document.addEventListener('toggle', ({ target }) => void fillVisible(around(target, 'details') ?? results), true);

document.addEventListener('keydown', (event) => {
  const { target, key } = event;
  if (target === searchBox || event.altKey || event.ctrlKey || event.metaKey) return;
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const [stepper, tab, stack] = ['.stepper', '[role=tab]', 'g[data-swap]'].map((selector) => around(target, selector));
  if (key === '/') searchBox.focus();
  else if (stack && (key === 'Enter' || key === ' ')) void swapPart(stack);
  else if (by && stepper) void step(stepper, by);
  else if (by && tab) {
    const tabs = all(tab.parentElement ?? document, '[role=tab]');
    void selectTab(tabs.at((tabs.indexOf(tab) + by) % tabs.length) ?? tab);
  } else return;
  event.preventDefault();
});

void showResults();
