import { splitList, type Line } from './outline.js';
import { treeFormat, withCrossType } from './tree-format.js';

const NAMING = /^(.*?\w(?:Project|Aggregate))\(((?!inputs=|exprs=).*)\)$/s;

/** Each column of a projection, and each call of an aggregate, is an argument under the name that it gets. */
function withNamedColumns(line: Line): Line {
  const [, head, listed = ''] = NAMING.exec(line.text) ?? [];
  if (head === undefined) return line;
  const [others, named]: [string[], string[]] = [[], []];
  for (const argument of splitList(listed)) {
    const [, name, value] =
      /^(?!(?:group|groups|groupBy|select|isMerge|variablesSet)=)(.+?)=\[(.*)\]$/s.exec(argument) ?? [];
    if (name === undefined) others.push(argument);
    else named.push(`${value} AS ${name}`);
  }
  const own = `${head.endsWith('Project') ? 'exprs' : 'aggs'}=[${named.join(', ')}]`;
  return { ...line, text: `${head}(${[...others, own].join(', ')})` };
}

/** A subquery is printed inside an expression, from the margin, between a line that ends in `{` and one that starts with `}`. */
function withSubqueriesIndented(lines: readonly Line[]): Line[] {
  const result: Line[] = [];
  const hosts: { readonly index: number; readonly margin: string }[] = [];
  for (const line of lines) {
    const closed = line.text.startsWith('}') ? hosts.pop() : undefined;
    const index = closed?.index ?? result.length;
    const host = result[index];
    const text = host ? host.text + line.text : (hosts.at(-1)?.margin ?? '') + line.text;
    result[index] = { ...(host ?? line), text };
    if (!text.endsWith('{')) continue;
    const margin = ' '.repeat(text.search(/\w/) + 2);
    result.push({ ...line, text: `${margin}Subquery` });
    hosts.push({ index, margin: `${margin}  ` });
  }
  return result;
}

export const CALCITE = treeFormat({
  engine: 'calcite',
  sign: /^[ :+-]*(?:(?:Logical|Enumerable|Bindable|Jdbc|Hive)[A-Z]\w*|TableSourceScan|Calc)\([\w$#]+=\[/m,
  operators: [
    [{ kind: 'join', keyless: true }, 'LogicalCorrelate, EnumerableCorrelate'],
    [{ kind: 'sort', ordersAll: true }, 'EnumerableSort'],
    [{ kind: 'set operation' }, 'LogicalMinus, EnumerableMinus, EnumerableMergeUnion'],
    [{ kind: 'generator' }, 'Uncollect, EnumerableUncollect'],
  ],
  notation: {
    ids: /\$cor\d+/g,
    serials: /, id = \d+$/gm,
    estimates: /: rowcount = [\d.E]+, cumulative cost = \{[^}]*\}/g,
  },
  rows: /: rowcount = ([\d.E]+)/,
  prepare: (lines) => withSubqueriesIndented(lines).map(withNamedColumns),
  refine: withCrossType,
});
