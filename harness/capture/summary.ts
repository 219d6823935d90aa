import { plural, someOf } from '../model/wording.js';
import { displayPath } from '../suite/paths.js';
import type { Queries } from './queries.js';
import type { Omission } from './read-statements.js';
import type { Change, Written } from './write-cases.js';

const MOST_NAMED = 10;

const OMISSIONS: Readonly<Record<Omission['reason'], string>> = {
  planless: 'with no plan',
  system: "on no table, or only on the catalogs or a migration tool's own",
  unreadable: 'cut short, too long or not valid SQL',
  refused: 'that the server refused for an unknown name',
};

const queriesCounted = (count: number): string => plural(count, 'query', 'queries');

function changeLine({ kind, path, whyUnplanned }: Change, cwd: string): string {
  const remark = kind === 'moved' ? ' (the query as it was before its edit)' : '';
  const skipped = whyUnplanned ? ` (skipped, as it does not plan: ${whyUnplanned})` : '';
  return `${(kind === 'moved' ? 'wrote' : kind).padEnd(6)} ${displayPath(path, cwd)}${remark}${skipped}`;
}

function leftOutLines({ judged }: Written, { leftOut }: Queries): string[] {
  const unwritten = (kind: string, why: string): string[] => {
    const details = judged.flatMap((one) => ('leftOut' in one && one.leftOut === kind ? [one.detail] : []));
    const names = someOf([...new Set(details)], MOST_NAMED);
    return details.length === 0 ? [] : [`Left out ${queriesCounted(details.length)} ${why}: ${names}.`];
  };
  const omitted = [...leftOut].map(([reason, { calls, names }]) => {
    const examples = names.size > 0 ? `, such as ${[...names].sort().join(', ')}` : '';
    return `Left out ${plural(calls, 'statement')} ${OMISSIONS[reason]}${examples}.`;
  });
  return [
    ...unwritten('foreign', 'on what the schema lacks'),
    ...unwritten('doubtful', 'with a column that the schema lacks, which may be a value'),
    ...omitted.sort(),
  ];
}

/** What was written, and all that was not. */
export function summaryOf(written: Written, queries: Queries, folder: string, cwd: string): string[] {
  const { changes, known, stale, judged, wasPlanned } = written;
  const count = (kind: Change['kind']): number => changes.filter((change) => change.kind === kind).length;
  const [added, edited] = [count('wrote'), count('edited')];
  const assumed = judged.filter((one) => 'sql' in one && one.query.isAssumed).length;
  const lines = [
    ...changes.map((change) => changeLine(change, cwd)),
    `Captured ${queriesCounted(added + edited + known)}: ${added} new, ${edited > 0 ? `${edited} edited, ` : ''}${known} already in ${displayPath(folder, cwd)}.`,
    ...leftOutLines(written, queries),
    changes.some(({ whyUnplanned }) => whyUnplanned) &&
      'To gate a skipped query, mend it by hand and remove its "-- skip:" line.',
    assumed > 0 &&
      `The server hid the values, so ${queriesCounted(assumed)} took the literals of an index. Check the files that say "-- assumed:".`,
    stale > 0 && `This capture did not see ${plural(stale, 'stored case')}. To remove such cases, add --prune.`,
    !wasPlanned && 'None was tried: that needs "engine: postgres" and a schema in the config. Some may need a cast.',
  ];
  return lines.filter((line) => line !== false);
}
