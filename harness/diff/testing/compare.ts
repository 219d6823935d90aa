import type { CaseResult } from '../../model/report.js';
import { FileComparison } from '../compare-files.js';
import { groupByEdit } from '../group-edits.js';

/** The results for two texts of one file, with a result of its own for what was removed. */
export async function compared(before: string, after: string, path = 'plan.txt'): Promise<CaseResult[]> {
  const comparison = new FileComparison(false);
  const fileOf = (text: string) => () => ({ bytes: Buffer.from(text), decode: () => ({ path, text }) });
  await comparison.add(path, fileOf(before), fileOf(after));
  const removed = comparison.removed.map((id): CaseResult => ({ id, variant: '', status: 'missing' }));
  return [...comparison.results, ...groupByEdit(comparison.differences).results, ...removed];
}

/** Such as `regressed`, or `changed,changed` for two drifts. */
export const verdictOn = async (before: string, after: string, path?: string): Promise<string> =>
  (await compared(before, after, path)).map(({ drift, status }) => drift?.severity ?? status).join();
