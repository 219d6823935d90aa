// EXPLAIN lists the output of every node, and a scan's is often the whole table whatever the query needs. An expression
// names the columns that it uses, so a column that a node only passes on says nothing, unless it is read by position.
import { explainInputs, isWrite, textsOf, type ExplainNode } from './explain-output.js';

const NAME = String.raw`(?:[\w$]+|"(?:[^"]|"")*")`;
const COLUMN = new RegExp(String.raw`^(?!\d|\$)${NAME}(?:\.(?:${NAME}|\*))?$`);
const NULL_CONSTANT = /^\(*NULL::(?:[a-z\d_ .]|"[^"]*"|\([\d,]+\)|\[\])+\)*$/;

const READS_BY_POSITION = new Set(['Append', 'Merge Append', 'Recursive Union', 'SetOp']);

const isNull = (expression: string): boolean => NULL_CONSTANT.test(expression);

/** An Append lists no output of its own. */
const outputOf = (node: ExplainNode): string[] =>
  'Output' in node ? textsOf(node, 'Output') : explainInputs(node).flatMap(outputOf);

/** A reference to an input's expression is printed as that expression in parentheses. */
export const receivedBy = (node: ExplainNode): string[] =>
  explainInputs(node)
    .flatMap(outputOf)
    .flatMap((item) => [`(${item})`, item]);

function computedBy(node: ExplainNode): string[] {
  const received = new Set(receivedBy(node));
  return textsOf(node, 'Output').filter((item) => !COLUMN.test(item) && !isNull(item) && !received.has(item));
}

/** All of a node's output as `columns` where its order matters, and else what the node `computes`. */
export function outputAttributes(node: ExplainNode, parent?: ExplainNode): { columns?: string[]; computes?: string[] } {
  const output = textsOf(node, 'Output');
  if (!parent || 'Subplan Name' in node || READS_BY_POSITION.has(parent['Node Type'])) return { columns: output };
  // NULL stands for each column that an INSERT leaves out, and a table's new columns come last.
  if (isWrite(parent)) return { columns: output.slice(0, output.findLastIndex((item) => !isNull(item)) + 1) };
  // NULL also stands for each column of a subquery that nothing reads. A Unique names its keys nowhere else.
  if (parent['Node Type'] === 'Subquery Scan' || node['Node Type'] === 'Unique') {
    return { columns: output.filter((item) => !isNull(item)) };
  }
  return { computes: computedBy(node) };
}
