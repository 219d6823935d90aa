// A golden can pass whatever happens to the indexes. The user must hear of that.
import { plural } from '../../model/wording.js';
import { explainNodes, isWrite, numberOf, tableOf, textOf, type ExplainNode } from './explain-output.js';
import type { CatalogObject, PostgresCatalog } from './postgres-catalog.js';
import { shortName } from './session.js';

const isScan = (node: ExplainNode): boolean => 'Relation Name' in node && !isWrite(node);

/** A function may well have a statement that cannot find a row, which is no fault of the case. */
const shownNodes = (node: ExplainNode): ExplainNode[] =>
  /^(?:Trigger|Function) /.test(textOf(node, 'Subplan Name') ?? '')
    ? []
    : [node, ...(node.Plans ?? []).flatMap(shownNodes)];

function cutShort(nodes: readonly ExplainNode[]): string[] {
  if (!nodes.some((node) => node['One-Time Filter'] === 'false')) return [];
  const loss = nodes.some(isScan)
    ? 'part of this plan down to false, so the golden does not guard that part'
    : 'this plan down to false, so it reads no table and the golden guards nothing';
  return [`PostgreSQL cut ${loss}. Look for a condition that cannot hold, a NULL value or a missing partition.`];
}

export class BlindSpots {
  private readonly tables: ReadonlyMap<string, CatalogObject>;
  private readonly lookupCost: number;

  constructor({ objects, lookupCost }: PostgresCatalog) {
    const relations = objects.filter(({ kind }) => kind !== 'function');
    this.tables = new Map(relations.map((table) => [shortName(table.schema, table.name), table]));
    this.lookupCost = lookupCost;
  }

  warningsFor(plan: ExplainNode): string[] {
    return [...new Set([...cutShort(shownNodes(plan)), ...this.smallTables(explainNodes(plan))])];
  }

  /** Beside a large table, a small one that is only joined is taken to be small in production too. */
  private smallTables(nodes: readonly ExplainNode[]): string[] {
    const scans = nodes.filter(isScan);
    const small = scans.filter(
      (scan) => scan['Node Type'] === 'Seq Scan' && numberOf(scan, 'Total Cost') <= this.lookupCost,
    );
    const picksRows = scans.length > 1 || nodes.some((node) => node['Node Type'] === 'Limit');
    const suspects = small.length === scans.length && picksRows ? small : small.filter((scan) => 'Filter' in scan);
    return suspects.flatMap((scan) => {
      const name = tableOf(scan) ?? '';
      const table = this.tables.get(name);
      if (!table?.indexed || table.rows === null) return [];
      return (
        `${name} has ${plural(table.rows, 'row')}, too few for an index to matter, so the golden would pass without ` +
        'its indexes. Give it more rows, or plan with "statistics" or "assume" in place of data.'
      );
    });
  }
}
