import { distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { KNOWN_OPERATORS, operatorKey } from '../model/conventions/roles.js';

const POLICY_NAMES = ['sequential-scan', 'cross-product', 'cross-join', ...KNOWN_OPERATORS];

/** Short names are a slip away from each other, and from those that an engine of the user's may have. */
const LEAST_LENGTH = 6;

/** The operator that a name is a slip of the finger away from. Forbidding the misspelling would forbid nothing. */
function misspelledOperator(name: string): string | undefined {
  const key = operatorKey(name);
  if (key.length < LEAST_LENGTH || POLICY_NAMES.some((known) => operatorKey(known) === key)) return undefined;
  const slips = key.length < 2 * LEAST_LENGTH ? 1 : 2;
  return POLICY_NAMES.find((known) => distance(operatorKey(known), key) <= slips);
}

const name = v.pipe(v.string(), v.nonEmpty('must not be empty'));

const operatorName = v.pipe(
  name,
  v.description('An operator as the plan prints it, or sequential-scan or cross-product on any engine.'),
  v.transform((written) => written.trim()),
  v.check(
    (written) => misspelledOperator(written) === undefined,
    ({ input }) => `is no operator. Did you mean "${misspelledOperator(input)}"?`,
  ),
);

const operatorOnTables = v.strictObject({
  operator: operatorName,
  tables: v.optional(
    v.pipe(v.array(name), v.minLength(1, 'must name a table'), v.description('Only where it reads these tables.')),
  ),
});

const indexOnTable = v.strictObject({
  table: v.pipe(name, v.description('Wherever a plan reads this table, it must do so through an index.')),
  index: v.optional(v.pipe(name, v.description('The index that it must use.'))),
});

const operators = v.array(v.union([operatorName, operatorOnTables]));

/** The `policies` key of planlock.yaml and of a case. */
export const policiesSchema = v.pipe(
  v.strictObject({
    forbid: v.optional(v.pipe(operators, v.description('Operators that a plan must not hold.'))),
    allow: v.optional(v.pipe(operators, v.description('Exceptions to "forbid".'))),
    'require-index': v.optional(
      v.pipe(
        v.array(v.union([name, indexOnTable])),
        v.description('Indexes that a plan must use, or tables that it may read only through an index.'),
      ),
    ),
    'max-cost': v.optional(v.pipe(v.number(), v.minValue(0), v.description("The most that a plan's cost may be."))),
    'max-cost-growth': v.optional(
      v.pipe(
        v.number(),
        v.minValue(0),
        v.description("How far the cost may rise above the golden's, as a share of it: 0.5 is 50%."),
      ),
    ),
  }),
  v.description('What must hold for a plan whatever its golden says.'),
);
