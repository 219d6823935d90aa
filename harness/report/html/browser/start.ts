import { all, around, one } from './dom.js';
import { dragGraph, wheelGraph, zoomGraphs } from './graphs.js';
import { copy, fillVisible, selectTab, showOtherEnd, step, swapPart } from './parts.js';
import { followAddress, remember, searchBox, showResults } from './places.js';

async function toggleTile(tile: HTMLElement): Promise<void> {
  tile.setAttribute('aria-pressed', String(tile.getAttribute('aria-pressed') !== 'true'));
  await showResults();
  remember(null);
}

async function openTab(tab: HTMLElement): Promise<void> {
  tab.focus();
  await selectTab(tab);
  remember(around(tab, '.case'));
}

async function takeStep(stepper: HTMLElement, by: number): Promise<void> {
  await step(stepper, by);
  remember(around(stepper, '.case'), stepper);
}

const CLICKS: Readonly<Record<string, (clicked: HTMLElement) => unknown>> = {
  '.tile': toggleTile,
  // A link to where the reader already is fires no event.
  'a[href^="#"]': (link) => link.getAttribute('href') === location.hash && followAddress(),
  // It opens or closes only after the click.
  summary: ({ parentElement }) => remember(parentElement?.hasAttribute('open') ? null : parentElement),
  '[data-copy]': copy,
  '[data-move]': showOtherEnd,
  '[data-swap]': swapPart,
  '[role=tab]': openTab,
  '[data-step]': (button) => takeStep(around(button, '.stepper') ?? button, Number(button.dataset.step)),
  '[data-zoom]': (button) => zoomGraphs(around(button, '.graphs') ?? button, button.dataset.zoom),
};

document.addEventListener('click', ({ target }) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const clicked = around(target, selector);
    if (clicked) return void act(clicked);
  }
});

document.addEventListener('input', ({ target }) => {
  const stepper = around(target, '.stepper');
  void (stepper ? takeStep(stepper, 0) : showResults().then(() => remember(null, searchBox)));
});

// It does not bubble.
document.addEventListener('toggle', ({ target }) => void fillVisible(around(target, 'details') ?? document), true);

document.addEventListener('pointerdown', dragGraph);
one(document, '#results').addEventListener('wheel', wheelGraph, { passive: false });

document.addEventListener('keydown', (event) => {
  const { target, key } = event;
  if (target === searchBox || event.altKey || event.ctrlKey || event.metaKey) return;
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const zoom = { '+': 'in', '=': 'in', '-': 'out', '0': 'fit' }[key];
  const [stepper, tab, stack, graphs] = ['.stepper', '[role=tab]', 'g[data-swap]', '.graphs'].map((selector) =>
    around(target, selector),
  );
  if (key === '/') searchBox.focus();
  else if (stack && (key === 'Enter' || key === ' ')) void swapPart(stack);
  else if (zoom && graphs) zoomGraphs(graphs, zoom);
  else if (by && stepper) void takeStep(stepper, by);
  else if (by && tab) {
    const tabs = all(tab.parentElement ?? document, '[role=tab]');
    void openTab(tabs.at((tabs.indexOf(tab) + by) % tabs.length) ?? tab);
  } else return;
  event.preventDefault();
});

// The page is drawn anew for each place, so where it was scrolled to last time says nothing.
history.scrollRestoration = 'manual';
addEventListener('hashchange', () => void followAddress());
void followAddress();
