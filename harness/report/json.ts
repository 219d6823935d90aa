import { printGolden } from '../golden/print-golden.js';
import { printTree } from '../golden/tree-text.js';
import type { Counts, Work } from '../model/engine.js';
import type { Finding } from '../model/finding.js';
import type { CaseResult, Report } from '../model/report.js';
import { packHistory } from './history.js';

export const REPORT_FORMAT = 'planlock report';
export const REPORT_VERSION = 1;

type Integrity = NonNullable<CaseResult['integrity']>;

/** A result with its counts spread out, its goldens as their text, and other plans as their lines. */
interface JsonCase extends Omit<CaseResult, 'counts' | 'expected' | 'actual' | 'integrity' | 'source' | 'steps'> {
  readonly evaluations?: Readonly<Record<string, number>>;
  readonly work?: Work;
  readonly operatorRows?: Counts['operatorRows'];
  readonly expected?: string;
  readonly actual?: string;
  readonly integrity?: Omit<Integrity, 'before' | 'after'> & { readonly before?: string[]; readonly after: string[] };
  /** `source` and `steps`, packed. */
  readonly history?: string;
}

export interface JsonReport extends Omit<Report, 'cases'> {
  readonly format: typeof REPORT_FORMAT;
  readonly version: typeof REPORT_VERSION;
  readonly cases: readonly JsonCase[];
}

/** Keys in one order, however the value was put together: in this thread, in a worker, or from a shard's file. */
function sorted<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) as T;
}

function toJsonFinding({ kind, table, message, fix, work, hint }: Finding): Finding {
  return { kind, table, message, fix, work: work && { before: work.before, after: work.after }, hint };
}

function toJsonCase(result: CaseResult, { command }: Report): JsonCase {
  const { id, variant, status, message, position, warnings, fired, counts, drift, tolerated } = result;
  const { integrity, expected, actual, columns, rows } = result;
  return {
    id,
    variant,
    status,
    message,
    position,
    warnings,
    calls: result.calls,
    fired,
    evaluations: counts?.evaluations,
    work: counts && sorted(counts.work),
    operatorRows: counts?.operatorRows,
    drift: drift && sorted(drift),
    findings: (result.findings ?? (command === 'check' || command === 'update' ? [] : undefined))?.map(toJsonFinding),
    tolerated,
    integrity:
      integrity &&
      sorted({
        ...integrity,
        before: integrity.before && printTree(integrity.before),
        after: printTree(integrity.after),
      }),
    expected: expected && printGolden(expected),
    actual: actual && printGolden(actual),
    columns,
    rows,
    history: packHistory(result),
  };
}

export function renderJson(report: Report): string {
  const { command, engine, exitCode, failOn, orphans, pruned, notes, accept, patterns, shard } = report;
  const json: JsonReport = {
    format: REPORT_FORMAT,
    version: REPORT_VERSION,
    command,
    engine,
    exitCode,
    failOn,
    cases: report.cases.map((result) => toJsonCase(result, report)),
    orphans,
    pruned,
    notes,
    accept,
    patterns,
    shard,
  };
  return `${JSON.stringify(json, undefined, 2)}\n`;
}
