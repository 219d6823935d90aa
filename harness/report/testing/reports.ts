import { explainDrift } from '../../drift/explain-drift.js';
import { numberGroups } from '../../drift/groups.js';
import { goldenOf } from '../../drift/testing/plans.js';
import { exitCodeOf, type CaseResult, type Report } from '../../model/report.js';
import type { Files } from '../../testing/scratch-suite.js';
import { renderReport, type Format } from '../render.js';

export const AWKWARD = '<script>a|b]]>';

/** A case with `AWKWARD` in its name and in its SQL, whose plan depends on push-filters. */
export const AWKWARD_FILES: Files = {
  'queries/odd.yaml': `- name: "${AWKWARD}"\n  sql: "select a from t join u on t.id = u.id where b <> '${AWKWARD}'"`,
};

export const MISSING_INDEX = {
  kind: 'missing-index',
  table: 'parcels',
  message: 'reads all 1,000,000 rows of parcels to find 10',
  fix: 'CREATE INDEX CONCURRENTLY parcels_barcode_idx ON parcels (barcode);',
  work: { before: 1_000_000, after: 10 },
};

/** What a reader sees: of the page, neither its script nor its tags. */
export async function shown(report: Report, format: Format, verbose = false): Promise<string> {
  const printed = await renderReport(report, format, { color: false, verbose });
  return format === 'html' ? printed.replace(/<(script|style)[^]*?<\/\1>|<[^>]*>/g, '') : printed;
}

export async function drifted(id: string, before: string, after: string, cause = 'a-rule'): Promise<CaseResult> {
  const [expected, actual] = [
    goldenOf(before, undefined, { query: 'q' }),
    goldenOf(after, undefined, { query: 'q', off: cause }),
  ];
  const drift = await explainDrift(expected, actual, { tolerance: 0 });
  const position = { file: `queries/${id}.sql`, line: 2, column: 1 };
  return { id, variant: 'on', status: 'drift', position, drift, expected, actual };
}

export function reportOf(cases: readonly CaseResult[], rest: Partial<Report> = {}): Report {
  return {
    command: 'check',
    engine: { name: 'builtin', version: '1' },
    cases: numberGroups(cases),
    orphans: [],
    notes: [],
    accept: ['planlock', 'update'],
    exitCode: exitCodeOf(cases, rest.orphans),
    ...rest,
  };
}
