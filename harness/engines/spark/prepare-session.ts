import * as v from 'valibot';
import { InputError } from '../../../src/base/errors.js';
import { spanIn, type Snippet } from '../../../src/base/source.js';
import { keywordOf, tokenize } from '../../../src/sql/scanner.js';
import { splitStatements } from '../../../src/sql/statements.js';
import { EngineError } from '../../model/engine.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { readSource } from '../../suite/read-source.js';
import type { Program } from '../command/program.js';
import { ask, PROTOCOL_VERSION, startReply, type Refusal } from '../command/protocol.js';
import { declaredFunction } from '../common/declared-function.js';
import { spanAtCharacter } from '../common/rewrite.js';
import { PINNED_WORDS, withPinnedClock } from './pin-clock.js';
import { tryingNames } from './quoted-names.js';
import { FIRST_IDS } from './spark-tree.js';

const QUOTED_NAMES = 'spark.sql.ansi.doubleQuotedIdentifiers';
/** Spark folds `current_user()` into a literal. */
const PINNED_USER = 'planlock';

const sparkGreeting = v.object({
  ...startReply.entries,
  ownsCatalog: v.boolean(),
  knownSettings: v.array(v.string()),
  quotesNames: v.boolean(),
});
const tablesReply = v.object({ tables: v.array(v.string()) });
const emptyReply = v.object({});
const countReply = v.object({ name: v.nullable(v.string()) });

type SparkGreeting = v.InferOutput<typeof sparkGreeting>;

export interface SparkFacts extends SparkGreeting {
  /** Double quotes are meant to enclose names, and this session would read them as strings. */
  readonly needsBackticks: boolean;
  readonly countedFunctions: ReadonlySet<string>;
}

function greet(bridge: Program, config: Config, spark: SettingsOf<'spark'>): Promise<SparkGreeting> {
  const conf = { [QUOTED_NAMES]: config.dialect === 'postgres', ...spark.settings };
  const settings = {
    master: spark.master ?? 'local[1]',
    plan: spark.plan ?? 'physical',
    switches: spark.switches ?? [],
    conf: Object.fromEntries(Object.entries(conf).map(([key, value]) => [key, String(value)])),
    dates: PINNED_WORDS,
    user: PINNED_USER,
    ...FIRST_IDS,
  };
  const request = { request: 'start', protocol: PROTOCOL_VERSION, settings, scratch: bridge.scratch };
  return ask(bridge, request, sparkGreeting, ({ message }) => new EngineError(`Spark cannot start: ${message}`));
}

function createsFunction(sql: string): boolean {
  const words = tokenize(sql, 'spark').slice(0, 5).map(keywordOf);
  return words[0] === 'create' && words.includes('function');
}

/** Gives the name of the function that it declares, if that is to be counted and can be. */
async function applyStatement(bridge: Program, written: Snippet, counts: boolean): Promise<string | null> {
  const statement = withPinnedClock(written);
  const declared = declaredFunction(statement.text);
  const sql = declared
    ? `create or replace function ${declared.name}(${declared.parameters}) returns ${declared.returns} return ${declared.body}`
    : statement.text;
  const failure = ({ message, offset = 0 }: Refusal): InputError =>
    new InputError(message, declared ? spanIn(statement) : spanAtCharacter(statement, offset));
  await ask(bridge, { request: 'execute', sql }, emptyReply, failure);
  if (!counts || !createsFunction(sql)) return null;
  return (await ask(bridge, { request: 'count', sql, volatile: declared?.isVolatile ?? false }, countReply, failure))
    .name;
}

/** Starts Spark. The schema goes only into a catalog that ends with the session. */
export async function prepareSession(bridge: Program, config: Config, spark: SettingsOf<'spark'>): Promise<SparkFacts> {
  const greeting = await greet(bridge, config, spark);
  const wantsNames = String(spark.settings?.[QUOTED_NAMES] ?? config.dialect === 'postgres') === 'true';
  const countedFunctions = new Set<string>();
  const facts = { ...greeting, countedFunctions, needsBackticks: wantsNames && !greeting.quotesNames };
  if (!facts.ownsCatalog) return facts;
  const apply = async (statement: Snippet): Promise<void> => {
    const counted = await applyStatement(bridge, statement, spark.counts ?? false);
    if (counted !== null) countedFunctions.add(counted);
  };
  for (const path of config.schema) {
    for (const statement of splitStatements(readSource(path, config), 'spark')) {
      await (facts.needsBackticks ? tryingNames(statement, apply) : apply(statement));
    }
  }
  const request = { request: 'tables', hasData: config.data !== undefined };
  return { ...facts, ...(await ask(bridge, request, tablesReply, ({ message }) => new EngineError(message))) };
}
