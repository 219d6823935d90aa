type Figures = Readonly<Record<string, string>>;

/** For each type, a value that no query is likely to name. */
const STAND_INS: readonly (readonly [type: RegExp, value: string])[] = [
  [/^smallint$/, '-32767'],
  [/^(?:integer|bigint|real|double precision)$/, '-2147483647'],
  [/^uuid$/, '00000000-0000-0000-0000-000000000001'],
  [/^(?:date|timestamp.*)$/, '0001-01-02'],
  [/^(?:text|character.*|citext|name|bytea)$/, '~'],
  [/^numeric$/, 'NaN'],
];

/**
 * PostgreSQL takes no frequencies without their values. A stand-in carries the highest, which is the one that tells skew.
 * With all of them, every value that a query names would seem to be in no row.
 */
export function withStandInValue(figures: Figures, type = ''): Figures {
  const { most_common_freqs: frequencies, ...others } = figures;
  if (frequencies === undefined || figures.most_common_vals !== undefined) return figures;
  const value = STAND_INS.find(([pattern]) => pattern.test(type))?.[1];
  if (value === undefined || figures.n_distinct === '1') return others;
  return { ...others, most_common_vals: `{${value}}`, most_common_freqs: frequencies.replace(/,.*/, '}') };
}
