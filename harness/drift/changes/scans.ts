import { groupBy } from '../../../src/base/collections.js';
import type { Expression } from '../../analysis/expression.js';
import type { Operator } from '../../analysis/operator.js';
import { scanOf } from '../../analysis/scans.js';
import { plural, someOf } from '../../model/wording.js';
import { pairUp } from '../pairing.js';
import { directionOf, type Change } from './change.js';

const columnsOf = (scan: Operator): string[] => scan.expressions('columns').map(({ untyped }) => untyped.bare);

function methodChanges(before: Operator, after: Operator): Change[] {
  const [was, is] = [scanOf(before).indexes.join(', '), scanOf(after).indexes.join(', ')];
  if (before.name === after.name && was === is) return [];
  const text =
    before.name === after.name
      ? `index on ${scanOf(after).name}: ${was || 'none'} → ${is || 'none'}`
      : `${before.name} → ${after.name} on ${scanOf(after).name}`;
  return [{ subject: 'scan method', text }];
}

function columnChanges(before: Operator, after: Operator): Change[] {
  const { added, removed } = pairUp(columnsOf(before), columnsOf(after), String);
  const reads = `scan of ${scanOf(after).name} reads`;
  if (added.length === removed.length) {
    const text = `${reads} ${someOf(added)} instead of ${someOf(removed)}`;
    return added.length === 0 ? [] : [{ subject: 'details', text }];
  }
  const [amount, direction] = [Math.abs(added.length - removed.length), directionOf(removed.length, added.length)];
  const text =
    direction === 'worse'
      ? `${reads} ${plural(amount, 'more column')} (${someOf(added)})`
      : `${reads} ${plural(amount, 'fewer column')} (not ${someOf(removed)})`;
  return [{ subject: 'columns', direction, amount, text }];
}

function typeChanges(before: Operator, after: Operator): Change[] {
  const { pairs } = pairUp(
    before.expressions('columns'),
    after.expressions('columns'),
    ({ untyped }: Expression) => untyped.text,
  );
  return pairs
    .filter(([was, is]) => was.text !== is.text)
    .map(([was, is]) => ({
      subject: 'details',
      text: `column of ${scanOf(after).name} changed: ${was.text} → ${is.text}`,
    }));
}

const listsColumnsRead = (scan: Operator): boolean =>
  scan.parent !== undefined && scan.has('columns') && !scan.conventions.scansListOutput;

const times = (count: number): string => ['never', 'once', 'twice'][count] ?? `${count} times`;

type ScansByTable = ReadonlyMap<string, readonly Operator[]>;

function tablesOnlyIn(one: ScansByTable, other: ScansByTable, how: string): string[] {
  const tables = [...one.keys()].filter((table) => !other.has(table));
  return tables.length === 0 ? [] : [`${someOf(tables)} ${tables.length === 1 ? 'is' : 'are'} ${how}`];
}

/** Tables come and go with their joins, so the two are one change. */
function tableChanges(was: ScansByTable, is: ScansByTable, moreJoins: number): Change[] {
  const tables = [...tablesOnlyIn(was, is, 'no longer read'), ...tablesOnlyIn(is, was, 'now read')];
  if (moreJoins === 0) return tables.length === 0 ? [] : [{ subject: 'tables', text: tables.join('; ') }];
  const joins = `${plural(Math.abs(moreJoins), 'join')} ${moreJoins > 0 ? 'added' : 'removed'}`;
  return [{ subject: 'joins', text: [joins, ...tables].join('; ') }];
}

export function scanChanges(before: Operator, after: Operator): Change[] {
  const was = groupBy(before.all('scan'), (scan) => scanOf(scan).name);
  const is = groupBy(after.all('scan'), (scan) => scanOf(scan).name);
  const moreJoins = after.all('join').length - before.all('join').length;
  const inScans = [...was].flatMap(([table, old]): Change[] => {
    const now = is.get(table) ?? [];
    const { pairs } = pairUp(
      old,
      now,
      ({ identity }) => identity,
      (scan) => scan.name + columnsOf(scan).join(),
      (scan) => scan.label('alias'),
      (scan) => scanOf(scan).name,
    );
    const listing = pairs.filter((pair) => pair.every(listsColumnsRead));
    const [amount, direction] = [Math.abs(now.length - old.length), directionOf(old.length, now.length)];
    const text = `${table} is scanned ${times(now.length)} instead of ${times(old.length)}`;
    return [
      ...(amount > 0 && now.length > 0 ? [{ subject: 'scans', direction, amount, text } as const] : []),
      ...pairs.flatMap((pair) => methodChanges(...pair)),
      ...listing.flatMap((pair) => [...columnChanges(...pair), ...typeChanges(...pair)]),
    ];
  });
  return [...tableChanges(was, is, moreJoins), ...inScans];
}
