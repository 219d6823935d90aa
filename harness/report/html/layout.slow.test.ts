import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { scratchSuite, type ScratchSuite } from '../../testing/scratch-suite.js';
import { expectTexts, inEachBrowser, writePage, writePageOf } from '../testing/pages.js';
import { drifted, reportOf } from '../testing/reports.js';

/** A phone, a tablet and a desktop. */
const WIDTHS = [390, 768, 1280];
const RULE = 'push-filters';

const names = Array.from({ length: 14 }, (_, index) => `customer_demographics_${index}`);

/** As many queries as TPC-DS has, with its long names, and as deep as its deepest. */
function largeSuite(): ScratchSuite {
  const query = (index: number): string => {
    const tables = names.slice(0, index < 2 ? names.length : 2 + (index % 3));
    const joins = tables.slice(1).map((name) => `join ${name} on ${name}.surrogate_key = ${names[0]}.surrogate_key`);
    const terms = tables.map((name) => `${name}.education_status_code > ${index % 2 === 0 ? 0 : 1}`);
    const select = `select ${names[0]}.surrogate_key from ${names[0]} ${joins.join(' ')} where ${terms.join(' and ')}`;
    return `-- name: returns-by-education-status-${index}\n${select} union all ${select};`;
  };
  return scratchSuite({
    'planlock.yaml': 'data: data\nvariants: { on: {} }',
    'schema.sql': names
      .map((name) => `create table ${name} (surrogate_key int, education_status_code int);`)
      .join('\n'),
    ...Object.fromEntries(
      names.map((name) => [`data/${name}.csv`, 'surrogate_key,education_status_code\n1,1\n2,1\n3,2\n']),
    ),
    'queries/catalog.sql': Array.from({ length: 99 }, (_, index) => query(index)).join('\n'),
  });
}

const branch = (name: string, scanned = 10): string =>
  [
    ...Array.from({ length: 5 }, (_, depth) => `${'  '.repeat(depth + 1)}Project columns=[${name}${depth}] ~rows=10`),
    `${'  '.repeat(6)}Scan table=${name} ~rows=${scanned}`,
  ].join('\n');

/** Of 300 operators, one branch moves to the end, a word changes, and a scan far from both does most of the work. */
async function largePlanPage(): Promise<string> {
  const branches = Array.from({ length: 49 }, (_, index) => branch(`t${index}_`, index === 25 ? 9000 : 10));
  const before = ['Union label=[all of the old ones]', branch('mover'), ...branches].join('\n');
  const after = ['Union label=[all of the new ones]', ...branches, branch('mover')].join('\n');
  return writePageOf(reportOf([await drifted('large', before, after)]));
}

/** The words and hyphenated names that are drawn on more than one line. */
const BROKEN_WORDS = String.raw`{
  const [broken, walker] = [[], document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT)];
  for (const range = document.createRange(); walker.nextNode(); ) {
    for (const { 0: word, index } of walker.currentNode.data.matchAll(/\w+(?:[-.,]\w+)*/g)) {
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
    }
  }
  broken;
}`;

async function expectToFit(page: Page, cause: string): Promise<void> {
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate('document.documentElement.scrollWidth - document.documentElement.clientWidth')).toBe(0);
    expect(await page.evaluate(BROKEN_WORDS)).toEqual([]);
    const shown = page.locator(cause).first();
    expect(await shown.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    const box = (await shown.boundingBox())!;
    expect([box.x + box.width <= width, box.y + box.height <= 800]).toEqual([true, true]);
  }
}

async function expectEachTabToFit(page: Page, cause: string): Promise<void> {
  await page.getByRole('tab').first().waitFor();
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await page.locator('[role=tabpanel]:not([hidden]) > *').waitFor();
    await page.evaluate('scrollTo(0, 0)');
    await expectToFit(page, cause);
  }
}

