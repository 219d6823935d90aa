import { withSession } from '../../session/session.js';
import { verify } from '../../verify/verify.js';
import { CASES_ARGUMENT, defineCommand } from '../command.js';
import { emitReport, REPORT_FLAGS, wantsTraces } from '../emit-report.js';
import { FLAGS, SESSION_FLAGS } from '../flags.js';
import { withProgress } from '../progress.js';

export const command = defineCommand({
  argument: CASES_ARGUMENT,
  flags: { ...SESSION_FLAGS, ...REPORT_FLAGS, jobs: FLAGS.jobsOnRequest, shard: FLAGS.shard },
  examples: ['planlock verify', 'planlock verify "sales/*" --enable my-rule'],
  async run({ args, flags, io }) {
    const report = await withSession({ ...flags, patterns: args }, io, (session) =>
      withProgress(io, 'Verifying', (progress) =>
        verify(session, { detailed: wantsTraces(flags), jobs: flags.jobs }, progress),
      ),
    );
    return emitReport(report, flags, io);
  },
});
