import { partition } from '../../../src/base/collections.js';
import type { Expression } from '../../analysis/expression.js';
import type { Operator } from '../../analysis/operator.js';
import { heightOf, sourceSet, type Height } from '../../analysis/sources.js';
import { rewording, shorten, someOf } from '../../model/wording.js';
import { pairUp } from '../pairing.js';
import type { Change } from './change.js';

export const CONDITION_KEYS = ['condition', 'join-filter', 'lookup', 'filter'];

interface Condition extends Height {
  readonly term: Expression;
  readonly role: 'filter' | 'join condition';
  /** What it is tested on. It has not moved for as long as that stays the same, whatever happens further down. */
  readonly place: string;
}

function conditionsAt(operator: Operator, key: string): Condition[] {
  const { level, above } = heightOf(operator);
  return operator.expressions(key).map((term) => {
    // An index lookup by another table's column is how a nested loop joins.
    const joins = operator.kind === 'join' || (key === 'lookup' && term.outline.includes('_ = _'));
    // A join or scan applies its condition before a filter above it would.
    const isBuiltIn = joins || operator.kind === 'scan' || operator.has('index');
    const place = [isBuiltIn, above?.kind, above && sourceSet(above)].join();
    return { term, above, place, role: joins ? 'join condition' : 'filter', level: isBuiltIn ? level - 0.5 : level };
  });
}

const conditionsIn = (root: Operator): Condition[] =>
  root.subtree.flatMap((operator) => CONDITION_KEYS.flatMap((key) => conditionsAt(operator, key)));

const nameOf = ({ role, term: { names, bare } }: Condition): string =>
  names.length > 0 ? `${role} on ${someOf(names)}` : `${role} ${shorten(bare, 40)}`;

function destinationOf(before: Condition, after: Condition): string {
  if (after.role === 'join condition') return 'into the join';
  if (after.level > before.level) return after.above ? `above the ${after.above.kind}` : 'out of the scan';
  return before.above ? `below the ${before.above.kind}` : 'into the scan';
}

const stays = (before: Condition, after: Condition): boolean =>
  before.level === after.level || before.place === after.place;

function moveOf(before: Condition, after: Condition): Change[] {
  const inJoins = before.role === 'join condition' && after.role === 'join condition';
  if (inJoins || stays(before, after)) return [];
  const text = `${nameOf(before)} moved ${destinationOf(before, after)}`;
  return [{ subject: 'filter place', direction: after.level > before.level ? 'worse' : 'better', text }];
}

const changed = (text: string): Change => ({ subject: 'conditions', text });

function unpaired(conditions: readonly Condition[], verb: string, otherSide: readonly Condition[]): Change[] {
  const known = new Set(otherSide.map(({ term }) => term.bare));
  const [copies, originals] = partition(conditions, ({ term }) => known.has(term.bare));
  return [
    ...originals.map(({ role, term }) => changed(`${role} ${verb}: ${shorten(term.bare, 80)}`)),
    ...copies.map((copy) => changed(`a copy of the ${nameOf(copy)} was ${verb}`)),
  ];
}

/** Each key is tried first among conditions that stayed at their level, so that copies do not seem to swap places. */
const stayingFirst = (keyOf: (condition: Condition) => string | undefined): (typeof keyOf)[] => [
  (condition) => keyOf(condition)?.concat(`@${condition.level}`),
  keyOf,
];

export function conditionChanges(before: Operator, after: Operator): Change[] {
  const [old, now] = [conditionsIn(before), conditionsIn(after)];
  const kept = pairUp(
    old,
    now,
    (condition) => `${condition.term.text}@${condition.level}`,
    ...stayingFirst(({ term }) => term.unordered),
  );
  const { pairs, removed, added } = pairUp(
    kept.removed,
    kept.added,
    ...stayingFirst(({ term }) => term.names.toSorted().join()),
    ...stayingFirst(({ term }) => (term.hasLiteral ? term.outline : undefined)),
  );
  const rewritten = pairs.filter(([was, is]) => stays(was, is) || was.term.outline !== is.term.outline);
  return [
    ...[...kept.pairs, ...pairs].flatMap((pair) => moveOf(...pair)),
    ...rewritten.map(([was, is]) => changed(`${was.role} changed: ${rewording(was.term.bare, is.term.bare)}`)),
    ...unpaired(removed, 'removed', now),
    ...unpaired(added, 'added', old),
  ];
}
