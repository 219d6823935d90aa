import { sum } from '../../../src/base/collections.js';
import { formatNumber } from '../../model/wording.js';
import { h, section, swatch, type Content, type Markup } from './draw/element.js';
import { addressOf } from './draw/place.js';

interface Series {
  /** The class that colours it. */
  readonly kind: string;
  readonly label: string;
}

export interface Bar {
  readonly name: string;
  /** One for each series. */
  readonly values: readonly number[];
  readonly caption: string;
}

/** Leads to the cards that have exactly this name, and of this kind if one is given. */
export const linkToCards = (name: string, content: Content, kind?: string): Markup =>
  h('a', { href: addressOf({ search: `"${name}"`, kinds: kind === undefined ? [] : [kind] }) }, content);

/** Stacked bars. It is a table, so that a screen reader gets the same figures. */
export function barChart(title: string, series: readonly Series[], bars: readonly Bar[]): Content {
  const longest = Math.max(1, ...bars.map(({ values }) => sum(values)));
  const rows = bars.map(({ name, values, caption }) => {
    const segments = series.map(({ kind, label }, index) => {
      const value = values[index] ?? 0;
      const style = `width:${((value / longest) * 100).toFixed(2)}%`;
      return value > 0 && h(`i.${kind}`, { style, title: `${label}: ${formatNumber(value)}` });
    });
    const heading = h('th', { scope: 'row' }, linkToCards(name, name));
    return h('tr', {}, heading, h('td.bar', {}, h('div', {}, segments)), h('td', {}, caption));
  });
  const legend = series
    .filter((_, index) => bars.some(({ values }) => values[index]))
    .map(({ kind, label }) => swatch(kind, label));
  const table = h('table.chart', {}, h('tbody', {}, rows));
  return bars.length > 0 && section(title, h('div.panel', {}, h('p.legend', {}, legend), table));
}
