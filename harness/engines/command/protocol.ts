import * as v from 'valibot';
import type { PlanlockError } from '../../../src/base/errors.js';
import type { StatedNode } from '../../model/engine.js';
import type { Program } from './program.js';

/** docs/engines/command.md describes this version. A reply may hold more than is read here. */
export const PROTOCOL_VERSION = 1;

const name = v.pipe(v.string(), v.nonEmpty());
const amount = v.pipe(v.number(), v.finite(), v.minValue(0));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const scalar = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));

const reference = v.object({ id: scalar, name: v.optional(v.string()), nullable: v.optional(v.boolean()) });
const column = v.object({ ...reference.entries, name: v.string(), type: v.optional(v.string()) });

const planNode: v.GenericSchema<unknown, StatedNode> = v.object({
  operator: name,
  attributes: v.optional(v.record(v.string(), v.union([scalar, v.array(scalar)])), {}),
  estimates: v.optional(v.object({ rows: v.optional(amount), cost: v.optional(amount) })),
  output: v.optional(v.array(column)),
  references: v.optional(v.array(reference)),
  children: v.optional(v.array(v.lazy(() => planNode)), []),
});

const rule = v.object({
  name,
  description: v.optional(v.string(), ''),
  state: v.optional(v.picklist(['required', 'default', 'opt-in']), 'default'),
});

export const startReply = v.object({
  version: name,
  rules: v.optional(v.array(rule), []),
  tables: v.optional(v.array(name)),
  accepts: v.optional(v.array(v.picklist(['sql', 'plan', 'substrait'])), ['sql']),
  runs: v.optional(v.boolean(), false),
  traces: v.optional(v.boolean(), false),
  plansWrites: v.optional(v.boolean(), false),
});

export const planReply = v.object({
  plan: planNode,
  fired: v.optional(v.record(v.string(), count)),
  warnings: v.optional(v.array(v.string()), []),
  times: v.optional(v.record(v.string(), amount)),
  inputs: v.optional(
    v.object({
      schema: v.optional(v.string()),
      data: v.optional(v.string()),
      objects: v.optional(v.record(v.string(), v.string())),
      sizes: v.optional(v.record(v.string(), amount)),
    }),
  ),
});

export const traceReply = v.object({
  input: planNode,
  steps: v.array(v.object({ rule: name, batch: v.optional(v.string(), 'main'), plan: v.nullish(planNode) })),
});

export const countsSchema = v.object({
  evaluations: v.optional(v.record(v.string(), count), {}),
  rowsScanned: count,
  rowsProduced: count,
  rowsExamined: v.optional(count),
  pairsCompared: v.optional(count),
  rowsBuffered: v.optional(count),
  callCost: v.optional(amount),
  operators: v.optional(v.array(v.object({ operator: name, table: v.optional(name), rows: count })), []),
});

export const runReply = v.object({
  columns: v.array(v.string()),
  rows: v.array(v.array(v.nullable(scalar))),
  counts: v.optional(countsSchema),
});

const errorReply = v.object({ error: v.object({ message: v.string(), offset: v.optional(count) }) });

export type Greeting = v.InferOutput<typeof startReply>;
export type Refusal = v.InferOutput<typeof errorReply>['error'];

/** Sends a request and checks the reply. `failure` makes the error for a request that the program refuses. */
export async function ask<Reply>(
  program: Program,
  request: { readonly request: string; readonly [field: string]: unknown },
  schema: v.GenericSchema<unknown, Reply>,
  failure: (refusal: Refusal) => PlanlockError,
): Promise<Reply> {
  const reply = await program.request(request);
  const read = <T>(expected: v.GenericSchema<unknown, T>): T => {
    const parsed = v.safeParse(expected, reply, { abortEarly: true });
    if (parsed.success) return parsed.output;
    const [issue] = parsed.issues;
    throw program.brokeProtocol(
      `in its reply to "${request.request}", at ${v.getDotPath(issue) ?? 'the top'}: ${issue.message}`,
    );
  };
  if (typeof reply === 'object' && reply && 'error' in reply && reply.error !== null)
    throw failure(read(errorReply).error);
  return read(schema);
}
