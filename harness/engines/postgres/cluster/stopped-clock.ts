// The planner reads the clock for its estimates, so a plan on a server would move as its statistics age. No setting
// stops a server's clock. In a cluster of our own, functions that give a fixed time stand in for PostgreSQL's.
import { keywordOf, tokenize } from '../../../../src/sql/scanner.js';
import type { TextRow } from '../../../model/engine.js';
import { PostgresError, type PostgresSession, type TextResult } from '../session.js';

export const CLOCK_SETTING = 'planlock.now';

const FUNCTIONS = ['now', 'transaction_timestamp', 'statement_timestamp'];
/** The grammar's own words for the time, with their types. */
const KEYWORDS: ReadonlyMap<string, string> = new Map([
  ['current_date', 'date'],
  ['current_time', 'timetz'],
  ['current_timestamp', 'timestamptz'],
  ['localtime', 'time'],
  ['localtimestamp', 'timestamp'],
]);
const ANY_KEYWORD = [...KEYWORDS.keys()].join('|');
const MAY_HOLD_KEYWORD = new RegExp(ANY_KEYWORD, 'i');
/** As PostgreSQL prints a call of a stand-in, also inside JSON. */
const PRINTED_CALL = new RegExp(`\\\\?"(${ANY_KEYWORD})\\\\?"(?:\\(\\)|(?=\\(\\d))`, 'g');

/** PL/pgSQL, since the planner would put the body of an SQL function into the plan. */
const standIn = (signature: string, type: string, value: string, volatility = 'stable'): string =>
  `create function pg_catalog.${signature} returns ${type} language plpgsql ${volatility} parallel safe cost 1
   as $$ begin return ${value}; end $$`;

const NOW = `pg_catalog.current_setting('${CLOCK_SETTING}')::timestamptz`;
/** Of version 4, from the numbers that `setseed` fixes. */
const SEEDED_UUID = `overlay(overlay(md5(random()::text) placing '4' from 13) placing '8' from 17)::uuid`;

/** For a new cluster. */
export const STAND_IN_FUNCTIONS: readonly string[] = [
  ...[...FUNCTIONS, 'gen_random_uuid'].map((name) => `alter function pg_catalog.${name}() rename to unfixed_${name}`),
  ...FUNCTIONS.map((name) => standIn(`${name}()`, 'timestamptz', NOW)),
  standIn('gen_random_uuid()', 'uuid', SEEDED_UUID, 'volatile'),
  ...[...KEYWORDS].flatMap(([name, type]) =>
    ['', 'integer'].map((precision) => standIn(`"${name}"(${precision})`, type, `${NOW}::${type}`)),
  ),
];

interface Call {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

function callsIn(sql: string): Call[] {
  const tokens = tokenize(sql, 'postgres');
  return tokens.flatMap((token, index) => {
    const [word, before] = [keywordOf(token), tokens[index - 1]];
    const isLabel = before !== undefined && (before.text === '.' || keywordOf(before) === 'as');
    if (!KEYWORDS.has(word) || isLabel) return [];
    return [{ start: token.start, end: token.end, text: `"${word}"${tokens[index + 1]?.text === '(' ? '' : '()'}` }];
  });
}

const asKeywords = (row: TextRow): TextRow =>
  row.map((value) => value && value.replace(PRINTED_CALL, (_, word: string) => word.toUpperCase()));

/** Sends CURRENT_DATE and its like as calls of their stand-ins. Answers and errors read as if it had not. */
export async function queryAtFixedTime(session: PostgresSession, sql: string, values?: TextRow): Promise<TextResult> {
  const calls = MAY_HOLD_KEYWORD.test(sql) ? callsIn(sql) : [];
  const sent = calls.reduceRight((rest, { start, end, text }) => rest.slice(0, start) + text + rest.slice(end), sql);
  try {
    const { columns, rows } = await session.query(sent, values);
    return { columns, rows: rows.map(asKeywords) };
  } catch (error) {
    if (!(error instanceof PostgresError)) throw error;
    for (const { start, end, text } of calls) {
      if (error.position > [...sql.slice(0, end)].length) error.position -= text.length - (end - start);
    }
    throw error;
  }
}
