import { didYouMean, InputError } from '../../src/base/errors.js';
import { printTree } from '../golden/tree-text.js';
import type { Case } from '../model/case.js';
import type { Engine, Planned } from '../model/engine.js';
import type { Attempt } from '../session/attempt.js';
import type { Planner } from '../session/session.js';
import { checkRuleNames, checkVariantsExist, mainVariant } from '../session/variants.js';

/** A name that is never counted would meet an expected count of 0, whatever the plan does. */
function checkCountedNames(engine: Engine, { expect, span }: Case): void {
  const known = expect.evaluations && engine.countedNames?.();
  if (!known) return;
  const unknown = Object.keys(expect.evaluations ?? {}).find((name) => !known.has(name));
  if (unknown === undefined) return;
  const message = `expect.evaluations: the ${engine.name} engine counts no function or operator "${unknown}".`;
  const hint =
    known.size === 0 ? ' It counts those that the schema declares, with "counts: true".' : didYouMean(unknown, known);
  throw new InputError(message + hint, span);
}

/** Refuses expectations that no run could ever check, whichever variants this one has selected. */
export function checkExpectationNames({ engine, allVariants }: Planner, testCase: Case): void {
  const { expect, span } = testCase;
  const rules = [...(expect.fires ?? []), ...(expect.notFires ?? [])];
  const variants = Object.values(expect.evaluations ?? {}).flatMap((counts) => Object.keys(counts));
  checkRuleNames(engine, rules, 'expect', span);
  checkVariantsExist(allVariants, variants, 'expect.evaluations', span);
  checkCountedNames(engine, testCase);
  if (expect.invalid !== undefined && rules.length + variants.length > 0) {
    throw new InputError('expect: an invalid plan is never finished, so "invalid" must stand alone.', span);
  }
  if (expect.error !== undefined && (expect.invalid !== undefined || rules.length + variants.length > 0)) {
    throw new InputError('expect: a case that is refused has no plan, so "error" must stand alone.', span);
  }
}

/** Where the engine does not say what fired, a rule did if the plan is another without it. */
async function didFire(
  { engine }: Planner,
  testCase: Case,
  { rules }: Attempt,
  planned: Planned,
  rule: string,
): Promise<boolean> {
  if (planned.fired) return Object.hasOwn(planned.fired, rule);
  if (!rules.has(rule)) return false;
  if (engine.rules.some(({ name, state }) => name === rule && state === 'required')) {
    throw new InputError(`expect: the ${engine.name} engine does not say whether "${rule}" fired.`, testCase.span);
  }
  const without = await engine.plan(testCase, new Set([...rules].filter((name) => name !== rule)));
  return printTree(without.tree).join('\n') !== printTree(planned.tree).join('\n');
}

async function unmetFirings(planner: Planner, testCase: Case, attempt: Attempt, planned: Planned): Promise<string[]> {
  const { variant, rules } = attempt;
  if (variant !== mainVariant(planner.allVariants).name) return [];
  const unmet: string[] = [];
  for (const rule of testCase.expect.fires ?? []) {
    if (await didFire(planner, testCase, attempt, planned, rule)) continue;
    unmet.push(`rule ${rule} did not fire in "${variant}"${rules.has(rule) ? '' : ', where it is switched off'}`);
  }
  for (const rule of testCase.expect.notFires ?? []) {
    if (await didFire(planner, testCase, attempt, planned, rule))
      unmet.push(`rule ${rule} fired in "${variant}", and should not`);
  }
  return unmet;
}

function expectedCounts({ expect }: Case, variant: string): [name: string, count: number][] {
  return Object.entries(expect.evaluations ?? {}).flatMap(([name, byVariant]) =>
    Object.entries(byVariant)
      .filter(([key]) => key === variant)
      .map(([, count]): [string, number] => [name, count]),
  );
}

function unmetCounts(
  { engine }: Planner,
  testCase: Case,
  { variant, evaluation }: Attempt,
  planned: Planned,
): string[] {
  const expected = expectedCounts(testCase, variant);
  if (expected.length === 0) return [];
  const cannotCheck = (reason: string): InputError =>
    new InputError(`expect.evaluations cannot be checked: ${reason}`, testCase.span);
  if (!evaluation?.counts) {
    const reason = planned.evaluate
      ? `the ${engine.name} engine does not count evaluations without "counts: true"`
      : (planned.whyNotRun ?? 'there is no data to run on');
    throw cannotCheck(`${reason}. Pass --no-eval to skip it.`);
  }
  const counted = new Map(Object.entries(evaluation.counts.evaluations));
  return expected.flatMap(([name, count]) => {
    const actual = counted.get(name) ?? 0;
    const hint = counted.has(name) ? '' : didYouMean(name, counted.keys());
    // A name that is misspelled, or a function that the engine inlines, would meet a count of 0.
    if (!counted.has(name) && !engine.countedNames && !evaluation.watched?.includes(name)) {
      throw cannotCheck(`the ${engine.name} engine gave no count for "${name}", not even 0.${hint}`);
    }
    if (actual === count) return [];
    return [
      `wrong count for ${name} in "${variant}": expected ${count} evaluations, counted ${actual}${hint && `.${hint}`}`,
    ];
  });
}

function whyNotInvalid({ config: { validation } }: Planner, check: string): string {
  if (!validation.enabled) return 'validation.enabled is false in the config';
  if (check === 'nullability' && !validation.nullability) return 'it is off: set validation.nullability in the config';
  return 'the plan passed every check that is switched on';
}

/** The case's expectations that this attempt does not meet, in words. Throws for one that cannot be checked. */
export async function unmetExpectations(
  planner: Planner,
  testCase: Case,
  attempt: Attempt,
  noEval: boolean,
): Promise<string[]> {
  const { planned } = attempt;
  if (!planned) return [];
  const { invalid } = testCase.expect;
  if (invalid !== undefined) {
    return [`expected the integrity check "${invalid}" to fail, but ${whyNotInvalid(planner, invalid)}`];
  }
  const firings = await unmetFirings(planner, testCase, attempt, planned);
  return noEval ? firings : [...firings, ...unmetCounts(planner, testCase, attempt, planned)];
}

/** Warnings for the expectations that this run leaves out. Those of variants that did not run go on the first that did. */
export function skippedExpectations(
  { variants, allVariants }: Planner,
  testCase: Case,
  variant: string,
  noEval: boolean,
): string[] {
  const { fires = [], notFires = [] } = testCase.expect;
  const hasCounts = (name: string): boolean => expectedCounts(testCase, name).length > 0;
  const hasFirings = (name: string): boolean =>
    fires.length + notFires.length > 0 && name === mainVariant(allVariants).name;
  const notRun = variant === variants[0]?.name ? allVariants.filter((other) => !variants.includes(other)) : [];
  return [
    ...(noEval && hasCounts(variant) ? ['expect.evaluations is not checked under --no-eval'] : []),
    ...notRun
      .filter(({ name }) => hasCounts(name) || hasFirings(name))
      .map(({ name }) => `what is expected of "${name}" is not checked, because that variant did not run`),
  ];
}
