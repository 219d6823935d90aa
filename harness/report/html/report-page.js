// Runs in the browser. The page arrives whole; this only shows and hides parts of it.
/* global document, Element, HTMLElement */

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const all = (root, selector) => [...root.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

const searchBox = /** @type {HTMLInputElement | null} */ (document.querySelector('[type=search]'));

function applyFilters() {
  const kinds = all(document, '.tile[aria-pressed=true]').map((tile) => tile.getAttribute('value'));
  const words = (searchBox?.value ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const items = all(document, '[data-words]');
  for (const item of items) {
    const isOfKind = kinds.length === 0 || item.dataset.kinds?.split(' ').some((kind) => kinds.includes(kind));
    item.hidden = !isOfKind || !words.every((word) => item.dataset.words?.includes(word));
  }
  const filtering = kinds.length + words.length > 0;
  for (const holder of all(document, '[data-holds]')) {
    holder.hidden = holder.querySelector('[data-words]:not([hidden])') === null;
    if (filtering && holder.matches('details')) holder.toggleAttribute('open', true);
  }
  const shown = items.filter((item) => !item.hidden).length;
  document.querySelector('output')?.replaceChildren(filtering ? `${shown} of ${items.length}` : '');
}

/** @param {Element} chosen */
function selectTab(chosen) {
  for (const tab of all(chosen.parentElement ?? document, '[role=tab]')) {
    const selected = tab === chosen;
    tab.setAttribute('aria-selected', String(selected));
    tab.tabIndex = selected ? 0 : -1;
    const panel = document.getElementById(tab.getAttribute('aria-controls') ?? '');
    panel?.toggleAttribute('hidden', !selected);
    if (!selected) continue;
    tab.focus();
    if (panel) centerGraphs(panel);
  }
}

/**
 * Scrolls a graph that is wider than its frame to its root.
 * @param {HTMLElement} panel
 */
function centerGraphs(panel) {
  for (const canvas of all(panel, '.canvas')) {
    const [root, frame] = [canvas.querySelector('g')?.getBoundingClientRect(), canvas.getBoundingClientRect()];
    if (root) canvas.scrollLeft += root.x + root.width / 2 - (frame.x + frame.width / 2);
  }
}

/**
 * @param {Element} stepper
 * @param {number} by
 */
function step(stepper, by) {
  const select = stepper.querySelector('select');
  if (!select) return;
  select.selectedIndex = Math.max(0, Math.min(select.length - 1, select.selectedIndex + by));
  all(stepper, '.step').forEach((view, index) => (view.hidden = index !== select.selectedIndex));
}

document.addEventListener('click', ({ target }) => {
  const button = target instanceof Element ? target.closest('button') : null;
  const stepper = button?.closest('.stepper');
  if (!button) return;
  if (stepper) step(stepper, Number(button.dataset.step));
  else if (button.matches('[role=tab]')) selectTab(button);
  else {
    button.setAttribute('aria-pressed', String(button.getAttribute('aria-pressed') !== 'true'));
    applyFilters();
  }
});

document.addEventListener('input', ({ target }) => {
  const stepper = target instanceof Element ? target.closest('.stepper') : null;
  if (stepper) step(stepper, 0);
  else if (target === searchBox) applyFilters();
});

document.addEventListener('keydown', (event) => {
  const { target, key } = event;
  if (!(target instanceof Element) || target.matches('[type=search], select')) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const stepper = target.closest('.stepper');
  if (key === '/') searchBox?.focus();
  else if (by && stepper) step(stepper, by);
  else if (by && target.matches('[role=tab]')) {
    const tabs = all(target.parentElement ?? document, '[role=tab]');
    selectTab(tabs.at((tabs.findIndex((tab) => tab === target) + by) % tabs.length) ?? target);
  } else return;
  event.preventDefault();
});
