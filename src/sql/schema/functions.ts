import { sameType } from '../../plan/types.js';
import type { Cursor } from './cursor.js';
import { quotedBody, soleExpression } from './function-body.js';
import { readType } from './read-type.js';
import type { FunctionDraft, FunctionParameter, SchemaDraft } from './schema-draft.js';

interface WrittenParameter extends FunctionParameter {
  readonly mode?: string;
}

const AFTER_TYPE = [',', ')', 'default', '=', 'character set', 'charset', 'collate', 'comment', '% type'];

function readParameter(cursor: Cursor, schema: SchemaDraft): WrittenParameter {
  const mode = cursor.accept('inout', 'in out', 'in', 'out', 'variadic');
  const start = cursor.position;
  let name = '';
  let { type } = readType(cursor, schema);
  if (!AFTER_TYPE.some((phrase) => cursor.sees(phrase))) {
    cursor.position = start;
    name = cursor.identifier();
    ({ type } = readType(cursor, schema));
  }
  const fallback = cursor.accept('default', '=') && cursor.snippetTo(',', ')', 'comment');
  cursor.skipTo(',', ')');
  return { mode, name, type, fallback };
}

const readParameters = (cursor: Cursor, schema: SchemaDraft): WrittenParameter[] =>
  cursor.group(() => readParameter(cursor, schema));

const inputsOf = (parameters: readonly WrittenParameter[]): FunctionParameter[] =>
  parameters.filter(({ mode }) => mode !== 'out');

function takes({ parameters }: FunctionDraft, others: readonly FunctionParameter[]): boolean {
  const matches = ({ type }: FunctionParameter, index: number): boolean => sameType(type, others[index]?.type ?? type);
  return parameters.length === others.length && parameters.every(matches);
}

function readCost(cursor: Cursor): number {
  if (cursor.peek()?.kind !== 'number') throw cursor.unexpected('a number');
  return Number(cursor.next().text);
}

function readTrait(cursor: Cursor, draft: FunctionDraft): void {
  const volatility = cursor.accept('immutable', 'stable', 'volatile');
  if (volatility) draft.volatility = volatility;
  else if (cursor.accept('not deterministic')) draft.volatility = 'volatile';
  else if (cursor.accept('deterministic')) draft.volatility = 'immutable';
  else if (cursor.accept('strict', 'returns null on null input')) draft.strict = true;
  else if (cursor.accept('called on null input')) draft.strict = false;
  else if (cursor.accept('cost')) draft.cost = readCost(cursor);
  else if (cursor.sees('create')) throw cursor.unexpected('";"');
  else cursor.skip();
}

function readDefinition(cursor: Cursor, schema: SchemaDraft, draft: FunctionDraft): void {
  let language = 'sql';
  while (!cursor.done) {
    if (cursor.sees('return') || cursor.sees('begin')) {
      draft.body = soleExpression(cursor.snippetTo(), cursor.dialect);
    } else if (cursor.accept('as')) {
      draft.body = soleExpression(quotedBody(cursor.source, cursor.next()), cursor.dialect);
    } else if (cursor.accept('language')) {
      language = cursor.next().text.toLowerCase().replace(/['"]/g, '');
    } else if (cursor.accept('returns setof', 'returns table')) {
      draft.returns = undefined;
    } else if (!cursor.sees('returns null') && cursor.accept('returns')) {
      draft.returns = readType(cursor, schema).type;
    } else {
      readTrait(cursor, draft);
    }
  }
  if (language !== 'sql' && language !== 'plpgsql') draft.body = undefined;
}

function register(schema: SchemaDraft, draft: FunctionDraft): void {
  const others = (schema.functions.get(draft.name) ?? []).filter((other) => !takes(other, draft.parameters));
  schema.functions.set(draft.name, [...others, draft]);
}

function unregister(schema: SchemaDraft, draft: FunctionDraft): void {
  schema.functions.set(draft.name, schema.functions.get(draft.name)?.filter((other) => other !== draft) ?? []);
}

export function createFunction(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('if not exists');
  const span = cursor.span();
  const name = schema.newName(cursor.qualifiedName());
  // Spark's `CREATE FUNCTION f AS 'a.Class'` has no signature by which a query could call it.
  if (cursor.sees('as')) return;
  const written = readParameters(cursor, schema);
  const outputs = written.filter(({ mode }) => mode?.endsWith('out'));
  const returns = outputs.length === 1 ? outputs[0]?.type : undefined;
  const draft: FunctionDraft = {
    name,
    span,
    parameters: inputsOf(written),
    returns,
    volatility: 'volatile',
    strict: false,
  };
  readDefinition(cursor, schema, draft);
  register(schema, draft);
}

/** Without a list of parameters, a name means all its overloads. */
function readOverloads(cursor: Cursor, schema: SchemaDraft): FunctionDraft[] {
  const overloads = schema.find(schema.functions, cursor.qualifiedName()) ?? [];
  if (!cursor.sees('(')) return overloads;
  const parameters = inputsOf(readParameters(cursor, schema));
  return overloads.filter((draft) => takes(draft, parameters));
}

export function alterFunction(cursor: Cursor, schema: SchemaDraft): void {
  const [draft] = readOverloads(cursor, schema);
  if (!draft || cursor.sees('owner')) return;
  const move = cursor.accept('rename to', 'set schema');
  if (!move) {
    while (!cursor.done) readTrait(cursor, draft);
    return;
  }
  const word = cursor.identifier();
  const bareName = draft.name.slice(draft.name.lastIndexOf('.') + 1);
  unregister(schema, draft);
  draft.name = move === 'rename to' ? draft.name.slice(0, -bareName.length) + word : schema.nameIn(word, bareName);
  register(schema, draft);
}

export function dropFunctions(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('if exists');
  for (const draft of cursor.list(() => readOverloads(cursor, schema)).flat()) unregister(schema, draft);
}
