import { existsSync } from 'node:fs';
import { ruleUsage } from '../../impact/rule-usage.js';
import type { Corpus } from '../../model/case.js';
import type { RuleInfo } from '../../model/engine.js';
import { printable } from '../../model/printable.js';
import type { ExitCode } from '../../model/report.js';
import { someOf } from '../../model/wording.js';
import { closing, configOrDefaultFor, openPlanner } from '../../session/session.js';
import type { Config } from '../../suite/config.js';
import { loadCorpus } from '../../suite/load-corpus.js';
import { defineCommand } from '../command.js';
import { FLAGS, formatFlag, SESSION_FLAGS } from '../flags.js';
import { emit } from '../io.js';
import { alignColumns } from '../../report/align-columns.js';
import { withProgress } from '../progress.js';

interface ListedRule extends RuleInfo {
  readonly cases?: number;
}

/** The rules are worth listing before there is a suite. */
async function corpusOf(config: Config): Promise<Corpus> {
  return existsSync(config.file) && existsSync(config.queries)
    ? loadCorpus(config)
    : { cases: [], skipped: [], failures: [] };
}

function printRules(rules: readonly ListedRule[]): string {
  const rows = rules.map(({ name, state, cases, description }) =>
    [name, state, String(cases ?? '-'), description].map(printable),
  );
  return alignColumns([['Rule', 'State', 'Cases', 'Description'], ...rows], '  ', (column) => column === 2).join('\n');
}

export const command = defineCommand({
  flags: { ...SESSION_FLAGS, noEval: FLAGS.plansOnly, format: formatFlag(['text', 'json']), output: FLAGS.output },
  examples: ['planlock rules', 'planlock rules --engine duckdb --format json'],
  async run({ flags, io }) {
    const config = await configOrDefaultFor(flags, io);
    const corpus = await corpusOf(config);
    return closing(await openPlanner(config, flags), async (planner): Promise<ExitCode> => {
      const { firedIn, unplanned } = await withProgress(io, 'Planning', (progress) =>
        ruleUsage(planner, corpus, progress),
      );
      const rules = planner.engine.rules.map(({ name, description, state }): ListedRule => {
        return { name, description, state, cases: firedIn && (firedIn.get(name) ?? 0) };
      });
      emit(io, flags.format === 'json' ? JSON.stringify({ rules }, undefined, 2) : printRules(rules), flags.output);
      if (unplanned.length > 0) {
        io.stderr.write(`warning: the counts leave out what could not be planned: ${printable(someOf(unplanned))}\n`);
      }
      return 0;
    });
  },
});
