import type { Batch, Rule } from '../optimizer/rule.js';
import { decorrelateSubqueries } from './decorrelate-subqueries.js';
import { dropNullKeys } from './drop-null-keys.js';
import { eliminateCommonSubexpressions } from './eliminate-common-subexpressions.js';
import { factorOrConjuncts } from './factor-or-conjuncts.js';
import { foldConstants } from './fold-constants.js';
import { inferFilters } from './infer-filters.js';
import { inlineCheapValues } from './inline-cheap-values.js';
import { inlineCtes } from './inline-ctes.js';
import { joinNotIn } from './join-not-in.js';
import { limitRankedGroups } from './limit-ranked-groups.js';
import { makeSemiJoins } from './make-semi-joins.js';
import { memoizeBranchSubexpressions } from './memoize-branch-subexpressions.js';
import { mergeFilters } from './merge-filters.js';
import { mergeProjects } from './merge-projects.js';
import { mergeScalarSubqueries, mergeSelectedSubqueries } from './merge-scalar-subqueries.js';
import { mergeUnions } from './merge-unions.js';
import { propagateConstants } from './propagate-constants.js';
import { propagateEmptyRelations } from './propagate-empty-relations.js';
import { pruneColumns } from './prune-columns.js';
import { pruneDuplicateColumns } from './prune-duplicate-columns.js';
import { pushFiltersIntoShared } from './push-filters-into-shared.js';
import { pushFilters } from './push-filters.js';
import { pushLimits } from './push-limits.js';
import { removeRedundantDistinct } from './remove-redundant-distinct.js';
import { removeRedundantGrouping } from './remove-redundant-grouping.js';
import { removeRedundantSorts } from './remove-redundant-sorts.js';
import { removeUnusedJoins } from './remove-unused-joins.js';
import { reorderJoins } from './reorder-joins.js';
import { shareSettledSubplans, shareSubplans } from './share-subplans.js';
import { simplifyBooleans } from './simplify-booleans.js';
import { simplifyConditionals } from './simplify-conditionals.js';
import { simplifyNullChecks } from './simplify-null-checks.js';
import { simplifyOuterJoins } from './simplify-outer-joins.js';
import { simplifyRanges } from './simplify-ranges.js';
import { tightenNullability } from './tighten-nullability.js';

// Each comes before those that it prepares the way for, so that most plans settle in one round.
const simplifications: readonly Rule[] = [
  inlineCheapValues,
  foldConstants,
  simplifyNullChecks,
  simplifyConditionals,
  simplifyBooleans,
  factorOrConjuncts,
  mergeProjects,
  mergeFilters,
  mergeUnions,
  decorrelateSubqueries,
  joinNotIn,
  simplifyOuterJoins,
  pushFilters,
  propagateEmptyRelations,
  pushLimits,
  removeRedundantSorts,
  removeRedundantDistinct,
];

/** The batch names are public: a plugin names the batch that its rule joins. */
export const BATCHES: readonly Batch[] = [
  // Pruning this early keeps the schemas narrow for every later rule.
  {
    name: 'subplans',
    repeat: 'once',
    rules: [mergeSelectedSubqueries, shareSubplans, inlineCtes, pruneColumns],
  },
  { name: 'simplify', repeat: 'fixed-point', rules: simplifications },
  // Once only: the inferring rules add terms that they would not recognize after `resimplify` has moved and rewritten them.
  {
    name: 'infer',
    repeat: 'once',
    rules: [tightenNullability, inferFilters, dropNullKeys, pushFilters, pushFiltersIntoShared],
  },
  {
    name: 'resimplify',
    repeat: 'fixed-point',
    rules: [simplifyRanges, propagateConstants, removeRedundantGrouping, ...simplifications, inlineCtes],
  },
  {
    name: 'joins',
    repeat: 'once',
    rules: [limitRankedGroups, reorderJoins, pruneDuplicateColumns],
  },
  {
    name: 'columns',
    repeat: 'fixed-point',
    rules: [mergeProjects, pruneColumns, removeUnusedJoins, makeSemiJoins],
  },
  {
    name: 'reuse',
    repeat: 'once',
    rules: [mergeScalarSubqueries, shareSettledSubplans, eliminateCommonSubexpressions, memoizeBranchSubexpressions],
  },
];
