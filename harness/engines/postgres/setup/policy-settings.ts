// An application sets `app.tenant` or the like on each connection, and its policies read that. So does the planner, for
// its estimates: unset, such a setting fails the case, or is NULL and makes every row seem to be filtered out.
import { PINNED_DATE } from '../../common/clock.js';

/** As a UUID and as a number, this is 1. */
const ONE = '1'.padStart(32, '0');

const VALUES: readonly (readonly [type: RegExp, value: string])[] = [
  [/\[\]$/, `{${ONE}}`],
  [/^(?:uuid|(?:small|big)?int\w*|numeric|text|varchar|character|citext)$/, ONE],
  [/^bool/, 'false'],
  [/^json/, JSON.stringify({ sub: ONE })],
  [/^(?:date|timestamp)/, PINNED_DATE],
];

/** A call, with the `=` before it and the cast after it. It may stand in `nullif(…, '')`. */
const READING =
  /(?<compared>(?<!:)=\s*)?\bcurrent_setting\(\s*'(?<name>\w+\.[\w.]+)'(?<rest>[^)]*)\)(?:\s*,\s*''[^)]*\))?[\s)]*(?:::\s*(?<type>\w+(?:\[\])?))?/gi;

/** A value of the right type for each setting that the SQL reads. A cast says most about that type, so it wins. */
export function standInSettings(sql: string): Record<string, string> {
  const readings = [...sql.matchAll(READING)].map(({ groups = {} }) => groups);
  const asText = readings.filter(
    ({ type, compared, rest = '' }) => !type && (compared || !/\b(?:true|t)\b/i.test(rest)),
  );
  return Object.fromEntries(
    [...asText, ...readings.filter(({ type }) => type)].flatMap(({ name = '', type = 'text' }) => {
      const value = VALUES.find(([pattern]) => pattern.test(type.toLowerCase()))?.[1];
      return value === undefined ? [] : [[name, value]];
    }),
  );
}
