import { EvaluationError } from '../../plan/errors.js';
import { DATE, TEXT, TIMESTAMPTZ } from '../../plan/types.js';
import type { Int } from '../../plan/values.js';
import type { Overload } from '../registry.js';
import {
  civilOf,
  datePart,
  dayOfYear,
  HOUR,
  isoWeekOf,
  isoYearOf,
  MINUTE,
  MONTH_NAMES,
  SECOND,
  timePart,
  timestampOf,
  validDate,
  weekdayOf,
  type CivilDate,
} from '../values/calendar.js';
import { monthNamed, zeroPadded } from '../values/datetime-text.js';
import { FALLIBLE, scalar, takes } from './declare.js';

interface Moment extends CivilDate {
  readonly date: number;
  readonly micros: number;
}

const DAY_NAMES = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

const hourOf = ({ micros }: Moment): number => Math.floor(micros / HOUR);
const clockHourOf = (moment: Moment): number => hourOf(moment) % 12 || 12;
const monthName = ({ month }: Moment): string => MONTH_NAMES[month - 1] ?? '';
const dayName = ({ date }: Moment): string => DAY_NAMES[weekdayOf(date)] ?? '';
const halfOfDay = (moment: Moment): string => (hourOf(moment) < 12 ? 'AM' : 'PM');

/** Each code's width and value. A code comes before those that it starts with. */
const CODES: Readonly<Record<string, readonly [width: number, value: (moment: Moment) => number | string]>> = {
  YYYY: [4, ({ year }) => year],
  YY: [2, ({ year }) => year % 100],
  IYYY: [4, ({ date }) => isoYearOf(date)],
  IW: [2, ({ date }) => isoWeekOf(date)],
  ID: [1, ({ date }) => weekdayOf(date) || 7],
  Q: [1, ({ month }) => Math.ceil(month / 3)],
  MONTH: [9, monthName],
  MON: [3, (moment) => monthName(moment).slice(0, 3)],
  MM: [2, ({ month }) => month],
  WW: [2, ({ date }) => Math.ceil(dayOfYear(date) / 7)],
  W: [1, ({ day }) => Math.ceil(day / 7)],
  DAY: [9, dayName],
  DY: [3, (moment) => dayName(moment).slice(0, 3)],
  DDD: [3, ({ date }) => dayOfYear(date)],
  DD: [2, ({ day }) => day],
  D: [1, ({ date }) => weekdayOf(date) + 1],
  HH24: [2, hourOf],
  HH12: [2, clockHourOf],
  HH: [2, clockHourOf],
  MI: [2, ({ micros }) => Math.floor((micros % HOUR) / MINUTE)],
  SS: [2, ({ micros }) => Math.floor((micros % MINUTE) / SECOND)],
  MS: [3, ({ micros }) => Math.floor((micros % SECOND) / 1000)],
  US: [6, ({ micros }) => micros % SECOND],
  AM: [2, halfOfDay],
  PM: [2, halfOfDay],
};

const TOKEN = new RegExp(`"([^"]*)"|(FM)?(${Object.keys(CODES).join('|')})`, 'gi');

/** A name takes the case in which its code is written. */
function inCaseOf(code: string, name: string): string {
  if (code === code.toUpperCase()) return name.toUpperCase();
  return code === code.toLowerCase() ? name.toLowerCase() : name;
}

function toChar(timestamp: Int, format: string): string | null {
  const date = datePart(timestamp);
  const moment = { ...civilOf(date), date, micros: timePart(timestamp) };
  const print = (_: string, quoted?: string, unpadded?: string, code: string = ''): string => {
    const entry = CODES[code.toUpperCase()];
    if (!entry) return quoted ?? '';
    const width = unpadded ? 0 : entry[0];
    const value = entry[1](moment);
    return typeof value === 'number' ? zeroPadded(value, width) : inCaseOf(code, value).padEnd(width);
  };
  return format === '' ? null : format.replace(TOKEN, print);
}

/** The text of each field, by its code. What lies between fields is skipped. */
function readFields(text: string, format: string): Map<string, string> {
  const fields = new Map<string, string>();
  let rest = text;
  for (const [, quoted, , written = ''] of format.matchAll(TOKEN)) {
    const code = written.toUpperCase();
    const width = CODES[code]?.[0];
    if (width === undefined) rest = rest.slice(quoted?.length);
    if (width === undefined || rest === '') continue;
    const match = new RegExp(`^\\W*(${/^(MON|DAY|DY|[AP]M)/.test(code) ? '[a-z]' : '\\d'}{1,${width}})`, 'i').exec(
      rest,
    );
    if (!match?.[1]) throw new EvaluationError(`invalid value "${rest}" for "${written}"`);
    if (/^(I|W|Q)/.test(code)) throw new EvaluationError(`"${written}" is not supported when reading a date`);
    fields.set(code, match[1]);
    rest = rest.slice(match[0].length);
  }
  return fields;
}

function toTimestamp(text: string, format: string): Int {
  const fields = readFields(text, format);
  const number = (code: string, fallback = 0): number => Number(fields.get(code) ?? fallback);
  const fraction = (code: string): number => Number(`0.${fields.get(code) ?? 0}`);
  const name = fields.get('MONTH') ?? fields.get('MON');
  const year = fields.has('YY') ? number('YY') + (number('YY') < 70 ? 2000 : 1900) : number('YYYY');
  const date = validDate(year, name ? monthNamed(name) : number('MM', 1), number('DD', 1)) + number('DDD', 1) - 1;
  const isAfternoon = (fields.get('AM') ?? fields.get('PM'))?.toUpperCase() === 'PM';
  const hour = number('HH24', (number('HH12', number('HH')) % 12) + (isAfternoon ? 12 : 0));
  if (hour > 23 || number('MI') > 59 || number('SS') > 59) {
    throw new EvaluationError(`date/time field value out of range: "${text}"`);
  }
  const seconds = number('SS') + fraction('MS') + fraction('US');
  return timestampOf(date, hour * HOUR + number('MI') * MINUTE + Math.round(seconds * SECOND));
}

export function dateFormatFunctions(): Overload[] {
  const reading = { ...FALLIBLE, cost: 10 };
  return [
    scalar('to_char', takes([TIMESTAMPTZ, TEXT], TEXT), toChar, { nulls: 'strict', cost: 10 }),
    scalar('to_timestamp', takes([TEXT, TEXT], TIMESTAMPTZ), toTimestamp, reading),
    scalar(
      'to_date',
      takes([TEXT, TEXT], DATE),
      (text: string, format: string) => datePart(toTimestamp(text, format)),
      reading,
    ),
  ];
}
