import type { Node } from 'libpg-query';
import { itemsOf, namesIn } from '../../src/sql/postgres/grammar.js';
import { nodeAs, valueLocation } from './parse-tree.js';

/** The values that stand at one place of an expression on columns: one, or the items of a list. */
export interface Site {
  /** The same in a query and in an index, however each spells casts, lists and the names of tables. */
  readonly context: string;
  readonly values: readonly Node[];
}

interface ExpressionPart {
  readonly text: string;
  readonly hasColumn: boolean;
  /** The values under it that no expression on a column has yet enclosed. */
  readonly open: readonly (readonly Node[])[];
}

const IGNORED_FIELD = /location$|_(?:start|end)$|^funcformat$/;

export function bare(node: Node | undefined): Node | undefined {
  const inner = nodeAs('TypeCast', node)?.arg;
  return inner ? bare(inner) : node;
}

function valuesOf(written: Node | undefined): Node[] | undefined {
  const node = bare(written);
  const list = nodeAs('A_ArrayExpr', node)?.elements ?? (nodeAs('List', node) ? itemsOf(node) : [node]);
  const items = list.flatMap((item) => bare(item) ?? []);
  return items.length > 0 && items.every((item) => valueLocation(item) !== undefined) ? items : undefined;
}

/** `a IN (1)`, `a = ANY (ARRAY[1])`, `1 = a` and `a = 1` are all `=`, with the value last. */
function partsOf(node: object): [label: string, parts: unknown[]] {
  const [operation, call] = [nodeAs('A_Expr', node), nodeAs('FuncCall', node)];
  if (call) return [namesIn(call.funcname).at(-1) ?? '', call.args ?? []];
  if (!operation) {
    const fields = Object.entries(node).filter(([key]) => !IGNORED_FIELD.test(key));
    return [fields.map(([key]) => key).join(), fields.map(([, value]: [string, unknown]) => value)];
  }
  const { name, kind = '', lexpr, rexpr } = operation;
  const operator = namesIn(name).join();
  const takesArray = /_(?:ANY|ALL)$/.test(kind) && !nodeAs('A_ArrayExpr', bare(rexpr));
  const isTurned = ['=', '<>'].includes(operator) && !takesArray && valuesOf(lexpr);
  return [takesArray ? `${operator} array` : operator, isTurned ? [rexpr, lexpr] : [lexpr, rexpr]];
}

/** Each value belongs to the smallest expression around it that reads a column. */
export function sitesIn(tree: unknown): Site[] {
  const sites: Site[] = [];
  const read = (part: unknown): ExpressionPart => {
    if (typeof part !== 'object' || part === null) return { text: String(part), hasColumn: false, open: [] };
    const node = bare(part as Node) ?? part;
    const column = nodeAs('ColumnRef', node);
    if (column) return { text: namesIn(column.fields).at(-1) ?? '*', hasColumn: true, open: [] };
    const values = valuesOf(node as Node);
    if (values) return { text: '?', hasColumn: false, open: [values] };
    const [label, parts] = partsOf(node);
    const readings = parts.map(read);
    const text = `${label}(${readings.map((one) => one.text).join()})`;
    const open = readings.flatMap((one) => one.open);
    if (!readings.some((one) => one.hasColumn)) return { text, hasColumn: false, open };
    open.forEach((items, place) => sites.push({ context: `${text}#${place}`, values: items }));
    return { text, hasColumn: true, open: [] };
  };
  read(tree);
  return sites;
}
