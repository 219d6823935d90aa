import { describe, expect, it } from 'vitest';
import { mergeReports } from '../gate/merge-reports.js';
import type { CaseResult, Report } from '../model/report.js';
import { renderJson } from './json.js';
import { readJsonReport } from './read-json.js';
import { drifted, MISSING_INDEX, reportOf, shown } from './testing/reports.js';

const HINTED = {
  kind: 'catch-all',
  message: 'the condition defeats an index',
  hint: 'Write one query for each filter',
};
const position = { file: 'queries/slow.sql', line: 3, column: 1 };
const sound: CaseResult = { id: 'sound', variant: 'on', status: 'missing', message: 'no golden', tolerated: true };
const slow: CaseResult = { ...sound, id: 'slow', tolerated: undefined, position, findings: [MISSING_INDEX, HINTED] };
const passed: CaseResult = { id: 'fine', variant: 'on', status: 'pass' };
const otherLimit = (id: string): Promise<CaseResult> => drifted(id, 'Limit count=1', 'Limit count=2');
const lastLine = (text: string): string | undefined => text.trimEnd().split('\n').at(-1);

describe.each(['text', 'junit', 'github', 'markdown', 'html'] as const)('%s', (format) => {
  it('shows a finding with its fix and work, or its hint', async () => {
    const printed = await shown(reportOf([slow]), format);
    for (const text of [MISSING_INDEX.message, MISSING_INDEX.fix, '1,000,000 → 10', HINTED.hint])
      expect(printed).toContain(text);
  });

  it('shows a finding whose case is one of a large group, before what is tolerated', async () => {
    const like = await otherLimit('a');
    const cases = Array.from({ length: 300 }, (_, index): CaseResult => {
      const drift = { ...like.drift!, signature: String(index % 150) };
      return {
        ...like,
        drift,
        id: `q${index}`,
        ...(index === 299 ? { findings: [MISSING_INDEX] } : { tolerated: true }),
      };
    });
    const printed = await shown(reportOf(cases, { failOn: 'harm' }), format);
    expect(printed).toContain(MISSING_INDEX.fix);
    if (format !== 'junit') expect(printed.indexOf(MISSING_INDEX.fix)).toBeLessThan(printed.indexOf('count=2'));
  });

  it('says which findings an update accepts', async () => {
    const printed = await shown(reportOf([{ ...slow, status: 'written' }], { command: 'update' }), format);
    expect(printed).toMatch(/(Accepted finding|Findings accepted)[^]*reads all 1,000,000 rows/);
  });

  it('says what --fail-on harm tolerated, and how to bring the goldens up to date', async () => {
    const cases = [{ ...(await otherLimit('a')), tolerated: true }, sound, passed];
    const printed = await shown(reportOf(cases, { failOn: 'harm', orphans: ['old.on.plan'], exitCode: 0 }), format);
    expect(format === 'text' || format === 'github' ? lastLine(printed) : printed).toMatch(
      /Passed: tolerated 1 drifted \(1 changed\), 1 missing, 1 orphaned; 1 passed[^]*up to date:[^]*update --prune/,
    );
    expect(printed).not.toMatch(/::error|<failure/);
  });

  it('shows the drift and the cause of a case whose run then broke off', async () => {
    const result: CaseResult = { ...(await otherLimit('a')), status: 'error', message: 'past the work limit' };
    const printed = await shown(reportOf([result]), format);
    for (const text of ['past the work limit', 'a-rule', 'count=']) expect(printed).toContain(text);
    expect(printed).not.toContain('Group 1');
  });
});

it("annotates the query's line, with an error only if the case fails", async () => {
  expect(await shown(reportOf([slow]), 'github')).toMatch(/^::error file=queries\/slow.sql,line=3,.*missing-index/);
  const accepted = reportOf([{ ...slow, status: 'written' }], { command: 'update' });
  expect(await shown(accepted, 'github')).toMatch(/^::warning file=queries\/slow.sql,line=3,/);
});

it('keeps to its limits with thousands of findings, and says how many it left out', async () => {
  const report = reportOf(Array.from({ length: 2000 }, (_, index) => ({ ...slow, id: `q${index}` })));
  const text = await shown(report, 'text');
  expect(text.split('\n').length).toBeLessThanOrEqual(101);
  expect(text).toMatch(/… and 3,9\d\d more findings, in q[^]*4,000 new findings/);
  expect((await shown(report, 'markdown')).length).toBeLessThan(65_536);
});

it('tells an orphan that is all that was tolerated', async () => {
  const report = reportOf([passed], { failOn: 'harm', orphans: ['old.on.plan'], exitCode: 0 });
  expect(lastLine(await shown(report, 'text'))).toBe(
    'Passed: tolerated 1 orphaned; 1 passed; 1 case in all. To bring the goldens up to date: planlock update --prune',
  );
});

describe('through JSON', () => {
  const merged = (...shards: CaseResult[][]): Report =>
    mergeReports(
      shards.map((cases, index) => {
        const shard = { index: index + 1, count: shards.length, suite: '' };
        const report = { ...reportOf(cases, { failOn: 'harm', shard }), orphans: [`old${index}.on.plan`] };
        return { file: '', report: readJsonReport({ path: '', text: renderJson(report) }) };
      }),
    );

  it('gives every case a list of findings', () => {
    expect(JSON.parse(renderJson(reportOf([passed, slow], { failOn: 'harm' })))).toMatchObject({
      failOn: 'harm',
      cases: [{ findings: [] }, { findings: [MISSING_INDEX, HINTED] }],
    });
  });

  it('keeps the findings and the exit code', () => {
    expect(merged([passed], [sound])).toMatchObject({ exitCode: 0, failOn: 'harm' });
    expect(merged([passed], [slow])).toMatchObject({ exitCode: 1, cases: [passed, { findings: slow.findings }] });
  });

  it('fails a run in which no case has a golden', () => {
    expect(merged([sound], [{ ...sound, id: 'other' }]).exitCode).toBe(1);
  });
});
