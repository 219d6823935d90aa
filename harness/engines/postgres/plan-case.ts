import { InputError } from '../../../src/base/errors.js';
import type { Case } from '../../model/case.js';
import { statementOf } from '../common/case-sql.js';
import { ONLY_PLANNED } from '../common/counting.js';
import { withNumberedParameters, withNumbersAsText } from '../common/parameters.js';
import { explainCase, type Explainer } from './explain-case.js';
import { explainNodes, isWrite, type ExplainNode } from './explain-output.js';
import { HiddenWork } from './hidden/hidden-work.js';
import { undone } from './read-only.js';
import type { PostgresQuery } from './send-case.js';
import { unsteadinessOf, type Unsteadiness } from './unsteady.js';

interface Prepared {
  readonly query: PostgresQuery;
  readonly whyNotRun?: string;
}

interface Explained extends Prepared {
  readonly plan: ExplainNode;
  readonly unsteady: Unsteadiness;
}

export interface PlannedCase extends Explained {
  /** All the SQL that went into the plan. */
  readonly text: string;
  readonly warnings: readonly string[];
}

function prepared(testCase: Case, alwaysGeneric: boolean): Prepared {
  const { input, parameters } = testCase;
  const { sql, open, write } = statementOf(testCase, 'postgres', 'postgres');
  const whyNotRun = write ? ONLY_PLANNED.write : open.length > 0 ? ONLY_PLANNED.open : undefined;
  const binds = alwaysGeneric && Object.keys(parameters).length > 0;
  if (!binds || input.kind !== 'sql') return { query: { sql, values: open.map(() => null) }, whyNotRun };
  const bound = withNumberedParameters(input, parameters, 'postgres', true);
  const values = Object.values(bound.parameters).map((value) => (value === null ? null : String(value)));
  return { query: { sql: bound.sql, values }, whyNotRun };
}

/** A case's file does not say what type a value has. A number may be meant as text, and a list as JSON. */
function otherReadings(values: Case['parameters']): Case['parameters'][] {
  const asText = withNumbersAsText(values);
  const lists = Object.entries(values).filter(([, value]) => Array.isArray(value));
  const asJson = Object.fromEntries(lists.map(([name, list]) => [name, JSON.stringify(list)]));
  return [...(asText ? [asText] : []), ...(lists.length > 0 ? [{ ...(asText ?? values), ...asJson }] : [])];
}

/** If no reading of the values fits, the error is that of the first. */
async function explained(explainer: Explainer, testCase: Case, alwaysGeneric: boolean): Promise<Explained> {
  const explain = async (parameters: Case['parameters']): Promise<Explained> => {
    const statement = prepared({ ...testCase, parameters }, alwaysGeneric);
    const { plan, isPinned } = await explainCase(explainer, statement.query);
    return { ...statement, plan, unsteady: unsteadinessOf(plan, explainer.clockRuns, isPinned) };
  };
  const others = otherReadings(testCase.parameters);
  if (others.length === 0) return explain(testCase.parameters);
  let refusal: unknown;
  for (const parameters of [testCase.parameters, ...others]) {
    try {
      return await undone(explainer.session, () => explain(parameters));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

/** Only ever explains. With `alwaysGeneric`, a case that has values gets the generic plan too. */
export async function planCase(
  explainer: Explainer,
  testCase: Case,
  alwaysGeneric: boolean,
  hidden = new HiddenWork(),
): Promise<PlannedCase> {
  const { query, plan, unsteady, whyNotRun } = await explained(explainer, testCase, alwaysGeneric);
  const nodes = explainNodes(plan);
  const { whole, texts, warnings } = await hidden.addedTo(plan, query.sql.text, explainer);
  const locks = nodes.some((node) => node['Node Type'] === 'LockRows') ? ONLY_PLANNED.lock : undefined;
  return {
    query,
    unsteady,
    plan: query.values.length > 0 ? { ...whole, Plan: 'generic' } : whole,
    text: [query.sql.text, ...texts].join('\n;'),
    warnings,
    whyNotRun: nodes.some(isWrite) ? ONLY_PLANNED.write : (whyNotRun ?? locks),
  };
}
