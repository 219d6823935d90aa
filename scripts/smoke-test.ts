// Installs the package outside the checkout, from a tarball and from git, and uses it as a new user would.
import { strict as assert } from 'node:assert';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import manifest from '../package.json' with { type: 'json' };
import { codeBlocksOf } from './code-blocks.js';
import { useAnOrm } from './smoke-orm.js';
import { useTheWorkflow } from './smoke-workflow.js';

const root = resolve(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'planlock-smoke-'));

type Run = (...command: [string, ...string[]]) => Promise<{ exitCode?: number; output: string }>;

async function install(name: string, ...packages: string[]): Promise<{ project: string; run: Run }> {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name, private: true, type: 'module' }));
  await execa({ cwd: project })`npm install --no-audit --no-fund --prefer-offline ${packages}`;
  const run: Run = async (program, ...args) => {
    const { exitCode, all } = await execa(join(project, 'node_modules/.bin', program), args, {
      cwd: project,
      reject: false,
      all: true,
    });
    return { exitCode, output: all };
  };
  return { project, run };
}

async function expectExit(expected: number, running: ReturnType<Run>, says = /./): Promise<void> {
  const { exitCode, output } = await running;
  assert.equal(exitCode, expected, output);
  assert.match(output, says);
}

async function useTheGate(run: Run): Promise<void> {
  await expectExit(0, run('planlock', 'init'));
  await expectExit(1, run('planlock', 'check'), /planlock update/);
  await expectExit(0, run('planlock', 'update'));
  await expectExit(0, run('planlock', 'check', '--jobs', '2'));
  await expectExit(1, run('planlock', 'check', '--disable', 'push-filters'), /push-filters/);
}

async function useTheRest(project: string, run: Run): Promise<void> {
  await expectExit(0, run('planlock', 'verify'));
  await expectExit(0, run('planlock', 'check', '--format', 'html'), /<style>/);
  await expectExit(2, run('planlock', 'check', '--engine', 'duckdb'), /npm install.*@duckdb\/node-api/);

  for (const { file, text } of codeBlocksOf(join(root, 'docs/plugins.md')))
    if (file) writeFileSync(join(project, file), text);
  appendFileSync(join(project, 'planlock.yaml'), '\nplugins: [plugin.ts]\n');
  await expectExit(0, run('planlock', 'rules'), /drop-empty-limits/);
  await expectExit(0, run('vitest', 'run'), /passed/);
  const strict = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  await expectExit(0, run('tsc', ...strict, 'plugin.ts', 'plugin.test.ts'), /^$/);
}

try {
  await execa({ cwd: root })`npm pack --ignore-scripts --pack-destination ${scratch}`;
  const tools = (['vitest', 'typescript', '@types/node'] as const).map(
    (name) => `${name}@${manifest.devDependencies[name]}`,
  );
  const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  const packed = await install('from-tarball', tarball, ...tools);
  await useTheGate(packed.run);
  await useTheRest(packed.project, packed.run);
  console.log('The package works when installed from npm pack.');

  await useTheWorkflow(tarball, scratch);
  console.log('It gates beside DuckDB 1.5, and the workflow that it writes runs in a shallow clone.');

  const server = process.env.PLANLOCK_TEST_PG_URL;
  if (server) await useAnOrm(tarball, scratch, server);
  console.log(server ? "An ORM's pull requests are gated." : "Skipped the ORM's loop: set PLANLOCK_TEST_PG_URL.");

  await useTheGate((await install('from-git', `git+${pathToFileURL(root).href}`)).run);
  console.log('The package works when installed from git.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
