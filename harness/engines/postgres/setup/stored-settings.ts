// What ALTER DATABASE … SET and ALTER ROLE … SET store for later connections, as far as it bears on plans.
import { isDeepStrictEqual } from 'node:util';
import { quoteName } from '../../common/quote.js';
import { PLANNER_SETTING } from '../postgres-catalog.js';
import { selectObjects, type PostgresSession } from '../session.js';

export interface StoredSetting {
  /** Null where it holds for planlock's own connection. */
  readonly role: string | null;
  readonly name: string;
  readonly value: string;
}

/** The weakest first. */
const STORED = `
  select case when setrole <> 0 then nullif(pg_get_userbyid(setrole), session_user) end as role, s.name,
    substr(entry, length(s.name) + 2) as value
  from pg_db_role_setting, unnest(setconfig) entry
  join pg_settings s on s.name = split_part(entry, '=', 1) and (${PLANNER_SETTING} or s.name = 'search_path')
  where setdatabase in (0, (select oid from pg_database where datname = current_database()))
  order by setrole <> 0, setdatabase <> 0, setrole, s.name`;

const NAME = String.raw`(?:"[^"]*"|[^\s"])+`;
/** A name with a dot is the application's own, and no setting of the planner. */
const OF_A_DATABASE = new RegExp(
  String.raw`^(alter\s+(?:(?:role|user)\s+${NAME}\s+in\s+)?database\s+)${NAME}(?=\s+(?:re)?set\s+"?(?!tablespace\b)\w+\b"?(?![."]))`,
  'i',
);
const RESETS = /^alter (database|role|user) .*\b(?:reset "?(\w+)"?|set "?(\w+)"? ?(?:to|=) ?default)$/;
const TOO_LARGE = /outside the valid range for parameter "\w+" \(.* \.\. (\d+)/;

export const readStoredSettings = (session: PostgresSession): Promise<StoredSetting[]> =>
  selectObjects(session, STORED);

/** With `role`, those of a connection that logs in as that role. */
export const settingsFor = (stored: readonly StoredSetting[], role?: string): Record<string, string> =>
  Object.fromEntries(
    [null, role].flatMap((one) => stored.filter(({ role }) => role === one)).map(({ name, value }) => [name, value]),
  );

/** The statement for the present database, if it stores a setting for some database. That has another name here. */
export async function forThisDatabase(session: PostgresSession, sql: string): Promise<string | undefined> {
  if (!OF_A_DATABASE.test(sql)) return undefined;
  const name = (await session.query('select pg_catalog.current_database()')).rows[0]?.[0] ?? '';
  return sql.replace(OF_A_DATABASE, (_, head: string) => head + quoteName(name));
}

/** PGlite has 32 bits, so its `work_mem` stays under 2 GB. Gives the statement with the most that is allowed. */
export function withinRange(sql: string, refusal: string): string | undefined {
  const most = TOO_LARGE.exec(refusal)?.[1];
  return most && /^alter\b/i.test(sql) ? sql.replace(/(?:=|\bto\b)\s*(?:'[^']*'|\d+)\s*$/i, `= ${most}`) : undefined;
}

/** On a server each such statement is rolled back, so its effect is added to what is `known`. `words` is its text, normalized. */
export function afterRolledBack(
  known: readonly StoredSetting[],
  before: readonly StoredSetting[],
  after: readonly StoredSetting[],
  words: string,
): StoredSetting[] {
  const found = after.filter((setting) => !before.some((one) => isDeepStrictEqual(one, setting)));
  const [, scope, ...names] = RESETS.exec(words) ?? [];
  const isReset = ({ role, name }: StoredSetting): boolean =>
    (scope !== 'database' || role === null) && (names.includes(name) || names.includes('all'));
  const isFound = ({ role, name }: StoredSetting): boolean =>
    found.some((one) => one.role === role && one.name === name);
  return [...known.filter((setting) => !isReset(setting) && !isFound(setting)), ...found];
}
