import { drawLater } from '../draw/later.js';
import { all, one } from './dom.js';
import { openGraphs } from './graphs.js';

/** Draws what waits and has come into view. */
export async function fillVisible(root: ParentNode): Promise<void> {
  const visible = all(root, 'details[open] > [data-later], [role=tabpanel][data-later]:not([hidden])');
  await Promise.all(
    visible.map(async (element) => {
      const number = Number(element.dataset.later);
      delete element.dataset.later;
      element.innerHTML = await drawLater(number);
      openGraphs(element);
      await fillVisible(element);
    }),
  );
}

/** The focus goes to the button's successor in the new part, or else to that part's start. */
export async function swapPart(button: HTMLElement): Promise<void> {
  const { swap, key = '' } = button.dataset;
  const part = button.closest('[data-part]') ?? button;
  const range = document.createRange();
  range.selectNode(part);
  const drawn = range.createContextualFragment(await drawLater(Number(swap)));
  const next = drawn.querySelector(`[data-key="${key}"]`) ?? drawn.querySelector('summary') ?? drawn.firstElementChild;
  part.replaceWith(drawn);
  if (!(next instanceof HTMLElement || next instanceof SVGElement)) return;
  if (!next.matches('button, summary')) next.tabIndex = -1;
  next.focus();
}

export async function selectTab(chosen: HTMLElement): Promise<void> {
  for (const tab of all(chosen.parentElement ?? document, '[role=tab]')) {
    tab.setAttribute('aria-selected', String(tab === chosen));
    tab.tabIndex = tab === chosen ? 0 : -1;
    one(document, `#${tab.getAttribute('aria-controls')}`).hidden = tab !== chosen;
  }
  await fillVisible(chosen.closest('.body') ?? document);
}

export async function step(stepper: HTMLElement, by: number): Promise<void> {
  const [menu, view] = [one<HTMLSelectElement>(stepper, 'select'), one(stepper, '.step')];
  menu.selectedIndex = Math.max(0, Math.min(menu.length - 1, menu.selectedIndex + by));
  // The view is about to go, and the focus would go with it.
  if (view.contains(document.activeElement) || document.activeElement === stepper) menu.focus();
  view.innerHTML = await drawLater(Number(stepper.dataset.steps), menu.selectedIndex);
}

/** The text is selected too, so that the keyboard can copy it where a browser keeps the page from the clipboard. */
export async function copy(button: HTMLElement): Promise<void> {
  const code = one(button.parentElement ?? document, 'code');
  getSelection()?.selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected: press Ctrl-C';
  }
}

/** Goes from where a subtree was to where it is, or back. */
export function showOtherEnd(tag: HTMLElement): void {
  const other = all(tag.closest('table') ?? tag, `[data-move="${tag.dataset.move}"]`).find((end) => end !== tag);
  other?.scrollIntoView({ block: 'center' });
  other?.focus();
}
