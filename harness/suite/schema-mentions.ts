import { memoize } from '../../src/base/collections.js';
import { positionOf, spanIn, type Position, type Snippet } from '../../src/base/source.js';
import { tokenize, type Token } from '../../src/sql/scanner.js';
import { splitStatements } from '../../src/sql/statements.js';
import type { Config } from './config.js';
import { readSource } from './read-source.js';

interface Statement {
  readonly snippet: Snippet;
  readonly tokens: readonly Token[];
  /** Each token in lower case, and without its quotes. */
  readonly words: readonly string[];
}

/** What happened to a part of the schema. */
export interface SchemaEvent {
  /** Such as `index` or `column`. */
  readonly kind: string;
  /** A column's is `table.column`, or just its table's. */
  readonly name: string;
  readonly how: 'dropped' | 'added' | 'changed' | 'renamed';
}

const statementsOf = memoize((config: Config): readonly Statement[] =>
  config.schema
    .flatMap((file) => splitStatements(readSource(file, config), config.dialect))
    .filter(({ text }) => /^(?:create|alter|drop)\b/i.test(text))
    .map((snippet) => {
      const tokens = tokenize(snippet.text, config.dialect);
      return { snippet, tokens, words: tokens.map(({ text }) => text.toLowerCase().replace(/^["`]|["`]$/g, '')) };
    }),
);

/** The words after `create`, `alter` or `drop` by which a statement says that it is about such an object. */
const SUBJECTS: Readonly<Record<string, readonly string[]>> = {
  column: ['table'],
  constraint: ['table'],
  index: ['index', 'constraint'],
  function: ['function', 'macro'],
};

const FILLERS = new Set(['if', 'not', 'exists', 'only', 'concurrently', 'column']);

/** Whether the name at `place` is what the statement acts on, and not something that it refers to. */
function actsOn({ words }: Statement, place: number, { kind, how }: SchemaEvent): boolean {
  const lead =
    words.slice(0, words[place - 1] === '.' ? place - 2 : place).findLast((word) => !FILLERS.has(word)) ?? '';
  const drops = words.includes('drop') || words.includes('rename');
  if (how === 'dropped' || how === 'renamed' ? !drops : words[0] === 'drop') return false;
  const subjects = SUBJECTS[kind] ?? [kind];
  if (!words.some((word) => subjects.includes(word))) return false;
  if (kind === 'column' && words[0] === 'create')
    return words.indexOf('table') < words.indexOf('(') && (lead === '(' || lead === ',');
  if (kind === 'column') return ['add', 'alter', 'drop', 'rename', 'to', 'table'].includes(lead);
  return [...subjects, 'constraint', 'to'].includes(lead) || (lead === ',' && words[0] === 'drop');
}

/** The last place in the schema's files that does this to the object. Undefined when it was only deleted from them. */
export function whereSchemaSays(config: Config, event: SchemaEvent): Position | undefined {
  const [name, owner] = event.name.toLowerCase().split('.').reverse();
  for (const statement of statementsOf(config).toReversed()) {
    if (event.kind === 'column' && owner !== undefined && !statement.words.includes(owner)) continue;
    const token = statement.tokens.find(
      (_, place) => statement.words[place] === name && actsOn(statement, place, event),
    );
    if (token) return positionOf(spanIn(statement.snippet, token.start));
  }
  return undefined;
}
