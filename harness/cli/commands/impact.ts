import { InputError } from '../../../src/base/errors.js';
import { measureImpact } from '../../impact/measure-impact.js';
import { reportSinceBase } from '../../impact/since-base.js';
import { renderImpact } from '../../report/impact/render-impact.js';
import { withSession } from '../../session/session.js';
import { CASES_ARGUMENT, defineCommand } from '../command.js';
import { emitEach, emitReport, REPORT_FLAGS, wantsPage } from '../emit-report.js';
import { FLAGS, listFlag, SESSION_FLAGS, textFlag } from '../flags.js';
import { withProgress } from '../progress.js';

export const command = defineCommand({
  argument: CASES_ARGUMENT,
  flags: {
    rule: listFlag('--rule <rule>', 'measure only this rule'),
    base: textFlag('--base <ref>', 'explain how the goldens changed since this git ref'),
    ...SESSION_FLAGS,
    noEval: FLAGS.noEval,
    ...REPORT_FLAGS,
    jobs: FLAGS.jobsOnRequest,
  },
  examples: [
    'planlock impact',
    'planlock impact --rule share-subplans',
    'planlock impact --base origin/main --format markdown',
  ],
  async run({ args, flags, io }) {
    const { rule: rules, base, noEval, jobs } = flags;
    const options = { ...flags, patterns: args };
    if (base !== undefined) {
      if (rules.length + flags.enable.length + flags.disable.length > 0) {
        throw new InputError(
          '--base compares goldens as they were written, so it takes no --rule, --enable or --disable.',
        );
      }
      return emitReport(await reportSinceBase({ ...options, base }, io), flags, io);
    }
    if (flags.variant.length > 1) throw new InputError('impact measures one variant at a time.');
    const report = await withSession(options, io, (session) =>
      withProgress(io, 'Measuring', (progress) =>
        measureImpact(session, { rules, noEval, jobs, detailed: wantsPage(flags) }, progress),
      ),
    );
    await emitEach(async (format, options) => renderImpact(report, format, options), flags, io);
    return report.exitCode;
  },
});
