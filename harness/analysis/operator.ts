// The one reading of an operator. Each fact comes from what the engine states in an attribute, or else from the role that
// goes with the operator's name. docs/engines/command.md lists the attributes.
import type { PlanNode } from '../../src/base/tree.js';
import {
  OPERATOR_KINDS,
  type OperatorKind,
  type PlanConventions,
  type Role,
} from '../model/conventions/conventions.js';
import { roleOf } from '../model/conventions/roles.js';
import { identityOf, sameShape, textOf, valuesOf } from '../model/plan-tree/nodes.js';
import { Expression } from './expression.js';

const INPUTS_NEEDED: Partial<Record<OperatorKind, number>> = { scan: 0, reader: 0, join: 2, 'set operation': 2 };

export function kindOf(node: PlanNode, conventions?: PlanConventions): OperatorKind {
  const stated = OPERATOR_KINDS.find((kind) => kind === node.attributes.kind);
  if (stated) return stated;
  if ('reads' in node.attributes) return 'reader';
  return 'table' in node.attributes ? 'scan' : roleOf(node.operator, conventions).kind;
}

/** The root of a plan that an expression or a trigger runs. PostgreSQL has no operator for that, and marks the root. */
export const isSubquery = (node: PlanNode): boolean => 'subplan' in node.attributes || kindOf(node) === 'subquery';

export class Operator {
  readonly name: string;
  readonly kind: OperatorKind;
  readonly role: Role;
  readonly children: readonly Operator[];
  /** The children whose rows flow into it. */
  readonly inputs: readonly Operator[];
  readonly isSubquery: boolean;
  private below?: readonly Operator[];

  constructor(
    private readonly node: PlanNode,
    readonly conventions: PlanConventions,
    readonly parent?: Operator,
    /** A plan repeats its texts from operator to operator, and each is read once. */
    private readonly texts = new Map<string, Expression>(),
  ) {
    this.name = node.operator;
    this.kind = kindOf(node, conventions);
    this.role = roleOf(node.operator, conventions);
    this.isSubquery = isSubquery(node);
    this.children = node.children.map((child) => new Operator(child, conventions, this, texts));
    const flowing = this.children.filter((child) => !child.isSubquery);
    // A shared subplan comes before the inputs. Where there would be too few without it, it is also read in place.
    const needed = INPUTS_NEEDED[this.kind] ?? 1;
    const first = flowing.findIndex((child, index) => !child.has('defines') || flowing.length - index <= needed);
    this.inputs = first < 0 ? [] : flowing.slice(first);
  }

  /** Another plan of the same engine, which shares the texts that were read for this one. */
  beside(plan: PlanNode): Operator {
    return new Operator(plan, this.conventions, undefined, this.texts);
  }

  /** Equal for two operators that are the same but for their inputs and estimates. */
  get identity(): string {
    return identityOf(this.node);
  }

  /** Whether the two plans are the same but for their estimates. */
  isShapedLike(other: Operator): boolean {
    return sameShape(this.node, other.node);
  }

  get keys(): string[] {
    return Object.keys(this.node.attributes);
  }

  has(key: string): boolean {
    return key in this.node.attributes;
  }

  /** An attribute that holds a name or a keyword, such as `table` or `type`. Empty when there is none. */
  label(key: string): string {
    return textOf(this.node, key);
  }

  labels(key: string): readonly string[] {
    return valuesOf(this.node, key);
  }

  /** The label, if it is one of these. */
  stated<Value extends string>(key: string, values: readonly Value[]): Value | undefined {
    return values.find((value) => value === this.node.attributes[key]);
  }

  /** The first of these attributes that is a whole number. */
  number(...keys: string[]): number | undefined {
    const digits = keys.map((key) => this.label(key)).find((text) => /^\d+$/.test(text));
    return digits === undefined ? undefined : Number(digits);
  }

  /** The items of these attributes. */
  expressions(...keys: string[]): Expression[] {
    const found: Expression[] = [];
    for (const key of keys) {
      for (const text of this.labels(key)) {
        let item = this.texts.get(text);
        if (!item) this.texts.set(text, (item = new Expression(text)));
        found.push(item);
      }
    }
    return found;
  }

  /** The table or shared subplan that a leaf reads. */
  get source(): string {
    return this.label('table') || this.label('reads');
  }

  /** The root of work that the engine's own plan leaves out, such as a foreign key's lookup. */
  get isHidden(): boolean {
    return this.conventions.subplans?.hidden.test(this.label('subplan')) ?? false;
  }

  get estimatedRows(): number | undefined {
    return this.node.estimates?.rows;
  }

  /** As the engine prints it. */
  get statedCost(): number | undefined {
    return this.node.estimates?.cost;
  }

  /** Absent where it holds the penalty for a switched-off operator. */
  get cost(): number | undefined {
    const { statedCost = Infinity } = this;
    return statedCost < (this.conventions.costs?.penalty ?? Infinity) ? statedCost : undefined;
  }

  /** The nearest first. */
  get ancestors(): Operator[] {
    return this.parent ? [this.parent, ...this.parent.ancestors] : [];
  }

  /** It and everything below it, parents first. */
  get subtree(): readonly Operator[] {
    if (this.below) return this.below;
    const found: Operator[] = [];
    const pending: Operator[] = [this];
    for (let next = pending.pop(); next; next = pending.pop()) {
      found.push(next);
      for (const child of next.children.toReversed()) pending.push(child);
    }
    // Kept for each operator, it would take the square of the plan's size.
    return this.parent ? found : (this.below = found);
  }

  /** Those of a kind at or below it. */
  all(kind: OperatorKind): Operator[] {
    return this.subtree.filter((operator) => operator.kind === kind);
  }
}
