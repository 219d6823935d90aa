// Plans that a client printed as the rows of a result.
import { isPostgresText } from '../formats/postgres-text.js';
import { joined } from '../formats/outline.js';
import { TIDB_HEADING } from '../formats/tidb.js';
import { DATAFUSION_TITLE } from './records.js';
import { askedBy, statementAbove, titled, until, type Container } from './section.js';

const RULE = /^[-+─═├┤┌┐└┘╞╡]+$/;
const ROW_COUNT = /^\((?:\d+|N) rows?\)$/;

/** psql's tables under the heading `QUERY PLAN`, or under the name of a function that prints a plan. */
export const psqlTables: Container = (lines) => {
  let floor = 0;
  return lines.flatMap((heading, index) => {
    const isExplain = /^[\s|│]*QUERY PLAN[\s|│]*$/.test(heading.text);
    if (index < floor || !(isExplain || (/^ +\S+$/.test(heading.text) && /^-{5,}$/.test(lines[index + 1]?.text ?? ''))))
      return [];
    const table = until(lines, index + 1, (text) => /^(?:$|\\)/.test(text) || ROW_COUNT.test(text));
    const rows = table
      .filter(({ text }) => !RULE.test(text))
      .map((line) => ({ ...line, text: line.text.replace(/^[|│](.*)[|│]$/, '$1').trimEnd() }));
    const top = RULE.test(lines[index - 1]?.text ?? '') ? index - 1 : index;
    const statement = statementAbove(lines, top, floor);
    floor = index + 1 + table.length;
    if (ROW_COUNT.test(lines[floor]?.text ?? '')) floor++;
    if (!isExplain && !isPostgresText(joined(rows))) return [];
    const lead = isExplain ? statement : [...statement, heading];
    return { ...askedBy(lead), title: '', heading, lines: rows, frame: lines.slice(top, floor) };
  });
};

/** TiDB's results, with the row of headings first. */
export const tidbTables: Container = (lines) => {
  let floor = 0;
  return lines.flatMap((heading, index) => {
    if (!TIDB_HEADING.test(heading.text)) return [];
    const isDrawn = heading.text.startsWith('|');
    const isRow = (text: string): boolean => (isDrawn ? /^[|+]/ : /^[^\t]+\t(?:.*\t)?(?:root|\w*cop|mpp)\b/).test(text);
    const table = until(lines, index + 1, (text) => !isRow(text) || TIDB_HEADING.test(text));
    const top = isDrawn && index > floor ? index - 1 : index;
    const lead = statementAbove(lines, top, floor);
    floor = index + 1 + table.length;
    const rows = table.filter(({ text }) => !RULE.test(text));
    const rule = lines.slice(top, index).filter(({ text }) => RULE.test(text));
    // The headings are not part of the plan, but one that changes must not go unseen.
    const headings = { ...heading, text: heading.text.replace(/ +/g, ' ') };
    return {
      ...askedBy(lead),
      lead: [...lead, headings],
      title: '',
      heading,
      lines: [heading, ...rows],
      frame: [...rule, heading, ...table],
    };
  });
};

/** What DataFusion's shell prints: a table of each plan's type and its lines. */
export const dataFusionTables: Container = (lines) =>
  lines.flatMap((heading, index) => {
    if (!/^\| plan_type +\| plan +\|$/.test(heading.text)) return [];
    const table = until(lines, index + 1, (text) => !/^[|+]/.test(text));
    const cells = table.flatMap((line) => {
      const [, type, plan = ''] = /^\| (.*?) *\| (.*?) *\|$/.exec(line.text) ?? [];
      return type === undefined ? [] : { ...line, text: type ? `${type} ${plan}` : plan };
    });
    const rules = [...lines.slice(Math.max(0, index - 1), index), ...table].filter(({ text }) => RULE.test(text));
    return titled(cells, DATAFUSION_TITLE).map((section) => ({
      ...section,
      frame: [heading, ...rules, ...section.frame],
    }));
  });
