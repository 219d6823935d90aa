import type { Task } from '../../session/task.js';
import { CASES_ARGUMENT, defineCommand } from '../command.js';
import { emitReport, REPORT_FLAGS, wantsPage, wantsTraces } from '../emit-report.js';
import { FLAGS, SESSION_FLAGS, switchFlag } from '../flags.js';
import { runTask } from '../run-task.js';

export const command = defineCommand({
  argument: CASES_ARGUMENT,
  flags: {
    ...SESSION_FLAGS,
    noEval: FLAGS.noEval,
    prune: switchFlag('--prune', 'also delete the goldens that no case owns'),
    refresh: switchFlag('--refresh', 'also rewrite goldens whose provenance or estimates have moved without drift'),
    ...REPORT_FLAGS,
    jobs: FLAGS.jobs,
    shard: FLAGS.shard,
  },
  examples: ['planlock update', 'planlock update sales/q07', 'planlock update --prune'],
  async run({ args, flags, io }) {
    const { noEval, prune, refresh, jobs } = flags;
    const task: Task = {
      command: 'update',
      noEval,
      prune,
      refresh,
      jobs,
      detailed: wantsPage(flags),
      traced: wantsTraces(flags),
    };
    return emitReport(await runTask({ ...flags, patterns: args }, task, io), flags, io);
  },
});
