import { all, around, one } from './dom.js';

/** Any smaller, and the labels cannot be read. */
const LEAST_OPENING_ZOOM = 0.75;
const ZOOM_STEP = 1.25;
const MOST_ZOOM = 2;
/** These three are in pixels. */
const WHEEL_PER_STEP = 30;
const LEAST_DRAG = 4;
const PADDING = 20;

const canvasesIn = (graphs: Element): HTMLElement[] => all(graphs, '.canvas');

/** The zoom at which each drawing is as wide as its frame at most, and as high if that is asked for. */
function fittingZoom(graphs: Element, inHeight: boolean): number {
  const zooms = canvasesIn(graphs).flatMap((canvas) => {
    const { width, height } = one<SVGSVGElement>(canvas, 'svg').viewBox.baseVal;
    const room = parseFloat(getComputedStyle(canvas).maxHeight);
    return [(canvas.clientWidth - PADDING) / width, inHeight ? (room - PADDING) / height : 1];
  });
  return Math.min(1, ...zooms);
}

/** Zooms, and scrolls each drawing to its first change, or else to its root. */
function show(graphs: HTMLElement, zoom: number): void {
  graphs.style.setProperty('--zoom', String(zoom));
  for (const canvas of canvasesIn(graphs)) {
    const target = canvas.querySelector('g:is(.added, .removed, .changed, .moved)') ?? one(canvas, 'g');
    const [box, frame] = [target.getBoundingClientRect(), canvas.getBoundingClientRect()];
    canvas.scrollBy(box.x + box.width / 2 - (frame.x + frame.width / 2), box.y - (frame.y + frame.height / 3));
  }
}

export function openGraphs(root: Element): void {
  for (const graphs of all(root, '.graphs')) show(graphs, Math.max(LEAST_OPENING_ZOOM, fittingZoom(graphs, false)));
}

type Point = readonly [x: number, y: number];

function middleOf(canvas: Element): Point {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** What is at each canvas's `fixedPoint` in the window stays there. */
function zoomBy(graphs: HTMLElement, factor: number, fixedPoint = middleOf): void {
  const now = Number(graphs.style.getPropertyValue('--zoom'));
  const zoom = Math.max(fittingZoom(graphs, true), Math.min(MOST_ZOOM, now * factor));
  const starts = canvasesIn(graphs).map(
    (canvas) => [canvas, fixedPoint(canvas), one(canvas, 'svg').getBoundingClientRect()] as const,
  );
  graphs.style.setProperty('--zoom', String(zoom));
  for (const [canvas, [x, y], was] of starts) {
    const is = one(canvas, 'svg').getBoundingClientRect();
    canvas.scrollBy(is.x + ((x - was.x) * zoom) / now - x, is.y + ((y - was.y) * zoom) / now - y);
  }
}

export function zoomGraphs(graphs: HTMLElement, how: string | undefined): void {
  if (how === 'fit') show(graphs, fittingZoom(graphs, true));
  else zoomBy(graphs, how === 'in' ? ZOOM_STEP : 1 / ZOOM_STEP);
}

/** The wheel alone scrolls. A pinch on a touchpad comes as the wheel with Ctrl, in small amounts. */
export function wheelGraph(event: WheelEvent): void {
  const pointed = around(event.target, '.canvas');
  const graphs = around(pointed, '.graphs');
  if (!graphs || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  const steps = Math.max(-1, Math.min(1, -event.deltaY / WHEEL_PER_STEP));
  zoomBy(graphs, ZOOM_STEP ** steps, (canvas) =>
    canvas === pointed ? [event.clientX, event.clientY] : middleOf(canvas),
  );
}

/** A finger scrolls a canvas as it is, so this is for the mouse. */
export function dragGraph(start: PointerEvent): void {
  const canvas = around(start.target, '.canvas');
  if (!canvas || start.pointerType === 'touch' || start.button !== 0) return;
  const isOnScrollbar =
    canvas === start.target && (start.offsetX >= canvas.clientWidth || start.offsetY >= canvas.clientHeight);
  if (isOnScrollbar) return;
  const { scrollLeft, scrollTop } = canvas;
  const drag = new AbortController();
  const follow = ({ clientX, clientY, pointerId }: PointerEvent): void => {
    const [right, down] = [clientX - start.clientX, clientY - start.clientY];
    // Once the canvas has the pointer, letting go is no click on the stack where the drag began.
    if (Math.hypot(right, down) > LEAST_DRAG) canvas.setPointerCapture(pointerId);
    canvas.scrollTo(scrollLeft - right, scrollTop - down);
  };
  addEventListener('pointermove', follow, { signal: drag.signal });
  for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => drag.abort(), { signal: drag.signal });
}
