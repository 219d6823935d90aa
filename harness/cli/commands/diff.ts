import { diffPlans } from '../../diff/diff.js';
import { SEVERITIES } from '../../model/drift.js';
import { defineCommand } from '../command.js';
import { emitReport, REPORT_FLAGS, wantsPage } from '../emit-report.js';
import { choiceFlag, textFlag } from '../flags.js';

export const command = defineCommand({
  argument: [
    { usage: '<old>', help: 'a file, a folder, or REF:PATH in git' },
    { usage: '<new>', help: 'the same, after the change' },
    { usage: '[path...]', help: 'paths or globs under the folders (default: every file)' },
  ],
  flags: {
    failOn: choiceFlag('--fail-on <severity>', 'the mildest drift that fails', SEVERITIES),
    encoding: textFlag('--encoding <name>', 'the encoding of the files that are not Unicode, such as windows-1250'),
    ...REPORT_FLAGS,
  },
  examples: [
    'planlock diff before.txt after.txt',
    "planlock diff main:test/plans test/plans '**/explain.txt'",
    'planlock diff HEAD~1:test/plans HEAD:test/plans --format html --output report.html',
  ],
  async run({ args: [before = '', after = '', ...patterns], flags, io }) {
    const options = {
      before,
      after,
      patterns,
      failOn: flags.failOn,
      encoding: flags.encoding,
      detailed: wantsPage(flags),
    };
    return emitReport(await diffPlans(options, io), flags, io);
  },
});
