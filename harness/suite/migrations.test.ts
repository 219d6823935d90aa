import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchSuite, type Files } from '../testing/scratch-suite.js';
import { loadConfig } from './load-config.js';
import { relativePath } from './paths.js';
import { readSource } from './read-source.js';

const empty = (...names: string[]): Files => Object.fromEntries(names.map((name) => [`m/${name}`, '']));

async function schemaOf(files: Files): Promise<{ names: string[]; texts: string[]; warnings: string[] }> {
  const { dir } = scratchSuite({ 'planlock.yaml': 'schema: m', ...files });
  const warnings: string[] = [];
  const config = await loadConfig(undefined, { cwd: dir, env: {}, warn: (message) => warnings.push(message) });
  const names = config.schema.map((file) => relativePath(join(dir, 'm'), file));
  return { names, texts: config.schema.map((file) => readSource(file, config).text), warnings };
}

test.each([
  [['z/V1__a.sql', 'V1_1__b.sql', 'V1.2__c.sql', 'a/V1.10.sql', 'V02__d.sql'], ['U2__d.sql']],
  [['beforeMigrate.sql', 'V1__a.sql', 'z/R__a.sql', 'R__b.sql', 'afterMigrate__x.sql'], ['afterMigrateError.sql']],
  [
    ['B2__b.sql', 'V3__c.sql'],
    ['B1__a.sql', 'V1__a.sql', 'V2.0__b.sql'],
  ],
])('Flyway applies %j, and not %j', async (applied, others) => {
  expect(await schemaOf(empty(...others, ...applied))).toMatchObject({ names: applied, warnings: [] });
});

test("Flyway's placeholders come from its own settings, and from the config", async () => {
  const { texts } = await schemaOf({
    'planlock.yaml': 'schema: m\nplaceholders: { d: 4, a: 1 }',
    'flyway.conf': 'flyway.placeholders.a=0\nflyway.placeholders.e = 5',
    'flyway.toml': '[flyway.placeholders]\nB = "2" # two',
    'application.yml': 'spring:\n  flyway:\n    placeholders:\n      c: ${C:3}',
    'm/V1__a.sql': "${flyway:defaultSchema} ${a} ${b} '${c}' ${d} ${e} '${text}'",
  });
  expect(texts).toEqual(["public 1 2 '3' 4 5 '${text}'"]);
});

test('Sqitch deploys its plan, with each script of a reworked change', async () => {
  const { names, warnings } = await schemaOf({
    'sqitch.conf': '[core]\n\tengine = pg\n\t# deploy_dir = x\n[engine "pg"]\n\ttop_dir = m',
    'm/sqitch.plan': '%project=p\n\nz 2024 A # a\n@v1 2024 A\n+a/b [z] 2024 A\n@v2 2024 A\n# c\nz [z@v2] 2024 A\n',
    ...empty('deploy/z.sql', 'deploy/z@v2.sql', 'deploy/a/b.sql', 'revert/z.sql', 'verify/z.sql'),
  });
  expect([names, warnings]).toEqual([['deploy/z@v2.sql', 'deploy/a/b.sql', 'deploy/z.sql'], []]);
});

const JOURNAL = { 'm/meta/_journal.json': '{ "entries": [{ "tag": "1_z" }, { "tag": "1_a" }] }' };

test('Drizzle applies its journal, and a file that it lacks is named', async () => {
  expect(await schemaOf({ ...JOURNAL, ...empty('1_a.sql', '1_z.sql', '2_lost.sql') })).toMatchObject({
    names: ['1_z.sql', '1_a.sql'],
    warnings: [expect.stringContaining('leaves out m/2_lost.sql')],
  });
});

test.each<[Files, string]>([
  [empty('a/V1__a.sql', 'b/V1.0__a.sql'), 'have the same version'],
  [{ 'm/V1__a.sql': 'create table ${owner}.t ()' }, 'the placeholder ${owner} has no value'],
  [{ ...JOURNAL, ...empty('1_a.sql') }, '1_z.sql does not exist'],
  [{ 'm/meta/_journal.json': '<<<<<<< HEAD' }, 'is no journal'],
  [{ 'm/sqitch.plan': 'gone 2024 A' }, 'm/deploy/gone.sql does not exist'],
])('%j is refused', async (files, message) => {
  await expect(schemaOf(files)).rejects.toThrow(message);
});
