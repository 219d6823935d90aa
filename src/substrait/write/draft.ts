import type { Id } from '../../plan/ids.js';
import type { Plan } from '../../plan/operators.js';
import { schemaOf } from '../../plan/schema.js';
import { positionsOf, type WriteContext } from './context.js';
import { cannotExport, type Message } from './declarations.js';
import { ExpressionWriter } from './expressions.js';

/** A relation whose `common` is still to be written. */
export interface Draft {
  readonly type: string;
  readonly body: Message;
  /** What it returns without an `emit`. A field that is no column of ours is undefined. */
  readonly direct: readonly (Id | undefined)[];
  /** What wrote its expressions, whose subqueries may have asked for an anchor. */
  readonly writer?: ExpressionWriter;
  readonly hint?: { readonly alias?: string; readonly outputNames?: readonly string[] };
}

export const idsOf = (columns: readonly { readonly id: Id }[]): Id[] => columns.map(({ id }) => id);

export interface WrittenInput {
  readonly input: Message;
  readonly fields: readonly Id[];
  readonly writer: ExpressionWriter;
}

export function writeInput(plan: Plan, context: WriteContext): WrittenInput {
  const fields = idsOf(schemaOf(plan));
  return { input: context.relation(plan, fields), fields, writer: new ExpressionWriter(context, fields) };
}

export function mappingOf(direct: Draft['direct'], ids: readonly Id[]): number[] {
  const positions = positionsOf(direct);
  return ids.map((id) => positions.get(id) ?? cannotExport('it reads a column that is not in scope'));
}

export const keepsAll = (mapping: readonly number[], width: number): boolean =>
  mapping.length === width && mapping.every((field, position) => field === position);

/** The relation, returning these columns in this order, or else all that it has. */
export function emit({ type, body, direct, writer, hint }: Draft, ids?: readonly Id[]): Message {
  const outputMapping = ids && mappingOf(direct, ids);
  const common = {
    ...(!outputMapping || keepsAll(outputMapping, direct.length) ? { direct: {} } : { emit: { outputMapping } }),
    ...(hint && { hint }),
    ...(writer?.record.anchor && { relAnchor: writer.record.anchor }),
  };
  return { [type]: { common, ...body } };
}
