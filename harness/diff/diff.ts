import { at } from '../../src/base/collections.js';
import { InputError } from '../../src/base/errors.js';
import { SEVERITIES, type Severity } from '../model/drift.js';
import { exitCodeOf, type CaseResult, type Report } from '../model/report.js';
import type { Surroundings } from '../model/surroundings.js';
import { arrange } from '../session/results.js';
import { matcherFor } from '../suite/select-cases.js';
import { FileComparison } from './compare-files.js';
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

/** A file is compared with the other file, or with its namesake in the other folder. */
function idsOf(before: Side, after: Side): [id: string, old: string][] {
  if (before.isFolder && after.isFolder) {
    return [...new Set([...before.files.keys(), ...after.files.keys()])].map((path) => [path, path]);
  }
  const name = at([...(after.isFolder ? before : after).files.keys()], 0);
  return [[name, before.isFolder ? name : at([...before.files.keys()], 0)]];
}

function judged(result: CaseResult, failOn: Severity): CaseResult {
  const { drift } = result;
  const isMild = drift && !drift.inconclusive && SEVERITIES.indexOf(drift.severity) < SEVERITIES.indexOf(failOn);
  return isMild ? { ...result, tolerated: true } : result;
}

/** How the plans in two files or folders differ. It needs no config and no engine. */
export async function diffPlans(options: DiffOptions, surroundings: Surroundings): Promise<Report> {
  const notes = new Set<string>();
  const reading = { cwd: surroundings.cwd, encoding: options.encoding };
  const wanted = matcherFor(options.patterns);
  const before = await openSide(options.before, wanted, reading, surroundings);
  const after = await openSide(options.after, wanted, reading, surroundings);
  const comparison = new FileComparison(options.detailed);
  for (const [id, old] of idsOf(before, after)) await comparison.add(id, before.files.get(old), after.files.get(id));
  const { results, removed, engines } = comparison;
  if (results.length + removed.length === 0) {
    const which = options.patterns.length > 0 ? ' that match' : '';
    throw new InputError(`there are no files${which} in ${options.before} or ${options.after}.`);
  }
  if (results.some(({ status }) => status === 'error') && after.isFolder && options.patterns.length === 0) {
    notes.add("To compare only some of the files, add a glob after the two sides, such as '**/explain.txt'.");
  }
  const cases = arrange(results.map((result) => judged(result, options.failOn)));
  const checkedNothing = removed.length === 0 && cases.every(({ status }) => status === 'skipped');
  return {
    command: 'diff',
    engine: { name: [...engines].sort().join(', '), version: '' },
    cases,
    orphans: removed.sort(),
    notes: [...notes],
    exitCode: checkedNothing ? 2 : exitCodeOf(cases, removed),
  };
}
