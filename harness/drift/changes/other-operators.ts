import { at, groupBy } from '../../../src/base/collections.js';
import type { Expression } from '../../analysis/expression.js';
import type { Operator } from '../../analysis/operator.js';
import { sourceSet } from '../../analysis/sources.js';
import type { OperatorKind } from '../../model/conventions/conventions.js';
import { plural, rewording, shorten, someOf } from '../../model/wording.js';
import { align } from '../align.js';
import { pairUp } from '../pairing.js';
import type { Change, Subject } from './change.js';
import { CONDITION_KEYS } from './conditions.js';

/** Which differences to put into words. */
interface Lens {
  showsOperator(node: Operator): boolean;
  showsAttribute(node: Operator, key: string): boolean;
  spell(item: Expression): string;
}

const DESCRIBED_KINDS: ReadonlySet<OperatorKind> = new Set(['scan', 'reader', 'subquery', 'join', 'filter']);
const DESCRIBED_KEYS = new Set([...CONDITION_KEYS, 'type', 'index', 'alias', 'defines', 'reads', 'subplan']);

const UNDESCRIBED: Lens = {
  showsOperator: (node) => !DESCRIBED_KINDS.has(node.kind) && !(node.has('defines') || node.has('index')),
  showsAttribute: (node, key) => !DESCRIBED_KEYS.has(key) && !(key === 'columns' && DESCRIBED_KINDS.has(node.kind)),
  spell: ({ bare }) => bare,
};

const EVERYTHING: Lens = { showsOperator: () => true, showsAttribute: () => true, spell: ({ text }) => text };

function describeItems(
  before: readonly Expression[],
  after: readonly Expression[],
  { spell }: Lens,
): string | undefined {
  if (before.length === after.length && before.every(({ text }, index) => text === after[index]?.text))
    return undefined;
  const listed = (items: readonly Expression[]): string =>
    someOf(items.map(({ untyped }) => shorten(spell(untyped), 40)));
  const { added, removed } = pairUp(before, after, spell);
  if (added.length > 0 && removed.length > 0)
    return `changed: ${rewording(removed.map(spell).join(', '), added.map(spell).join(', '))}`;
  if (added.length > 0) return `gained ${listed(added)}`;
  if (removed.length > 0) return `lost ${listed(removed)}`;
  return before.map(spell).join() !== after.map(spell).join() ? 'changed order' : undefined;
}

function attributeChanges(before: Operator, after: Operator, lens: Lens, isRoot: boolean): Change[] {
  const keys = [...new Set([...before.keys, ...after.keys])];
  return keys
    .filter((key) => lens.showsAttribute(after, key) && !(isRoot && (key === 'columns' || key === 'computes')))
    .flatMap((key) => {
      const how = describeItems(before.expressions(key), after.expressions(key), lens);
      return how ? [{ subject: 'details', text: `${after.name} ${key} ${how}` }] : [];
    });
}

/** The root lists the result's columns, whichever operator it is. */
function resultChanges(before: Operator, after: Operator, lens: Lens): Change[] {
  if (!(before.has('columns') && after.has('columns'))) return [];
  const how = describeItems(before.expressions('columns'), after.expressions('columns'), lens);
  return how ? [{ subject: 'details', text: `the result's columns ${how}` }] : [];
}

const COSTLY_KINDS: Partial<Record<OperatorKind, Subject>> = {
  exchange: 'exchanges',
  aggregate: 'aggregates',
  'set operation': 'unions',
};

/** One right under a join or under another aggregate may be there to shrink its input. */
const isEarlyAggregate = ({ kind, ancestors }: Operator): boolean =>
  kind === 'aggregate' &&
  /^(?:join|aggregate)$/.test(ancestors.find((above) => !/^(?:other|exchange)$/.test(above.kind))?.kind ?? '');

function countChanges(before: readonly Operator[], after: readonly Operator[]): Change[] {
  const { added, removed } = pairUp(before, after, (node) => node.name);
  const describe = (nodes: readonly Operator[], verb: 'added' | 'removed'): Change[] =>
    [...groupBy(nodes, (node) => node.name)].map(([operator, alike]) => {
      const [amount, subject] = [
        alike.length,
        alike.every(isEarlyAggregate) ? undefined : COSTLY_KINDS[at(alike, 0).kind],
      ];
      const text = `${amount === 1 ? operator : plural(amount, `${operator} operator`)} ${verb}`;
      return subject
        ? { subject, direction: verb === 'added' ? 'worse' : 'better', amount, text }
        : { subject: 'operators', text };
    });
  const { pairs, ...rest } = pairUp(removed, added, (node) => (node.kind === 'other' ? undefined : node.kind));
  return [
    ...pairs.map(([was, is]): Change => ({ subject: 'details', text: `${was.name} → ${is.name}` })),
    ...describe(rest.added, 'added'),
    ...describe(rest.removed, 'removed'),
  ];
}

function changesThrough(lens: Lens, before: Operator, after: Operator): Change[] {
  const [was, is] = [before.subtree, after.subtree];
  const { pairs } = pairUp(
    was,
    is,
    (node) => node.identity + sourceSet(node),
    ({ identity }) => identity,
    (node) => [node.name, sourceSet(node), ...node.keys].join('\n'),
    (node) => node.name + sourceSet(node),
    (node) => (node.kind === 'other' && node !== before && node !== after ? undefined : node.name + node.source),
  );
  return [
    ...countChanges(was.filter(lens.showsOperator), is.filter(lens.showsOperator)),
    ...pairs
      .filter(([one, other]) => one.identity !== other.identity)
      .flatMap((pair) => attributeChanges(...pair, lens, pair[0] === before || pair[1] === after)),
    ...resultChanges(before, after, lens),
  ];
}

/** What the descriptions of scans, conditions, joins and sharing leave out. */
export const otherOperatorChanges = (before: Operator, after: Operator): Change[] =>
  changesThrough(UNDESCRIBED, before, after);

/** Says something of any two plans that differ. */
export function plainChanges(before: Operator, after: Operator): Change[] {
  const changes = changesThrough(EVERYTHING, before, after);
  if (changes.length > 0) return changes;
  const rows = align(before.subtree, after.subtree, ({ identity }) => identity);
  const moved = new Set(rows.flatMap((row) => (row.mark === 'removed' ? [row.before.name] : [])));
  return [{ subject: 'details', text: `${someOf([...moved]) || 'operators'} moved` }];
}
