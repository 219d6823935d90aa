import { deflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { planOf } from '../drift/testing/plans.js';
import type { CaseResult } from '../model/report.js';
import { readJsonReport } from './read-json.js';
import { renderReport } from './render.js';
import { drifted, reportOf, shown } from './testing/reports.js';

const otherLimit = (id: string): Promise<CaseResult> => drifted(id, 'Limit count=1', 'Limit count=2');
const passed: CaseResult = { id: 'fine', variant: 'on', status: 'pass' };

describe.each(['text', 'junit', 'github', 'markdown', 'html'] as const)('%s', (format) => {
  it('marks drift below --fail-on', async () => {
    expect(await shown(reportOf([{ ...(await otherLimit('a')), tolerated: true }]), format)).toContain(
      'below --fail-on',
    );
  });

  it('shows calls, every cause, and that a drift is inconclusive', async () => {
    const result = await otherLimit('a');
    const drift = { ...result.drift!, causes: ['a-rule', 'w', 'x', 'y', 'data'], inconclusive: true };
    const printed = await shown(reportOf([{ ...result, drift, calls: 1200 }]), format);
    for (const text of ['1,200', 'other suspects: w, x, y, data', 'inconclusive']) expect(printed).toContain(text);
  });

  it('shows the plan of a faulty step that prints as it did before', async () => {
    const plan = planOf('Limit count=7');
    const integrity = {
      check: 'nullability',
      message: 'wrong',
      rule: 'r',
      operator: 'Limit',
      before: plan,
      after: plan,
    };
    expect(await shown(reportOf([{ ...passed, status: 'invalid', message: 'wrong', integrity }]), format)).toContain(
      'count=7',
    );
  });

  it('counts a skipped case, and gives its reason', async () => {
    const printed = await shown(
      reportOf([passed, { id: 'b', variant: 'on', status: 'skipped', message: 'too slow' }]),
      format,
    );
    expect(printed).toContain(format === 'junit' ? 'skipped="1"' : '1 passed, 1 skipped');
    expect(printed).toContain('too slow');
  });

  it('keeps a run of spaces in a literal', async () => {
    const result = await drifted('a', "Filter filter=[b = 'x y']", "Filter filter=[b = 'x  y']");
    expect(await shown(reportOf([result]), format)).toContain(format === 'markdown' ? "'x &nbsp;y'" : "'x  y'");
  });

  it("speaks of neither goldens nor causes in diff's report", async () => {
    const result = await otherLimit('a.slt');
    const drift = { ...result.drift!, causes: ['unknown'], explanation: 'the cause is unknown' };
    const cases: CaseResult[] = [
      { ...result, drift, variant: 'line 3' },
      { ...result, drift, variant: 'line 9' },
      { id: 'b.txt', variant: '', status: 'missing', message: 'the plan is new' },
    ];
    const report = reportOf(cases, { command: 'diff', accept: undefined, orphans: ['a.slt (line 20)'] });
    const printed = await shown(report, format);
    expect(printed.replace(/testcase|To see all.*|Scripts are off.*?\./g, '')).not.toMatch(
      /golden|update|cause|case|rule/i,
    );
    if (format !== 'junit')
      expect(printed).toContain('2 differing plans (2 changed), 1 added plan, 1 removed plan; 2 files');
  });
});

it.each(['github', 'markdown'] as const)('keeps right-to-left names in their written order in %s', async (format) => {
  const result = await drifted('a', 'Filter filter=[אב < 1]', 'Filter filter=[אב < גד]');
  expect(await shown(reportOf([result]), format)).not.toMatch(/אב(?!\u200e)/);
});

it.each(['text', 'github', 'markdown', 'html'] as const)('tells 300 like warnings as one in %s', async (format) => {
  const cases = Array.from({ length: 300 }, (_, index): CaseResult => ({
    ...passed,
    id: `q${index}`,
    warnings: [`t${index} has no rows, so its plan says little`, ...(index === 7 ? ['proves nothing'] : [])],
  }));
  const printed = await shown(reportOf(cases), format);
  expect(printed.match(/has no rows/g)).toHaveLength(1);
  expect(printed).toMatch(/299 more like it[^]*proves nothing/);
  if (format === 'text') expect((await shown(reportOf(cases), format, true)).match(/has no rows/g)).toHaveLength(300);
});

it('does not praise a run that succeeds with a regression', async () => {
  const worse = await drifted('a', 'Index Scan table=t', 'Seq Scan table=t');
  const report = reportOf([worse], { command: 'impact', exitCode: 0 });
  expect(await renderReport(report, 'text', { color: true })).toContain('\x1b[33mCompared: 1 moved (1 regressed)');
  expect(await renderReport(report, 'markdown', { color: false })).toMatch(/^### ⚠️/);
  expect(await renderReport(report, 'html', { color: false })).toContain('class="verdict mixed"');
});

it("reads a case's history as it was stored, and refuses one that is damaged", async () => {
  const text = await shown(reportOf([passed]), 'json');
  const read = (packed: string): CaseResult | undefined => {
    const history = deflateSync(packed).toString('base64');
    return readJsonReport({ path: 'a.json', text: text.replace('"status"', `"history": "${history}", $&`) }).cases[0];
  };
  const operators =
    '[{"operator":"Limit","attributes":{"count":"1"},"children":1},{"operator":"Scan","attributes":{},"children":0}]';
  expect(read(`${operators}\n[{"source":"select","steps":[{"rule":"input","batch":"","plan":[0,1]}]}]`)).toMatchObject({
    source: 'select',
    steps: [{ rule: 'input', plan: planOf('Limit count=1\n  Scan') }],
  });
  for (const body of ['[{"source":1}]', '[{"steps":[{"rule":"a","batch":"","plan":[0]}]}]', 'cut'])
    expect(() => read(`${operators}\n${body}`)).toThrow('cannot merge a.json: a case\'s "history" is damaged');
});

it('reads back from JSON all that the other formats show', async () => {
  const result = await otherLimit('a');
  const work = { rowsScanned: 1, rowsProduced: 2, pairsCompared: 3, callCost: 4.5 };
  const counts = { evaluations: {}, work, operatorRows: { Limit: 2 } };
  const report = reportOf([{ ...result, drift: { ...result.drift!, inconclusive: true }, calls: 7, counts }]);
  const [read] = readJsonReport({ path: 'a.json', text: await shown(report, 'json') }).cases;
  expect(read).toMatchObject({ calls: 7, counts, drift: { inconclusive: true } });
});
