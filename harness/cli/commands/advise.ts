import { InputError } from '../../../src/base/errors.js';
import { advise } from '../../advice/advise.js';
import { ADVICE_FORMATS, renderAdvice } from '../../report/advice.js';
import { withSession } from '../../session/session.js';
import { CASES_ARGUMENT, defineCommand } from '../command.js';
import { FLAGS, formatFlag, SESSION_FLAGS } from '../flags.js';
import { emit, usesColor } from '../io.js';
import { withProgress } from '../progress.js';

export const command = defineCommand({
  argument: CASES_ARGUMENT,
  flags: { ...SESSION_FLAGS, format: formatFlag(ADVICE_FORMATS), output: FLAGS.reportOutput },
  examples: ['planlock advise', "planlock advise 'orders/*'", 'planlock advise --format sql --output new-indexes.sql'],
  async run({ args, flags, io }) {
    if (flags.variant.length > 1) throw new InputError('advise looks at one variant at a time.');
    const advice = await withSession({ ...flags, patterns: args }, io, (session) =>
      withProgress(io, 'Advising', (progress) => advise(session, progress)),
    );
    emit(io, renderAdvice(advice, flags.format, usesColor(io, flags.output)), flags.output);
    if (flags.format === 'sql' && advice.exitCode !== 0) {
      io.stderr.write('error: some cases could not be planned. Run "planlock advise" to see why.\n');
    }
    return advice.exitCode;
  },
});
