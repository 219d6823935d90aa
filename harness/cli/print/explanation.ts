import { at } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { printTree } from '../../golden/tree-text.js';
import type { Counts, InvalidPlanError, Planned, Trace } from '../../model/engine.js';
import { nodesOf, sameShape } from '../../model/plan-tree/nodes.js';
import { printable, printableLines } from '../../model/printable.js';
import { formatNumber } from '../../model/wording.js';
import { actualRowsIn } from '../../report/actual-rows.js';
import { colorsFor, unifiedDiff } from '../../report/tree-diff.js';
import { printMermaid } from './mermaid.js';
import { alignColumns } from '../../report/align-columns.js';

export const EXPLAIN_FORMATS = ['text', 'json', 'yaml', 'substrait', 'substrait-portable', 'mermaid'] as const;

interface Explanation {
  readonly id: string;
  readonly variant: string;
  readonly engine: string;
  readonly planned: Planned;
  /** Present when it was asked for. */
  readonly trace?: Trace;
  /** The rows that its operators produced. Present when they were asked for. */
  readonly operatorRows?: Counts['operatorRows'];
}

function printStep(before: PlanNode, after: PlanNode, color: boolean): string[] {
  const diff = unifiedDiff(printTree(before), printTree(after), { color });
  return diff.length > 0 ? diff : ['  (the plan prints the same)'];
}

/** The input plan and each step, as blocks of lines. */
function printSteps({ input, steps }: Trace, color: boolean): string[] {
  const { bold, red } = colorsFor(color);
  let before = input.tree();
  const blocks = [[bold('Input'), ...printTree(before)]];
  for (const [index, { rule, batch, tree, fault }] of steps.entries()) {
    const after = tree();
    const title = printable(`Step ${index + 1}: ${rule} (batch ${batch})`);
    const lines = printStep(before, after, color);
    if (fault === undefined) blocks.push([bold(title), ...lines]);
    else
      blocks.push([red(bold(`${title} failed`)), ...printableLines(fault), ...(sameShape(before, after) ? [] : lines)]);
    before = after;
  }
  return blocks.map((lines) => lines.join('\n'));
}

/** An estimate this many times too high or too low is pointed out. */
const FAR_OFF = 10;

function comparedRows(estimate: number | undefined, actual: number | undefined): string[] {
  const cells = [estimate, actual].map((rows) => (rows === undefined ? '' : formatNumber(rows)));
  const [expected, found] = [Math.max(1, estimate ?? NaN), Math.max(1, actual ?? NaN)];
  const factor = Math.round(Math.max(expected / found, found / expected));
  return [...cells, factor >= FAR_OFF ? `×${formatNumber(factor)} ${expected > found ? 'high' : 'low'}` : ''];
}

function printPlan({ planned: { tree }, operatorRows }: Explanation, color: boolean): string {
  const lines = printTree(tree);
  if (!operatorRows) return lines.join('\n');
  const actual = actualRowsIn(tree, operatorRows);
  const figures = nodesOf(tree).map((node) => comparedRows(node.estimates?.rows, actual.get(node)));
  const used = (cells: readonly string[]): string[] => cells.filter((_, column) => figures.some((row) => row[column]));
  const grid = [
    [...used(['Estimate', 'Actual', 'Off by']), 'Operator'],
    ...figures.map((row, index) => [...used(row), at(lines, index)]),
  ];
  const [heading = '', ...body] = alignColumns(grid, '  ', (column) => column < at(grid, 0).length - 1);
  return [colorsFor(color).bold(heading), ...body].join('\n');
}

function printText(explanation: Explanation, color: boolean): string {
  const { trace } = explanation;
  const plan = printPlan(explanation, color);
  return trace ? [...printSteps(trace, color), `${colorsFor(color).bold('Final plan')}\n${plan}`].join('\n\n') : plan;
}

function jsonOfTrace(trace: Trace | undefined): object {
  const steps = trace?.steps.map(({ rule, batch, tree, fault }) => ({ rule, batch, plan: tree(), fault }));
  return { input: trace?.input.tree(), steps };
}

function printJson({ id, variant, planned, trace, operatorRows }: Explanation): string {
  const json = { id, variant, plan: planned.tree, fired: planned.fired, operatorRows, ...jsonOfTrace(trace) };
  return JSON.stringify(json, undefined, 2);
}

export async function printExplanation(
  explanation: Explanation,
  format: (typeof EXPLAIN_FORMATS)[number],
  color: boolean,
): Promise<string> {
  const { engine, planned } = explanation;
  switch (format) {
    case 'text':
      return printText(explanation, color);
    case 'json':
      return printJson(explanation);
    case 'mermaid':
      return printMermaid(planned.tree);
    case 'yaml':
    case 'substrait':
    case 'substrait-portable':
      if (planned.serialize) return planned.serialize(format);
      throw new InputError(`the ${engine} engine cannot write a plan as ${format}. Use text, json or mermaid.`);
  }
}

/** The failure, and the step that caused it or else the plan that was invalid from the start. */
export function printInvalidPlan({ message, failure: { before, after } }: InvalidPlanError, color: boolean): string {
  return [printable(message), ...(before ? printStep(before, after, color) : printTree(after))].join('\n');
}

/** The steps that led to a failure. Where no rule is at fault, the input plan is, or the engine gave up. */
export function printFailedTrace(
  { id, variant }: Pick<Explanation, 'id' | 'variant'>,
  trace: Trace,
  error: string,
  format: (typeof EXPLAIN_FORMATS)[number],
  color: boolean,
): string {
  if (format === 'json') return JSON.stringify({ id, variant, error, ...jsonOfTrace(trace) }, undefined, 2);
  const isBlamed = trace.steps.some(({ fault }) => fault !== undefined);
  return [...printSteps(trace, color), ...(isBlamed ? [] : [printableLines(error).join('\n')])].join('\n\n');
}
