import { InputError, PlanlockError } from '../../../src/base/errors.js';
import { spanIn, type Snippet } from '../../../src/base/source.js';
import type { Case, ParameterValue } from '../../model/case.js';
import { parseYaml, type YamlDocument } from '../yaml/parse-yaml.js';
import { validate } from '../yaml/validate.js';
import { parametersSchema } from './case-schema.js';

const EXACT_DIGITS = 15;

/** A number too long for a float stays text, which the query then casts. */
function valueIn(document: YamlDocument): ParameterValue {
  const { value } = document;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') {
    const digits = document.snippetAt([]).text;
    return digits.replace(/\D/g, '').length > EXACT_DIGITS ? digits : value;
  }
  if (Array.isArray(value)) return value.map((_, index) => valueIn(document.within([index])));
  return value ? Object.fromEntries(Object.keys(value).map((key) => [key, valueIn(document.within([key]))])) : null;
}

/** A list counts from 1. */
export function parametersIn(document: YamlDocument): Case['parameters'] {
  const written = validate(parametersSchema, document, 'the parameters');
  const nameOf = (key: string): string =>
    Array.isArray(written) ? String(Number(key) + 1) : key.replace(/^[$:@]/, '');
  return Object.fromEntries(Object.keys(written).map((key) => [nameOf(key), valueIn(document.within([key]))]));
}

/** The map or list that follows `-- parameters:` in a SQL file. */
export function parametersInComment(snippet: Snippet): Case['parameters'] {
  try {
    return parametersIn(parseYaml({ path: snippet.source.path, text: snippet.text }));
  } catch (error) {
    if (!(error instanceof PlanlockError)) throw error;
    throw new InputError(error.message, spanIn(snippet, error.span?.offset));
  }
}

export interface ParameterSet {
  readonly name: string;
  readonly parameters: Case['parameters'];
}

/** A case for each set of values, under the set's name. */
export function caseForEachSet(testCase: Case, sets: readonly ParameterSet[]): Case[] {
  return sets.map(({ name, parameters }) => ({
    ...testCase,
    id: `${testCase.id}/${name}`,
    parameters: { ...testCase.parameters, ...parameters },
  }));
}
