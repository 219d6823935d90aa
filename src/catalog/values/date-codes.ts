import {
  centuryOf,
  DAY_NAMES,
  dayOfYear,
  eraYear,
  HOUR,
  isoWeekdayOf,
  isoWeekOf,
  isoYearOf,
  julianDayOf,
  MINUTE,
  MONTH_NAMES,
  SECOND,
  weekdayOf,
  type CivilDate,
} from './calendar.js';
import { zeroPadded } from './datetime-text.js';

export interface Moment extends CivilDate {
  readonly date: number;
  readonly micros: number;
}

interface DateCode {
  readonly width: number;
  value(moment: Moment): number | string;
}

const ROMAN_MONTHS = ['I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX', 'X', 'XI', 'XII'];

const code = (width: number, value: DateCode['value']): DateCode => ({ width, value });
const yearOf = ({ year }: Moment): number => Math.abs(eraYear(year));
const isoYear = ({ date }: Moment): number => Math.abs(eraYear(isoYearOf(date)));
const hourOf = ({ micros }: Moment): number => Math.floor(micros / HOUR);
const monthName = ({ month }: Moment): string => MONTH_NAMES[month - 1] ?? '';
const dayName = ({ date }: Moment): string => DAY_NAMES[weekdayOf(date)] ?? '';
const dotted = (plain: DateCode): DateCode => code(4, (moment) => String(plain.value(moment)).replace(/./g, '$&.'));
const lastDigits = (width: number, year: typeof yearOf): DateCode =>
  code(width, (moment) => year(moment) % 10 ** width);
const fraction = (width: number): DateCode =>
  code(width, ({ micros }) => Math.floor((micros % SECOND) / 10 ** (6 - width)));

const CLOCK_HOUR = code(2, (moment) => hourOf(moment) % 12 || 12);
const SECOND_OF_DAY = code(1, ({ micros }) => Math.floor(micros / SECOND));
const HALF_OF_DAY = code(2, (moment) => (hourOf(moment) < 12 ? 'AM' : 'PM'));
const ERA = code(2, ({ year }) => (year > 0 ? 'AD' : 'BC'));

/** All of PostgreSQL's codes: one that was missing would be taken for plain text. */
const CODES: Readonly<Record<string, DateCode>> = {
  CC: code(2, ({ year }) => centuryOf(year)),
  'Y,YYY': code(5, (moment) => zeroPadded(yearOf(moment), 4).replace(/...$/, ',$&')),
  YYYY: code(4, yearOf),
  YYY: lastDigits(3, yearOf),
  YY: lastDigits(2, yearOf),
  Y: lastDigits(1, yearOf),
  IYYY: code(4, isoYear),
  IYY: lastDigits(3, isoYear),
  IY: lastDigits(2, isoYear),
  I: lastDigits(1, isoYear),
  IW: code(2, ({ date }) => isoWeekOf(date)),
  IDDD: code(3, ({ date }) => 7 * (isoWeekOf(date) - 1) + isoWeekdayOf(date)),
  ID: code(1, ({ date }) => isoWeekdayOf(date)),
  Q: code(1, ({ month }) => Math.ceil(month / 3)),
  MONTH: code(9, monthName),
  MON: code(3, (moment) => monthName(moment).slice(0, 3)),
  MM: code(2, ({ month }) => month),
  RM: code(4, ({ month }) => ROMAN_MONTHS[month - 1] ?? ''),
  WW: code(2, ({ date }) => Math.ceil(dayOfYear(date) / 7)),
  W: code(1, ({ day }) => Math.ceil(day / 7)),
  DAY: code(9, dayName),
  DY: code(3, (moment) => dayName(moment).slice(0, 3)),
  DDD: code(3, ({ date }) => dayOfYear(date)),
  DD: code(2, ({ day }) => day),
  D: code(1, ({ date }) => weekdayOf(date) + 1),
  J: code(1, ({ date }) => julianDayOf(date)),
  HH24: code(2, hourOf),
  MI: code(2, ({ micros }) => Math.floor((micros % HOUR) / MINUTE)),
  SS: code(2, ({ micros }) => Math.floor((micros % MINUTE) / SECOND)),
  ...{ HH12: CLOCK_HOUR, HH: CLOCK_HOUR, SSSSS: SECOND_OF_DAY, SSSS: SECOND_OF_DAY, MS: fraction(3), US: fraction(6) },
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((width) => [`FF${width}`, fraction(width)])),
  ...{ AM: HALF_OF_DAY, PM: HALF_OF_DAY, 'A.M.': dotted(HALF_OF_DAY), 'P.M.': dotted(HALF_OF_DAY) },
  ...{ AD: ERA, BC: ERA, 'A.D.': dotted(ERA), 'B.C.': dotted(ERA) },
  ...{ TZ: code(3, () => 'UTC'), TZH: code(3, () => '+00'), TZM: code(2, () => '00'), OF: code(3, () => '+00') },
  FX: code(0, () => ''),
};

/** The codes for a part of a second. */
export const FRACTION = /^(?:MS|US|FF\d)$/;

/** A code as a format writes it. */
export interface FormatField extends DateCode {
  /** In upper case. */
  readonly name: string;
  readonly written: string;
  readonly isPadded: boolean;
  /** `TH` or `th`. */
  readonly ordinal?: string;
}

/** A character that stands for itself. */
interface FormatCharacter {
  readonly text: string;
  readonly isQuoted: boolean;
}

export type FormatPart = FormatField | FormatCharacter;

const SPELLINGS = [...Object.keys(CODES).flatMap((name) => [name, name.toLowerCase()]), 'Month', 'Mon', 'Day', 'Dy']
  .sort((a, b) => b.length - a.length)
  .map((spelling) => spelling.replaceAll('.', '\\.'));

const PART = new RegExp(
  String.raw`(FM|fm|TM|tm)?(?:(${SPELLINGS.join('|')})(?:(TH|th)|SP|sp)?|"((?:\\.|[^"])*)"?|\\(")|(.)|$)`,
  'gsu',
);

export function partsOfFormat(format: string): FormatPart[] {
  return [...format.matchAll(PART)].flatMap(([, prefix, written = '', ordinal, quoted = '', escaped, plain]) => {
    const name = written.toUpperCase();
    const found = CODES[name];
    // TM asks for names in the session's language, and pads none of them.
    const isPadded = prefix === undefined || (/tm/i.test(prefix) && !/^(MONTH|DAY)$/.test(name));
    if (found) return { ...found, name, written, isPadded, ordinal };
    const text = escaped ?? plain;
    if (text !== undefined) return { text, isQuoted: false };
    return [...quoted.replace(/\\(.)/gs, '$1')].map((character): FormatPart => ({
      text: character,
      isQuoted: true,
    }));
  });
}
