import { groupBy, memoize } from '../../../src/base/collections.js';
import { isSubquery } from '../../analysis/operator.js';
import type { StatedColumn, StatedNode, StatedReference } from '../../model/engine.js';
import type { Fault, TreeCheck } from './tree-check.js';

/** An operator, and those whose columns it can read: its inputs, and then the inputs of the operators around it. */
interface Scoped {
  readonly operator: StatedNode;
  readonly scopes: readonly (readonly StatedNode[])[];
}

const mayReadOutside = (node: StatedNode): boolean => isSubquery(node) || node.attributes.runs === 'per-row';

/** Inputs first, so that a fault is reported where it starts. */
const operatorsOf = memoize((root: StatedNode): Scoped[] => {
  const found: Scoped[] = [];
  const visit = (operator: StatedNode, outer: Scoped['scopes']): void => {
    const { children } = operator;
    for (const child of children) {
      visit(child, mayReadOutside(child) ? [children.filter((other) => other !== child), ...outer] : outer);
    }
    found.push({ operator, scopes: [children, ...outer] });
  };
  visit(root, []);
  return found;
});

const columnsById = memoize((node: StatedNode) => groupBy(node.output ?? [], ({ id }) => id));

/** From the nearest scope that has the id. */
const producersOf = (id: string, scopes: Scoped['scopes']): StatedColumn[] =>
  scopes
    .map((inputs) => inputs.flatMap((input) => columnsById(input).get(id) ?? []))
    .find((columns) => columns.length > 0) ?? [];

const namesIn = memoize(
  (root: StatedNode) =>
    new Map(operatorsOf(root).flatMap(({ operator }) => (operator.output ?? []).map(({ id, name }) => [id, name]))),
);

function judgeReferences(
  plan: StatedNode,
  input: StatedNode,
  judge: (reference: StatedReference, producers: readonly StatedColumn[], reader: Scoped) => string | undefined,
): Fault[] {
  return operatorsOf(plan).flatMap((reader) => {
    const { operator, scopes } = reader;
    const readable = operator.children.length === 0 ? [[operator], ...scopes] : scopes;
    return (operator.references ?? []).flatMap((reference) => {
      const { id, name } = reference;
      const message = judge(reference, producersOf(id, readable), reader);
      if (message === undefined) return [];
      return { operator, message, column: name ?? namesIn(plan).get(id) ?? namesIn(input).get(id) ?? `#${id}` };
    });
  });
}

const danglingReference: TreeCheck = {
  name: 'dangling-reference',
  faultsIn: (plan, input) =>
    judgeReferences(plan, input, ({ id }, producers, { operator, scopes }) => {
      if (producers.length > 0 || scopes.flat().some(({ output }) => !output)) return undefined;
      // A scan may filter on a column of its table that it does not return.
      const mayBeItsOwn = operator.children.length === 0 && !namesIn(plan).has(id);
      return mayBeItsOwn ? undefined : 'is read, but no input produces it';
    }),
};

/** A wider declaration is safe. Of two inputs that produce one id, the nullable one counts. */
const nullability: TreeCheck = {
  name: 'nullability',
  faultsIn: (plan, input) =>
    judgeReferences(plan, input, (reference, producers) =>
      reference.nullable === false && producers.some(({ nullable }) => nullable)
        ? 'is declared not nullable, but its input can produce NULL'
        : undefined,
    ),
};

const uniqueIds: TreeCheck = {
  name: 'unique-ids',
  faultsIn(plan) {
    const definers = new Map<string, StatedNode>();
    return operatorsOf(plan).flatMap(({ operator, scopes }) => {
      // The reader of a shared subplan may repeat its ids.
      if ('reads' in operator.attributes || operator.children.some(({ output }) => !output)) return [];
      return (operator.output ?? []).flatMap(({ id, name }) => {
        if (producersOf(id, scopes).length > 0) return [];
        const definer = definers.get(id) ?? operator;
        definers.set(id, definer);
        return definer === operator ? [] : { operator, column: name, message: 'is defined twice' };
      });
    });
  },
};

const describe = ({ name, type }: StatedColumn): string => `"${name}"${type === undefined ? '' : ` ${type}`}`;

function differenceBetween(before: readonly StatedColumn[], after: readonly StatedColumn[]): string | undefined {
  for (const [index, was] of before.entries()) {
    const is = after[index];
    if (!is) return `result column ${describe(was)} is gone`;
    if (describe(is) !== describe(was)) {
      return `result column ${index + 1} was ${describe(was)} and is now ${describe(is)}`;
    }
  }
  const added = after[before.length];
  return added && `result column ${describe(added)} was added`;
}

const resultSchema: TreeCheck = {
  name: 'result-schema',
  faultsIn(plan, input) {
    const message = plan.output && input.output && differenceBetween(input.output, plan.output);
    return message === undefined ? [] : [{ operator: plan, message }];
  },
};

/** The checks that need only the columns that operators give and read. */
export const COLUMN_CHECKS: readonly TreeCheck[] = [danglingReference, uniqueIds, resultSchema, nullability];

export const statesColumns = (node: StatedNode): boolean =>
  node.output !== undefined || node.references !== undefined || node.children.some(statesColumns);

/** What a plan would have to state, for the checks to judge all of it. */
export function gapIn(plan: StatedNode, needsNullability: boolean): string | undefined {
  const operators = operatorsOf(plan).map(({ operator }) => operator);
  for (const { operator, output, references, children } of operators) {
    if (!output) return `${operator} does not state its "output"`;
    if (!references && children.length > 0) return `${operator} does not state its "references"`;
    if (needsNullability && [...output, ...(references ?? [])].some(({ nullable }) => nullable === undefined)) {
      return `${operator} does not state "nullable" for each column`;
    }
  }
  return undefined;
}
