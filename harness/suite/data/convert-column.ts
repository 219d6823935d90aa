import { at } from '../../../src/base/collections.js';
import { PlanlockError, type InputError } from '../../../src/base/errors.js';
import { formatValue } from '../../../src/catalog/values/format.js';
import { parseValue } from '../../../src/catalog/values/parse.js';
import type { TableColumn } from '../../../src/plan/table.js';
import { valueIdentity, type Value } from '../../../src/plan/values.js';
import type { Cells } from './cells.js';
import { isDated, readingsOf, type Respelling } from './readings.js';

/** The values up to the first that does not fit, and why it does not. */
interface Attempt {
  readonly values: readonly Value[];
  readonly fault?: string;
}

function attempt(texts: readonly (string | null)[], { type, nullable }: TableColumn, reading: Respelling): Attempt {
  const values: Value[] = [];
  try {
    for (const text of texts) {
      if (text === null && !nullable) return { values, fault: 'it is NOT NULL, but this row has no value' };
      values.push(text === null ? null : parseValue(reading(text), type));
    }
    return { values };
  } catch (error) {
    if (!(error instanceof PlanlockError)) throw error;
    const written = `"${texts[values.length]?.slice(0, 100)}"`;
    const reason = error.message.replace(/: ".*"$/s, '');
    const advice = isDated(type) ? '. Write dates as YYYY-MM-DD' : '';
    return { values, fault: `${reason.includes(written) ? reason : `${reason}: ${written}`}${advice}` };
  }
}

/** Reads a column in the one spelling that all its values fit. Where two fit and disagree, it does not guess. */
export function convertColumn(cells: Cells, ordinal: number, column: TableColumn): readonly Value[] {
  const { name, type } = column;
  const refusal = (row: number, why: string): InputError => cells.error(row, ordinal, `column "${name}": ${why}`);
  const texts = cells.texts(ordinal);
  const attempts = readingsOf(type, texts, cells.mayUseDecimalComma).map((reading) => attempt(texts, column, reading));
  const furthest = attempts.reduce((best, other) => (other.values.length > best.values.length ? other : best));
  if (furthest.fault !== undefined) throw refusal(furthest.values.length, furthest.fault);
  const { values } = furthest;
  const rival = attempts.find((other) => other !== furthest && other.fault === undefined)?.values ?? [];
  const row = rival.findIndex((value, index) => valueIdentity(value) !== valueIdentity(at(values, index)));
  if (row < 0) return values;
  const meanings = [values, rival].map((read) => formatValue(at(read, row), type)).join(' or ');
  const fix = isDated(type) ? 'dates as YYYY-MM-DD' : 'numbers with no thousands separator, in a file with commas';
  throw refusal(row, `"${texts[row]}" could be ${meanings}, and no other value settles it. Write ${fix}`);
}
