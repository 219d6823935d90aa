import { memoize } from '../../src/base/collections.js';
import { namesMatch } from '../model/plan-tree/nodes.js';
import type { Expression } from './expression.js';
import type { Operator } from './operator.js';
import { definitionOf } from './read-plan.js';

/** How a scan finds its rows, from the most work to the least. A walk reads an index from one end, with no lookup. */
export const ACCESS_PATHS = ['full-scan', 'index-walk', 'range-lookup', 'equality-lookup'] as const;

export type AccessPath = (typeof ACCESS_PATHS)[number];

export interface Scan {
  /** What a report calls the thing that it reads. */
  readonly name: string;
  readonly access: AccessPath;
  readonly indexes: readonly string[];
  /** The terms that narrow what is read. */
  readonly lookup: readonly Expression[];
  /** The terms that are tested on each row that is read. */
  readonly filter: readonly Expression[];
  /** The columns that the lookup is by. */
  readonly lookedUp: readonly string[];
  /** The columns by which whole files or partitions are skipped, each as often as a term names it. */
  readonly prunedBy: readonly string[];
  /** How many files are read, and how many there are. Absent when none is skipped, or the plan does not say. */
  readonly files?: { readonly read: number; readonly total: number };
}

/** A bitmap scan has its indexes and lookups in the operators below it. */
const withHelpers = (scan: Operator): Operator[] => [
  scan,
  ...scan.inputs.flatMap((input) => (input.kind === 'scan' ? [] : withHelpers(input))),
];

function accessBy(lookup: readonly Expression[], seeks: boolean): AccessPath {
  if (lookup.length > 0) return lookup.every(({ isEquality }) => isEquality) ? 'equality-lookup' : 'range-lookup';
  return seeks ? 'index-walk' : 'full-scan';
}

/** The columns in a term that belong to the scanned table, and whether it also holds another table's. */
export function columnsOfTerm({ columns }: Expression, scan: Operator): { own: string[]; joins: boolean } {
  const alias = scan.label('alias') || scan.label('table').replace(/^.*\./s, '');
  // Above the partitions of a table, a column goes by the name of the whole, which each has with a number.
  const whole = scan.has('part-of') ? alias.replace(/_\d+$/, '') : alias;
  const own = columns
    .filter(({ relation = alias }) => relation === alias || relation === whole)
    .map(({ name }) => name);
  return { own, joins: own.length < columns.length };
}

function filesOf(scan: Operator): Scan['files'] {
  const counted = /(\d+)(?:\/| out of )(\d+)/.exec(
    scan.label('scanning-files') || scan.label('selected-buckets-count'),
  );
  const [read = scan.number('files-read'), total = scan.number('files-total')] = counted?.slice(1).map(Number) ?? [];
  return read !== undefined && total !== undefined ? { read, total } : undefined;
}

export const scanOf = memoize((scan: Operator): Scan => {
  const indexes = withHelpers(scan).flatMap((helper) => helper.labels('index'));
  const lookup = withHelpers(scan).flatMap((helper) => helper.expressions('lookup'));
  // Spark adds a test for NULL to whatever else it knows of a column.
  const pruning = scan
    .expressions('partitions', 'file-filter', 'file-filters')
    .filter(({ calls }) => calls[0]?.name !== 'isnotnull');
  return {
    name: scan.label('table') || (scan.labels('files').length === 1 ? scan.label('files') : scan.name),
    access: scan.stated('access', ACCESS_PATHS) ?? accessBy(lookup, indexes.length > 0 || scan.role.seeks === true),
    indexes,
    lookup,
    filter: scan.expressions('filter'),
    lookedUp: [...new Set(lookup.flatMap((term) => columnsOfTerm(term, scan).own))],
    prunedBy: pruning.flatMap(({ names }) => names),
    files: filesOf(scan),
  };
});

/** Whether a scan is told what to look up by another table's row. */
export const isJoinLookup = (scan: Operator): boolean =>
  scanOf(scan).lookup.some((term) => columnsOfTerm(term, scan).joins);

/** The table that a partition is part of, or else the scan's own. */
export const wholeTableOf = (scan: Operator): string => scan.labels('part-of').at(-1) ?? scanOf(scan).name;

/** A scan of a partition also reads the tables that it is part of. */
export const scansTable = (scan: Operator, table: string): boolean =>
  [...scan.labels('table'), ...scan.labels('part-of')].some((actual) => namesMatch(table, actual));

/** The scans that feed an operator, through shared subplans too. A scan feeds only itself. */
export function scansFeeding(operator: Operator): Operator[] {
  if (operator.kind === 'scan') return [operator];
  const below = new Set(operator.subtree);
  for (const reader of below) for (const inner of definitionOf(reader)?.subtree ?? []) below.add(inner);
  return [...below].filter(({ kind }) => kind === 'scan');
}
