import { InputError } from '../../../src/base/errors.js';
import { spanIn, type Snippet, type Source } from '../../../src/base/source.js';
import type { Dialect } from '../../../src/catalog/catalog.js';
import { tokenize, withPlainSpaces } from '../../../src/sql/scanner.js';
import type { Case, CaseInput } from '../../model/case.js';
import { parseYaml, type YamlDocument } from '../yaml/parse-yaml.js';
import { validate } from '../yaml/validate.js';
import { idPart } from './case-id.js';
import { caseSchema, type WrittenCase } from './case-schema.js';
import { caseForEachSet, parametersIn } from './parameters.js';

/** The text up to its last token, without a closing semicolon. */
function oneStatement(sql: Snippet, dialect: Dialect): Snippet {
  const tokens = [...tokenize(sql.text, dialect)];
  while (tokens.at(-1)?.text === ';') tokens.pop();
  const last = tokens.at(-1);
  if (!last) throw new InputError('"sql" holds no query', spanIn(sql));
  const separator = tokens.find((token) => token.text === ';');
  if (separator) throw new InputError('a case holds one statement: make two cases', spanIn(sql, separator.start));
  return { ...sql, text: withPlainSpaces(sql.text.slice(0, last.end), dialect) };
}

function inputOf(written: WrittenCase, document: YamlDocument, dialect: Dialect): CaseInput {
  if (written.sql === undefined) {
    if (written.plan === undefined) throw new InputError('a case needs "sql" or "plan"', document.spanAt([]));
    return { kind: 'plan', document };
  }
  const extra = (['plan', 'shared'] as const).find((key) => written[key] !== undefined);
  if (extra) throw new InputError(`a case with "sql" cannot also have "${extra}"`, document.keySpanAt([extra]));
  return { kind: 'sql', sql: oneStatement(document.snippetAt(['sql']), dialect) };
}

/** `idOf` is asked only once the case is known to be well formed. */
function casesOf(document: YamlDocument, dialect: Dialect, idOf: () => string, position?: number): Case[] {
  const written = validate(caseSchema, document, 'a case');
  const { 'not-fires': notFires, ...expect } = written.expect ?? {};
  const testCase: Case = {
    id: idOf(),
    ...(position !== undefined && { unnamed: { position, stem: idOf() } }),
    skip: written.skip,
    span: document.spanAt([]),
    input: inputOf(written, document, dialect),
    expect: notFires ? { ...expect, notFires } : expect,
    parameters: written.parameters ? parametersIn(document.within(['parameters'])) : {},
    policies: written.policies,
    enable: written.enable ?? [],
    disable: written.disable ?? [],
  };
  const sets = Object.keys(written['parameter-sets'] ?? {}).map((name) => ({
    name: idPart(name, document.keySpanAt(['parameter-sets', name])),
    parameters: parametersIn(document.within(['parameter-sets', name])),
  }));
  return sets.length === 0 ? [testCase] : caseForEachSet(testCase, sets);
}

/** A map is one case, under the file's id. In a list, each case adds its name, or else its position. */
export function yamlCases(source: Source, fileId: string, dialect: Dialect): Case[] {
  const document = parseYaml(source);
  if (document.value === null) return [];
  if (!Array.isArray(document.value)) return casesOf(document, dialect, () => fileId, 1);
  return document.value.flatMap((_, index) => {
    const item = document.within([index]);
    const isNamed = item.within(['name']).value !== undefined;
    const nameOf = (): string => idPart(item.snippetAt(['name']).text, item.spanAt(['name']));
    return casesOf(item, dialect, () => `${fileId}/${isNamed ? nameOf() : index + 1}`, isNamed ? undefined : index + 1);
  });
}
