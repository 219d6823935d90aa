import type { PlanNode } from '../../../src/base/tree.js';
import { Numbering, outsideLiterals } from '../../engines/common/plan-text.js';
import type { ExplainNode } from '../../engines/postgres/explain-output.js';
import { postgresTree } from '../../engines/postgres/postgres-tree.js';
import { mapTexts, nodesOf, textOf, withoutEstimates } from '../../model/plan-tree/nodes.js';
import type { Notation, PlanFormat } from './format.js';
import { joined } from './outline.js';
import { explainNodesInText, hasCosts, isPostgresText, MEASURED_LABELS, withoutMeasurements } from './postgres-text.js';

const RETURNS = / \(returns ([^)]*)\)/g;
const ABOUT_THE_RUN =
  'Planning|(?:Planning|Execution) [Tt]ime|Total runtime|Memory|Buffers|Serialization|Query Identifier|JIT|Functions|Options|Timing|Trigger .*';
const UNSTEADY = new RegExp(`^ *(?:${ABOUT_THE_RUN}):.*|\\d+kB`, 'gm');
const MEASURED = new RegExp(`^ *(?:${MEASURED_LABELS}):.*`, 'gm');

/** A test that runs its plan without times stores the counts in order to compare them. */
const withoutRun = (text: string): string =>
  (text.includes('(actual time') ? text.replace(MEASURED, '') : text).replace(UNSTEADY, '');

export const POSTGRES_NOTATION: Notation = {
  ignored: /cost=[\d.]+(?=\.\.)| \(actual time=[^)]*\)|"Startup Cost": [\d.]+/g,
  ids: /(?:Sub|Init)Plan \d+|\$\d+/g,
  estimates: /\.\.[\d.]+ rows=\d+ width=\d+|"(?:Total Cost|Plan Rows|Plan Width)": [\d.]+/g,
  spellings: [
    [RETURNS, ''],
    [/\((?:Sub|Init)Plan \d+\)\.col\d+|\$\d+/g, '$$'],
    [/(?<=actual rows=\d+)\.00/g, ''],
  ],
};

/** Numbers subplans in the order in which they stand, and names their results as version 17 does. */
function withSubplansInOrder(root: PlanNode): PlanNode {
  const numbers = new Numbering();
  const names = new Map<string, string>();
  for (const node of nodesOf(root)) {
    const [, kind, number = '', results] =
      /^((?:Sub|Init)Plan) (\d+)(?: \(returns (.*)\))?$/.exec(textOf(node, 'subplan')) ?? [];
    if (kind === undefined) continue;
    const name = `${kind} ${numbers.of(kind, number)}`;
    names.set(`${kind} ${number}`, name);
    results?.split(',').forEach((result, index) => names.set(result, `(${name}).col${index + 1}`));
  }
  if (names.size === 0) return root;
  return mapTexts(root, (text) =>
    outsideLiterals(text, (part) =>
      part.replace(RETURNS, '').replace(/(?:Sub|Init)Plan \d+|\$\d+/g, (found) => names.get(found) ?? found),
    ),
  );
}

export function postgresPlan(root: ExplainNode): PlanNode {
  const tree = withSubplansInOrder(postgresTree(withoutMeasurements(root), () => undefined));
  return hasCosts(root) ? tree : withoutEstimates(tree);
}

export const POSTGRES: PlanFormat = {
  recognizes: isPostgresText,
  read: (lines) => ({
    engine: 'postgres',
    trees: explainNodesInText(lines).map(postgresPlan),
    notation: POSTGRES_NOTATION,
    text: withoutRun(joined(lines)),
  }),
};
