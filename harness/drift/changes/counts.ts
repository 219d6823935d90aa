import type { Counts, Work } from '../../engines/engine.js';
import { WORK_LABELS } from '../../golden/print-golden.js';
import { fromTo } from '../wording.js';
import type { Change } from './change.js';

const OPERATOR = /^[^\p{L}_]|^(and|or|not|in|is|i?like|case|cast)( |$)/u;

export const MEASURES = Object.entries(WORK_LABELS) as [key: keyof Work, name: string][];

/** Evaluations and rows, taken as equally costly: one figure to rank by. */
export const totalWork = (work: Work): number => MEASURES.reduce((sum, [key]) => sum + (work[key] ?? 0), 0);

/** Functions that are called by name come before operators, then the largest difference first. */
export function countChanges(before: Counts, after: Counts): Change[] {
  const [was, is] = [new Map(Object.entries(before.evaluations)), new Map(Object.entries(after.evaluations))];
  const evaluations = [...new Set([...was.keys(), ...is.keys()])]
    .map((name) => ({ name, named: !OPERATOR.test(name), old: was.get(name) ?? 0, now: is.get(name) ?? 0 }))
    .filter(({ old, now }) => old !== now)
    .sort((a, b) => Number(b.named) - Number(a.named) || Math.abs(b.now - b.old) - Math.abs(a.now - a.old))
    .map(({ name, named, old, now }) => `${named ? name : `"${name}"`} evaluations ${fromTo(old, now)}`);
  const totals = MEASURES.filter(([key]) => key !== 'evaluations' || evaluations.length === 0)
    .filter(([key]) => before.work[key] !== after.work[key])
    .map(([key, name]) => `${name} ${fromTo(before.work[key] ?? 0, after.work[key] ?? 0)}`);
  return [...evaluations, ...totals].map((text) => ({ pattern: 'same plan, other counts', text }));
}
