import { groupBy, partition } from '../../../src/base/collections.js';
import type { Group } from '../../drift/groups.js';
import { SEVERITIES } from '../../model/drift.js';
import { STATUSES, type CaseResult, type Report, type Status } from '../../model/report.js';
import { findingsTitle } from '../findings.js';
import { causeOf, weightOf } from '../names.js';
import { oneSidedTitles, outlineOf } from '../outline.js';
import { wordsFor } from '../verdict.js';
import { cardsOf, kindOf } from './cards.js';
import { causeCharts } from './cause-charts.js';
import { commandBox, notesOf } from './draw/element.js';
import { withFirstOpen, type Card, type CardGroup, type Section, type Tile } from './page-data.js';
import { page } from './page.js';

const OPEN_PROBLEMS = 3;

function groupOf({ number, example, cases }: Group, isOpen: boolean, report: Report): CardGroup {
  const { severity, pattern } = example.drift;
  const cause = causeOf(example);
  const exampleFirst = partition(cases, ({ id }) => id === example.id).flat();
  return {
    kind: severity,
    badge: severity,
    title: `Group ${number}: ${pattern}`,
    gist: cause,
    remarks: weightOf(cases),
    open: isOpen,
    cards: withFirstOpen(cardsOf(exampleFirst, report, cause), isOpen ? 1 : 0),
  };
}

function tilesOf({ cases, command, orphans }: Report): Tile[] {
  const [byKind, words] = [groupBy(cases, kindOf), wordsFor(command)];
  const tile = (kind: string, label = kind): Tile => ({ kind, label, count: byKind.get(kind)?.length ?? 0 });
  return [
    ...STATUSES.flatMap((status) =>
      status === 'drift' ? SEVERITIES.toReversed().map((severity) => tile(severity)) : tile(status, words[status]),
    ),
    { kind: 'orphan', label: words.orphan, count: orphans.length },
  ];
}

export function renderHtml(report: Report): string {
  const { command, engine, cases, orphans } = report;
  const { problems, flagged, groups, listings, notes, accept, acceptLabel, verdict, tone } = outlineOf(report);
  const [words, titles] = [wordsFor(command), oneSidedTitles(command)];
  const troubled = new Set(problems.flatMap((problem) => problem.cases));
  // Each result has one card. One with findings has it among those, where no group hides it.
  const withFindings = new Set(flagged.flatMap((each) => each.cases).filter((result) => !troubled.has(result)));
  const isPlain = (result: CaseResult): boolean => !withFindings.has(result);
  const plainGroups = groups
    .map((group) => ({ ...group, cases: group.cases.filter(isPlain) }))
    .filter((group) => group.cases.length > 0);
  const byStatus = groupBy(cases.filter(isPlain), ({ status }) => status);
  const withStatus = (status: Status): Card[] => cardsOf(byStatus.get(status) ?? [], report);
  const orphanCard = (title: string): Card => ({ kind: 'orphan', badge: words.orphan, title, count: 1, phrases: [] });
  const sections: Section[] = [
    { title: 'Problems', cards: withFirstOpen(cardsOf([...troubled], report), OPEN_PROBLEMS) },
    { title: findingsTitle(command), cards: withFirstOpen(cardsOf([...withFindings], report), OPEN_PROBLEMS) },
    {
      title: command === 'diff' ? 'Differences' : 'Drift',
      groups: plainGroups.map((group, index) => groupOf(group, index === 0, report)),
    },
    { title: titles.missing, cards: withStatus('missing') },
    { title: titles.orphan, cards: orphans.map(orphanCard) },
    ...listings.filter(({ kind }) => !kind).map(({ title, items }) => ({ title, lines: items })),
    { title: 'Written', cards: withStatus('written') },
    { title: 'Skipped', cards: withStatus('skipped') },
    { title: words.pass.replace(/^./, (letter) => letter.toUpperCase()), cards: withStatus('pass') },
  ];
  return page({
    command,
    engine,
    verdict,
    tone,
    tiles: tilesOf(report),
    sections,
    above: [notesOf(notes), commandBox(accept, acceptLabel)],
    below: command !== 'diff' && causeCharts(cases),
  });
}
