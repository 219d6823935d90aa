import { describe, expect, it } from 'vitest';
import type { CaseResult } from '../model/report.js';
import { lockedSuite } from '../testing/small-suite.js';
import { codeBlock, prose } from './markdown-text.js';
import { FORMATS, renderReport, type Format } from './render.js';
import { AWKWARD, AWKWARD_FILES, drifted, reportOf } from './testing/reports.js';

const render = (cases: CaseResult[], format: Format, orphans: string[] = []): Promise<string> =>
  renderReport(reportOf(cases, { orphans }), format, { color: false });

describe('a case with <script>, | and ]]> in its name and its SQL', () => {
  const inMarkup = '&lt;script&gt;a|b]]&gt;';
  const inProse = '&lt;script&gt;a\\|b\\]\\]&gt;';
  const spellings: [Format, name: string, sql: string][] = [
    ['text', AWKWARD, AWKWARD],
    ['json', AWKWARD, AWKWARD],
    ['github', AWKWARD, AWKWARD],
    ['junit', inMarkup, inMarkup],
    ['html', inMarkup, inMarkup],
    ['markdown', inProse, AWKWARD],
  ];

  it.each(spellings)('reads correctly in %s', async (format, name, sql) => {
    const suite = await lockedSuite(AWKWARD_FILES);
    const check = await suite.run('check', 'odd', '--disable', 'push-filters', '--format', format);
    const impact = await suite.run('impact', 'odd', '--rule', 'push-filters', '--format', format);
    expect([check.exitCode, impact.exitCode]).toEqual([1, 0]);
    expect(check.stdout).toContain(`'${sql}'`);
    for (const { stdout } of [check, impact]) {
      expect(stdout).toContain(`odd/${name}`);
      if (name !== AWKWARD) expect(stdout.replace(/^```.*?^```$/gms, '')).not.toMatch(/<script>|]]>/);
    }
  });
});

it('gives JUnit a test for each result and orphan, and fails only what fails the gate', async () => {
  const drift = await drifted('a', 'Limit count=1', 'Limit count=2');
  const cases: CaseResult[] = [
    drift,
    { ...drift, id: 'b', tolerated: true },
    { id: 'c', variant: 'on', status: 'error', message: 'bad \0 "input"\nsecond line' },
    { id: 'd', variant: 'on', status: 'pass' },
  ];
  const xml = await render(cases, 'junit', ['builtin/e.on.plan']);
  expect(xml).toContain('<testsuite name="planlock check" tests="5" failures="2" errors="1" skipped="0">');
  expect(xml).toContain('<testcase name="a (on)" classname="planlock.builtin" file="queries/a.sql" line="2">');
  expect(xml).toContain(
    '<failure type="drift" message="changed: Limit count changed: 1 → 2; a-rule was switched off">',
  );
  expect(xml).toContain('<error type="error" message="bad \\u0000 &quot;input&quot;">');
  expect(xml).toContain('<testcase name="d (on)" classname="planlock.builtin"/>');
});

it.each(FORMATS)('lets no name start a workflow command in %s', async (format) => {
  const name = '::warning::a\n::warning::b\n  ::warning::c ##[warning]d';
  const failed: CaseResult = { id: name, variant: 'on', status: 'error', message: `no column ${name}` };
  const printed = await render([failed, await drifted(name, 'Limit count=1', 'Limit count=2')], format, [name]);
  const lines = printed.split('\n').filter((line) => format !== 'github' || !line.startsWith('::error '));
  expect(lines.filter((line) => /^\s*::warning|##\[/.test(line))).toEqual([]);
  if (format === 'json') expect(JSON.parse(printed).orphans).toEqual([name]);
});

describe('GitHub annotations', () => {
  it.each([
    ['db/plans', 'queries/a.sql', 'db/plans/queries/a.sql'],
    ['db/plans', '../sql/a.sql', 'db/sql/a.sql'],
    ['', 'queries/a.sql', 'queries/a.sql'],
  ])('name a file from the root of the repository: in "%s", %s', async (pathPrefix, file, shown) => {
    const report = reportOf([{ id: 'a', variant: 'on', status: 'error', position: { file, line: 1, column: 1 } }]);
    expect(await renderReport(report, 'github', { color: false, pathPrefix })).toContain(`::error file=${shown},`);
  });

  it('stay on one line, with their properties escaped', async () => {
    const position = { file: 'a,b:c.sql', line: 3, column: 4 };
    const printed = await render(
      [{ id: 'x', variant: 'on', status: 'error', message: '100%\n::warning::no', position }],
      'github',
    );
    expect(printed.split('\n')[0]).toBe(
      '::error file=a%2Cb%3Ac.sql,line=3,col=4,title=x (on)%3A could not be checked::x (on)%0A100%25%0A::warning::no',
    );
  });

  it('start with what fails the run, and only warn of tolerated drift', async () => {
    const worse = await drifted('a', 'Index Scan table=t', 'Seq Scan table=t');
    const mild = { ...(await drifted('c', 'Limit count=1', 'Limit count=2')), tolerated: true };
    const printed = await render([worse, { ...worse, id: 'b' }, mild], 'github');
    const found = [...printed.matchAll(/^::(\w+) .*?title=(\w)/gm)].map(([, level, id]) => `${level} ${id}`);
    expect(found).toEqual(['error a', 'error b', 'warning c']);
  });
});

describe('Markdown', () => {
  it.each([
    ['ss_item_sk > 5', 'ss_item_sk &gt; 5'],
    ['_a_ *b* `c` [d](e) ~f~', '\\_a\\_ \\*b\\* \\`c\\` \\[d\\](e) \\~f\\~'],
    ['# 1. a\nb &amp;', '\\# 1. a\\\\nb &amp;amp;'],
    ['@team Brand#12', '@&#8288;team Brand#&#8288;12'],
  ])('shows %j as written', (text, escaped) => {
    expect(prose(text)).toBe(escaped);
  });

  it('fences code that holds a fence', () => {
    expect(codeBlock(['```'])).toBe('````text\n```\n````');
  });
});
