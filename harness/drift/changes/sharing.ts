import { groupBy } from '../../../src/base/collections.js';
import { runsOnceARow } from '../../analysis/flow.js';
import type { Operator } from '../../analysis/operator.js';
import { fromTo, plural } from '../../model/wording.js';
import { pairUp } from '../pairing.js';
import { directionOf, type Change } from './change.js';

interface Shared {
  readonly name: string;
  readonly readers: number;
}

const sharedIn = (root: Operator): Shared[] =>
  [...groupBy(root.all('reader'), ({ source }) => source)].map(([name, { length }]) => ({ name, readers: length }));

export function sharingChanges(before: Operator, after: Operator): Change[] {
  const { pairs, removed, added } = pairUp(
    sharedIn(before),
    sharedIn(after),
    ({ name }) => name,
    ({ readers }) => String(readers),
  );
  const lost = removed.map(({ name, readers }): Change =>
    readers > 1
      ? { subject: 'sharing', direction: 'worse', text: `${name} is no longer shared by ${plural(readers, 'reader')}` }
      : { subject: 'subplans', text: `${name} is no longer a subplan of its own` },
  );
  const gained = added.map(({ name, readers }): Change =>
    readers > 1
      ? { subject: 'sharing', direction: 'better', text: `${name} is now shared by ${plural(readers, 'reader')}` }
      : { subject: 'subplans', text: `${name} is now a subplan of its own` },
  );
  const reread = pairs
    .filter(([was, is]) => was.readers !== is.readers)
    .map(([was, is]): Change => ({
      subject: 'subplans',
      text: `readers of ${is.name} ${fromTo(was.readers, is.readers)}`,
    }));
  return [...lost, ...gained, ...reread];
}

function subqueriesIn(root: Operator): { once: number; perRow: number } {
  const runs = root.subtree.filter(({ isSubquery, isHidden }) => isSubquery && !isHidden).map(runsOnceARow);
  const perRow = runs.filter(Boolean).length;
  return { once: runs.length - perRow, perRow };
}

export function subqueryChanges(before: Operator, after: Operator): Change[] {
  const [was, is] = [subqueriesIn(before), subqueriesIn(after)];
  const changes: Change[] = [];
  if (was.perRow !== is.perRow) {
    const text = `subqueries that run for each row ${fromTo(was.perRow, is.perRow)}`;
    changes.push({ subject: 'subqueries', direction: directionOf(was.perRow, is.perRow), text });
  }
  if (was.once !== is.once)
    changes.push({ subject: 'subplans', text: `subqueries that run once ${fromTo(was.once, is.once)}` });
  return changes;
}
