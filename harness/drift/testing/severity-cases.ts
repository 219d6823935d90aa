import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Severity } from '../../model/drift.js';
import type { Golden } from '../../model/golden.js';
import { explainDrift } from '../explain-drift.js';
import { countsOf, goldenOf } from './plans.js';

export interface SeverityCase extends Partial<Record<'regressed' | 'changed', string>> {
  readonly before: string;
  readonly after: string;
  readonly sizes?: Readonly<Record<string, number>>;
  readonly assumed?: boolean;
  readonly cause?: 'query' | 'schema' | 'engine';
  readonly calls?: readonly [number, number];
}

export const severityCasesIn = (file: string | URL): [string, SeverityCase][] =>
  Object.entries(parse(readFileSync(file, 'utf8')) as Record<string, SeverityCase>);

function sideOf({ before, after, sizes, assumed, cause, calls }: SeverityCase, side: 0 | 1): Golden {
  const provenance = {
    ...(cause && { [cause]: String(15 + side) }),
    ...(sizes && {
      sizes: Object.entries(sizes)
        .map((entry) => entry.join(':'))
        .join(),
    }),
    ...(assumed && { assumed: 'yes' }),
  };
  return goldenOf(side === 0 ? before : after, calls && countsOf({ f: calls[side] }), provenance);
}

/** What is wrong with the verdicts on a pair, if anything is. */
export async function misjudged(pair: SeverityCase): Promise<string | undefined> {
  const [before, after] = [sideOf(pair, 0), sideOf(pair, 1)];
  const forth = await explainDrift(before, after, { tolerance: 0.2 });
  const back = await explainDrift(after, before, { tolerance: 0.2 });
  const wanted: Severity[] = pair.regressed ? ['regressed', 'improved'] : ['changed', 'changed'];
  const isRight =
    forth.severity === wanted[0] &&
    back.severity === wanted[1] &&
    forth.reason.includes(pair.regressed ?? pair.changed ?? '');
  return isRight ? undefined : `${forth.severity} (${forth.reason}), and going back ${back.severity}`;
}
