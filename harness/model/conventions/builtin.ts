import type { PlanConventions } from './conventions.js';

export const BUILTIN_PLANS: PlanConventions = {
  operators: [
    [{ kind: 'join' }, 'Join'],
    [{ kind: 'subquery' }, 'Subquery'],
    [{ kind: 'filter' }, 'Filter'],
    [{ kind: 'window' }, 'Window'],
    [{ kind: 'aggregate' }, 'Aggregate'],
    [{ kind: 'sort' }, 'Sort'],
    [{ kind: 'limit' }, 'Limit'],
    [{ kind: 'set operation' }, 'Union, Intersect, Except, Recursion'],
    [{ kind: 'generator' }, 'Generate'],
    [{ kind: 'other' }, 'Result, Scan, Project, Lateral, Previous'],
    [{ kind: 'other', computesRows: true }, 'Values'],
  ],
};
