// Looks at the differences of all files together: which renamings hold throughout, and which plans got the same edit.
import { at, groupBy } from '../../src/base/collections.js';
import type { CaseResult } from '../model/report.js';
import { plural, someOf } from '../model/wording.js';
import type { Located } from './compare-files.js';
import { renamed } from './compare-plans.js';
import { spell } from './renamings.js';

/** In fewer plans than this, another word may well mean another thing. */
const FEWEST_RENAMED = 3;
const MOST_NAMED = 3;

/** Whether some plan of the old side, or of the new, has this word. */
export type HasWord = (side: 'before' | 'after', word: string) => boolean;

/** A word of the tool's was renamed if it is gone from all plans, and its successor was in none. */
export function withRenamedWords(differences: readonly Located[], hasWord: HasWord): Located[] {
  const words = differences.flatMap(({ renamings = [] }) => renamings.filter(({ kind }) => kind === 'word'));
  const holding = [...groupBy(words, spell)].filter(([, uses]) => {
    const { from, to } = at(uses, 0);
    return uses.length >= FEWEST_RENAMED && !hasWord('after', from) && !hasWord('before', to);
  });
  const holds = new Set(holding.map(([spelled]) => spelled));
  return differences.map((difference) => {
    const { renamings } = difference;
    const isRenamed = renamings?.every((renaming) => renaming.kind !== 'word' || holds.has(spell(renaming)));
    return renamings && isRenamed ? { ...difference, ...renamed(difference, renamings) } : difference;
  });
}

function tally(lists: readonly (readonly string[])[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const list of lists) for (const item of new Set(list)) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** `Sort added`, `Union removed` and `Exchange removed` become `Sort added; Union, Exchange removed`. */
function inWords(edits: readonly string[]): string {
  const byVerb = groupBy(edits, (edit) => / (?:added|removed|changed)$/.exec(edit)?.[0] ?? '');
  return [...byVerb]
    .map(
      ([verb, alike]) =>
        someOf(
          alike.map((edit) => edit.slice(0, edit.length - verb.length)),
          MOST_NAMED,
        ) + verb,
    )
    .join('; ');
}

/**
 * Files each plan under the rarest of its edits. So the plans that got only a commit's main edit stay together, and one
 * that got something else too stands out.
 */
export function groupByEdit(differences: readonly Located[]): { results: CaseResult[]; notes: string[] } {
  const exact = tally(differences.map(({ edits }) => edits.flatMap(({ exactly }) => exactly ?? [])));
  const named = differences.map((difference) => ({
    difference,
    edits: [
      ...new Set(
        difference.edits.map(({ words, exactly = '' }) =>
          (exact.get(exactly) ?? 0) >= FEWEST_RENAMED ? exactly : words,
        ),
      ),
    ],
  }));
  const counts = tally(named.map(({ edits }) => edits));
  const rarestFirst = (a: string, b: string): number => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || (a < b ? -1 : 1);
  for (const { edits } of named) edits.sort(rarestFirst);
  const groups = groupBy(named, ({ difference: { drift }, edits: [rarest] }) => {
    const isJudged = drift.severity === 'regressed' || drift.severity === 'improved';
    return isJudged || rarest === undefined
      ? [drift.signature, rarest].join('; ')
      : [drift.severity, drift.explanation, rarest].join('; ');
  });
  const results = [...groups].flatMap(([signature, members]) => {
    const shared = at(members, 0).edits.filter((edit) => members.every(({ edits }) => edits.includes(edit)));
    return members.map(({ difference }): CaseResult => {
      const { id, variant, position, expected, actual, warnings, drift } = difference;
      const { severity, reason } = drift;
      const isJudged = severity === 'regressed' || severity === 'improved';
      const edits = shared.filter((edit) => edit !== drift.pattern);
      const pattern = [
        ...(isJudged || edits.length < shared.length || edits.length === 0 ? [drift.pattern] : []),
        inWords(edits),
      ]
        .filter(Boolean)
        .join(': ');
      // Where no edit is worse than another, the most widespread comes first.
      const magnitude = drift.magnitude + (isJudged ? 0 : members.length);
      const message = `${severity}: ${reason}`;
      return {
        id,
        variant,
        status: 'drift',
        message,
        position,
        drift: { ...drift, pattern, signature, magnitude },
        expected,
        actual,
        ...(warnings && { warnings }),
      };
    });
  });
  const common = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
  const spread = common.map(([edit, count]) => `${edit} in ${plural(count, 'plan')}`);
  return {
    results,
    notes: groups.size > 2 && spread.length > 0 ? [`The most common edits: ${spread.slice(0, 5).join('; ')}.`] : [],
  };
}
