import { at } from '../../src/base/collections.js';
import { explainDrift } from '../drift/explain-drift.js';
import { goldensMatch, isWithin, warningsOnFormats } from '../golden/compare-goldens.js';
import type { Golden } from '../model/golden.js';
import { nodesOf } from '../model/plan-tree/nodes.js';
import { rewording, shorten, someOf } from '../model/wording.js';
import { DEFAULT_TOLERANCE as tolerance } from '../suite/config.js';
import { digestOf } from '../suite/digest.js';
import { compareTexts, type TextLine } from './compare-texts.js';
import { plainDrift, type Difference } from './difference.js';
import { editsBetween, editsInTexts, type Edit } from './edits.js';
import { withIdsOf } from './match-ids.js';
import type { ReadPlan } from './read-plans.js';
import { renamingsBetween, spell, type Renaming } from './renamings.js';
import { compareWording, skeletonOf } from './wording.js';

/** Why two plans with different texts pass. */
export type Sameness = 'renumbered' | 'remeasured';

const VERDICTS = {
  reestimated: ['cosmetic', 'estimates moved a little', `no estimate moved by more than ${100 * tolerance}%`],
  respelled: ['cosmetic', 'spelled in another way', 'the same plan is spelled in another way'],
  different: ['changed', 'ids or figures changed', 'the operators are the same, but their text differs'],
} as const;

/** For two equal trees. */
function compareWordings({ wording: was }: ReadPlan, { wording: is }: ReadPlan): Difference | Sameness {
  const isJson = (text: string): boolean => text.startsWith('{');
  if (!was || was.notation !== is?.notation || isJson(was.text) !== isJson(is.text)) return 'remeasured';
  const likeness = compareWording(was.text, is.text, is.notation, tolerance);
  if (likeness === 'renumbered' || likeness === 'remeasured') return likeness;
  const keyOf = ({ text }: TextLine): string => skeletonOf(text, is.notation);
  const [old = [], now = []] = [was, is].map(({ text }) =>
    text
      .split('\n')
      .map((line) => ({ text: line }))
      .filter(keyOf),
  );
  // Where only numbers differ, there is no telling which of them are the news.
  const texts = compareTexts(old, now, keyOf) ?? compareTexts(old, now);
  if (!texts) return 'remeasured';
  const { expected, actual, removed, added, changes } = texts;
  const [severity, pattern, reason] = VERDICTS[likeness];
  const steady = (lines: readonly string[]): string[] => lines.map((text) => keyOf({ text }));
  const edits = editsInTexts(
    steady(removed),
    steady(added),
    likeness === 'respelled' ? 'spelling' : 'text of the plan',
  );
  return { drift: plainDrift(severity, pattern, reason, changes), expected, actual, edits };
}

export function renamed(
  { expected, actual }: Pick<Difference, 'expected' | 'actual'>,
  renamings: readonly Renaming[],
): Difference {
  const spelled = renamings.map(spell);
  const drift = plainDrift(
    'cosmetic',
    'renamed',
    `only names differ: ${someOf(renamings.map(({ from, to }) => `${shorten(from, 40)} → ${shorten(to, 40)}`))}`,
    spelled.map((words) => `renamed ${words}`),
  );
  const edits = renamings.map((renaming): Edit =>
    renaming.kind === 'alias' ? { words: 'aliases renamed' } : { words: spell(renaming) },
  );
  return { drift, expected, actual, edits };
}

/** For two plans of the same shape. */
function haveSameFigures(expected: Golden, actual: Golden): boolean {
  const now = nodesOf(actual.plan);
  return nodesOf(expected.plan).every(({ estimates }, index) =>
    (['rows', 'cost'] as const).every((key) =>
      isWithin(tolerance, estimates?.[key] ?? 0, at(now, index).estimates?.[key] ?? 0),
    ),
  );
}

/** `statements` are what the two are plans of. */
export async function comparePlans(
  before: ReadPlan,
  after: ReadPlan,
  statements: readonly [before: string, after: string],
): Promise<Difference | Sameness> {
  let [expected, actual] = [before.golden, after.golden];
  if (goldensMatch(expected, actual, tolerance)) return compareWordings(before, after);
  const { conventions, wording } = after;
  const found = wording && renamingsBetween(expected.plan, actual.plan, conventions);
  const renamings = found && haveSameFigures(expected, actual) ? found : undefined;
  if (renamings?.every(({ kind }) => kind !== 'word')) return renamed({ expected, actual }, renamings);
  const ids = wording?.notation.ids;
  if (ids) expected = { ...expected, plan: withIdsOf(actual.plan, expected.plan, ids) };
  const isEdited = statements[0] !== statements[1];
  // So that an edited statement is named as the cause.
  if (isEdited) {
    expected = { ...expected, provenance: { query: digestOf(statements[0]) } };
    actual = { ...actual, provenance: { query: digestOf(statements[1]) } };
  }
  const drift = await explainDrift(expected, actual, { tolerance, conventions });
  const warnings = warningsOnFormats(expected, actual);
  return {
    drift: isEdited
      ? { ...drift, changes: [`the statement changed: ${rewording(...statements)}`, ...drift.changes] }
      : drift,
    expected,
    actual,
    edits: editsBetween(expected.plan, actual.plan, drift.pattern),
    renamings,
    ...(warnings.length > 0 && { warnings }),
  };
}
