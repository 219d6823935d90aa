import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

export interface Statement {
  readonly sql: string;
  readonly values?: readonly (string | number)[];
  readonly edits?: readonly (readonly [old: string, now: string])[];
}

interface Application {
  readonly schema: string;
  readonly rows: string;
  readonly indexes: Readonly<Record<string, string>>;
  readonly added: readonly string[];
  readonly switches: readonly string[];
  readonly queries: Readonly<Record<string, Statement>>;
}

export interface Change {
  readonly name: string;
  readonly migration?: string;
  readonly disable?: string;
  /** The new text of the queries that it edits. */
  readonly edited?: Readonly<Record<string, string>>;
}

export const APP = parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Application;

export const INDEXES = Object.entries(APP.indexes)
  .map(([name, definition]) => `create index ${name} on ${definition};`)
  .join('\n');

function changesToIndex(name: string, definition: string): Change[] {
  const drop = `drop index ${name};`;
  const [keys, first, second] = /\((\w+), (\w+)\)/.exec(definition) ?? [];
  const remade = (verb: string, list: string): Change[] =>
    keys
      ? [{ name: `${verb} ${name}`, migration: `${drop} create index ${name} on ${definition.replace(keys, list)};` }]
      : [];
  return [
    { name: `drop ${name}`, migration: drop },
    ...remade('reverse', `(${second}, ${first})`),
    ...remade('shorten', `(${first})`),
  ];
}

/** The n-th edits of all queries are one change, since they do not touch each other. */
function editsAt(place: number): Change {
  const edited = Object.entries(APP.queries).flatMap(([name, { sql, edits = [] }]) => {
    const [old, now] = edits[place] ?? [];
    return old === undefined ? [] : [[name, sql.replace(old, () => now ?? '')] as const];
  });
  return { name: `edit ${place + 1}`, edited: Object.fromEntries(edited) };
}

const MOST_EDITS = Math.max(...Object.values(APP.queries).map(({ edits = [] }) => edits.length));

export const CHANGES: readonly Change[] = [
  ...Object.entries(APP.indexes).flatMap((index) => changesToIndex(...index)),
  ...APP.added.map((index) => ({ name: `add ${index}`, migration: `create index added on ${index};` })),
  ...APP.switches.map((disable) => ({ name: `disable ${disable}`, disable })),
  ...Array.from({ length: MOST_EDITS }, (_, place) => editsAt(place)),
];
