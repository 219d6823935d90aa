import { joinOf } from '../../analysis/joins.js';
import type { Operator } from '../../analysis/operator.js';
import { eitherWay, joinName, sideName, sourceSet, sourcesOf } from '../../analysis/sources.js';
import { pairUp } from '../pairing.js';
import type { Change } from './change.js';

const sidesOf = (join: Operator): string => join.inputs.map(sourceSet).join(' | ');

function changesInJoin(before: Operator, after: Operator): Change[] {
  const changes: Change[] = [];
  const name = joinName(after);
  const [built, builds] = [joinOf(before).build, joinOf(after).build];
  const swapped = sidesOf(before) !== sidesOf(after);
  if (before.name !== after.name) {
    changes.push({ subject: 'join method', text: `${before.name} → ${after.name} for the join${name}` });
  } else if (built && builds && sourceSet(built) !== sourceSet(builds)) {
    const text = `the join${name} now builds its hash table from ${sideName(builds) || 'the other input'}`;
    changes.push({ subject: 'join method', text });
  } else if (swapped) {
    changes.push({ subject: 'join order', text: `the inputs of the join${name} swapped sides` });
  }
  const [was, is] = [before.label('type'), after.label('type')];
  if (was && is && was !== is && !(swapped && /left|right/.test(was + is))) {
    changes.push({ subject: 'join type', text: `${was} join → ${is} join${name}` });
  }
  return changes;
}

/** The sources in the order in which they are joined, whichever side each stands on. */
function joiningOrder(node: Operator): readonly string[] {
  const inputs = node.inputs;
  if (inputs.length === 0 || sourcesOf(node).length < 3) return sourcesOf(node);
  return inputs.toSorted((a, b) => sourcesOf(b).length - sourcesOf(a).length).flatMap(joiningOrder);
}

function orderChanges(removed: readonly Operator[], added: readonly Operator[]): Change[] {
  // Joins of the same tables, grouped in another way. Parents come first, so the first is the widest.
  const [widest] = pairUp(removed, added, sourceSet).pairs;
  if (!widest) return [];
  const [was, is] = [joiningOrder(widest[0]), joiningOrder(widest[1])];
  const place = was.findIndex((source, index) => source !== is[index]);
  const how = place < 0 ? '' : `: ${is[place]} now comes before ${was[place]}`;
  return [{ subject: 'join order', text: `join order changed${how}` }];
}

export function joinChanges(before: Operator, after: Operator): Change[] {
  const { pairs, removed, added } = pairUp(
    before.all('join'),
    after.all('join'),
    (join) => sidesOf(join) + join.identity,
    sidesOf,
    eitherWay,
  );
  return [...orderChanges(removed, added), ...pairs.flatMap((pair) => changesInJoin(...pair))];
}
