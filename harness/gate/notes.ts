import { tablesNamedIn } from '../policy/policy-tables.js';
import { notesOnSelection } from '../session/selection.js';
import type { Session } from '../session/session.js';
import type { Task } from '../session/task.js';

function notesOnPolicies({ config, engine, selection }: Session, task: Task): string[] {
  if (engine.tables || task.command === 'run') return [];
  const namesTables = [config, ...selection.cases].some(({ policies = {} }) => tablesNamedIn(policies).length > 0);
  return namesTables
    ? [`The ${engine.name} engine lists no tables, so a misspelled one in a policy goes unnoticed.`]
    : [];
}

/** What a report says of the whole run. */
export function notesOn(session: Session, task: Task): string[] {
  return [
    ...notesOnSelection(session.selection),
    ...(session.engine.notes ?? []),
    ...(task.noEval ? ['Counts were not compared, because of --no-eval.'] : []),
    ...notesOnPolicies(session, task),
  ];
}
