import type { Int } from '../../plan/values.js';
import {
  civilOf,
  datePart,
  DAY,
  HOUR,
  MINUTE,
  MONTH_NAMES,
  SECOND,
  timePart,
  timestampOf,
  validDate,
} from './calendar.js';

export const zeroPadded = (value: number, width = 2): string => String(value).padStart(width, '0');

/** Also prints the time in an interval, whose hours may pass 24. */
export function formatTime(micros: number): string {
  const clock = [micros / HOUR, (micros % HOUR) / MINUTE, (micros % MINUTE) / SECOND];
  const fraction = micros % SECOND === 0 ? '' : `.${zeroPadded(micros % SECOND, 6).replace(/0+$/, '')}`;
  return clock.map((part) => zeroPadded(Math.floor(part))).join(':') + fraction;
}

export function formatDate(date: number, time = ''): string {
  const { year, month, day } = civilOf(date);
  return `${zeroPadded(year > 0 ? year : 1 - year, 4)}-${zeroPadded(month)}-${zeroPadded(day)}${time}${year > 0 ? '' : ' BC'}`;
}

export const formatTimestamp = (timestamp: Int, zone = ''): string =>
  formatDate(datePart(timestamp), ` ${formatTime(timePart(timestamp))}${zone}`);

/** Day and month are never both numbers unless the year comes first: 01/02/2003 would be a guess. */
const DATE_FORMS = [
  /^(?<year>\d{4,7})[-/.](?<month>\d\d?|[a-z]{3,9})[-/.](?<day>\d\d?)(?!\d)/i,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?!\d)/,
  /^(?<month>[a-z]{3,9})[- ](?<day>\d\d?),?[- ](?<year>\d{4})(?!\d)/i,
  /^(?<day>\d\d?)[- ](?<month>[a-z]{3,9}),?[- ](?<year>\d{4})(?!\d)/i,
];
const CLOCK = /^(\d\d?):(\d\d?)(?::(\d\d?(?:\.\d*)?))? ?([ap]m)? ?(?:z|utc|gmt|([+-])(\d\d?)(?::?(\d\d))?)?$/i;

/** From a name or its first three or more letters. 0 when there is no such month. */
export function monthNamed(name: string): number {
  return MONTH_NAMES.findIndex((month) => month.toLowerCase().startsWith(name.toLowerCase())) + 1;
}

interface Clock {
  readonly micros: number;
  /** Ahead of UTC. */
  readonly offset: number;
}

export function readClock(text: string): Clock | undefined {
  const match = CLOCK.exec(text);
  if (!match) return undefined;
  const [, hourText, minutes, seconds = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = match;
  const hour = Number(hourText);
  if (Number(minutes) > 59 || Number(seconds) >= 61 || (half && hour > 12)) return undefined;
  const hours = half ? (hour % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : hour;
  const micros = hours * HOUR + Number(minutes) * MINUTE + Math.round(Number(seconds) * SECOND);
  const offset = Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE;
  return micros > DAY ? undefined : { micros, offset: sign === '-' ? -offset : offset };
}

function readDateAndClock(text: string): (Clock & { readonly date: number }) | undefined {
  const isBc = / bc$/i.test(text);
  for (const form of DATE_FORMS) {
    const match = form.exec(text);
    if (!match) continue;
    const { year, month = '', day } = match.groups ?? {};
    const rest = text.slice(match[0].length, isBc ? -3 : undefined);
    const clock = rest === '' ? { micros: 0, offset: 0 } : readClock(rest.replace(/^(t| +)/i, ''));
    if (!clock || Number(year) === 0) return undefined;
    const date = validDate(isBc ? 1 - Number(year) : Number(year), Number(month) || monthNamed(month), Number(day));
    return { date, micros: clock.micros, offset: clock.offset };
  }
  return undefined;
}

export const readDate = (text: string): number | undefined => readDateAndClock(text)?.date;

/** A timestamp without a zone ignores the offset in its text, as PostgreSQL's does. */
export function readTimestamp(text: string, zoned: boolean): Int | undefined {
  const read = readDateAndClock(text);
  return read && timestampOf(read.date, read.micros - (zoned ? read.offset : 0));
}
