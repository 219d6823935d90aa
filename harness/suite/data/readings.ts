import { InputError } from '../../../src/base/errors.js';
import { formatDecimal, readDecimal, trimDecimal } from '../../../src/catalog/values/decimal.js';
import { isInteger, isNumeric, type SqlType } from '../../../src/plan/types.js';

/** One way in which a column may be spelt. It rewrites a value as PostgreSQL would take it, and leaves alone what it cannot. */
export type Respelling = (text: string) => string;

const asWritten: Respelling = (text) => text;

const NUMERIC_DATE = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d),?/;
const dayFirst: Respelling = (text) => text.replace(NUMERIC_DATE, '$4-$3-$1');
/** Nobody puts the month first in a date with dots. */
const monthFirst: Respelling = (text) =>
  /^\d+\./.test(text) ? dayFirst(text) : text.replace(NUMERIC_DATE, '$4-$1-$3');

const CURRENCY = /^([-+]?)[$€£¥]\s?|\s?[$€£¥]$/u;

/** Without a currency sign, and with a plain minus for a typographic one or for an accountant's notations. */
const withPlainSign = (text: string): string =>
  text
    .replace(/^\((.*)\)$/, '-$1')
    .replace(/^(\d.*)-$/, '-$1')
    .replace(/^[−–]/, '-')
    .replace(CURRENCY, '$1');

function numberReading(point: '.' | ','): Respelling {
  const separator = `[${point === '.' ? ',' : '.'}\\s'’]`;
  const whole = `[1-9]\\d{0,2}(?:${separator}\\d{3})+|[1-9]\\d?(?:,\\d\\d)+${separator}\\d{3}|\\d*`;
  const pattern = new RegExp(`^([-+]?)(${whole})(?:[${point}](\\d*))?(e[-+]?\\d+)?$`, 'i');
  return (text) => {
    const [matched, sign, digits = '', fraction, exponent = ''] = pattern.exec(withPlainSign(text)) ?? [];
    if (matched) return `${sign}${digits.replace(/\D/g, '')}${fraction ? `.${fraction}` : ''}${exponent}`;
    if (point === ',' && text.includes('.'))
      throw new InputError(`"${text}" has a decimal point, but others have a comma`);
    return text;
  };
}

/** A spreadsheet shows a long number as 1.23457E+15, and saves it so. */
const ROUNDED_BY_SPREADSHEET = /\.\d{1,5}E\+(?:1[1-9]|[2-9]\d)$/;

/** Takes 3.0 and 1e3, as they are whole. */
function wholeNumber(text: string): string {
  if (ROUNDED_BY_SPREADSHEET.test(text)) {
    throw new InputError(`"${text}" has lost digits. Format the column as text in the spreadsheet, and save it again`);
  }
  const value = /[.e]/i.test(text) ? readDecimal(text) : undefined;
  const trimmed = value && trimDecimal(value);
  return trimmed?.scale === 0 ? formatDecimal(trimmed) : text;
}

function numberReadings(type: SqlType, texts: readonly (string | null)[], mayUseDecimalComma: boolean): Respelling[] {
  const plain = isInteger(type) || mayUseDecimalComma ? /^-?\d+$/ : /^-?\d+(?:\.\d+)?$/;
  if (texts.every((text) => text === null || plain.test(text))) return [asWritten];
  const hasRival = mayUseDecimalComma || texts.some((text) => text?.includes(','));
  const readings = hasRival ? [numberReading('.'), numberReading(',')] : [numberReading('.')];
  return isInteger(type) ? readings.map((reading) => (text) => wholeNumber(reading(text))) : readings;
}

export const isDated = ({ kind }: SqlType): boolean =>
  kind === 'date' || kind === 'timestamp' || kind === 'timestamptz';

/** The spellings that a column with these texts may be in. */
export function readingsOf(
  type: SqlType,
  texts: readonly (string | null)[],
  mayUseDecimalComma: boolean,
): Respelling[] {
  if (isNumeric(type)) return numberReadings(type, texts, mayUseDecimalComma);
  const hasNumericDate = isDated(type) && texts.some((text) => text !== null && NUMERIC_DATE.test(text));
  return hasNumericDate ? [dayFirst, monthFirst] : [asWritten];
}
