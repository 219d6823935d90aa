import type { PlanNode } from '../../src/base/tree.js';
import { PlanAnalysis } from '../analysis/plan-analysis.js';
import { readPlan } from '../analysis/read-plan.js';
import { wholeTableOf } from '../analysis/scans.js';
import type { Sizes } from '../analysis/sizing.js';
import { originOf } from '../drift/provenance.js';
import { harmsIn, newHarms, type NamedHarm } from '../findings/find-harms.js';
import { rounded } from '../findings/wording.js';
import type { Index } from '../model/advisor.js';
import type { Case } from '../model/case.js';
import type { Planned } from '../model/engine.js';
import type { Finding } from '../model/finding.js';
import type { Golden } from '../model/golden.js';
import type { Planner } from '../session/session.js';
import { bestOf, candidatesFor } from './prove-fix.js';

export interface Examination {
  readonly planner: Planner;
  readonly testCase: Case;
  readonly rules: ReadonlySet<string>;
  readonly planned: Planned;
  /** What its plan shows too is accepted. */
  readonly stored?: Golden;
  /** The plan is worse than the stored one, so a fix is looked for even where no rule speaks. */
  readonly regressed?: boolean;
}

export interface Advised {
  readonly finding: Finding;
  /** The index that the fix makes. */
  readonly index?: Index;
}

function heaviestScan(plan: PlanAnalysis): NamedHarm[] {
  const [scan] = plan.root.all('scan').sort((a, b) => plan.workOf(b) - plan.workOf(a));
  if (!scan) return [];
  const table = wholeTableOf(scan);
  const message = `reads ${rounded(plan.sizing.examinedBy(scan))} rows of ${table}, which an index would spare`;
  return [{ kind: 'missing-index', operator: scan, scan, table, message, needsFix: true }];
}

async function withFix(
  harm: NamedHarm,
  plan: PlanAnalysis,
  { planner, testCase, rules }: Examination,
): Promise<Advised[]> {
  const { kind, table, message, hint, scan, needsFix } = harm;
  const { advisor } = planner.engine;
  const finding = { kind, table, message, hint };
  if (!advisor || !scan) return [{ finding }];
  const candidates = await candidatesFor(scan, plan, advisor, Object.keys(testCase.parameters).length > 0);
  const planWith = advisor.planWith?.bind(advisor);
  if (!planWith) {
    const [likeliest] = candidates;
    const untried =
      likeliest && `Not tried, as the database is your own: ${await advisor.statementFor('create', likeliest)}`;
    return needsFix && !untried ? [] : [{ finding: { ...finding, hint: untried ?? hint } }];
  }
  const proof = await bestOf(candidates, scan, plan, (index) => planWith(index, testCase, rules));
  if (!proof) return needsFix ? [] : [{ finding }];
  const fix = await advisor.statementFor('create', proof.index);
  // Where a condition is at fault, to mend it is still the cheaper way.
  return [
    {
      finding: { ...finding, hint: kind === 'unusable-index' ? hint : undefined, fix, work: proof.work },
      index: proof.index,
    },
  ];
}

/** The findings of one plan that are not accepted, each with the fix that planning again has proven. */
export async function findingsOf(examination: Examination): Promise<Advised[]> {
  const { planner, planned, stored, regressed } = examination;
  const { sizes: rows, isAssumed } = await planned.inputs();
  const sizes = rows && new Map(Object.entries(rows));
  const facts = await planner.engine.advisor?.tables();
  const analyse = (tree: PlanNode, sizes?: Sizes): PlanAnalysis =>
    new PlanAnalysis(readPlan(tree, planner.descriptor.conventions), { sizes, isAssumed, facts });
  const plan = analyse(planned.tree, sizes);
  let harms = harmsIn(plan, planner.findingRules);
  if (stored && harms.length > 0) {
    // A golden that was planned on empty tables is read at today's sizes.
    const { sizes: then } = originOf(stored.provenance);
    harms = newHarms(harms, harmsIn(analyse(stored.plan, then?.size ? then : sizes), planner.findingRules));
  }
  if (regressed && harms.length === 0 && planner.engine.advisor?.planWith) harms = heaviestScan(plan);
  const advised: Advised[] = [];
  for (const harm of harms) {
    const found = await withFix(harm, plan, examination);
    advised.push(...found.filter(({ index }) => !index || !advised.some((other) => other.index?.name === index.name)));
  }
  return advised;
}
