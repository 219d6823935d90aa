import { uniqueBy } from '../../src/plan/collections.js';
import { PlanlockError } from '../../src/plan/errors.js';
import type { Golden } from '../golden/golden.js';
import { sameShape } from './operators.js';
import { editedAt, partingOf } from './parting.js';
import { originOf, type Origin, type PlanningRun } from './provenance.js';

export interface Cause {
  /** A rule, or `query`, `schema`, `data`, `engine version` or `unknown`. */
  readonly name: string;
  readonly phrase: string;
}

/** A rule that is on in one golden and not in the other. */
interface Switch extends Cause {
  readonly wasOn: boolean;
}

const UNKNOWN: Cause = { name: 'unknown', phrase: 'the cause is unknown' };

function switchOf(name: string, before: Origin, after: Origin): Switch[] {
  const [was, is] = [before.wasOn(name), after.wasOn(name)];
  const switched = (verb: string, wasOn: boolean): Switch[] => [{ name, phrase: `${name} was ${verb}`, wasOn }];
  if (after.off.has(name)) return was === false ? [] : switched('switched off', true);
  if (before.off.has(name)) return is === false ? [] : switched('switched on', false);
  if (was === true && is === false) return switched('removed', true);
  return was === false && is === true ? switched('added', false) : [];
}

/** Rules that were switched, but for those known to have done nothing while they were on. */
function switchesBetween(before: Origin, after: Origin): Switch[] {
  const names = new Set([before, after].flatMap((origin) => [...(origin.fired ?? []), ...origin.off]));
  return [...names]
    .flatMap((name) => switchOf(name, before, after))
    .filter(({ name, wasOn }) => (wasOn ? before : after).fired?.has(name) ?? true);
}

function inputCause(key: 'query' | 'schema' | 'data' | 'engine', before: Origin, after: Origin): Cause[] {
  const [was, is] = [before[key], after[key]];
  if (was === undefined || is === undefined || was === is) return [];
  if (key === 'engine') return [{ name: 'engine version', phrase: `the engine changed from ${was} to ${is}` }];
  return [{ name: key, phrase: `the ${key} changed` }];
}

/** Plans the case with these switches undone. Undefined when that cannot be done. */
async function planWithout(switches: readonly Switch[], run: PlanningRun): Promise<Golden['plan'] | undefined> {
  const rules = new Set(run.rules);
  for (const { name, wasOn } of switches) {
    const rule = run.engine.rules.find((known) => known.name === name);
    if (!rule || rule.state === 'required') return undefined;
    if (wasOn) rules.add(name);
    else rules.delete(name);
  }
  try {
    return (await run.engine.plan(run.testCase, rules)).tree;
  } catch (error) {
    if (error instanceof PlanlockError) return undefined;
    throw error;
  }
}

interface Trial {
  /** The switches that bear on the plan. */
  readonly switches: readonly Switch[];
  /** Whether undoing them brings the stored plan back, which rules out every other cause. */
  readonly restores: boolean;
}

/** More switches than this are not tried one by one. */
const MOST_TRIALS = 8;

/** Provenance can be stale, because a golden is not rewritten for it. Planning again tells what really matters. */
async function tryUndoing(
  switches: readonly Switch[],
  expected: Golden,
  actual: Golden,
  run: PlanningRun,
): Promise<Trial> {
  const undone = await planWithout(switches, run);
  if (!undone) return { switches, restores: false };
  if (sameShape(undone, actual.plan)) return { switches: [], restores: false };
  const restores = sameShape(undone, expected.plan);
  if (switches.length === 1 || switches.length > MOST_TRIALS) return { switches, restores };
  const telling: Switch[] = [];
  for (const candidate of switches) {
    const others = await planWithout(
      switches.filter((other) => other !== candidate),
      run,
    );
    if (!others || !sameShape(others, undone)) telling.push(candidate);
  }
  return { switches: telling.length > 0 ? telling : switches, restores };
}

async function causesOfPlanChange(expected: Golden, actual: Golden, run?: PlanningRun): Promise<Cause[]> {
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  const changed = (key: Parameters<typeof inputCause>[0]): Cause[] => inputCause(key, before, after);
  const traced = before.stages.length > 0 && after.stages.length > 0;
  const sameInput = traced && before.stages[0]?.digest === after.stages[0]?.digest;
  const parting = sameInput ? partingOf(before, after, run?.planned?.trace?.()) : undefined;
  const isAtParting = ({ name }: Cause): boolean => name === parting?.then || name === parting?.now;

  const suspects = switchesBetween(before, after);
  const query = sameInput ? [] : changed('query');
  const others = [...query, ...changed('schema'), ...changed('data'), ...changed('engine')];
  const plain = suspects.length === 0 || (suspects.length === 1 && others.length === 0 && suspects.some(isAtParting));
  const trial =
    plain || !run ? { switches: suspects, restores: false } : await tryUndoing(suspects, expected, actual, run);
  const switches = trial.switches.toSorted((a, b) => Number(isAtParting(b)) - Number(isAtParting(a)));
  if (trial.restores) return switches;
  if (!parting) return [...query, ...switches, ...others];
  if (switches.some(isAtParting)) return [...switches, ...others];

  // An edit is inferred from the same plan going another way, which a changed key or function can also bring about.
  const edited = editedAt(parting, before, after);
  const edits = edited.map((name) => ({ name, phrase: `${edited.join(' or ')} was edited` }));
  return [...changed('schema'), ...edits, ...switches, ...others];
}

function causesOfCountChange(expected: Golden, actual: Golden): Cause[] {
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  const inputs = (['data', 'schema', 'query', 'engine'] as const).flatMap((key) => inputCause(key, before, after));
  // A traced engine shows all that its rules do in the plan. Another may run the same plan in another way.
  return after.stages.length > 0 ? inputs : [...inputs, ...switchesBetween(before, after)];
}

/** The likeliest first, and never none. Without `run`, it goes by what the two goldens store. */
export async function causesOf(expected: Golden, actual: Golden, run?: PlanningRun): Promise<[Cause, ...Cause[]]> {
  if (!expected.provenance.query || !actual.provenance.query) return [UNKNOWN];
  const samePlan = sameShape(expected.plan, actual.plan) && expected.invalid === actual.invalid;
  const causes = samePlan ? causesOfCountChange(expected, actual) : await causesOfPlanChange(expected, actual, run);
  const [first = UNKNOWN, ...rest] = uniqueBy(causes, ({ name }) => name);
  return [first, ...rest];
}
