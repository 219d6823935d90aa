import { positionOf } from '../../src/base/source.js';
import type { Advice } from '../model/advice.js';
import type { Case } from '../model/case.js';
import { failureOf } from '../model/failure.js';
import { nodesOf, valuesOf } from '../model/plan-tree/nodes.js';
import { exitCodeOf, sortedById, type CaseResult } from '../model/report.js';
import { heedSignals } from '../model/signals.js';
import { failsAsExpected } from '../session/attempt.js';
import { failEveryVariant, skippedResults, unlessAllSkipped } from '../session/results.js';
import { notesOnSelection } from '../session/selection.js';
import type { Session } from '../session/session.js';
import type { Progress } from '../session/task.js';
import type { Variant } from '../session/variants.js';
import { findingsOf } from './case-findings.js';
import { suiteIndexes, type Want } from './suite-indexes.js';

interface Examined {
  readonly result: CaseResult;
  readonly wants?: readonly Want[];
  readonly indexes?: readonly string[];
}

async function examine(session: Session, testCase: Case, variant: Variant): Promise<Examined> {
  const { id, calls, span } = testCase;
  const facts = { id, variant: variant.name, calls, position: positionOf(span), findings: [] };
  try {
    const rules = session.rulesFor(testCase, variant);
    const planned = await session.engine.plan(testCase, rules);
    const advised = await findingsOf({ planner: session, testCase, rules, planned });
    return {
      result: { ...facts, status: 'pass', warnings: planned.warnings, findings: advised.map(({ finding }) => finding) },
      wants: advised.flatMap(({ index, finding: { work } }) =>
        index && work ? { index, id, gain: (work.before - work.after) * (calls ?? 1) } : [],
      ),
      indexes: nodesOf(planned.tree).flatMap((node) => valuesOf(node, 'index')),
    };
  } catch (error) {
    if (failsAsExpected(testCase, error))
      return { result: { ...facts, status: 'skipped', message: 'it fails, as expected' } };
    return { result: { ...facts, ...failureOf(error, span) } };
  }
}

/** Examines each case in the first selected variant. It reads no golden. */
export async function advise(whole: Session, progress?: Progress): Promise<Advice> {
  const session = { ...whole, variants: whole.variants.slice(0, 1) };
  const { engine, corpus, options } = session;
  const examined: Examined[] = [];
  for (const testCase of corpus.cases) {
    for (const variant of session.variants) examined.push(await examine(session, testCase, variant));
    await heedSignals();
    progress?.(examined.length, corpus.cases.length);
  }
  const unread = corpus.failures.flatMap(({ id, error }) => failEveryVariant(session, id, error));
  const cases = sortedById([...unread, ...examined.map(({ result }) => result), ...skippedResults(session)]);
  const isWhole = !options.patterns?.length && exitCodeOf(cases) === 0 && corpus.skipped.length === 0;
  const used = isWhole ? new Set(examined.flatMap(({ indexes = [] }) => indexes)) : undefined;
  const wants = examined.flatMap(({ wants = [] }) => wants);
  const { advisor } = engine;
  return {
    engine: { name: engine.name, version: engine.version },
    cases,
    ...(advisor ? await suiteIndexes(advisor, wants, used) : { add: [], unused: [], covered: [] }),
    notes: [
      ...notesOnSelection(session.selection),
      ...(engine.notes ?? []),
      ...(advisor && !advisor.planWith
        ? ['No index is tried on your own database. For proven fixes, plan on "statistics" from it.']
        : []),
      ...(advisor && !isWhole && !options.patterns?.length
        ? ['Unused indexes are not listed, since some cases have no plan.']
        : []),
    ],
    exitCode: unlessAllSkipped(session, exitCodeOf(cases)),
  };
}
