import { commandLine } from '../model/printable.js';
import { formatNumber, plural } from '../model/wording.js';
import type { FuzzReport, ReportedFinding } from './fuzz-suite.js';

function headlineOf({ kind, rule }: ReportedFinding): string {
  const subject = rule === undefined ? 'The optimizer' : `Rule ${rule}`;
  switch (kind) {
    case 'answer':
      return `${subject} changes the answer`;
    case 'integrity':
      return `${subject} makes an invalid plan`;
    case 'rule':
      return `${subject} fails`;
    case 'evaluator':
      return 'The evaluator disagrees with PostgreSQL';
  }
}

export function printFinding(finding: ReportedFinding): string {
  const { number, from, sql, message, rules, caseFile, configFile, notSaved } = finding;
  const saved = configFile
    ? [`Saved as ${caseFile}`, `Repeat it with: ${commandLine(['planlock', 'verify', '--config', configFile])}`]
    : [`Not saved: ${notSaved}`];
  const lines = [sql, '', ...message.split('\n'), `Rules on: ${rules.join(', ') || 'none'}`, ...saved];
  return [
    `${headlineOf(finding)} (query ${number}${from === undefined ? '' : `, made from ${from}`})`,
    ...lines.map((line) => line && `  ${line}`),
  ].join('\n');
}

/** The rules that were tried least come first. */
export function printFirings({ fired }: FuzzReport): string {
  const rows = Object.entries(fired).sort(([, a], [, b]) => a - b);
  const width = formatNumber(rows.at(-1)?.[1] ?? 0).length;
  const lines = rows.map(([rule, queries]) => `  ${formatNumber(queries).padStart(width)}  ${rule}`);
  if (rows.length === 0) return 'The engine does not say which rules fire. Name one with --enable to aim at it.';
  return ['Queries in which each rule fired', ...lines].join('\n');
}

export function warningsOn({ fired, findings }: FuzzReport): string[] {
  const idle = Object.keys(fired).filter((rule) => fired[rule] === 0 && !findings.some((found) => found.rule === rule));
  if (idle.length === 0) return [];
  const advice = 'Add a case that makes a rule fire, or raise --count.';
  return [`this run says nothing of the rules that never fired: ${idle.join(', ')}. ${advice}`];
}

export function printSummary({
  seed,
  count,
  checked,
  fromSuite,
  withRows,
  comparedWithPostgres,
  findings,
}: FuzzReport): string {
  const verdict = findings.length === 0 ? 'Passed: no finding' : `Failed: ${plural(findings.length, 'finding')}`;
  return (
    `${verdict} in ${plural(count, 'query', 'queries')} from seed ${seed}. ` +
    `Checked: ${formatNumber(checked)}; made from the suite's own: ${formatNumber(fromSuite)}; with rows: ${formatNumber(withRows)}` +
    (comparedWithPostgres > 0 ? `; compared with PostgreSQL: ${formatNumber(comparedWithPostgres)}.` : '.')
  );
}
