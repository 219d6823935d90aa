import { partition } from '../../../src/base/collections.js';
import { PlanlockError } from '../../../src/base/errors.js';
import type { PlanNode } from '../../../src/base/tree.js';
import type { Planned } from '../../model/engine.js';
import { sameShape } from '../../model/plan-tree/nodes.js';
import { rosterDigest, type Origin, type PlanningRun } from '../provenance.js';

/** A rule that took part in one golden and not in the other. */
export interface Switch {
  readonly name: string;
  readonly how: 'switched on' | 'switched off' | 'added' | 'removed';
}

const wasOn = ({ how }: Switch): boolean => how === 'switched off' || how === 'removed';

/** `roster` is the engine's rules now, where they are known. */
function howSwitched(
  name: string,
  before: Origin,
  after: Origin,
  roster?: readonly string[],
): Switch['how'] | undefined {
  if (roster && !roster.includes(name)) return before.off.has(name) ? undefined : 'removed';
  if (before.off.has(name) !== after.off.has(name)) return after.off.has(name) ? 'switched off' : 'switched on';
  const isNew =
    roster && !after.off.has(name) && before.rules === rosterDigest(roster.filter((other) => other !== name));
  return isNew ? 'added' : undefined;
}

/** Leaves out the rules that are known to have done nothing while they were on. */
export function switchesBetween(before: Origin, after: Origin, run?: PlanningRun): Switch[] {
  const roster = run?.engine.rules.map(({ name }) => name);
  const names = new Set([before, after].flatMap((origin) => [...(origin.fired ?? []), ...origin.off]));
  return [...names]
    .flatMap((name): Switch[] => {
      const how = howSwitched(name, before, after, roster);
      return how ? [{ name, how }] : [];
    })
    .filter((found) => (wasOn(found) ? before : after).fired?.has(found.name) ?? true);
}

/** The same case with these rules switched. Undefined when they cannot be, or the case cannot be planned that way. */
export async function runWith(
  run: PlanningRun,
  on: readonly string[],
  off: readonly string[],
): Promise<PlannedRun | undefined> {
  const { engine, testCase } = run;
  const canSwitch = (wanted: string): boolean =>
    engine.rules.some(({ name, state }) => name === wanted && state !== 'required');
  if (![...on, ...off].every(canSwitch)) return undefined;
  const rules = new Set([...run.rules, ...on].filter((name) => !off.includes(name)));
  try {
    const planned = await engine.plan(testCase, rules);
    return { ...run, rules, planned, tree: planned.tree };
  } catch (error) {
    if (error instanceof PlanlockError) return undefined;
    throw error;
  }
}

function runUndoing(switches: readonly Switch[], run: PlanningRun): Promise<PlannedRun | undefined> {
  const [on, off] = partition(switches, wasOn);
  return runWith(
    run,
    on.map(({ name }) => name),
    off.map(({ name }) => name),
  );
}

export interface PlannedRun extends PlanningRun {
  readonly planned: Planned;
  readonly tree: PlanNode;
}

export interface Trial {
  /** The case with those switches undone. Absent when they could not be, or do not bear on the plan. */
  readonly undone?: PlannedRun;
  /** The switches that bear on the plan. */
  readonly switches: readonly Switch[];
  /** Whether undoing them brings the stored plan back, which rules out every other cause. */
  readonly restores: boolean;
}

/** More switches than this are not tried one by one. */
const MOST_TRIALS = 8;

/** Provenance can be stale, because a golden is not rewritten for it. Planning again tells what really matters. */
export async function tryUndoing(
  switches: readonly Switch[],
  stored: PlanNode,
  current: PlanNode,
  run: PlanningRun,
): Promise<Trial> {
  const undone = await runUndoing(switches, run);
  if (!undone) return { switches, restores: false };
  if (sameShape(undone.tree, current)) return { switches: [], restores: false };
  const restores = sameShape(undone.tree, stored);
  if (switches.length === 1 || switches.length > MOST_TRIALS) return { switches, restores, undone };
  const telling: Switch[] = [];
  for (const candidate of switches) {
    const alone = await runUndoing(
      switches.filter((other) => other !== candidate),
      run,
    );
    if (!alone || !sameShape(alone.tree, undone.tree)) telling.push(candidate);
  }
  return { switches: telling.length > 0 ? telling : switches, restores, undone };
}
