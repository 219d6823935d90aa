import { formatValue } from '../../src/catalog/values/format.js';
import type { TableColumn } from '../../src/plan/table.js';
import type { SqlType } from '../../src/plan/types.js';
import type { Value } from '../../src/plan/values.js';
import type { Dice } from './dice.js';
import { converted, isUnknownType, nthValue } from './sample-values.js';

interface TypedValue {
  readonly value: Value;
  readonly type: SqlType;
}

/** Columns that are joined to each other draw on the same values. */
interface JoinGroup {
  readonly members: Domain[];
  readonly used: TypedValue[];
  lastFresh: number;
}

const NULL_SHARE = 0.08;

/** The values that one column takes. */
export class Domain {
  /** What the queries compare it with. */
  private readonly constants: Value[] = [];
  private nullShare = NULL_SHARE;
  private group: JoinGroup = { members: [this], used: [], lastFresh: 0 };

  constructor(
    readonly column: TableColumn,
    readonly isKey: boolean,
    private readonly labels: readonly string[] | undefined,
    private readonly dice: Dice,
  ) {}

  /** Whether a value that no other row has keeps its row apart from the others. */
  get identifies(): boolean {
    return this.isKey || this.group.members.length > 1;
  }

  link(other: Domain): void {
    const { members } = other.group;
    if (other.group === this.group) return;
    for (const member of members) member.group = this.group;
    this.group.members.push(...members);
  }

  addConstant(value: Value, type: SqlType): void {
    const fitted = this.fit(value, type);
    if (fitted !== undefined && fitted !== null) this.constants.push(fitted);
  }

  /** For the answer of a scalar subquery: were its one row to get a NULL, no later row could put that right. */
  avoidNull(): void {
    this.nullShare = 0;
  }

  noteUsed(value: Value): void {
    if (value !== null && this.group.members.length > 1) this.group.used.push({ value, type: this.column.type });
  }

  /** The value as this column would hold it, if it can. */
  fit(value: Value, type: SqlType): Value | undefined {
    if (value === null) return this.column.nullable ? null : undefined;
    if (this.labels && !this.labels.includes(formatValue(value, type) ?? '')) return undefined;
    return converted(value, type, this.column.type);
  }

  fresh(): Value {
    return this.nth(++this.group.lastFresh);
  }

  /** Never NULL. Small numbers come up most, so that values repeat and their spread is wide. */
  typical(): Value {
    const { dice, constants } = this;
    if (constants.length > 0 && dice.chance(0.7)) return dice.pick(constants);
    return this.nth(dice.between(1, dice.pick([5, 20, 100, 500])));
  }

  /** For a column of which nothing is asked. */
  any(): Value {
    const { dice, group, column } = this;
    if (column.nullable && (dice.chance(this.nullShare) || (!this.labels && isUnknownType(column.type)))) return null;
    if (!this.identifies) return this.typical();
    const shared = group.used.length > 0 && dice.chance(0.7) ? dice.pick(group.used) : undefined;
    return (shared && this.fit(shared.value, shared.type)) ?? this.fresh();
  }

  private nth(n: number): Value {
    return this.labels?.[n % this.labels.length] ?? nthValue(this.column.type, n);
  }
}
