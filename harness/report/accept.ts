import { commandLine } from '../model/printable.js';
import type { Report } from '../model/report.js';
import { idsOf } from './names.js';

const MOST_NAMED_CASES = 6;

/** A run that passes under `--fail-on harm` has nothing to accept, but leaves goldens that are out of date. */
export const isTolerating = ({ failOn, exitCode, cases, orphans }: Report): boolean =>
  failOn === 'harm' && exitCode === 0 && (orphans.length > 0 || cases.some(({ tolerated }) => tolerated));

export const acceptLabel = (report: Report): string =>
  isTolerating(report) ? 'To bring the goldens up to date' : 'To accept';

export function acceptCommand({ accept }: Pick<Report, 'accept'>, ids: readonly string[]): string | undefined {
  return accept && commandLine([...accept, ...(ids.some((id) => id.startsWith('-')) ? ['--'] : []), ...ids]);
}

/** Names the cases when they are few. Otherwise it selects what the run did, and so accepts nothing unseen. */
export function acceptAll(report: Report): string | undefined {
  const { accept, cases, orphans, patterns = [], shard } = report;
  const ids = idsOf(cases.filter(({ status }) => status === 'drift' || status === 'missing'));
  if (!accept || ids.length + orphans.length === 0) return undefined;
  if (orphans.length === 0 && ids.length <= MOST_NAMED_CASES) return acceptCommand(report, ids);
  const flags = [
    ...(orphans.length > 0 ? ['--prune'] : []),
    ...(shard ? ['--shard', `${shard.index}/${shard.count}`] : []),
  ];
  return acceptCommand({ accept: [...accept, ...flags] }, patterns);
}
