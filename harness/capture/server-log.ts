import { InputError } from '../../src/base/errors.js';
import { BROKEN, formatStartedBy, type Entry, type LogFormat } from './log-formats.js';
import type { Sighting } from './sighting.js';

/** From `log_statement` or `log_min_duration_statement`. The `parse` and `bind` of a statement are no calls of it. */
const STATEMENT = /^(?:\w{5}: )?(?:duration: [\d.]+ ms {1,2})?(?:statement|execute (?!fetch from ).*?): /;
const DETAIL = /^(parameters|prepare): /i;
/** What the server says of a value that was sent without its quotes, or in double ones. */
const UNKNOWN_NAME = /^(?:\w{5}: )?(?:column "?(.+?)"? does not exist|missing FROM-clause entry for table "(.+)")/;
/** How many statements of other sessions may come between one and its error. */
const HELD_BACK = 64;

function sightingIn({ severity, message, detail = '', line }: Entry, shown: string): Sighting | undefined {
  const head = severity === 'LOG' ? STATEMENT.exec(message)?.[0] : undefined;
  if (head === undefined && severity !== BROKEN) return undefined;
  const [label = '', kind = ''] = DETAIL.exec(detail) ?? [];
  const told = detail.slice(label.length);
  const sql = kind === 'prepare' ? told : message.slice(head?.length);
  return { sql, calls: 1, place: `${shown}:${line}`, bound: /^parameters/i.test(kind) ? told : undefined };
}

function markRefused(recent: Sighting[], { severity, message }: Entry): void {
  const [, column, table] = (severity === 'ERROR' && UNKNOWN_NAME.exec(message)) || [];
  const name = (column ?? table)?.toLowerCase();
  const index = name === undefined ? -1 : recent.findLastIndex(({ sql }) => sql.toLowerCase().includes(name));
  const refused = recent[index];
  if (refused) recent[index] = { ...refused, wasRefused: true };
}

/** The statements in a log of any of PostgreSQL's three formats, which is known by what the file holds. */
export async function* statementsInLog(
  batches: AsyncIterable<string[]> | Iterable<string[]>,
  shown: string,
): AsyncGenerator<Sighting[]> {
  const recent: Sighting[] = [];
  const take = (entry: Entry): void => {
    const sighting = sightingIn(entry, shown);
    if (sighting) recent.push(sighting);
    else markRefused(recent, entry);
  };
  let format: LogFormat | undefined;
  let number = 0;
  for await (const lines of batches) {
    for (const line of lines) {
      number++;
      (format ??= formatStartedBy(line, take))?.add(line, number);
    }
    yield recent.splice(0, Math.max(0, recent.length - HELD_BACK));
  }
  format?.end();
  if (recent.length === 0) {
    throw new InputError(
      `${shown} holds no statements. It must be a PostgreSQL log (plain, CSV or JSON), written with log_statement = 'all' or log_min_duration_statement, and with lc_messages = 'C' or English`,
    );
  }
  yield recent;
}
