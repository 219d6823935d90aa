import { groupBy } from '../../../src/base/collections.js';
import type { Operator } from '../../analysis/operator.js';
import { scanOf, wholeTableOf } from '../../analysis/scans.js';
import { scanPairs, type Contrast, type Loss } from './rule.js';
import { formatNumber, plural, someOf } from '../../model/wording.js';

/** The partitions that a plan reads, by the table that they are part of. */
function partitionsIn(root: Operator): Map<string, Set<string>> {
  const scans = root.all('scan').filter((scan) => scan.has('part-of'));
  const byTable = groupBy(scans, wholeTableOf);
  return new Map([...byTable].map(([table, parts]) => [table, new Set(parts.map((scan) => scan.label('table')))]));
}

function morePartitions({ light, heavy, isInBoth }: Contrast): Loss[] {
  const before = partitionsIn(light.root);
  return [...partitionsIn(heavy.root)].flatMap(([table, is]): Loss[] => {
    const was = before.get(table);
    if (!was || is.size <= was.size) return [];
    // A partition that did not exist was not pruned either.
    if ([...was].every((part) => is.has(part)) && [...is].every((part) => was.has(part) || !isInBoth(part))) return [];
    const words = (now: number, then: number): string =>
      `${plural(now, 'partition')} of ${table} ${now === 1 ? 'is' : 'are'} read instead of ${formatNumber(then)}`;
    return [{ subject: 'pruning', worse: words(is.size, was.size), better: words(was.size, is.size) }];
  });
}

function moreFiles(was: Operator, is: Operator): Loss[] {
  const [before, after, name] = [scanOf(was), scanOf(is), scanOf(is).name];
  if (before.files) {
    const { read, total } = after.files ?? { read: before.files.total, total: before.files.total };
    if (read <= before.files.read || total - read >= before.files.total - before.files.read) return [];
    const words = (now: number, of: number, then: number): string =>
      `${name}: ${formatNumber(now)} of ${plural(of, 'file')} read instead of ${formatNumber(then)}`;
    const [worse, better] = [words(read, total, before.files.read), words(before.files.read, before.files.total, read)];
    return [{ subject: 'pruning', worse, better }];
  }
  const kept = after.prunedBy;
  const lost = [...new Set(before.prunedBy)].filter((column) => !kept.includes(column));
  if (lost.length === 0 || kept.length >= before.prunedBy.length) return [];
  const words = (how: string): string => `the partitions of ${name} are ${how} pruned by ${someOf(lost.slice(0, 1))}`;
  return [{ subject: 'pruning', worse: words('no longer'), better: words('now') }];
}

export const lostPruning = (contrast: Contrast): Loss[] => [
  ...morePartitions(contrast),
  ...scanPairs(contrast).flatMap((pair) => moreFiles(...pair)),
];
