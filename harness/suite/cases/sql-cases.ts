import { at } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import { snippetOf, spanIn, type Snippet, type Source } from '../../../src/base/source.js';
import type { Dialect } from '../../../src/catalog/catalog.js';
import type { Token } from '../../../src/sql/scanner.js';
import { scanScript, snippetOver, SQLC_HEADING } from '../../../src/sql/statements.js';
import type { Case } from '../../model/case.js';
import { idPart } from './case-id.js';
import { hugsqlAnnotationIn, hugsqlSections } from './hugsql.js';
import { caseForEachSet, parametersInComment, type ParameterSet } from './parameters.js';
import { annotationIn, type Annotation } from './pgtyped.js';

const NAME = /^--\s*name\s*:\s*/;
const PARAMETERS = /^--\s*parameters\s*:\s*(?=[[{])/;
const NAMED_PARAMETERS = /^--\s*parameters\s+(?=\[[^\]]+\]\s*:\s*[[{])/;
const SKIP = /^--\s*skip\s*:\s*/;
const CALLS = /^--\s*calls\s*:\s*(?=\d+\s*$)/;
/** sqlc writes what a query returns after its name. */
const SQLC_KIND = /\s:(?:one|many|exec\w*|batch\w*|copyfrom)$/;

function startsLine({ text }: Source, { start }: Token): boolean {
  let offset = start;
  while (text[offset - 1] === ' ' || text[offset - 1] === '\t') offset--;
  return offset === 0 || text[offset - 1] === '\n';
}

/** What follows the marker, in each comment that has it on a line of its own. */
function directives(source: Source, comments: readonly Token[], marker: RegExp): Snippet[] {
  return comments.flatMap((comment) => {
    const found = marker.exec(comment.text);
    return found && startsLine(source, comment)
      ? [snippetOf(source, comment.start + found[0].length, comment.end)]
      : [];
  });
}

const withoutQuery = (name: Snippet): InputError =>
  new InputError(`the case "${name.text.trim()}" has no query`, spanIn(name));

function nameIn(source: Source, comments: readonly Token[]): string | undefined {
  const [name, another] = directives(source, comments, NAME);
  if (name && another) throw withoutQuery(name);
  return name && idPart(name.text.trimEnd().replace(SQLC_KIND, '').trimEnd(), spanIn(name));
}

/** The text of `-- parameters [name]: values`, from its bracket on. */
function namedSet(line: Snippet): ParameterSet {
  const [head = '', name = ''] = /^\[([^\]]+)\]\s*:\s*/.exec(line.text) ?? [];
  const { offset } = spanIn(line);
  const values = snippetOf(line.source, offset + head.length, offset + line.text.length);
  return { name: idPart(name.trim(), spanIn(line)), parameters: parametersInComment(values) };
}

/** One `-- parameters:` line gives the case its values. Several, or named ones, make a case each. */
function withValues(testCase: Case, source: Source, comments: readonly Token[]): Case[] {
  const plain = directives(source, comments, PARAMETERS).map(parametersInComment);
  const named = directives(source, comments, NAMED_PARAMETERS).map(namedSet);
  const numbered = plain.length > 1 ? plain.map((parameters, index) => ({ name: String(index + 1), parameters })) : [];
  const shared = { ...testCase, parameters: plain.length === 1 ? at(plain, 0) : {} };
  return numbered.length + named.length === 0 ? [shared] : caseForEachSet(shared, [...numbered, ...named]);
}

interface Written {
  readonly sql: Snippet;
  readonly comments: readonly Token[];
  readonly annotation?: Annotation;
}

/** `section` is the part of the file to read, at the file's own offsets. */
function statementsIn(source: Source, dialect: Dialect, section = source): Written[] {
  const statements: Written[] = [];
  const trailingComments = scanScript(section, dialect, {
    statement: ({ tokens, comments }) =>
      statements.push({
        sql: snippetOver(source, tokens, dialect),
        comments,
        annotation: comments.map(annotationIn).findLast(Boolean) ?? hugsqlAnnotationIn(comments, section.text),
      }),
    wantsQueries: true,
    isHeading: (comment) => directives(source, [comment], NAME).length > 0 || annotationIn(comment) !== undefined,
  });
  const [dangling] = directives(source, trailingComments, NAME);
  if (dangling) throw withoutQuery(dangling);
  return statements;
}

/** `position` is absent for a statement that is alone in its file. */
function casesOf({ sql, comments, annotation }: Written, fileId: string, position?: number): Case[] {
  const { source } = sql;
  const ownName = nameIn(source, comments);
  const annotated = ownName === undefined && position !== undefined ? annotation?.name : undefined;
  const name = ownName ?? (annotated && idPart(annotated, spanIn(sql)));
  const id = (name ?? position) === undefined ? fileId : `${fileId}/${name ?? position}`;
  const [skip] = directives(source, comments, SKIP);
  if (skip?.text.trim() === '') throw new InputError('"skip" needs a reason', spanIn(skip));
  const [calls] = directives(source, comments, CALLS);
  const testCase: Case = {
    id,
    ...(name === undefined && { unnamed: { position: position ?? 1, stem: id } }),
    skip: skip?.text.trim() ?? annotation?.skip,
    calls: calls && Number(calls.text),
    span: spanIn(sql),
    input: { kind: 'sql', sql, shapes: annotation?.shapes },
    expect: {},
    parameters: {},
    enable: [],
    disable: [],
  };
  return withValues(testCase, source, comments);
}

/** One case a statement. A statement takes the file's own id only if it is alone there and has no `-- name:`. */
export function sqlCases(source: Source, fileId: string, dialect: Dialect): Case[] {
  const statements = (hugsqlSections(source) ?? [source]).flatMap((section) => statementsIn(source, dialect, section));
  return statements.flatMap((written, index) =>
    casesOf(written, fileId, statements.length > 1 ? index + 1 : undefined),
  );
}

/** sqlc lets one file hold both tables and queries. Only the statements under its headings are cases. */
export function sqlcCasesInSchema(source: Source, fileId: string, dialect: Dialect): Case[] {
  if (!SQLC_HEADING.test(source.text)) return [];
  return statementsIn(source, dialect)
    .filter(({ comments }) => comments.some(({ text }) => SQLC_HEADING.test(text)))
    .flatMap((written) => casesOf(written, fileId));
}
