// A golden lists the objects that its case reaches. So a table also leaves the list, or joins it, when the foreign key,
// trigger, view or function that leads to it changes. That change is then the one to name.
import type { PlanNode } from '../../../src/base/tree.js';
import { textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { ObjectChange } from './schema-objects.js';

const keyOf = (node: PlanNode): string | undefined => /^Foreign Key (.*)$/s.exec(textOf(node, 'subplan'))?.[1];

/** The topmost lookup of each changed foreign key, but for those in a function where that has changed itself. */
function changedLookups(node: PlanNode, changed: ReadonlySet<string>, skipsBodies: boolean): PlanNode[] {
  if (changed.has(keyOf(node) ?? '')) return [node];
  if (skipsBodies && /^(?:Trigger|Function) /.test(textOf(node, 'subplan'))) return [];
  return node.children.flatMap((child) => changedLookups(child, changed, skipsBodies));
}

/** The columns that a lookup compares, each as `table.column`. */
function columnsOf(node: PlanNode): string[] {
  const terms = ['lookup', 'filter'].flatMap((key) => valuesOf(node, key));
  const own = terms.flatMap((term) => /[\w$]+\.[\w$]+/.exec(term.replaceAll('"', '')) ?? []);
  return [...own, ...node.children.filter((child) => !('subplan' in child.attributes)).flatMap(columnsOf)];
}

/** A bitmap's index stands below the scan that names its table. */
function tablesOfIndexes(node: PlanNode, above = ''): [index: string, table: string][] {
  const table = textOf(node, 'table') || above;
  const own = valuesOf(node, 'index').map((index): [string, string] => [index, table]);
  return [...own, ...node.children.flatMap((child) => tablesOfIndexes(child, table))];
}

export interface SchemaNow {
  hasTable(name: string): boolean;
  /** Whether its files hold a statement that does this. */
  says(change: ObjectChange): boolean;
}

/** Leaves out the objects that only came into reach, or went out of it. */
export function withinReach(
  changes: readonly ObjectChange[],
  plans: readonly PlanNode[],
  now?: SchemaNow,
): readonly ObjectChange[] {
  const moved = changes.filter(({ kind, how }) => ['table', 'view', 'function'].includes(kind) && how !== 'changed');
  const leads = changes.filter(({ kind, how }) =>
    ['view', 'function'].includes(kind) ? how === 'changed' : kind === 'trigger' || kind === 'policy',
  );
  const constraints = new Set(changes.flatMap(({ kind, name }) => (kind === 'constraint' ? name : [])));
  const lookups = plans.flatMap((plan) => changedLookups(plan, constraints, leads.length > 0));
  if (moved.length === 0 || leads.length + lookups.length === 0) return changes;

  const isGone = ({ kind, name, how }: ObjectChange): boolean =>
    kind === 'table' && how === 'dropped' && now?.hasTable(name) === false;
  const keys = changes.filter(
    ({ kind, name }) => kind === 'constraint' && lookups.some((lookup) => keyOf(lookup) === name),
  );
  // A key goes with its column, and then no statement names the key.
  const columns = lookups
    .filter((lookup) => keys.some((key) => key.name === keyOf(lookup) && key.how === 'dropped' && !now?.says(key)))
    .flatMap(columnsOf)
    .map((name): ObjectChange => ({ kind: 'column', name, how: 'dropped' }))
    .filter((column) => now?.says(column));
  const tables = new Map(plans.flatMap((plan) => tablesOfIndexes(plan)));
  const hasStayed = ({ kind, name, how, unnamed }: ObjectChange): boolean => {
    const owner = kind === 'index' ? tables.get(name) : unnamed ? name : name.replace(/\.[^.]*$/, '');
    const isOwned = (kind === 'index' || kind === 'column') && owner !== undefined;
    return how === 'changed' || how === 'renamed' || (isOwned && !moved.some((one) => one.name === owner));
  };
  return [
    ...new Set([
      ...changes.filter(isGone),
      ...(columns.length > 0 ? columns : keys),
      ...leads,
      ...changes.filter(hasStayed),
    ]),
  ];
}
