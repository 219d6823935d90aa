import { join } from 'node:path';
import { application, SPARK_PLANS, sparkFolders, withHiddenWork } from './large-inputs.js';
import { buildLastRelease } from './last-release.js';
import { measure, outside, planlock, runNode, scratchFolder, type Comparison } from './measure.js';

const INSTALLED_VERSION = 18;

function checkOf([cli = '']: readonly string[], files: Readonly<Record<string, string>>): string[] {
  const suite = ['--config', join(scratchFolder(files), 'planlock.yaml')];
  runNode([cli, 'update', ...suite]);
  return [cli, 'check', ...suite];
}

/** Work for which the only peer is planlock's last release. */
export async function againstRelease(runs: number): Promise<Comparison[]> {
  const [now, then] = [planlock(), [await buildLastRelease()]];
  const took = measure(
    {
      installed: checkOf(now, application(500, INSTALLED_VERSION)),
      onPglite: checkOf(then, application(500)),
      hidden: checkOf(now, withHiddenWork(50)),
      without: checkOf(then, withHiddenWork(50)),
    },
    runs,
  );
  const corpus = outside('corpora/spark-plans');
  const diff = ['diff', ...(corpus ? sparkFolders(corpus) : [])];
  const diffs = corpus && measure({ now: [...now, ...diff], then: [...then, ...diff] }, runs, 1);
  const row = (...comparison: Comparison): Comparison => comparison;
  return [
    row(
      `2,000 statements on PostgreSQL ${INSTALLED_VERSION}`,
      took.installed,
      'release 2, on PGlite',
      took.onPglite,
      0.4,
    ),
    row('300 statements with findings and hidden work', took.hidden, 'release 2', took.without, 1.1),
    ...(diffs ? [row(`diff of ${SPARK_PLANS} pairs of Spark's plans`, diffs.now, 'release 2', diffs.then, 0.55)] : []),
  ];
}
