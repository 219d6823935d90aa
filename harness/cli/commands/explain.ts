import { InputError } from '../../../src/base/errors.js';
import { splitStatements } from '../../../src/sql/statements.js';
import { bareCase, type Case } from '../../model/case.js';
import { InvalidPlanError, traceLeadingTo, traceOf, type Counts, type Planned } from '../../model/engine.js';
import { describeError } from '../../model/failure.js';
import { printable } from '../../model/printable.js';
import type { ExitCode } from '../../model/report.js';
import { someOf } from '../../model/wording.js';
import { inert } from '../../report/inert.js';
import { selectCases } from '../../session/selection.js';
import { closing, configFor, configOrDefaultFor, openPlanner, type Planner } from '../../session/session.js';
import { mainVariant } from '../../session/variants.js';
import type { Config } from '../../suite/config.js';
import { asIdPattern } from '../../suite/select-cases.js';
import { defineCommand } from '../command.js';
import { FLAGS, formatFlag, SESSION_FLAGS, switchFlag, textFlag, type FlagValues } from '../flags.js';
import { emit, usesColor, type Io } from '../io.js';
import { EXPLAIN_FORMATS, printExplanation, printFailedTrace, printInvalidPlan } from '../print/explanation.js';

const EXPLAIN_FLAGS = {
  sql: textFlag('-e, --sql <query>', 'explain this query in place of a case; it needs no config'),
  trace: switchFlag('--trace', "show each rule's step as a diff"),
  analyze: switchFlag('--analyze', "run the plan, and show each operator's rows beside its estimate"),
  format: formatFlag(EXPLAIN_FORMATS),
  output: FLAGS.output,
  ...SESSION_FLAGS,
  noEval: switchFlag('--no-eval', 'no effect: only --analyze runs the plan'),
};

type Flags = FlagValues<typeof EXPLAIN_FLAGS>;

function inlineCase(text: string, { dialect }: Config): Case {
  const source = { path: '<sql>', text };
  const [sql, ...others] = splitStatements(source, dialect, true);
  if (!sql || others.length > 0) throw new InputError('-e takes exactly one statement.');
  return bareCase('query', source, { kind: 'sql', sql });
}

async function namedCase(pattern: string, config: Config): Promise<Case> {
  const selection = await selectCases(config, [pattern]);
  const { failures } = selection;
  // Whoever names a skipped case wants to see what is the matter with it.
  const cases = [...selection.cases, ...selection.skipped];
  const exact = cases.find(({ id }) => id === pattern);
  if (exact) return exact;
  if (failures[0]) throw failures[0].error;
  const [only, ...others] = cases;
  if (only && others.length === 0) return only;
  const ids = cases.map(({ id }) => id);
  throw new InputError(`"${pattern}" matches ${ids.length} cases, and explain takes one: ${someOf(ids, 5)}.`);
}

async function subjectOf(pattern: string | undefined, flags: Flags, io: Io): Promise<[Config, Case]> {
  if (pattern !== undefined && flags.sql === undefined) {
    const config = await configFor(flags, io);
    return [config, await namedCase(asIdPattern(pattern, config), config)];
  }
  if (pattern === undefined && flags.sql !== undefined) {
    const config = await configOrDefaultFor(flags, io);
    return [config, inlineCase(flags.sql, config)];
  }
  throw new InputError('explain takes either a case or -e SQL.');
}

async function operatorRowsOf(planned: Planned, engine: string): Promise<Counts['operatorRows']> {
  if (!planned.evaluate) throw new InputError('--analyze runs the plan, and there is no data to run it on.');
  const { counts } = await planned.evaluate();
  if (counts?.operatorRows) return counts.operatorRows;
  throw new InputError(`--analyze: the ${engine} engine did not count the rows of this plan's operators.`);
}

async function explain(planner: Planner, testCase: Case, flags: Flags, io: Io): Promise<ExitCode> {
  const { engine } = planner;
  const variant = mainVariant(planner.variants);
  const subject = { id: testCase.id, variant: variant.name };
  const color = usesColor(io, flags.output);
  const show = (text: string): void => emit(io, inert(text), flags.output);
  try {
    const planned = await engine.plan(testCase, planner.rulesFor(testCase, variant));
    const trace = flags.trace ? await traceOf(planned) : undefined;
    if (flags.trace && !trace) throw new InputError(`the ${engine.name} engine gives no trace.`);
    for (const warning of planned.warnings ?? []) io.stderr.write(`warning: ${printable(warning)}\n`);
    const operatorRows = flags.analyze ? await operatorRowsOf(planned, engine.name) : undefined;
    const explanation = { ...subject, engine: engine.name, planned, trace, operatorRows };
    emit(io, await printExplanation(explanation, flags.format, color), flags.output);
    return 0;
  } catch (error) {
    const trace = flags.trace ? traceLeadingTo(error) : undefined;
    if (trace) show(printFailedTrace(subject, trace, describeError(error), flags.format, color));
    if (!(error instanceof InvalidPlanError)) throw error;
    if (flags.format !== 'text') io.stderr.write(`${printInvalidPlan(error, false)}\n`);
    else if (!trace) show(printInvalidPlan(error, color));
    return 1;
  }
}

export const command = defineCommand({
  argument: { usage: '[case]', help: 'the id of one case' },
  flags: EXPLAIN_FLAGS,
  examples: [
    'planlock explain sales/q07 --trace',
    'planlock explain sales/q07 --analyze',
    'planlock explain sales/q07 --variant none --format mermaid',
    "planlock explain -e 'select id + 1 from range(0, 10) where id > 2 + 3'",
  ],
  async run({ args, flags, io }) {
    if (flags.variant.length > 1) throw new InputError('explain takes one --variant.');
    if ((flags.trace || flags.analyze) && flags.format !== 'text' && flags.format !== 'json') {
      throw new InputError(`${flags.trace ? '--trace' : '--analyze'} needs --format text or json.`);
    }
    if (flags.analyze && flags.noEval) throw new InputError('--analyze runs the plan, so it takes no --no-eval.');
    const [config, testCase] = await subjectOf(args[0], flags, io);
    return closing(await openPlanner(config, flags), (planner) => explain(planner, testCase, flags, io));
  },
});
