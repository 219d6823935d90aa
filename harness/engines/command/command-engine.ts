import { dirname } from 'node:path';
import { at } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import { normalizedSql } from '../../../src/sql/statements.js';
import type { Case } from '../../model/case.js';
import { EngineError, withoutColumns, type Engine, type Evaluation } from '../../model/engine.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { readSource } from '../../suite/read-source.js';
import { filledStatementOf, sqlOf } from '../common/case-sql.js';
import { ONLY_PLANNED, running } from '../common/counting.js';
import { refuseCounts } from '../common/idle-settings.js';
import { PlanMask } from '../common/plan-mask.js';
import { openRedacted, redactorFor, settingsDigest, type Redact } from '../common/secrets.js';
import { closingOnFailure, Supervised } from '../common/supervised.js';
import { statedIn } from '../integrity/check-steps.js';
import { statesColumns } from '../integrity/column-checks.js';
import { askAbout, countsFrom, digestsOf, type AskAboutCase, type CaseBody } from './program-case.js';
import { askedOnce, firingsIn, traceFrom } from './program-trace.js';
import { Program } from './program.js';
import { ask, planReply, PROTOCOL_VERSION, runReply, startReply, traceReply, type Greeting } from './protocol.js';

const START_TIMEOUT = 10;

/** JSON has no integers beyond 2^53 that every reader keeps, so those go as text. */
const asJson = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? String(item) : item)));

function bodyOf(testCase: Case, { accepts, plansWrites }: Greeting, config: Config): CaseBody {
  const { input, span } = testCase;
  if (!accepts.includes(input.kind)) {
    throw new InputError(`the program does not take "${input.kind}" cases, only: ${accepts.join(', ')}`, span);
  }
  switch (input.kind) {
    case 'sql': {
      if (!plansWrites) return { sql: sqlOf(testCase, 'command', config.dialect) };
      const { sql, write } = filledStatementOf(testCase, 'command', config.dialect);
      return { sql, writes: write !== undefined };
    }
    case 'plan': {
      const { plan, shared } = input.document.value as Record<string, unknown>;
      return asJson({ plan, shared }) as CaseBody;
    }
    case 'substrait':
      return { substrait: input.source.text };
  }
}

async function evaluate(askAboutCase: AskAboutCase, counted: boolean): Promise<Evaluation> {
  const { columns, rows, counts } = await askAboutCase('run', runReply, { counts: counted });
  if (!counted) return { columns, rows };
  if (!counts) throw new EngineError('the config asks for counts, but the program gave none');
  return { columns, rows, counts: countsFrom(counts) };
}

function greet(program: Program, config: Config, { settings = {} }: SettingsOf<'command'>): Promise<Greeting> {
  const { dialect, schema, data = null } = config;
  const request = {
    request: 'start',
    protocol: PROTOCOL_VERSION,
    settings,
    dialect,
    schema,
    data,
    scratch: program.scratch,
  };
  return ask(program, request, startReply, ({ message }) => new EngineError(`the program cannot start: ${message}`));
}

async function open(config: Config, settings: SettingsOf<'command'>, redact: Redact): Promise<Engine> {
  const [file, args] = [at(settings.command, 0), settings.command.slice(1)];
  const howToInstall = 'Install it, or correct "command" under "engine" in the config.';
  const program = new Supervised({
    name: 'the program',
    timeout: config.limits.timeout,
    setupTimeout: START_TIMEOUT,
    start: () => new Program({ name: 'the program', file, args, cwd: dirname(config.file), howToInstall, redact }),
    prepare: (started) => greet(started, config, settings),
  });
  const schema = config.schema.map((path) => normalizedSql(readSource(path, config).text, config.dialect)).join();
  const greeting = await program.open();
  const obstacle = greeting.runs ? undefined : 'the program does not run queries';
  await closingOnFailure(program, async () => refuseCounts(config, settings.counts, obstacle));
  const mask = new PlanMask(settings);

  return {
    name: 'command',
    version: mask.text(greeting.version),
    rules: greeting.rules,
    tables: greeting.tables,
    defaultReview: [],
    async plan(testCase, rules) {
      const body = bodyOf(testCase, greeting, config);
      const askAboutCase = askAbout(program, testCase, body, rules);
      const { plan, times, warnings, inputs, ...reply } = await askAboutCase('plan', planReply);
      const loadTrace = askedOnce(async () => {
        const { input, steps } = await askAboutCase('trace', traceReply);
        return traceFrom(input, steps, (step) => ({
          tree: () => withoutColumns(mask.tree(step)),
          stated: () => mask.tree(step),
        }));
      });
      const trace = greeting.traces && !reply.fired ? await loadTrace() : undefined;
      const fired = reply.fired ?? (trace && firingsIn(trace));
      const stated = mask.tree(plan);
      return {
        tree: withoutColumns(stated),
        ...((statesColumns(stated) || (trace && statesColumns(statedIn(trace.input)))) && { stated }),
        // A rule that is listed with a count of 0 has not fired.
        ...(fired && { fired: Object.fromEntries(Object.entries(fired).filter(([, count]) => count > 0)) }),
        ...(times && { ruleTimes: times }),
        ...(greeting.traces && { loadTrace }),
        inputs: async () => ({
          ...digestsOf({ schema, ...inputs }),
          settings: settingsDigest(settings.settings, redact),
        }),
        ...running({
          counts: settings.counts,
          obstacle,
          whyNotRun: 'writes' in body && body.writes ? ONLY_PLANNED.write : undefined,
          warnings,
          evaluate: () => evaluate(askAboutCase, settings.counts ?? false),
        }),
      };
    },
    close: () => program.close(),
  };
}

export function openCommand(config: Config, settings: SettingsOf<'command'>): Promise<Engine> {
  const redact = redactorFor(settings);
  return openRedacted(redact, () => open(config, settings, redact));
}
