import { groupBy } from '../../src/base/collections.js';
import { InputError } from '../../src/base/errors.js';
import { exitCodeOf, type CaseResult, type ExitCode, type Report } from '../model/report.js';
import { arrange } from '../session/results.js';
import { SHARD_PARTS } from '../session/shard-digest.js';

export interface ReportFile {
  readonly file: string;
  readonly report: Report;
}

/** A report of a whole run is its own only shard. */
const shardIn = ({ shard }: Report): NonNullable<Report['shard']> => shard ?? { index: 1, count: 1, suite: '' };

const MUST_AGREE: Readonly<Record<string, (report: Report) => string | number>> = {
  'the command': ({ command }) => command,
  'the engine': ({ engine }) => `${engine.name} ${engine.version}`,
  'the number of shards': (report) => shardIn(report).count,
  ...SHARD_PARTS,
  '--fail-on': ({ failOn }) => failOn ?? 'none',
};

function checkSameRun(first: ReportFile, other: ReportFile): void {
  for (const [what, read] of Object.entries(MUST_AGREE)) {
    const [a, b] = [read(first.report), read(other.report)];
    if (a === b) continue;
    throw new InputError(`${first.file} and ${other.file} are not of one run: they differ in ${what} (${a}, ${b}).`);
  }
}

function checkEachShardOnce(files: readonly ReportFile[], count: number): void {
  const byIndex = groupBy(files, ({ report }) => shardIn(report).index);
  for (const [index, same] of byIndex) {
    if (same.length === 1) continue;
    throw new InputError(`shard ${index}/${count} is repeated: ${same.map(({ file }) => file).join(', ')}.`);
  }
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !byIndex.has(index));
  if (missing.length === 0) return;
  const names = missing.map((index) => `${index}/${count}`).join(', ');
  throw new InputError(missing.length === 1 ? `shard ${names} is missing.` : `shards ${names} are missing.`);
}

/** One shard may well hold only new cases. If all do, nothing was held to a golden, and that is not tolerated. */
function unlessNoneHasGolden(cases: readonly CaseResult[]): readonly CaseResult[] {
  const hasNone = cases.every(({ status }) => status === 'missing' || status === 'skipped');
  return hasNone ? cases.map((result) => ({ ...result, tolerated: undefined })) : cases;
}

/** The report that one run over all the shards would have given. */
export function mergeReports(files: readonly ReportFile[]): Report {
  const [first] = files;
  if (!first) throw new InputError('there is no report to merge.');
  for (const other of files) checkSameRun(first, other);
  checkEachShardOnce(files, shardIn(first.report).count);
  const reports = files.map(({ report }) => report);
  const results = reports.flatMap((report) => report.cases);
  const cases = arrange(first.report.shard ? unlessNoneHasGolden(results) : results);
  if (cases.length === 0) throw new InputError('the reports hold no case.');
  const busy = reports.filter((report) => report.cases.length > 0);
  const notes = new Set(busy.flatMap((report) => report.notes));
  return {
    ...first.report,
    cases,
    orphans: reports.flatMap(({ orphans }) => orphans).sort(),
    pruned: first.report.pruned && reports.flatMap(({ pruned }) => pruned ?? []).sort(),
    notes: [...notes].filter((note) => busy.every((report) => report.notes.includes(note))),
    shard: undefined,
    exitCode: Math.max(exitCodeOf(cases), ...reports.map(({ exitCode }) => exitCode)) as ExitCode,
  };
}
