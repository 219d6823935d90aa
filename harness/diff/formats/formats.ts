import { at } from '../../../src/base/collections.js';
import { CALCITE } from './calcite.js';
import { CLICKHOUSE } from './clickhouse.js';
import { COCKROACH_EXPLAIN, COCKROACH_OPT } from './cockroach.js';
import { DATAFUSION } from './datafusion.js';
import { DORIS } from './doris.js';
import type { PlanFormat } from './format.js';
import { IMPALA } from './impala.js';
import { JSON_PLANS } from './json-plans.js';
import { MATERIALIZE } from './materialize.js';
import { unreadable } from './outline.js';
import { POSTGRES } from './postgres.js';
import { RISINGWAVE } from './risingwave.js';
import { SPARK } from './spark-text.js';
import { TIDB } from './tidb.js';
import { TRINO } from './trino.js';

/** A box cuts long text off, and stands beside its sibling. */
const BOXES: PlanFormat = {
  recognizes: (text) => /^\s*[┌╭]─{8}/m.test(text),
  read(lines) {
    throw unreadable(at(lines, 0), 'diff cannot read a plan drawn in boxes. Store it as JSON, or indented');
  },
};

/** The formats of one plan that fill all of its lines, whatever those look like. */
export const FREE_FORMATS = [JSON_PLANS, SPARK, POSTGRES, IMPALA, BOXES];

const TREE_FORMATS = [
  TIDB,
  COCKROACH_OPT,
  COCKROACH_EXPLAIN,
  MATERIALIZE,
  CALCITE,
  RISINGWAVE,
  DATAFUSION,
  TRINO,
  DORIS,
  CLICKHOUSE,
];

export const formatOf = (text: string): PlanFormat | undefined =>
  [...FREE_FORMATS, ...TREE_FORMATS].find((format) => format.recognizes(text));
