import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import type { Report } from '../../model/report.js';
import { scratchSuite, type ScratchSuite } from '../../testing/scratch-suite.js';
import { spawnCli } from '../../testing/spawn-cli.js';
import { renderJson } from '../json.js';
import { BROWSERS } from './browser.js';

const START_MS = 60_000;

/** Only the built command has the page's script. */
export async function writePage(suite: ScratchSuite, ...argv: string[]): Promise<string> {
  const { stderr } = await spawnCli([...argv, '--format', 'html', '--output', 'report.html'], { cwd: suite.dir })
    .finished;
  expect(stderr).toBe('');
  return suite.path('report.html');
}

export const writePageOf = (report: Report): Promise<string> =>
  writePage(scratchSuite({ 'report.json': renderJson(report) }), 'merge', 'report.json');

type Installed = (typeof BROWSERS)[number];

type Opener = (file: string | Promise<string>, address?: string) => Promise<Page>;

/** Firefox holds the driver's own `eval` to the page's policy. The rest of the policy stays as it is. */
function allowEval(file: string): void {
  writeFileSync(file, readFileSync(file, 'utf8').replace('script-src ', "script-src 'unsafe-eval' "));
}

/** A test fails if its page logs an error, or asks for anything but itself. */
function pageOpener({ name, launch }: Installed): Opener {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  }, START_MS);
  afterAll(() => browser.close(), START_MS);
  return async (file, address = '') => {
    if (name === 'Firefox') allowEval(await file);
    const url = pathToFileURL(await file).href;
    const page = await browser.newPage();
    const events = new Set<string>();
    page.on('console', (message) => events.add(message.text()));
    page.on('pageerror', (error) => events.add(error.message));
    page.on('request', (request) => events.add(request.url().replace(/#.*/, '')));
    onTestFinished(async () => {
      await page.close();
      expect([...events].filter((event) => event !== url)).toEqual([]);
    });
    await page.goto(url + address);
    return page;
  };
}

/** Runs a block of tests in each browser that is installed, and says which is not. */
export function inEachBrowser(tests: (open: Opener, browser: Installed['name']) => void): void {
  for (const browser of BROWSERS) {
    const { name, path } = browser;
    if (!path) console.warn(`The page is not tested in ${name}: put it on PATH, or set ${name.toUpperCase()}_PATH.`);
    describe.skipIf(!path)(`in ${name}`, () => tests(pageOpener(browser), name));
  }
}

/** What is drawn on request comes a moment later. */
export const expectTexts = (page: Page, selector: string) =>
  expect.poll(() => page.locator(`${selector}:visible`).allInnerTexts(), { timeout: 30_000 });
