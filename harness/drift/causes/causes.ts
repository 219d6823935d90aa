import { uniqueBy } from '../../../src/base/collections.js';
import type { Golden } from '../../model/golden.js';
import { sameShape } from '../../model/plan-tree/nodes.js';
import { someOf } from '../../model/wording.js';
import { originOf, traceProvenance, type Origin, type PlanningRun } from '../provenance.js';
import { editedRules, type Edit, type Edits } from './edited-rules.js';
import { inputCauses, type Cause, type InputCauses } from './input-causes.js';
import { switchesBetween, tryUndoing, type Switch } from './switches.js';

export interface Causes {
  /** The likeliest first, and never none. */
  readonly names: readonly string[];
  readonly explanation: string;
  /** Equal for cases that have the same causes. */
  readonly gist: string;
}

type Found = readonly (Cause | undefined)[];

const UNKNOWN: Cause = { name: 'unknown', phrase: 'the cause is unknown' };
const CLOCK: Cause = { name: 'unknown', phrase: "the server's clock may have moved the estimates" };

const causeOfSwitch = ({ name, how }: Switch, shown?: boolean): Cause => ({
  name,
  phrase: `${name} was ${how}`,
  shown,
});

function causesOfEdits(edits: readonly Edit[], before: Origin, after: Origin, isAlone: boolean): Cause[] {
  const otherRules = before.rules !== after.rules;
  return edits.map(({ name, sure }) => {
    const mayBeNew = otherRules && !before.fired?.has(name);
    const mayBeGone = otherRules && isAlone && !after.fired?.has(name);
    const how = `${mayBeNew ? 'added or ' : ''}${mayBeGone ? 'removed or ' : ''}edited`;
    if (sure) return { name, phrase: `${name} was ${how}`, shown: true };
    return { name, phrase: `${name} was probably ${how}`, suspected: true };
  });
}

async function editsOf(expected: Golden, after: Origin, run?: PlanningRun): Promise<Edits | undefined> {
  const before = originOf(expected.provenance);
  if (before.stages.length === 0 || after.stages.length === 0) return undefined;
  return editedRules(expected.plan, before, after, run);
}

/** A rule seems edited when the same plan goes another way, which a new key, setting or table size also brings about. */
function inputsAndEdits(inputs: InputCauses, edits: Edits | undefined, found: Cause[], readsData: boolean): Found {
  const { query, schema, data, settings, engine } = inputs;
  if (!edits || edits.input || found.length === 0) {
    return [schema?.shown ? schema : undefined, query, schema, settings, data, engine];
  }
  const unseen = [schema?.onlyColumns ? undefined : schema, settings, readsData ? data : undefined];
  const hedged = unseen.some(Boolean)
    ? found.slice(0, 1).map((cause) => ({ ...cause, shown: false, suspected: false }))
    : found;
  return [...unseen, ...hedged, query, schema, data, engine];
}

async function causesOfPlanChange(
  expected: Golden,
  actual: Golden,
  inputs: InputCauses,
  run?: PlanningRun,
): Promise<Found> {
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  const suspects = switchesBetween(before, after, run);
  const trial = run && suspects.length > 0 ? await tryUndoing(suspects, expected.plan, actual.plan, run) : undefined;
  const switches = trial?.switches ?? suspects;
  if (trial?.restores) return switches.map((found) => causeOfSwitch(found, true));

  // With the switches undone, what still differs is some other cause's doing.
  const undone = trial?.undone;
  const origin = undone ? originOf(await traceProvenance(undone.planned)) : after;
  const edits = await editsOf(expected, origin, undone ?? run);
  const isSwitch = (name?: string): boolean => switches.some((found) => found.name === name);
  const isLeading = undone !== undefined || isSwitch(edits?.rules[0]?.name) || !edits || edits.input;
  const rules = (edits?.rules ?? []).filter(
    ({ name, sure }) => !isSwitch(name) && (sure || !isSwitch(edits?.rules[0]?.name)),
  );
  const readsData = actual.plan.estimates !== undefined || run?.planned?.loadTrace !== undefined;
  const others = inputsAndEdits(inputs, edits, causesOfEdits(rules, before, after, !run), readsData);
  const switched = switches.map((found) =>
    causeOfSwitch(found, undone !== undefined || isSwitch(edits?.rules[0]?.name)),
  );
  const query = edits?.input === false ? undefined : inputs.query;
  return isLeading ? [query, ...switched, ...others] : [...others, ...switched];
}

function causesOfOtherChange(expected: Golden, actual: Golden, inputs: InputCauses, run?: PlanningRun): Found {
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  const { query, schema, data, settings, engine } = inputs;
  // An engine's own trace shows all that its rules do. Another may estimate or run the same plan in another way.
  const isTraced = after.stages.length > 0 && !run?.planned?.loadTrace;
  const switches = isTraced ? [] : switchesBetween(before, after, run).map((found) => causeOfSwitch(found));
  return [query, schema, data, settings, engine, ...switches];
}

/** Without `run`, it goes by what the two goldens store. */
export async function causesOf(expected: Golden, actual: Golden, run?: PlanningRun): Promise<Causes> {
  let found: Found = [];
  if (expected.provenance.query && actual.provenance.query) {
    const inputs = await inputCauses(expected, actual, run);
    const samePlan = sameShape(expected.plan, actual.plan) && expected.invalid === actual.invalid;
    found = await (samePlan ? causesOfOtherChange : causesOfPlanChange)(expected, actual, inputs, run);
  }
  const known = uniqueBy(
    found.flatMap((cause) => cause ?? []).sort((a, b) => Number(a.isDoubtful ?? 0) - Number(b.isDoubtful ?? 0)),
    ({ name }) => name,
  );
  const [first = run?.planned?.estimatesMove ? CLOCK : UNKNOWN, ...rest] = known;
  const suspects = rest.filter(({ suspected }) => suspected).map(({ name }) => name);
  const others = [
    ...rest.filter(({ shown }) => shown).map(({ phrase }) => `, and ${phrase}`),
    suspects.length > 0 ? `; ${someOf(suspects)} may have been edited too` : '',
  ].join('');
  return {
    names: [first, ...rest].map(({ name }) => name),
    explanation: first.phrase + others,
    gist: (first.gist ?? first.phrase) + others,
  };
}
