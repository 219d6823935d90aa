import type { WatchEvent } from '../../gate/watch/watch.js';
import { FAIL_ON } from '../../model/finding.js';
import type { ExitCode, Report } from '../../model/report.js';
import type { Task } from '../../session/task.js';
import { CASES_ARGUMENT, defineCommand } from '../command.js';
import { emitReport, REPORT_FLAGS, wantsPage, wantsTraces } from '../emit-report.js';
import { FLAGS, optionalChoiceFlag, SESSION_FLAGS, switchFlag } from '../flags.js';
import type { Io } from '../io.js';
import { runTask } from '../run-task.js';

async function showRound(event: WatchEvent, show: (report: Report) => Promise<ExitCode>, io: Io): Promise<void> {
  if ('error' in event) io.stderr.write(`error: ${event.error}\n`);
  else {
    await show(event.report);
    const checked = new Set(event.report.cases.map(({ id }) => id)).size;
    const others = event.stillFailing > 0 ? `; ${event.stillFailing} of the others failed before` : '';
    io.stderr.write(`Checked ${checked} of ${event.total} cases${others}.\n`);
  }
  io.stderr.write('Watching for changes. Press Ctrl-C to stop.\n\n');
}

export const command = defineCommand({
  argument: CASES_ARGUMENT,
  flags: {
    ...SESSION_FLAGS,
    noEval: FLAGS.noEval,
    failOn: optionalChoiceFlag(
      '--fail-on <severity>',
      'the mildest drift that fails',
      FAIL_ON,
      "the config's, or else all drift",
    ),
    ...REPORT_FLAGS,
    jobs: FLAGS.jobs,
    shard: FLAGS.shard,
    watch: switchFlag('--watch', 'keep running, and check again what each change affects'),
  },
  examples: [
    'planlock check',
    "planlock check 'sales/*' --no-eval --watch",
    'planlock check --fail-on harm --format github',
    'planlock check --shard 2/4 --format json --output shard-2.json',
  ],
  async run({ args, flags, io }) {
    const { noEval, failOn, jobs } = flags;
    const options = { ...flags, patterns: args };
    const task: Task = {
      command: 'check',
      noEval,
      failOn,
      jobs,
      detailed: wantsPage(flags),
      traced: wantsTraces(flags),
    };
    const show = (report: Report): Promise<ExitCode> => emitReport(report, flags, io);
    if (!flags.watch) return show(await runTask(options, task, io));
    const { watchSuite } = await import('../../gate/watch/watch.js');
    for await (const event of watchSuite(options, io, task)) await showRound(event, show, io);
    return 0;
  },
});
