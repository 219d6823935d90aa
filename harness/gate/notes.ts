import type { CaseResult } from './report.js';
import type { Session } from './session.js';
import type { Task } from './task.js';

function notesOnCounts({ config, engine }: Session, task: Task, cases: readonly CaseResult[]): string[] {
  if (task.noEval) return ['Counts were not compared, because of --no-eval.'];
  const planned = cases.some(({ status }) => status !== 'error' && status !== 'invalid');
  if (!planned || cases.some(({ counts }) => counts)) return [];
  const lacksData = config.engine.name === 'builtin' && config.data === undefined;
  return [
    lacksData ? 'There are no counts, because the suite has no data.' : `The ${engine.name} engine gave no counts.`,
  ];
}

async function notesOnPolicies({ config, engine, selection }: Session, task: Task): Promise<string[]> {
  if (engine.tables || task.command === 'run') return [];
  const { tablesNamedIn } = await import('../policy/policy-tables.js');
  const namesTables = [config, ...selection.cases].some(({ policies = {} }) => tablesNamedIn(policies).length > 0);
  return namesTables
    ? [`The ${engine.name} engine lists no tables, so a misspelled one in a policy goes unnoticed.`]
    : [];
}

/** What a report says of the whole run. */
export async function notesOn(session: Session, task: Task, cases: readonly CaseResult[]): Promise<string[]> {
  return [
    ...(session.engine.notes ?? []),
    ...notesOnCounts(session, task, cases),
    ...(await notesOnPolicies(session, task)),
  ];
}