inEachBrowser((open) => {
  it("fits check's page, with one plan where two have no room, and a graph that can be fitted", async () => {
    const suite = largeSuite();
    await suite.run('update');
    const page = await open(writePage(suite, 'check', '--disable', RULE));
    const cause = `.group > summary .gist:has-text("${RULE} was switched off")`;
    await expectToFit(page, cause);
    await page.getByRole('searchbox').fill('"catalog/returns-by-education-status-0"');
    await expectEachTabToFit(page, cause);

    await page.setViewportSize({ width: 390, height: 800 });
    await page.getByRole('tab', { name: 'Plans' }).click();
    const lines = page.locator('[aria-label=Plans] td:visible');
    const lefts = await lines.evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().x));
    expect(new Set(lefts).size).toBe(1);

    await page.getByRole('tab', { name: 'Graph' }).click();
    await page.getByRole('button', { name: 'Fit' }).click();
    const overflow = await page
      .locator('.canvas')
      .evaluateAll((all) => all.map((one) => one.scrollWidth - one.clientWidth));
    expect(overflow).toEqual([0, 0]);
  });

  it('keeps both plans on the screen, however long a word in them is', async () => {
    const fields = (type: string): string => names.map((name) => `${name}:${type}`).join();
    const scan = (type: string): string =>
      `FileScan schema=struct<${fields(type)}> location=/${'ware-house/'.repeat(30)}${type} digest=${type.repeat(90)}`;
    const page = await open(writePageOf(reportOf([await drifted('a', scan('int'), scan('long'))])));
    for (const label of ['Show whole lines', 'Show less']) {
      for (const width of WIDTHS) {
        await page.setViewportSize({ width, height: 800 });
        const ends = await page
          .locator('.trees td')
          .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().x + cell.scrollWidth));
        expect(ends.map((end) => end <= width)).toEqual([true, true]);
      }
      await page.getByRole('button', { name: label }).click();
    }
  });

  it('shows of a large plan what changed, what moved and where the work is, and folds the rest', async () => {
    const page = await open(largePlanPage());
    await expectTexts(page, '.trees mark').toEqual(['old', 'new']);
    await expectTexts(page, 'td:is(.added, .removed)').toEqual([]);
    await expectTexts(page, 'td.moved > div').toEqual(Array(2).fill('Project columns=[mover0] ~rows=10'));
    await expectTexts(page, 'td:has(.work)').toEqual(Array(2).fill(expect.stringMatching(/^9\d%\s+Scan table=t25_/)));
    expect(await page.locator('.trees tr').count()).toBeLessThan(20);
    await page.getByRole('button', { name: 'moved away' }).click();
    await expectTexts(page, ':focus').toEqual(['moved here (1)']);
    await page.getByRole('button', { name: '5 operators that moved along' }).first().click();
    await expectTexts(page, 'td.moved').toHaveLength(7);
  });

  it('drags the graph, and zooms it at the pointer', async () => {
    const page = await open(largePlanPage(), '#case=large+(on)&view=graph');
    const stack = page.locator('.canvas').first().locator('g[role=button]', { hasText: 't23_0' });
    await stack.evaluate((element) => element.scrollIntoView({ block: 'center', inline: 'center' }));
    const middle = async (): Promise<{ x: number; y: number; width: number }> => {
      const { x, y, width, height } = (await stack.boundingBox())!;
      return { x: x + width / 2, y: y + height / 2, width };
    };
    const start = await middle();
    const [x, y] = [Math.round(start.x), Math.round(start.y)];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x - 150, y, { steps: 3 });
    await page.mouse.up();
    // It is still a stack: the drag was no click.
    expect(Math.abs((await middle()).x - (x - 150))).toBeLessThan(3);

    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -100);
    await page.keyboard.up('Control');
    await expect.poll(async () => (await middle()).width).toBeGreaterThan(1.2 * start.width);
    expect(Math.abs((await middle()).x - (x - 150))).toBeLessThan(3);
  });

  it("fits impact's page, whose links and search lead to the cases", async () => {
    const page = await open(writePage(largeSuite(), 'impact', '--rule', RULE, '--rule', 'prune-columns'));
    await expectToFit(page, '.group .case .gist');
    await page.locator('.chart').getByRole('link', { name: RULE }).click();
    await expectTexts(page, '.group > summary > b').toEqual([RULE]);
    await page.getByRole('searchbox').fill(`${RULE} status-98`);
    await expectTexts(page, '.case > summary > b').toEqual(['catalog/returns-by-education-status-98']);
    await expectTexts(page, '.trees th').toEqual([`Without ${RULE}`, `With ${RULE}`]);
    await expectEachTabToFit(page, '.group > summary > b');
  });
});
