// Follows the README in a repository that has DuckDB 1.5, and then runs the workflow that init wrote, as GitHub would.
import { strict as assert } from 'node:assert';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { parseDocument } from 'yaml';
import manifest from '../package.json' with { type: 'json' };
import { commitAll, QUIET_NPM, read, runWorkflow } from './smoke-github.js';

const SUITE = 'db/plans';
const QUERY = `${SUITE}/queries/large-orders.sql`;

async function setUp(repository: string, tarball: string): Promise<void> {
  mkdirSync(repository);
  const run = execa({ cwd: repository, env: QUIET_NPM });
  writeFileSync(join(repository, 'package.json'), JSON.stringify({ name: 'shop', private: true }));
  writeFileSync(join(repository, '.gitignore'), 'node_modules\n*.tgz\n');
  copyFileSync(tarball, join(repository, basename(tarball)));
  await run`git init --quiet`;
  await run`npm install ${manifest.devDependencies['duckdb-1.5'].replace('npm:', '')}`;
  await run`npm install --save-dev ./${basename(tarball)}`;
  await run`git add --force ${basename(tarball)}`;
  await run`npx --no-install planlock init ${SUITE} --engine duckdb`;

  const config = parseDocument(read(repository, SUITE, 'planlock.yaml'));
  config.set('engine', { name: 'duckdb', counts: true });
  writeFileSync(join(repository, SUITE, 'planlock.yaml'), String(config));
  writeFileSync(join(repository, QUERY), 'select id from orders where total > 10\n');
  await run`npx --no-install planlock update --config ${SUITE}`;
  const golden = read(repository, SUITE, 'golden/duckdb/large-orders.on.plan');
  assert.match(golden, /engine=1\.5\./);
  assert.match(golden, /rows scanned: [1-9]/);
  await commitAll(repository);
}

export async function useTheWorkflow(tarball: string, scratch: string): Promise<void> {
  const repository = join(scratch, 'beside-duckdb');
  await setUp(repository, tarball);
  const passed = await runWorkflow(repository, join(scratch, 'first-run'));
  assert.equal(passed.exitCode, 0, passed.output);
  assert.match(passed.summary, /Passed/);

  writeFileSync(join(repository, QUERY), 'select id from orders where total > 10 order by placed\n');
  await commitAll(repository);
  const failed = await runWorkflow(repository, join(scratch, 'second-run'));
  assert.equal(failed.exitCode, 1, failed.output);
  assert.ok(failed.output.includes(`::error file=${QUERY},`), failed.output);
  assert.match(failed.summary, /large-orders/);
  assert.match(failed.page, /1 drifted/);
}
