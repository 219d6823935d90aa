// npx tsx scripts/measure-page.ts [CASES] [CONFIG]
// Repeats a suite's queries until it has that many cases, makes them drift, and measures the page in Chromium.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../harness/report/testing/browser.js';
import { loadConfig } from '../harness/suite/load-config.js';
import { loadCorpus } from '../harness/suite/load-corpus.js';
import { at } from '../src/base/collections.js';
import { planlock, runNode, scratchFolder } from './bench/measure.js';

const [size = '10000', configFile] = process.argv.slice(2);
const config = await loadConfig(configFile && resolve(configFile), { cwd: process.cwd(), env: process.env });
const queries = (await loadCorpus(config)).cases.flatMap(({ input }) => (input.kind === 'sql' ? [input.sql.text] : []));
const cases = Array.from({ length: Number(size) }, (_, index): [string, string] => [
  `queries/q${index}.sql`,
  at(queries, index % queries.length),
]);
const settings = { schema: config.schema, validation: { enabled: false } };
const folder = scratchFolder({ 'planlock.yaml': JSON.stringify(settings), ...Object.fromEntries(cases) });
const flags = ['--config', join(folder, 'planlock.yaml'), '--variant', 'on', '--jobs', '1'];
const file = join(folder, 'report.html');
runNode(planlock('update', ...flags));

async function timed(label: string, work: () => unknown): Promise<void> {
  const start = performance.now();
  await work();
  console.log(`${label}: ${Math.round(performance.now() - start)} ms`);
}

const check = planlock('check', ...flags, '--disable', 'prune-columns', '--format', 'html', '--output', file);
await timed('Checking and writing, in a heap of 2 GB', () =>
  spawnSync(process.execPath, ['--max-old-space-size=2048', ...check], { stdio: 'inherit' }),
);
console.log(`The file: ${(statSync(file).size / 1e6).toFixed(1)} MB`);

const browser = await launchChromium();
const page = await browser.newPage();
await timed('Loading', () => page.goto(pathToFileURL(file).href));
console.log(await page.locator('.verdict').innerText());
console.log(`Elements: ${await page.locator('*').count()}`);
for (const text of ['q', 'regressed', 'prune-columns', `"q${cases.length - 1}"`]) {
  // Timed in the page, up to the new layout.
  const ms = await page.evaluate(`{
    const [box, start] = [document.querySelector('[type=search]'), performance.now()];
    box.value = ${JSON.stringify(text)};
    box.dispatchEvent(new Event('input', { bubbles: true }));
    document.body.offsetHeight && Math.round(performance.now() - start);
  }`);
  console.log(`Searching for ${text}: ${String(ms)} ms. ${await page.locator('output').innerText()}`);
}
await timed("Drawing the last case's plans", () => page.locator('.trees').waitFor());
await browser.close();
