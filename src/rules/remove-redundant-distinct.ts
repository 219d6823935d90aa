import { defineRule } from '../optimizer/rule.js';
import { project } from '../plan/make-plan.js';
import { columnsAmong } from '../plan/properties/keys.js';
import { propertiesOf } from '../plan/properties/properties.js';

/**
 * DISTINCT over rows that are already unique is a projection. Uniqueness comes from a grouping below, or from a declared
 * key with no nullable column. It follows equalities and constants, and survives
 * only the joins that match each row at most once.
 */
export const removeRedundantDistinct = defineRule({
  name: 'remove-redundant-distinct',
  description: 'Drops a DISTINCT over rows that a key already makes unique.',
  on: 'aggregate',
  rewrite: (plan) => {
    const { input, keys } = plan;
    const isDistinct = keys.length > 0 && plan.calls.length + plan.groupings.length === 0 && !plan.groupingSets;
    return isDistinct && propertiesOf(input).isKey(columnsAmong(keys)) ? project(input, keys) : plan;
  },
});
