import { isDeepStrictEqual } from 'node:util';
import { at, groupBy } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { originOf } from '../../drift/provenance.js';
import type { Golden } from '../../model/golden.js';
import { nodesOf, textOf } from '../../model/plan-tree/nodes.js';
import type { CaseResult, Report } from '../../model/report.js';
import { acceptCommand } from '../accept.js';
import { summaryOf } from '../case-text.js';
import { findingLine, hasFindings } from '../findings.js';
import { causeOf, caveatsOn, remarksOn, titlesOf } from '../names.js';
import { wordsFor } from '../verdict.js';
import type { Card, Details, Side } from './page-data.js';

type Run = Pick<Report, 'command' | 'accept'>;

export const kindOf = ({ status, drift }: CaseResult): string => (status === 'drift' && drift?.severity) || status;

/** The operators, tables and indexes of some plans. */
export function namesIn(...plans: (PlanNode | undefined)[]): string[] {
  const nodes = plans.flatMap((plan) => (plan ? nodesOf(plan) : []));
  return [...new Set(nodes.flatMap((node) => [node.operator, textOf(node, 'table'), textOf(node, 'index')]))];
}

const SIDES: Partial<Record<Report['command'], [string, string]>> = { diff: ['Old', 'New'], impact: ['Base', 'Now'] };

function sizesIn(golden: Golden | undefined): Side['sizes'] {
  const { sizes } = originOf(golden?.provenance ?? {});
  return sizes && [...sizes];
}

function sideOf(title: string, golden: Golden): Side {
  const { plan, counts, provenance } = golden;
  return { title, plan, counts: provenance.counts === 'stale' ? undefined : counts, sizes: sizesIn(golden) };
}

function sidesOf(result: CaseResult, command: Report['command']): Pick<Details, 'before' | 'after'> {
  const { integrity, expected, actual, counts, fired, steps } = result;
  if (integrity?.before) {
    const { rule, before, after } = integrity;
    return { before: { title: `Before ${rule}`, plan: before }, after: { title: `After ${rule}`, plan: after } };
  }
  if (integrity) return { after: { title: integrity.isFinal ? 'Final plan' : 'Input plan', plan: integrity.after } };
  const [then, now] = SIDES[command] ?? ['Golden', 'Now'];
  // Only planning that came to its end says which rules fired.
  const plan = actual?.plan ?? (fired && steps?.at(-1)?.plan);
  return {
    before: expected && sideOf(then, expected),
    after: { title: now, plan, counts: actual?.counts ?? counts, sizes: sizesIn(actual) },
  };
}

function detailsOf(result: CaseResult, run: Run, knownCause: string | undefined): Details {
  const { id, status, message, drift, warnings = [], steps, source } = result;
  const cause = drift && causeOf({ ...result, drift });
  return {
    message: drift && status === 'drift' ? undefined : message,
    findings: result.findings,
    reason: drift?.reason,
    cause: cause === knownCause ? undefined : cause,
    changes: drift?.changes,
    notes: [...caveatsOn(result), ...warnings],
    ...sidesOf(result, run.command),
    steps,
    source,
    accept: status === 'drift' || status === 'missing' ? acceptCommand(run, [id]) : undefined,
  };
}

function phrasesOf(result: CaseResult): string[] {
  const { id, status, message, drift, fired = {}, warnings = [], findings = [], integrity, expected, actual } = result;
  return [
    ...[id, status, message ?? [], integrity?.rule ?? []].flat(),
    ...(drift ? [drift.pattern, causeOf({ ...result, drift }), ...drift.changes] : []),
    ...(drift?.causes ?? []),
    ...findings.flatMap((finding) => ['finding', finding.kind, findingLine(finding), finding.fix ?? '']),
    ...Object.keys(fired),
    ...warnings,
    ...namesIn(expected?.plan, actual?.plan, integrity?.after, result.steps?.at(-1)?.plan),
  ];
}

/** A card for each case, and another for each variant of which anything else would be shown. */
export function cardsOf(results: readonly CaseResult[], run: Run, knownCause?: string): Card[] {
  return [...groupBy(results, ({ id }) => id).values()].flatMap((variants) => {
    const shown = variants.map((result) => detailsOf(result, run, knownCause));
    const firstAlike = (index: number): number => shown.findIndex((other) => isDeepStrictEqual(other, shown[index]));
    return [...groupBy(variants.keys(), firstAlike)].map(([first, indexes]) => {
      const [result, alike] = [at(variants, first), indexes.map((index) => at(variants, index))];
      const { status, drift, message } = result;
      const kind = kindOf(result);
      const badge = kind === status && status !== 'error' ? wordsFor(run.command)[status] : kind;
      return {
        kind,
        badge,
        title: titlesOf(alike).join(),
        gist: drift && status === 'drift' && !hasFindings(result) ? drift.changes[0] : message && summaryOf(result),
        remarks: remarksOn(alike).join(', ') || undefined,
        count: alike.length,
        phrases: [wordsFor(run.command)[status], ...alike.flatMap(phrasesOf)],
        details: shown[first],
      };
    });
  });
}
