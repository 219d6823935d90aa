import { oncePerText } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { attributesOf, conjunctsOf, Numbering } from '../common/plan-text.js';
import { quoteText } from '../common/quote.js';

/**
 * In places Spark prints a string without its quotes, so `Brand#12` could be a column or a literal. The bridge therefore
 * starts Spark's counter of expression ids at these numbers, which no literal is likely to hold.
 */
export const FIRST_IDS = { setupIds: 7_340_000_000_000, caseIds: 7_345_000_000_000 };

const NAME_AND_ID = /(?<![\p{L}\d_])([\p{L}\d_]*)#(734\d{10})L?(?:, \[id=#\d+\])?/gu;
/** A counter in a generated name. */
const GENERATED = /(?<=\b_common_expr_)\d+(?=#734)|(?<=\bSPARK_GEN_SUBQ_|\bjoin_subquery_)\d+|(?<=_)734\d{10}(?!\d)/g;
const PLAN_ID = /,? ?\[plan_id=\d+\]/g;
const RANDOM_CALL = /\b(?:rand|randn|random|randstr|uniform|uuid|shuffle)\(/;
const SEED = /(?<![#_\d])-?\d{12,}/g;
const OBJECT_ADDRESS = /(?<=\.[A-Z][\w$]*;?)@[0-9a-f]{1,8}\b/g;
/** The bridge puts a string between these two noncharacters wherever it can. */
const MARKED_STRING = /\ufdd0([^\ufdd1]*)\ufdd1/g;

const JOIN_TYPES: Readonly<Record<string, string>> = {
  Inner: 'inner',
  Cross: 'inner',
  LeftOuter: 'left',
  RightOuter: 'right',
  FullOuter: 'full',
  LeftSemi: 'semi',
  LeftAnti: 'anti',
  LeftSingle: 'single',
};

const CONDITIONS = new Set(['filter', 'condition', 'join-filter', 'partitions']);

class Normalizer {
  private readonly numbers = new Numbering();

  /** What the query itself spells out is the user's, however much it looks like noise. */
  constructor(private readonly sql: string) {}

  node({ operator, attributes, estimates, children }: PlanNode): PlanNode {
    // Inputs come first, so that a column gets its plain name where it is first read.
    const inputs = children.map((child) => this.node(child));
    const entries = Object.entries(attributes).map(([key, value]) => [key, this.attribute(key, value)] as const);
    const normalized = attributesOf(Object.fromEntries(entries));
    const type = operator === 'CartesianProduct' ? 'inner' : normalized.type;
    const isCross = type === 'inner' && !normalized.condition;
    return {
      operator,
      attributes: type === undefined ? normalized : { type, ...normalized, ...(isCross && { type: 'cross' }) },
      ...(estimates?.rows !== undefined && { estimates }),
      children: inputs,
    };
  }

  private attribute(key: string, value: Attribute): Attribute {
    if (key === 'table') return value;
    if (typeof value !== 'string') {
      const items = value.map((item) => this.text(item));
      return CONDITIONS.has(key) ? items.flatMap(conjunctsOf) : items;
    }
    if (key === 'type') return JOIN_TYPES[value] ?? (value.startsWith('Existence') ? 'existence' : value.toLowerCase());
    if (key === 'build') return value.replace('Build', '').toLowerCase();
    if (key === 'offset' && value === '0') return '';
    return key === 'calls' ? [this.text(value)] : this.text(value);
  }

  /** A plan repeats its texts at every level. */
  private readonly text = oncePerText((printed) => {
    const isRandom = RANDOM_CALL.test(printed);
    const parts = printed.split(MARKED_STRING);
    return parts.map((part, index) => (index % 2 ? quoteText(part) : this.withoutNoise(part, isRandom))).join('');
  });

  private withoutNoise(printed: string, isRandom: boolean): string {
    // Each kind of noise has a digit, or is an address.
    if (!/[\d@]/.test(printed)) return printed;
    const unlessWritten = (replacement: string) => (found: string) => (this.sql.includes(found) ? found : replacement);
    return (isRandom ? printed.replace(SEED, unlessWritten('seed')) : printed)
      .replace(PLAN_ID, unlessWritten(''))
      .replace(OBJECT_ADDRESS, unlessWritten(''))
      .replace(GENERATED, (counter) => String(this.numbers.of('#generated', counter)))
      .replace(NAME_AND_ID, (_, name: string, id: string) => this.label(name, id));
  }

  /** A suffix only tells apart columns of one name, so a new column renumbers no other. */
  private label(name: string, id: string): string {
    const copy = this.numbers.of(name, id);
    return copy === 1 && name !== '' ? name : `${name}#${copy}`;
  }
}

/** One of Spark's trees without ids, seeds and addresses, and with the conventional join types. */
export const sparkTree = (plan: PlanNode, sql: string): PlanNode => new Normalizer(sql).node(plan);
