import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { FORMATS } from '../report/render.js';
import { scratchSuite, type ScratchSuite } from '../testing/scratch-suite.js';
import { lockedSuite, smallSuite, statusesOf } from '../testing/small-suite.js';

async function git(suite: ScratchSuite, ...args: string[]): Promise<string> {
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'].flatMap((pair) => [
    '-c',
    pair,
  ]);
  return (await execa('git', [...settings, ...args], { cwd: suite.dir })).stdout;
}

async function committed(suite: ScratchSuite): Promise<ScratchSuite> {
  await git(suite, 'init', '-q');
  await git(suite, 'add', '.');
  await git(suite, 'commit', '-q', '-m', 'Start');
  return suite;
}

it('explains the goldens that were changed, added and removed, and touches nothing', async () => {
  const suite = await committed(await lockedSuite({ 'queries/ä b.sql': "select 'é' as text" }));
  suite.remove('queries/plain.sql');
  suite.write({ 'queries/fresh.sql': 'select id from u' });
  await suite.run('update', '--prune', '--disable', 'push-filters');
  const before = [await git(suite, 'status', '--porcelain'), suite.contents('golden')];

  const report = await suite.json('impact', '--base', 'HEAD', '--variant', 'on');
  expect(statusesOf(report)).toEqual(['fresh.on missing', 'joined.on drift', 'ä b.on pass']);
  expect(report).toMatchObject({ exitCode: 0, orphans: ['builtin/plain.on.plan'] });
  expect(report.cases[1]!.drift).toMatchObject({ severity: 'regressed', explanation: 'push-filters was switched off' });

  const { stdout } = await suite.run('impact', '--base', 'HEAD', '--format', 'markdown');
  expect(stdout).toContain('Compared: 2 moved (2 regressed), 2 added, 2 unchanged, 2 removed');
  expect(stdout).not.toContain('To accept');
  expect((await suite.run('impact', '--base', 'HEAD', '--format', 'junit')).stdout).toContain(
    'failures="0" errors="0"',
  );
  expect([await git(suite, 'status', '--porcelain'), suite.contents('golden')]).toEqual(before);
});

it('works when the golden folder is on one side only', async () => {
  const suite = await committed(smallSuite());
  expect((await suite.run('impact', '--base', 'HEAD')).stderr).toContain('there are no goldens');
  await suite.run('update', 'plain');
  expect(statusesOf(await suite.json('impact', '--base', 'HEAD'))).toEqual(['plain.off missing', 'plain.on missing']);
  await committed(suite);
  suite.remove('golden');
  expect((await suite.json('impact', '--base', 'HEAD')).orphans).toEqual([
    'builtin/plain.off.plan',
    'builtin/plain.on.plan',
  ]);
});

it('reports a damaged golden, and compares the others', async () => {
  const suite = await committed(await lockedSuite());
  suite.write({ 'golden/builtin/plain.on.plan': '' });
  const report = await suite.json('impact', '--base', 'HEAD', '--variant', 'on');
  expect([report.exitCode, statusesOf(report)]).toEqual([2, ['joined.on pass', 'plain.on error']]);
});

it('refuses what is no commit, and never takes it for an option', async () => {
  const suite = await lockedSuite();
  const outside = await suite.runWith(
    { env: { GIT_CEILING_DIRECTORIES: suite.dir, LC_ALL: 'C' } },
    'impact',
    '--base',
    'HEAD',
  );
  expect(outside).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('not a git repository') });
  await committed(suite);
  for (const ref of ['nowhere', '--output=written', 'HEAD\nHEAD']) {
    const refusal = { exitCode: 2, stderr: expect.stringContaining(`git knows no commit "${ref}"`) };
    expect(await suite.run('impact', `--base=${ref}`)).toMatchObject(refusal);
  }
  expect(await git(suite, 'status', '--porcelain')).toBe('');
});

it('does not take the counts that "update --no-eval" kept for new ones', async () => {
  const suite = await committed(await lockedSuite());
  await suite.run('update', '--no-eval', '--disable', 'push-filters');
  const argv = ['impact', '--base', 'HEAD', 'joined', '--variant', 'on'];
  const [result] = (await suite.json(...argv)).cases;
  expect(result).toMatchObject({ status: 'drift', drift: { severity: 'regressed' } });
  expect([result!.work, /rows scanned/.test(result!.actual!)]).toEqual([undefined, false]);
  for (const format of FORMATS)
    expect((await suite.run(...argv, '--format', format)).stdout).toContain('its counts are not compared');
});

it('reads goldens of format 1, and says that they held less', async () => {
  const suite = await lockedSuite();
  const current = suite.contents('golden');
  const older = (text: string): string => text.replace('golden 2', 'golden 1');
  for (const file of Object.keys(current)) suite.edit(`golden/${file}`, older);
  await committed(suite);
  for (const [file, text] of Object.entries(current)) suite.write({ [`golden/${file}`]: text });
  const { stdout } = await suite.run('impact', '--base', 'HEAD');
  expect(stdout).toMatch(/one side has format 1[^]*Compared: 4 unchanged/);
});

it('says how to get the history that a shallow clone lacks, and that works', async () => {
  const suite = await committed(await lockedSuite());
  await git(suite, 'branch', 'base');
  await git(suite, 'commit', '-q', '--allow-empty', '-m', 'Go on');
  const clone = scratchSuite();
  await git(clone, 'clone', '-q', '--depth=1', pathToFileURL(suite.dir).href, '.');
  const { stderr } = await clone.run('impact', '--base', 'origin/base');
  expect(stderr).toContain('fetch-depth: 0');
  await git(clone, ...stderr.split('run: git ')[1]!.trim().replaceAll("'", '').split(' '));
  expect((await clone.run('impact', '--base', 'origin/base')).exitCode).toBe(0);
});

it('names a new rule as check does, and says when it can only guess', async () => {
  const suite = await committed(await lockedSuite());
  suite.write({
    'rules.js': `
      import { defineRule } from 'planlock';
      const rewrite = (filter) => filter.input;
      export default { rules: [{ rule: defineRule({ name: 'fresh', description: 'New.', on: 'filter', rewrite }), before: 'push-filters' }] };`,
  });
  const config = suite.read('planlock.yaml');
  suite.write({ 'planlock.yaml': `${config}\nplugins: [rules.js]` });
  await suite.run('update', '--no-eval');
  const drifted = async () =>
    (await suite.json('impact', '--base', 'HEAD', 'joined', '--variant', 'on', '--no-eval')).cases[0];
  expect(await drifted()).toMatchObject({ drift: { explanation: 'fresh was added' } });

  suite.write({ 'planlock.yaml': config });
  expect((await drifted())!.warnings).toEqual([expect.stringContaining('the golden on disk is not current')]);
});
