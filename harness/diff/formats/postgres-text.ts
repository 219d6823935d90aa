// Turns EXPLAIN's text into what its JSON would hold, so that both are read by the engine's own code.
import { explainNodes, type ExplainNode } from '../../engines/postgres/explain-output.js';
import { outlineOf, splitList, unreadable, type Line, type Outline } from './outline.js';

type Fields = Record<string, unknown>;

const ARROW = /^-> +/;
const FIGURES = / +\((?:cost=|actual |never executed).*$/;
const ESTIMATES = /\(cost=[\d.]+\.\.([\d.]+) rows=(\d+) /;
const SUBPLAN = /^(?:(?:Sub|Init)Plan \S+(?: \(returns [^)]*\))?|CTE (?:\S+|".*"))$/;
const PROPERTY = /^([A-Z][A-Za-z/ -]*?(?: \d+)?): *(.*)$/s;
const NAME = String.raw`(?:"(?:[^"]|"")*"|[^\s."]+)`;
const HEADING = new RegExp(
  String.raw`^(Parallel )?(Async )?(?:(Partial|Finalize) )?(.*?)( Backward)?(?: using (${NAME}))?` +
    String.raw`(?: on (?:(${NAME})\.)?(${NAME})(?: (${NAME}))?)?$`,
  's',
);
const JOIN = /^(Hash|Merge|Nested Loop)(?: (Left|Right|Full|Semi|Anti|Right Semi|Right Anti))?(?: Join)?$/;
const LISTS = /^(?:Output|Sort Key|Group Key|Presorted Key|Conflict Arbiter Indexes)$/;
const SOURCES: Readonly<Record<string, string>> = {
  'Bitmap Index Scan': 'Index Name',
  'CTE Scan': 'CTE Name',
  'WorkTable Scan': 'CTE Name',
  'Function Scan': 'Function Name',
  'Table Function Scan': 'Table Function Name',
  'Subquery Scan': 'Alias',
  'Values Scan': 'Alias',
};

/** What ANALYZE and its options measure. It differs from run to run. */
export const MEASURED_LABELS = [
  'Actual .*|Rows Removed by .*|Heap (?:Fetches|Blocks)|(?:Exact|Lossy) Heap Blocks|Index Searches|Workers(?: Launched)?|Worker \\d+',
  'Sort (?:Method|Space .*)|(?:Full-sort|Pre-sorted) Groups|(?:Original )?Hash (?:Buckets|Batches)|Buckets|Batches|HashAgg Batches',
  '(?:Peak )?Memory Usage|Disk Usage|(?:Maximum )?Storage|Hits|Cache (?:Hits|Misses|Evictions|Overflows)|Estimates',
  'Buffers|(?:Shared|Local|Temp) .* (?:Blocks|Time)|I/O .*|WAL(?: .*)?|Tuples(?: .*)?|Conflicting Tuples',
].join('|');
const MEASURED = new RegExp(`^(?:${MEASURED_LABELS})$`);

const KNOWN_ROOT =
  /^ *(?:Parallel |Partial |Finalize )*(?:(?:Seq|Index|Index Only|Bitmap Heap|Tid|Tid Range|Sample|Subquery|Function|Values|CTE|Foreign|Table Function) Scan(?: Backward)? (?:on|using) \S|(?:Insert|Update|Delete|Merge) on \S|Custom Scan \()/m;

export const isPostgresText = (text: string): boolean =>
  /^ *-> {2}[A-Z]|\(cost=\d+\.\d+\.\.\d/m.test(text) || KNOWN_ROOT.test(text);

const unquoted = (name: string | undefined): string | undefined =>
  name?.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name;

function typeFields(name: string): Fields {
  const [, method, joinType = 'Inner'] = name === 'Hash' ? [] : (JOIN.exec(name) ?? []);
  if (method && name !== 'Merge')
    return { 'Node Type': method === 'Nested Loop' ? method : `${method} Join`, 'Join Type': joinType };
  if (/^(?:Insert|Update|Delete|Merge)$/.test(name)) return { 'Node Type': 'ModifyTable', Operation: name };
  const [, setOp, command] = /^(\w*SetOp) (.*)$/.exec(name) ?? [];
  if (setOp) return { 'Node Type': setOp, Command: command };
  const provider = /^Custom Scan \((.*)\)$/.exec(name)?.[1];
  return provider === undefined
    ? { 'Node Type': name }
    : { 'Node Type': 'Custom Scan', 'Custom Plan Provider': provider };
}

function headingFields(text: string): Fields {
  const [, parallel, async, mode, name = '', backward, index, schema, source, alias] =
    HEADING.exec(text.replace(FIGURES, '')) ?? [];
  const [, cost, rows] = ESTIMATES.exec(text) ?? [];
  const sourceKey = SOURCES[name] ?? 'Relation Name';
  const fields: Fields = {
    ...typeFields(name),
    'Parallel Aware': parallel && true,
    'Async Capable': async && true,
    'Partial Mode': mode,
    'Scan Direction': backward?.trim(),
    'Index Name': unquoted(index),
    Schema: unquoted(schema),
    Alias: sourceKey === 'Index Name' ? undefined : unquoted(alias ?? source),
    [sourceKey]: unquoted(source),
    'Total Cost': cost && Number(cost),
    'Plan Rows': rows && Number(rows),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** A label may come more than once, as `Group Key` does for grouping sets. */
function addProperty(fields: Fields, label: string, text: string): void {
  const value = LISTS.test(label) ? splitList(text) : text;
  if (label === 'Subplans Removed' || label === 'Workers Planned') fields[label] = Number(text);
  else fields[label] = label in fields ? [fields[label], LISTS.test(label) ? `(${text})` : text].flat() : value;
}

function nodeOf(outline: Outline, subplan?: string): ExplainNode {
  const fields = {
    'Node Type': '',
    ...headingFields(outline.text.replace(ARROW, '')),
    ...(subplan && { 'Subplan Name': subplan }),
  };
  const plans: ExplainNode[] = [];
  const readLine = (line: Outline): void => {
    if (ARROW.test(line.text)) plans.push(nodeOf(line));
    else if (SUBPLAN.test(line.text)) plans.push(...line.children.map((child) => nodeOf(child, line.text)));
    else {
      const [, label = 'Detail', value = line.text] = PROPERTY.exec(line.text) ?? [];
      if (MEASURED.test(label)) return;
      addProperty(fields, label, value);
      line.children.forEach(readLine);
    }
  };
  outline.children.forEach(readLine);
  return { ...fields, Plans: plans };
}

/** The plan in the lines of one EXPLAIN. What follows it at the margin is about the run, such as `Planning Time`. */
export function explainNodesInText(lines: readonly Line[]): ExplainNode[] {
  const [root, ...others] = outlineOf(lines, /^ */);
  if (!root) return [];
  const plans = [root, ...others.filter(({ text }) => !PROPERTY.test(text) && !/^Trigger\b/.test(text))];
  const stray = plans.find(({ text }) => ARROW.test(text) || !/^[A-Z]/.test(text));
  if (stray) throw unreadable(stray, "this line is no part of PostgreSQL's plan");
  return plans.map((plan) => nodeOf(plan));
}

export function withoutMeasurements({ Plans = [], ...fields }: ExplainNode): ExplainNode {
  const planned = Object.entries(fields).filter(([label]) => !MEASURED.test(label));
  return { ...Object.fromEntries(planned), 'Node Type': fields['Node Type'], Plans: Plans.map(withoutMeasurements) };
}

export const hasCosts = (root: ExplainNode): boolean => explainNodes(root).some((node) => 'Total Cost' in node);
