import type { Snippet } from '../../../src/base/source.js';
import { keywordOf, tokenize, type Token } from '../../../src/sql/scanner.js';
import { dateAfter, PINNED_DATE, PINNED_TIME, PINNED_TIMESTAMP } from '../common/clock.js';
import { rewritten, type Edit } from '../common/rewrite.js';

const DATE = `date '${PINNED_DATE}'`;
const TIMESTAMP = `timestamp_ltz '${PINNED_TIMESTAMP}'`;

/** Those that may go without parentheses. */
const KEYWORDS: ReadonlyMap<string, string> = new Map([
  ['current_date', DATE],
  ['current_timestamp', TIMESTAMP],
  ['current_time', `time '${PINNED_TIME}'`],
]);

const CALLS: ReadonlyMap<string, string> = new Map([
  ...KEYWORDS,
  ['curdate', DATE],
  ['now', TIMESTAMP],
  ['localtimestamp', `timestamp_ntz '${PINNED_TIMESTAMP}'`],
  ['unix_timestamp', `unix_timestamp(${TIMESTAMP})`],
]);

/** Strings that read the clock when they become a date or a timestamp. The bridge pins those that a cast converts. */
export const PINNED_WORDS: Readonly<Record<string, string>> = {
  now: PINNED_DATE,
  today: PINNED_DATE,
  yesterday: dateAfter(-1),
  tomorrow: dateAfter(1),
};

const DATETIME_TYPES = new Set(['date', 'timestamp', 'timestamp_ltz', 'timestamp_ntz']);

/** For the string of a literal such as `timestamp 'now'`, which the parser folds. */
function pinnedWord({ text, start, end }: Token): Edit[] {
  const [word] = text.slice(1, -1).trim().toLowerCase().split(/\s/);
  const date = Object.entries(PINNED_WORDS).find(([known]) => known === word)?.[1];
  return date === undefined ? [] : [{ start, end, text: `'${date}'` }];
}

/** Spark folds the clock into literals by a rule that cannot be excluded, so each reading of it becomes a fixed time. */
export function withPinnedClock(sql: Snippet): Snippet {
  const tokens = tokenize(sql.text, 'spark');
  const edits = tokens.flatMap((token, index): Edit[] => {
    if (token.kind === 'string' && DATETIME_TYPES.has(keywordOf(tokens[index - 1]))) return pinnedWord(token);
    if (['.', 'as'].includes(keywordOf(tokens[index - 1]))) return [];
    const [open, close] = [tokens[index + 1], tokens[index + 2]];
    const isCall = open?.text === '(';
    const last = isCall ? close : token;
    const text = (isCall ? CALLS : KEYWORDS).get(keywordOf(token));
    return text === undefined || !last || (isCall && last.text !== ')')
      ? []
      : [{ start: token.start, end: last.end, text }];
  });
  return rewritten(sql, edits);
}
