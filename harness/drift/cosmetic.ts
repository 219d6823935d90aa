import { Expression } from '../analysis/expression.js';
import type { Operator } from '../analysis/operator.js';

/** The labels that the plan makes up for itself, each with a stand-in that depends only on where it is declared. */
interface Labels {
  readonly relations: ReadonlyMap<string, string>;
  readonly columns: ReadonlyMap<string, string>;
  /** Whether the plan refers to some column by its position instead. */
  readonly positional: boolean;
}

const standIns = (prefix: string, names: readonly string[]): Map<string, string> =>
  new Map([...new Set(names)].filter(Boolean).map((name, index) => [name, `${prefix}${index}`]));

const relationOf = (operator: Operator): string => operator.label('alias') || operator.source;

function labelsOf(root: Operator): Labels {
  const operators = root.subtree;
  const relations = operators.flatMap((operator) => [operator.label('defines'), relationOf(operator)]);
  const items = operators.flatMap((operator) => operator.expressions('columns', 'calls', 'keys'));
  const stored = new Set(
    root.all('scan').flatMap((scan) => scan.expressions('columns').map(({ untyped }) => untyped.text)),
  );
  const columns = items.map(({ alias = '' }) => alias).filter((name) => !stored.has(name));
  const positional = operators.some((one) => one.expressions(...one.keys).some(({ isPositional }) => isPositional));
  return { relations: standIns('_r', relations), columns: standIns('_c', columns), positional };
}

function relabel(item: Expression, labels: Labels, readsTable: boolean): string {
  return item.renamed((parts) => {
    const [first = '', ...rest] = parts;
    const made = readsTable ? undefined : labels.columns.get(parts.join('.'));
    return made ?? [rest.length > 0 ? (labels.relations.get(first) ?? first) : first, ...rest].join('.');
  });
}

/** `byPosition` says that this operator's columns are taken in order: by the user, a set operation or a reader. */
function canonical(operator: Operator, labels: Labels, byPosition: boolean): unknown {
  const { kind } = operator;
  const ordered = byPosition || labels.positional || operator.has('defines');
  const canonicalItems = (key: string): readonly string[] => {
    if (key === 'defines' || key === 'reads')
      return operator.labels(key).map((name) => labels.relations.get(name) ?? name);
    if (key === 'table' || key === 'index' || key === 'type') return operator.labels(key);
    const relabelled = operator.expressions(key).map((item) => relabel(item, labels, kind === 'scan'));
    if (key === 'columns' && !ordered && kind !== 'reader' && kind !== 'set operation') return relabelled.sort();
    return key === 'condition' || key === 'filter'
      ? relabelled.map((term) => new Expression(term).withSidesSorted)
      : relabelled;
  };
  const keys = operator.keys.filter((key) => key !== 'alias');
  const passesOrderOn = kind === 'set operation' || (ordered && !operator.has('columns'));
  return [
    operator.name,
    labels.relations.get(relationOf(operator)),
    keys.sort().map((key) => [key, canonicalItems(key)]),
    operator.children.map((child) => canonical(child, labels, passesOrderOn)),
  ];
}

/** The names of the result's columns are the user's to see, so they are no mere labels. */
const resultNames = (root: Operator): string[] =>
  root.expressions('columns').map(({ alias, untyped }) => alias ?? untyped.bare);

/** What no relabelling changes, and is quick to compare. */
const outlineOf = ({ subtree }: Operator): string =>
  subtree
    .map((one) => [one.name, one.label('table'), one.labels('columns').length, one.labels('filter').length])
    .join();

const essenceOf = (root: Operator): string =>
  JSON.stringify([resultNames(root), canonical(root, labelsOf(root), true)]);

/**
 * Whether two plans differ at most in labels, in the order of columns that are taken by name, and in the sides of an
 * equality. The order of conditions does count: one may guard another, and the first is evaluated most.
 */
export const differOnlyCosmetically = (before: Operator, after: Operator): boolean =>
  outlineOf(before) === outlineOf(after) && essenceOf(before) === essenceOf(after);
