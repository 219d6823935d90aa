// Stands in for GitHub: it runs the commands of the workflow that init wrote, in a fresh shallow clone.
import { strict as assert } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { parse } from 'yaml';
import type { Step } from '../harness/init/runtimes.js';

const AUTHOR = ['-c', 'user.name=planlock', '-c', 'user.email=planlock@example.invalid', '-c', 'commit.gpgsign=false'];
export const QUIET_NPM = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
/** These need a runner's own system. The caller's server stands in for them. */
const SETS_UP_SERVER = /^(?:Install|Start) PostgreSQL$/;

interface Outcome {
  readonly exitCode?: number;
  readonly output: string;
}

interface Run {
  /** A push to the default branch, as against a pull request. */
  readonly isMerge?: boolean;
  readonly env?: Readonly<Record<string, string>>;
}

export const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

export async function commitAll(repository: string): Promise<void> {
  await execa({ cwd: repository })`git add --all`;
  await execa({ cwd: repository })`git ${AUTHOR} commit --quiet --message change`;
}

/** Runs the job's commands until one fails. */
async function runJob(job: string, repository: string, runner: string, { isMerge, env }: Run): Promise<Outcome> {
  const workspace = join(runner, job);
  await execa`git clone --quiet --depth=1 ${pathToFileURL(repository).href} ${workspace}`;
  const github = { GITHUB_WORKSPACE: workspace, GITHUB_STEP_SUMMARY: join(runner, 'summary.md'), RUNNER_TEMP: runner };
  const { jobs } = parse(read(workspace, '.github/workflows/planlock.yml')) as {
    jobs: Record<string, { steps: Step[] }>;
  };
  let output = '';
  for (const { run, name = '', if: condition, 'working-directory': folder = '' } of jobs[job]?.steps ?? []) {
    if (run === undefined || SETS_UP_SERVER.test(name) || (condition && !isMerge)) continue;
    const options = { cwd: join(workspace, folder), env: { ...QUIET_NPM, ...github, ...env } };
    const { exitCode, all } = await execa({ ...options, reject: false, all: true })`bash -eo pipefail -c ${run}`;
    output += `${all}\n`;
    if (exitCode !== 0) return { exitCode, output };
  }
  return { exitCode: 0, output };
}

export async function runWorkflow(
  repository: string,
  runner: string,
  run: Run = {},
): Promise<Outcome & { readonly summary: string; readonly page: string }> {
  const check = await runJob('planlock', repository, runner, run);
  assert.match(check.output, /^(?:Passed|Failed)\b/m);
  if (run.isMerge && check.exitCode === 0) {
    const { exitCode, output } = await runJob('refresh', repository, runner, run);
    assert.equal(exitCode, 0, output);
  }
  return { ...check, summary: read(runner, 'summary.md'), page: read(runner, 'query-plans.html') };
}
