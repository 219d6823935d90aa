import { didYouMean, InputError } from '../../../../src/base/errors.js';
import type { Batch, Rule } from '../../../../src/optimizer/rule.js';
import { foldConstants } from '../../../../src/rules/fold-constants.js';
import type { PlacedRule } from '../../plugins/plugin.js';

const ruleNames = (batches: readonly Batch[]): string[] =>
  batches.flatMap(({ rules }) => rules.map(({ name }) => name));

function insertedAt(batch: Batch, index: number, rule: Rule): Batch {
  return { ...batch, rules: batch.rules.toSpliced(index, 0, rule) };
}

/** The batches with one more rule. Where its neighbour runs in several batches, it does too. */
function placeRule(batches: readonly Batch[], placed: PlacedRule, file: string): Batch[] {
  const { rule, batch: batchName, before, after } = placed;
  const fail = (message: string): never => {
    throw new InputError(`${file}: rule ${rule.name}: ${message}`);
  };
  const known = ruleNames(batches);
  if (known.includes(rule.name)) fail('another rule has this name.');
  if ([batchName, before, after].filter((place) => place !== undefined).length > 1) {
    fail('give only one of batch, before and after.');
  }

  if (batchName !== undefined) {
    const names = batches.map(({ name }) => name);
    if (!names.includes(batchName)) fail(`there is no batch "${batchName}". The batches are ${names.join(', ')}.`);
    return batches.map((batch) => (batch.name === batchName ? insertedAt(batch, batch.rules.length, rule) : batch));
  }
  const neighbour = before ?? after ?? '';
  if (!known.includes(neighbour)) fail(`there is no rule "${neighbour}".${didYouMean(neighbour, known)}`);
  return batches.map((batch) => {
    const index = batch.rules.findIndex(({ name }) => name === neighbour);
    return index < 0 ? batch : insertedAt(batch, before === undefined ? index + 1 : index, rule);
  });
}

/** Places the rules of all of a suite's plugins, in the order in which they are listed. */
export class RulePlacer {
  /** For each rule that others follow, the last of those. */
  private readonly followers = new Map<string, string>();

  place(batches: readonly Batch[], placed: PlacedRule, file: string): Batch[] {
    const isUnplaced = placed.batch === undefined && placed.before === undefined;
    const leader = placed.after ?? (isUnplaced ? foldConstants.name : undefined);
    if (leader === undefined) return placeRule(batches, placed, file);
    const after = this.followers.get(leader) ?? leader;
    this.followers.set(leader, placed.rule.name);
    return placeRule(batches, { ...placed, after }, file);
  }
}
