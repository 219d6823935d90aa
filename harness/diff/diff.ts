import { at, groupBy, memoize } from '../../src/base/collections.js';
import { InputError, PlanlockError } from '../../src/base/errors.js';
import { isMilderThan, type Severity } from '../model/drift.js';
import { exitCodeOf, type CaseResult, type Report } from '../model/report.js';
import type { Surroundings } from '../model/surroundings.js';
import { plural } from '../model/wording.js';
import { arrange } from '../session/results.js';
import { matcherFor } from '../suite/select-cases.js';
import { FileComparison } from './compare-files.js';
import { groupByEdit, withRenamedWords } from './group-edits.js';
import { planFileOf } from './read-plans.js';
import { openSide, type Side } from './sides.js';

interface DiffOptions {
  readonly before: string;
  readonly after: string;
  /** Paths or globs under the folders. None means every file. */
  readonly patterns: readonly string[];
  readonly failOn: Severity;
  /** Of the files that are not Unicode. */
  readonly encoding?: string;
  /** Keeps the plans that pass, for a report that shows them. */
  readonly detailed: boolean;
}

const HARMLESS = { renumbered: 'generated ids', remeasured: 'measurements, layout or small moves of estimates' };

/** A file is compared with the other file, or with its namesake in the other folder. */
function idsOf(before: Side, after: Side): [id: string, old: string][] {
  if (before.isFolder && after.isFolder) {
    return [...new Set([...before.files.keys(), ...after.files.keys()])].map((path) => [path, path]);
  }
  const name = at([...(after.isFolder ? before : after).files.keys()], 0);
  return [[name, before.isFolder ? name : at([...before.files.keys()], 0)]];
}

function judged(result: CaseResult, failOn: Severity): CaseResult {
  return result.drift && isMilderThan(result.drift, failOn) ? { ...result, tolerated: true } : result;
}

/** A side is read again for them, once, and only if a word seems to be renamed. */
const planTextsOf = memoize(({ files }: Side): string[] =>
  [...files.values()].flatMap((read) => {
    try {
      return planFileOf(read().decode()).plans.map(({ text }) => text);
    } catch (error) {
      // A file that cannot be read holds no plan.
      if (error instanceof PlanlockError) return [];
      throw error;
    }
  }),
);

function hasWord(side: Side, word: string): boolean {
  const pattern = new RegExp(String.raw`(?<![A-Za-z])${word.replace(/\W/g, '.')}(?![A-Za-z])`);
  return planTextsOf(side).some((text) => pattern.test(text));
}

/** How the plans in two files or folders differ. It needs no config and no engine. */
export async function diffPlans(options: DiffOptions, surroundings: Surroundings): Promise<Report> {
  const reading = { cwd: surroundings.cwd, encoding: options.encoding };
  const wanted = matcherFor(options.patterns);
  const before = await openSide(options.before, wanted, reading, surroundings);
  const after = await openSide(options.after, wanted, reading, surroundings);
  const comparison = new FileComparison(options.detailed);
  for (const [id, old] of idsOf(before, after)) await comparison.add(id, before.files.get(old), after.files.get(id));
  const { results: others, differences, removed, engines, samenesses, foundPlans } = comparison;
  const grouped = groupByEdit(withRenamedWords(differences, (side, word) => hasWord({ before, after }[side], word)));
  const results = [...others, ...grouped.results].sort((a, b) => (a.position?.line ?? 0) - (b.position?.line ?? 0));
  if (results.length + removed.length === 0) {
    const which = options.patterns.length > 0 ? ' that match' : '';
    throw new InputError(`there are no files${which} in ${options.before} or ${options.after}.`);
  }
  const notes = grouped.notes;
  for (const [sameness, { length }] of groupBy(samenesses, (found) => found)) {
    notes.push(`${plural(length, 'file differs', 'files differ')} only in ${HARMLESS[sameness]}, and passed.`);
  }
  if (results.some(({ status }) => status === 'error') && after.isFolder && options.patterns.length === 0) {
    notes.push("To compare only some of the files, add a glob after the two sides, such as '**/explain.txt'.");
  }
  if (!foundPlans && differences.length > 0)
    notes.push('No file holds a plan that diff reads, so --fail-on lets nothing pass.');
  const cases = arrange(foundPlans ? results.map((result) => judged(result, options.failOn)) : results);
  const checkedNothing = removed.length === 0 && cases.every(({ status }) => status === 'skipped');
  return {
    command: 'diff',
    engine: { name: [...engines].sort().join(', '), version: '' },
    cases,
    orphans: removed.sort(),
    notes,
    exitCode: checkedNothing ? 2 : exitCodeOf(cases, removed),
  };
}
