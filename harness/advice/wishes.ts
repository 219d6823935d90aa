import type { Expression } from '../analysis/expression.js';
import type { Operator } from '../analysis/operator.js';
import type { PlanAnalysis } from '../analysis/plan-analysis.js';
import { scanOf, wholeTableOf } from '../analysis/scans.js';
import { isOwn, joinTermsOf, ownTermsOf, testOf, wantedOrder } from '../analysis/terms.js';
import { wastesIn } from '../analysis/waste.js';
import type { IndexWish } from '../model/advisor.js';

const RANGE = /^[<>]=?$/;
const SEARCH = /^(?:~~?\*?|\^@|%|@>|<@|&&|@@|\?[|&]?)$/;

/** A flag, a test for NULL, or a list of statuses. A literal that is one of the case's values is no constant. */
function isConstant(term: Expression, scan: Operator, hasValues: boolean): boolean {
  if (!isOwn(term, scan) || term.calls.length > 0 || term.disjuncts.length > 1) return false;
  return !term.hasLiteral || (!hasValues && /^(?:= ANY|<> ALL|<>)$/.test(term.comparison?.operator ?? ''));
}

function wishOf(scan: Operator, terms: readonly Expression[], plan: PlanAnalysis, hasValues: boolean): IndexWish {
  const constants = terms.filter((term) => isConstant(term, scan, hasValues));
  const tests = terms.filter((term) => !constants.includes(term)).flatMap((term) => testOf(term, scan) ?? []);
  const subjects = (operators: RegExp): string[] => [
    ...new Set(
      tests
        .filter(({ operator }) => operators.test(operator))
        // What varies comes first, as other queries are likelier to share it.
        .sort(
          (a, b) =>
            Number(b.value.hasParameter || !b.value.hasLiteral) - Number(a.value.hasParameter || !a.value.hasLiteral),
        )
        .flatMap(({ subject }) => (subject.text.startsWith('ROW(') ? subject.names : subject.bare)),
    ),
  ];
  return {
    table: wholeTableOf(scan),
    equalities: subjects(/^=$/),
    lists: subjects(/^= ANY$/),
    ranges: subjects(RANGE),
    order: wantedOrder(scan, plan).map(([key, direction]) => key.bare + direction),
    orderedBy: plan.demandOn(scan).stops && scanOf(scan).access !== 'equality-lookup' ? scan.label('index') : undefined,
    searches: tests
      .filter(({ operator }) => SEARCH.test(operator))
      .map(({ subject, operator, value }) => ({ subject: subject.bare, operator, value: value.text })),
    constants: constants.map(({ bare }) => bare),
  };
}

/** One for the scan's own conditions, one with those of the join above it, and one for each branch of an OR. */
export function wishesOf(scan: Operator, plan: PlanAnalysis, hasValues: boolean): IndexWish[] {
  const own = ownTermsOf(scan);
  const joined = [...joinTermsOf(scan), ...own];
  const isForJoin = wastesIn(plan).some((waste) => waste.scan === scan && waste.join);
  const branches = own.flatMap(({ disjuncts }) => (disjuncts.length > 1 ? disjuncts : []));
  const plain = own.filter(({ disjuncts }) => disjuncts.length === 1);
  const sets = [
    ...(isForJoin ? [joined, own] : [own, joined]),
    ...branches.map(({ conjuncts }) => [...conjuncts, ...plain]),
  ];
  return sets.map((terms) => wishOf(scan, terms, plan, hasValues));
}
