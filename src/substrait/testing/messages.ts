import { db } from '../../builder/testing/sample.js';
import { importSubstrait } from '../import.js';

// Substrait as other producers write it: upper-case names, URIs, and defaults left out.

export function imported(plan: unknown, catalog = db.catalog) {
  return importSubstrait(
    { path: 'plan.json', text: typeof plan === 'string' ? plan : JSON.stringify(plan, null, 1) },
    catalog,
  );
}

const FUNCTIONS = [
  'equal',
  'gt',
  'sum',
  'avg',
  'count',
  'between',
  'nullif',
  'concat',
  'like',
  'extract',
  'add',
  'rank',
  'UDF',
  'median',
];

export const planOf = (input: unknown, ...subtrees: unknown[]) => ({
  extensionUris: [{ extensionUriAnchor: 1, uri: '/functions.yaml' }],
  extensions: FUNCTIONS.map((name, functionAnchor) => ({
    extensionFunction: { extensionUriReference: 1, functionAnchor, name: `${name}:any` },
  })),
  relations: [...subtrees.map((rel) => ({ rel })), { root: { input } }],
});

export const I32 = { i32: { nullability: 'NULLABILITY_NULLABLE' } };

export const read = (table: string, names: string[], more = {}) => ({
  read: {
    baseSchema: { names, struct: { types: names.map(() => I32) } },
    namedTable: { names: table.split('.') },
    ...more,
  },
});

export const T = read('T', ['ID', 'A', 'B']);
export const U = read('U', ['ID', 'A', 'C']);

export const field = (position: number, root: object = { rootReference: {} }) => ({
  selection: { directReference: { structField: position === 0 ? {} : { field: position } }, ...root },
});

export const int = (i32: number) => ({ literal: { i32 } });
export const chars = (fixedChar: string) => ({ literal: { fixedChar } });
export const emit = (...outputMapping: number[]) => ({ common: { emit: { outputMapping } } });

/** A string is an enumeration argument. */
export const invoke = (name: string, args: unknown[], more = {}) => ({
  functionReference: FUNCTIONS.indexOf(name),
  arguments: args.map((value) => (typeof value === 'string' ? { enum: value } : { value })),
  ...more,
});

export const call = (name: string, args: unknown[], more = {}) => ({ scalarFunction: invoke(name, args, more) });

/** One row of these expressions. */
export const select = (...expressions: unknown[]) => ({
  project: { input: { read: { baseSchema: {}, virtualTable: { expressions: [{}] } } }, expressions },
});
