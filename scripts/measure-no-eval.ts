// Over all rules in `impact`: where the counts move by a fifth or more, how often do the plans alone give the same verdict?
// Usage: tsx scripts/measure-no-eval.ts CONFIG
import { execaNode } from 'execa';
import { measuresOf, totalWork } from '../harness/analysis/measured-work.js';
import type { CaseImpact, ImpactReport } from '../harness/impact/impact-report.js';

const LEAST_MOVE = 1.2;
const LEAST_SHARE = 0.93;

async function impactsOf(...flags: string[]): Promise<Map<string, CaseImpact>> {
  const args = ['impact', '--config', process.argv[2] ?? 'planlock.yaml', '--format', 'json', ...flags];
  const { stdout } = await execaNode('dist/cli.cjs', args, { nodeOptions: [] });
  const { rules } = JSON.parse(stdout) as ImpactReport;
  return new Map(
    rules.flatMap(({ name, cases }) => cases.map((impact) => [`${name} in ${impact.id}`, impact] as const)),
  );
}

function movesClearly({ with: on, without: off, overBudget }: CaseImpact): boolean {
  if (!on || !off) return overBudget !== undefined;
  const works = [on, off].map((work) => totalWork(work, measuresOf(on, off)));
  return Math.max(...works) >= LEAST_MOVE * Math.min(...works);
}

const [counted, planned] = await Promise.all([impactsOf(), impactsOf('--no-eval')]);
const clear = [...counted].filter(([, impact]) => movesClearly(impact));
const misses = clear.filter(([name, { effect }]) => planned.get(name)?.effect !== effect);
for (const [name, { effect }] of misses) {
  console.log(`${name}: ${effect}, but from plans alone ${planned.get(name)?.effect} (${planned.get(name)?.reason})`);
}
const reversed = misses.filter(([name, { effect }]) => ![effect, planned.get(name)?.effect].includes('changed')).length;
const right = clear.length - misses.length;
console.log(
  `${right} of ${clear.length} verdicts are the same (${Math.floor((100 * right) / clear.length)}%), and ${reversed} are reversed.`,
);
process.exitCode = clear.length > 0 && right >= LEAST_SHARE * clear.length && reversed === 0 ? 0 : 1;
