// A case's text and trace in a JSON report. Only `merge` reads them, and written out they would dwarf all else.
import { deflateSync, inflateSync } from 'node:zlib';
import * as v from 'valibot';
import { InputError } from '../../src/base/errors.js';
import type { PlanNode } from '../../src/base/tree.js';
import type { CaseResult } from '../model/report.js';
import { pack, unpack } from './html/pack.js';

type History = Pick<CaseResult, 'source' | 'steps'>;

const MOST_BYTES = 256 * 2 ** 20;

const planSchema: v.GenericSchema<PlanNode> = v.object({
  operator: v.string(),
  attributes: v.record(v.string(), v.union([v.string(), v.array(v.string())])),
  estimates: v.optional(v.object({ rows: v.optional(v.number()), cost: v.optional(v.number()) })),
  children: v.array(v.lazy(() => planSchema)),
});

const historySchema = v.object({
  source: v.optional(v.string()),
  steps: v.optional(
    v.array(v.object({ rule: v.string(), batch: v.string(), plan: planSchema, fault: v.optional(v.string()) })),
  ),
});

export function packHistory({ source, steps }: History): string | undefined {
  if (source === undefined && !steps) return undefined;
  return deflateSync(pack([{ source, steps }])).toString('base64');
}

export function unpackHistory(packed: string): History {
  try {
    const [history] = unpack(inflateSync(Buffer.from(packed, 'base64'), { maxOutputLength: MOST_BYTES }).toString());
    v.assert(historySchema, history);
    return { source: history.source, steps: history.steps };
  } catch {
    throw new InputError(`a case's "history" is damaged, or unpacks to more than ${MOST_BYTES / 2 ** 20} MB`);
  }
}
