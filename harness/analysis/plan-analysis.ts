import { sum } from '../../src/base/collections.js';
import { demandsUnder, WHOLE, type Demand } from './demand.js';
import { FELT_WORK, PRICES } from './numbers.js';
import type { Operator } from './operator.js';
import { scanOf } from './scans.js';
import { Sizing, type TableKnowledge } from './sizing.js';
import { workOfRun, workOfScan } from './work.js';
import { yieldsUnder, type Yield } from './yields.js';

/** All that is known of one plan: what each operator does, how often it runs, and the rows that it examines and yields. */
export class PlanAnalysis {
  /** Parents first. */
  readonly operators: readonly Operator[];
  readonly sizing: Sizing;
  readonly yieldOf: (operator: Operator) => Yield;
  /** In rows read. It is only as good as the engine's estimates of rows. */
  readonly work: number;
  private readonly demands: ReadonlyMap<Operator, Demand>;

  constructor(
    readonly root: Operator,
    readonly tables: TableKnowledge = {},
  ) {
    this.operators = root.subtree;
    this.sizing = new Sizing(root, tables);
    this.yieldOf = yieldsUnder(this.sizing);
    this.demands = demandsUnder(root, this);
    this.work = sum(this.operators.map((operator) => this.workOf(operator))) + PRICES.result * this.yieldOf(root).rows;
  }

  demandOn(operator: Operator): Demand {
    return this.demands.get(operator) ?? WHOLE;
  }

  /** Of an operator alone, in all its runs. */
  workOf(operator: Operator): number {
    return this.demandOn(operator).runs * workOfRun(operator, this);
  }

  /** Whether reading all of a scan's table, as often as the scan runs, would not be felt. */
  isTiny(scan: Operator): boolean {
    const size = scan.conventions.costs && this.sizing.sizeOf(scan);
    const most = size && this.demandOn(scan).runs * Math.max(size, workOfScan(scan, this.sizing));
    return most !== undefined && most < FELT_WORK;
  }

  /** The rows for which an operator evaluates its expressions, and so its subqueries. */
  rowsThrough(operator: Operator): Yield {
    const [input] = operator.inputs;
    if (operator.kind !== 'scan') return this.yieldOf(input && operator.kind !== 'join' ? input : operator);
    const { access, filter } = scanOf(operator);
    const { rows, few } = this.yieldOf(operator);
    if (filter.every(({ subplans }) => subplans.length === 0)) return { rows, few };
    return { rows: this.sizing.examinedBy(operator), few: few && access !== 'full-scan' };
  }
}
