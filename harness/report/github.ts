import { isAbsolute, join, sep } from 'node:path';
import type { Position } from '../../src/base/source.js';
import { printable, printableLines } from '../model/printable.js';
import { exitCodeOfResult, type CaseResult, type Report } from '../model/report.js';
import { shorten, someOf } from '../model/wording.js';
import { acceptLine, detailsOf } from './case-text.js';
import { firstOf } from './detail.js';
import { inWrittenOrder } from './direction.js';
import { failingFirst, hasFindings } from './findings.js';
import { andMore, remarksOn, titleOf, titlesOf } from './names.js';
import { lastLineOf, oneSidedTitles, outlineOf } from './outline.js';
import { checkedNothing, wordsFor } from './verdict.js';
import { condensed, warningsIn } from './warnings.js';

type Level = 'error' | 'warning' | 'notice';

/** GitHub cuts a message at 4,096 characters. */
const MESSAGE_LENGTH = 4000;
const MOST_NAMES = 50;

const escapeMessage = (text: string): string => printableLines(text).join('\n').replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => printable(text).replace(/[%:,]/g, encodeURIComponent);

/** The results with their paths as GitHub reads them: from the repository's root, where `folder` is the working one. */
export function fromRoot(results: readonly CaseResult[], folder = ''): CaseResult[] {
  return results.map((result) => {
    const { position } = result;
    if (!position || isAbsolute(position.file)) return result;
    return { ...result, position: { ...position, file: join(folder, position.file).replaceAll(sep, '/') } };
  });
}

/** A workflow command. It is one line, so no text of a user's can start another. */
export function annotation(level: Level, title: string, message: string, position?: Position): string {
  const place = position
    ? [`file=${escapeProperty(position.file)}`, `line=${position.line}`, `col=${position.column}`]
    : [];
  return `::${level} ${[...place, `title=${escapeProperty(title)}`].join(',')}::${escapeMessage(shorten(message, MESSAGE_LENGTH))}`;
}

export function annotationOf(result: CaseResult, report: Report): string {
  const informs =
    report.command === 'impact' ? result.status !== 'error' : result.status === 'written' && !hasFindings(result);
  const level = informs ? 'notice' : exitCodeOfResult(result) > 0 ? 'error' : 'warning';
  const { drift, status, findings = [] } = result;
  const details = [titleOf(result), ...detailsOf(result, { width: 120, mostLines: 20, mostChanges: 8 })];
  const word = status === 'drift' && drift ? drift.severity : wordsFor(report.command)[status];
  const title = [
    `${titleOf(result)}: ${word}`,
    ...new Set(findings.map(({ kind }) => kind)),
    ...remarksOn([result]),
  ].join(', ');
  const message = [...details.map(inWrittenOrder), ...acceptLine(result, report)].join('\n');
  return annotation(level, title, message, result.position);
}

function orphanAnnotation({ orphans, command, failOn }: Report): string {
  const names = someOf(orphans, MOST_NAMES);
  if (command === 'impact' || command === 'diff')
    return annotation(command === 'diff' ? 'error' : 'notice', oneSidedTitles(command).orphan, names);
  return annotation(
    failOn === 'harm' ? 'warning' : 'error',
    'Orphaned goldens',
    `No case owns ${names}. "planlock update --prune" deletes them.`,
  );
}

/** GitHub shows only the first ten annotations of each level, so findings and one case of each group come first. */
export function renderGithub(report: Report): string {
  const outline = outlineOf(report);
  const { problems, flagged, groups, listings, notes, verdict } = outline;
  const leading = [
    ...problems.map(({ example }) => example),
    ...flagged.flatMap(({ cases }) => cases.slice(0, 1)),
    ...groups.map(({ example }) => example),
  ];
  const results = new Set(
    [...leading, ...report.cases].filter(
      (result) => hasFindings(result) || !['pass', 'written', 'skipped'].includes(result.status),
    ),
  );
  const skips = listings
    .filter(({ kind }) => kind === 'skipped')
    .map(({ title, items }) => annotation('notice', title, firstOf(items, MOST_NAMES, andMore).join('\n')));
  const warnings = condensed(warningsIn(report.cases)).map(({ text, cases }) =>
    annotation('warning', someOf(titlesOf(cases)), inWrittenOrder(text), cases[0]?.position),
  );
  return [
    ...failingFirst([...results], (result) => [result]).map((result) => annotationOf(result, report)),
    ...(report.orphans.length > 0 ? [orphanAnnotation(report)] : []),
    ...(checkedNothing(report) ? [annotation('error', 'planlock', verdict)] : []),
    ...warnings,
    ...skips,
    ...notes.map((note) => annotation('notice', 'planlock', note)),
    `${lastLineOf(outline)}\n`,
  ].join('\n');
}
