import { dirname } from 'node:path';
import { InputError, type PlanlockError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import { splitStatements } from '../../../src/sql/statements.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { readSource } from '../../suite/read-source.js';
import { PINNED_DATE, PINNED_TIME, PINNED_TIMESTAMP } from '../common/clock.js';
import { declaredFunction, type DeclaredFunction } from '../common/declared-function.js';
import { quoteName, quoteText } from '../common/quote.js';
import type { TableFiles } from '../common/table-files.js';
import { asReadOnlyAttach, swapForCopies } from './attach.js';
import { DuckdbError, type DuckdbDatabase } from './duckdb-database.js';
import { SEED_RANDOM } from './explain-case.js';
import { loadData } from './load-data.js';

const NOW = `timestamptz '${PINNED_TIMESTAMP}+00'`;

/** DuckDB folds these into literals. A temporary macro hides each, from keywords and views too. */
const CLOCK: Readonly<Record<string, string>> = {
  now: NOW,
  get_current_timestamp: NOW,
  transaction_timestamp: NOW,
  current_localtimestamp: `timestamp '${PINNED_TIMESTAMP}'`,
  current_date: `date '${PINNED_DATE}'`,
  today: `date '${PINNED_DATE}'`,
  get_current_time: `timetz '${PINNED_TIME}+00'`,
  current_localtime: `time '${PINNED_TIME}'`,
};

/** With one argument, it counts from today. */
const AGE = `age(since) as system.main.age(current_date::timestamp, since), (until, since) as system.main.age(until, since)`;

/** Another statement, such as SET or USE, may act on its own connection alone. So does whatever is temporary. */
const ACTS_ON_DATABASE = /^(?:create|alter|drop|comment|insert|update|delete|copy)\b/i;

async function applySettings(database: DuckdbDatabase, settings: Readonly<Record<string, unknown>>): Promise<void> {
  for (const [name, value] of Object.entries(settings)) {
    await database.runOnEach(`set ${quoteName(name)} = ${quoteText(String(value))}`).catch((error: unknown) => {
      throw error instanceof DuckdbError ? new InputError(`the engine's setting ${name}: ${error.message}`) : error;
    });
  }
}

function withAdvice(error: PlanlockError): PlanlockError {
  if (!/read-only mode/.test(error.message)) return error;
  const advice =
    "planlock never writes to a database file. To make tables or load data, attach ':memory:' in its place.";
  return new InputError(`${error.message.replace(/[.!]?$/, '.')} ${advice}`, error.span);
}

/** A macro is inlined, so only a function around its body can count its calls. */
async function declare(database: DuckdbDatabase, declared: DeclaredFunction, counts: boolean): Promise<void> {
  const { name, parameters, body, returns, isVolatile } = declared;
  const label = name
    .trim()
    .replaceAll('"', '')
    .toLowerCase()
    .replace(/^main\./, '');
  const counter = counts ? await database.addCounter(label, returns, isVolatile) : '';
  await database.run(`create or replace macro ${name}(${parameters}) as ${counter}(cast(${body} as ${returns}))`);
}

async function applyStatement(database: DuckdbDatabase, statement: Snippet, counts: boolean): Promise<void> {
  database.hasTwin &&= ACTS_ON_DATABASE.test(statement.text) && !/\btemp(?:orary)?\b/i.test(statement.text);
  const declared = declaredFunction(statement.text);
  const attach = asReadOnlyAttach(statement.text);
  const applied = declared ? declare(database, declared, counts) : database.run(attach ?? statement.text);
  await applied.catch((error: unknown) => {
    throw error instanceof DuckdbError ? withAdvice(error.locatedIn(statement)) : error;
  });
  if (attach && database.access === 'copy') await swapForCopies(database);
}

/** From here on a case can change no setting. */
async function lockDown(database: DuckdbDatabase, mayReadFiles: boolean): Promise<void> {
  const switched = ['disabled_optimizers', ...database.release.openSettings].map(quoteText);
  await database.run(`set explain_output = 'physical_only'; set allowed_configs = [${switched.join()}]`);
  if (!mayReadFiles) await database.run('set enable_external_access = false');
  await database.run('set lock_configuration = true');
}

export async function prepareDatabase(
  database: DuckdbDatabase,
  config: Config,
  settings: SettingsOf<'duckdb'>,
  data: TableFiles | undefined,
): Promise<void> {
  const defaults = { TimeZone: 'UTC', Calendar: 'gregorian', file_search_path: dirname(config.file) };
  const { enable_external_access: access, ...chosen } = settings.settings ?? {};
  await applySettings(database, { ...defaults, ...chosen });
  await database.run(SEED_RANDOM);
  for (const path of settings.database === undefined ? config.schema : []) {
    for (const statement of splitStatements(readSource(path, config), 'postgres')) {
      await applyStatement(database, statement, settings.counts ?? false);
    }
  }
  if (data)
    await loadData(database, data).catch((error: unknown) => {
      throw error instanceof InputError ? withAdvice(error) : error;
    });
  const macros = [...Object.entries(CLOCK).map(([name, value]) => `${quoteName(name)}() as ${value}`), AGE];
  await database.runOnEach(macros.map((macro) => `create temporary macro ${macro}`).join(';'));
  await lockDown(database, String(access) === 'true');
}
