import type * as v from 'valibot';
import { EvaluationError, InputError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import type { Case } from '../../model/case.js';
import type { Counts, InputDigests } from '../../model/engine.js';
import { digestOf } from '../../suite/digest.js';
import { withCalls } from '../common/counting.js';
import { operatorRowsOf } from '../common/operator-rows.js';
import { spanAtCharacter } from '../common/rewrite.js';
import type { Supervised } from '../common/supervised.js';
import type { Program } from './program.js';
import { ask, type countsSchema } from './protocol.js';

/** What a request holds of a case. */
export type CaseBody =
  { readonly sql: Snippet; readonly writes?: boolean } | { readonly plan: unknown } | { readonly substrait: unknown };

export type AskAboutCase = <Reply>(
  request: 'plan' | 'trace' | 'run',
  schema: v.GenericSchema<unknown, Reply>,
  more?: object,
) => Promise<Reply>;

/** Asks a program about one case. What it refuses becomes an error at the place that it names. */
export function askAbout(
  program: Supervised<Program>,
  testCase: Case,
  body: CaseBody,
  rules: ReadonlySet<string>,
): AskAboutCase {
  const fields = { case: testCase.id, ...body, ...('sql' in body && { sql: body.sql.text }), rules: [...rules].sort() };
  return (request, schema, more) =>
    program.use((running) =>
      ask(running, { request, ...fields, ...more }, schema, ({ message, offset = 0 }) => {
        const span = 'sql' in body ? spanAtCharacter(body.sql, offset) : testCase.span;
        return request === 'run' ? new EvaluationError(message, span) : new InputError(message, span);
      }),
    );
}

/** A program may describe its inputs by any text. Only a digest of it is stored. */
export const digestsOf = ({ schema, data, objects, sizes }: InputDigests = {}): InputDigests => ({
  ...(schema !== undefined && { schema: digestOf(schema) }),
  ...(data !== undefined && { data: digestOf(data) }),
  ...(objects && {
    objects: Object.fromEntries(Object.entries(objects).map(([label, text]) => [label, digestOf(text)])),
  }),
  ...(sizes && { sizes }),
});

export function countsFrom({ evaluations, operators, ...work }: v.InferOutput<typeof countsSchema>): Counts {
  return withCalls({ evaluations, work, ...operatorRowsOf(operators) }, evaluations);
}
