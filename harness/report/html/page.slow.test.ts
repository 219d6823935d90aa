import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import type { CaseResult } from '../../model/report.js';
import { lockedSuite, smallSuite } from '../../testing/small-suite.js';
import { FAULTY_RULES } from '../testing/faulty-rules.js';
import { expectTexts, inEachBrowser, writePage, writePageOf } from '../testing/pages.js';
import { AWKWARD, AWKWARD_FILES, drifted, MISSING_INDEX, reportOf } from '../testing/reports.js';

const FILES = {
  ...AWKWARD_FILES,
  'planlock.yaml': 'data: data\nvariants: { on: { enable: [share-subplans], disable: [reorder-joins] } }',
  'queries/twice.sql': `with c as (select a, count(*) as n from t group by a)
    select * from c join c as d on c.n = d.n join u on u.id = c.a where b > 'a'`,
};
const CHECK = ['check', '--disable', 'push-filters'];
const TITLES = '.case > summary > b';

const search = (page: Page, text: string): Promise<void> => page.getByRole('searchbox').fill(text);
const tab = (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).click();

inEachBrowser((open, browser) => {
  it('shows awkward text as text, and marks the operator that moved', async () => {
    const suite = await lockedSuite(FILES);
    const page = await open(writePage(suite, ...CHECK, 'odd'));
    await expectTexts(page, TITLES).toEqual([`odd/${AWKWARD} (on)`]);
    const filter = expect.stringContaining(`Filter filter=[u.b <> '${AWKWARD}']`);
    await expectTexts(page, 'td.moved').toEqual([filter, filter]);
    await tab(page, 'Query');
    await expectTexts(page, 'pre').toEqual([expect.stringContaining(`where b <> '${AWKWARD}'`)]);
    expect(await page.locator('script').count()).toBe(2);

    const { stdout } = await suite.run(...CHECK, 'odd', '--format', 'junit');
    const parsed = `new DOMParser().parseFromString(${JSON.stringify(stdout)}, 'text/xml')`;
    expect(await page.evaluate(`${parsed}.querySelector('parsererror')`)).toBeNull();
    expect(await page.evaluate(`${parsed}.querySelector('testcase').getAttribute('name')`)).toBe(`odd/${AWKWARD} (on)`);
  });

  it('keeps runs of spaces, and the order of a condition with right-to-left names', async () => {
    const plan = (text: string): string => `Filter filter=[אב < גד, b = '${text}']`;
    const page = await open(writePageOf(reportOf([await drifted('a', plan('a b'), plan('a  b'))])));
    await expectTexts(page, '.changes li').toEqual([expect.stringMatching(/'a b'.*'a {2}b'/)]);
    await expectTexts(page, '.trees td + td').toEqual([plan('a  b')]);
    const leftOf = async (name: string): Promise<number> =>
      (await page.locator('.trees td + td').getByText(name, { exact: true }).boundingBox())!.x;
    expect(await leftOf('אב')).toBeLessThan(await leftOf('גד'));
  });

  it('searches by name, rule and severity, and counts as the verdict does', async () => {
    const page = await open(writePage(await lockedSuite({ 'queries/sum.sql': 'select 1 + 2 as n' }), ...CHECK));
    await expectTexts(page, '.verdict').toEqual([expect.stringContaining('(2 regressed), 4 passed')]);
    await page.keyboard.press('/');
    await page.keyboard.type('PLAIN');
    await expectTexts(page, TITLES).toEqual(['plain (on, off)']);
    await expectTexts(page, 'output').toEqual(['Showing 2 of 4 passed.']);
    await search(page, 'regressed');
    await expectTexts(page, 'output').toEqual(['Showing 2 of 2 regressed.']);
    await page.getByRole('link', { name: 'fold-constants' }).click();
    await expectTexts(page, TITLES).toEqual(['sum (on, off)']);
    await search(page, '');
    await page.getByRole('button', { name: '4 passed' }).click();
    await expectTexts(page, TITLES).toEqual(['plain (on, off)', 'sum (on, off)']);
  });

  it('draws a shared subplan once, and steps through the trace, by keyboard', async () => {
    const page = await open(writePage(await lockedSuite(FILES), ...CHECK, 'twice'));
    await page.getByRole('tab', { name: 'Plans' }).focus();
    await page.keyboard.press('ArrowRight');
    const graph = page.getByRole('group', { name: 'Now as a graph' });
    await graph.waitFor();
    while ((await graph.getByRole('button').count()) > 0) await graph.getByRole('button').first().press('Enter');
    expect(await graph.locator('g.shared .operator').allTextContents()).toEqual(['Reference', 'Shared', 'Reference']);
    expect(await graph.locator('path.shared').count()).toBe(2);
    expect(await graph.locator('.rows').allTextContents()).toContain('3');

    await tab(page, 'Rule trace');
    await expectTexts(page, '.step th').toEqual(['Input plan']);
    const expectMenuToAgree = async (step: number): Promise<void> => {
      const [, rule] = new RegExp(`^${step} of \\d+: (\\S+)`).exec(await page.getByLabel('Step').inputValue())!;
      await expectTexts(page, '.step th').toContainEqual(expect.stringContaining(`After ${rule}`));
    };
    await page.locator('.step button').focus();
    for (const step of [1, 2]) {
      await page.keyboard.press('ArrowRight');
      await expectMenuToAgree(step);
    }

    await page.reload();
    await page.locator('.step th', { hasText: 'After' }).waitFor();
    await expectMenuToAgree(2);
  });

  it.each([
    ['check', 'broken', 'drop-aggregate', /integrity check/],
    ['check', 'throws', 'throw-on-limit', /no limits here/],
    ['verify', 'wrong', 'drop-sort', /changed the answer/],
  ])('opens the trace of %s %s on the step of %s', async (command, id, rule, fault) => {
    const page = await open(writePage(smallSuite(FAULTY_RULES), command, id));
    await expectTexts(page, '[aria-selected=true]').toEqual(['Rule trace']);
    await expectTexts(page, '.fault').toEqual([expect.stringMatching(fault)]);
    expect(await page.getByLabel('Step').inputValue()).toContain(`: ${rule} (`);
    expect(await page.locator('option').allTextContents()).toContainEqual(expect.stringContaining('fold-constants'));
    await page.getByRole('button', { name: 'Previous' }).click();
    await expectTexts(page, '.fault').toEqual([]);
  });

  it('draws few of many cases at first, says how many are left, and keeps the plans of all', async () => {
    const cases: CaseResult[] = [];
    for (let index = 0; index < 500; index++)
      cases.push(await drifted(`q${index}`, 'Limit count=1', `Limit count=${index + 2}`));
    const page = await open(writePageOf(reportOf(cases)));
    expect(await page.locator('*').count()).toBeLessThan(400);
    await page.getByRole('button', { name: 'Show more of the other 490' }).click();
    await expectTexts(page, '.more').toEqual(['Show more of the other 290']);
    await search(page, '"q49"');
    await expectTexts(page, '.trees td').toEqual(['Limit count=1', 'Limit count=51']);
  });

  it('finds the cases that have an operator', async () => {
    const cases = [
      await drifted(
        'a',
        'Limit count=1\n  Hash Join\n    Scan\n    Scan',
        'Limit count=2\n  Hash Join\n    Scan\n    Scan',
      ),
      await drifted('b', 'Limit count=1\n  Sort', 'Limit count=2\n  Sort'),
    ];
    const page = await open(writePageOf(reportOf(cases)));
    await search(page, 'hash join');
    await expectTexts(page, TITLES).toEqual(['a (on)']);
    await search(page, '"Sort"');
    await expectTexts(page, TITLES).toEqual(['b (on)']);
  });

  it('has an address for each search, case and view, to which a link, a reload and Back lead', async () => {
    const cases: CaseResult[] = [];
    for (let index = 0; index < 40; index++)
      cases.push(await drifted(`a&b #${index}`, 'Limit count=1', `Limit count=${index + 2}`));
    const page = await open(writePageOf(reportOf(cases)), '#case=a%26b+%239+%28on%29&view=graph');
    const selected = (id: number): string => `[data-card="a&b #${id} (on)"].case [aria-selected=true]`;
    await expectTexts(page, selected(9)).toEqual(['Graph']);
    expect((await page.locator(selected(9)).boundingBox())!.y).toBeLessThan(page.viewportSize()!.height);

    await search(page, '#3');
    await page.getByText('a&b #31 (on)').click();
    await page.locator('[data-card="a&b #31 (on)"]').getByRole('tab', { name: 'Graph' }).click();
    await expect.poll(() => page.evaluate('location.hash')).toContain('view=graph');
    await page.reload();
    await expectTexts(page, selected(31)).toEqual(['Graph']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('#3');
    await page.evaluate('history.back()');
    await expectTexts(page, selected(31)).toEqual(['Plans']);
    await page.evaluate('history.back()');
    await expectTexts(page, selected(31)).toEqual([]);
    await page.evaluate('history.back()');
    await expectTexts(page, selected(9)).toEqual(['Graph']);

    await page.evaluate("location.hash = 'case=gone'");
    await expectTexts(page, 'output').toEqual(['There is no case gone here.']);
  });

  it('keeps the trace and the query through merge', async () => {
    const suite = await lockedSuite(FILES);
    for (const shard of [1, 2])
      await suite.run(...CHECK, '--shard', `${shard}/2`, '--format', 'json', '--output', `${shard}.json`);
    const page = await open(
      writePage(suite, 'merge', '1.json', '2.json'),
      '#search=twice&case=twice+(on)&view=trace&step=1',
    );
    await expectTexts(page, '.step th').toContainEqual(expect.stringContaining('After '));
    await tab(page, 'Query');
    await expectTexts(page, 'pre').toEqual([FILES['queries/twice.sql']]);
  });

  it('shows the comparison, the cause and the error of a run that broke off', async () => {
    const result = await drifted('a', 'Limit count=1', 'Limit count=2');
    const page = await open(writePageOf(reportOf([{ ...result, status: 'error', message: 'past the work limit' }])));
    await expectTexts(page, '.case .badge').toEqual(['error']);
    await expectTexts(page, '.message').toEqual(['past the work limit']);
    await expectTexts(page, '.case p').toContainEqual(expect.stringMatching(/^Cause: .*a-rule/));
    await expectTexts(page, '.trees td').toEqual(['Limit count=1', 'Limit count=2']);
  });

  it("copies a finding's fix", async () => {
    const fix = `CREATE INDEX ON "order-lines" (a)  WHERE b <> '${AWKWARD}';`;
    const page = await open(
      writePageOf(reportOf([{ id: 'a', variant: 'on', status: 'missing', findings: [{ ...MISSING_INDEX, fix }] }])),
    );
    await page.getByRole('button', { name: 'Copy the fix' }).click();
    await expectTexts(page, '.finding button').toEqual(['Copied']);
    await page.getByRole('searchbox').focus();
    await page.keyboard.press('ControlOrMeta+v');
    await expect.poll(() => page.getByRole('searchbox').inputValue()).toBe(fix);
  });

  // Firefox's driver cannot set the colour scheme.
  it.runIf(browser === 'Chromium')('is light or dark, as the system is', async () => {
    const page = await open(writePageOf(reportOf([{ id: 'a', variant: 'on', status: 'pass' }])));
    const background = (): Promise<string> => page.evaluate('getComputedStyle(document.body).backgroundColor');
    expect(await background()).toBe('rgb(246, 247, 249)');
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).toBe('rgb(16, 20, 27)');
  });
});
