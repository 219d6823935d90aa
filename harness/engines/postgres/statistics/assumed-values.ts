// What the values of an assumed column are like. Where in doubt a condition is selective: an index that the planner
// uses is one whose loss shows. docs/assume.md lists these rules.
import { Expression } from '../../../analysis/expression.js';
import { dateAfter } from '../../common/clock.js';

export interface AssumedColumn {
  readonly name: string;
  /** Of a domain, its base type. That of an array starts with `_`. */
  readonly type: string;
  /** Negative where it varies. */
  readonly bytes: number;
  readonly nullable?: boolean;
  readonly isKey?: boolean;
  readonly labels?: readonly string[];
  /** For a foreign key. An owner is a table that belongs to no other, such as the customers. */
  readonly refers?: { readonly rows: number; readonly isOwner: boolean; readonly cascades: boolean };
  /** The conditions of the table's partial indexes. */
  readonly predicates?: readonly string[];
}

type Figures = Record<string, string>;

export const VARYING_BYTES = 24;

/** The share of the rows that have a status which a query names, a rare flag, or NULL. */
const RARE = 0.05;
const STATUSES = 10;
const DAYS = 2000;
const BUCKETS = 100;
/** Enough to fill several pages of a list, and so few that the planner still looks up the rows that refer to each. */
const ROWS_FOR_AN_OWNER = 500;
const LARGEST_KEY_SHARE = 0.1;
const ELEMENT_SHARE = 0.0002;

export const named = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})$`);
const STATUS = named('state|status|kind|type|phase|stage|queue');
const OWNER = named('(?:tenant|org|organi[sz]ation|workspace)_?id');
const SOFT_DELETE = named('(?:deleted|archived|removed|discarded|revoked|disabled)(?:_at|_on|_time)?');
const AHEAD = /(?:^|_)(?:expir|due|deadline|until|scheduled|next_|retry_|run_at|timeout)/;
const TEXT = /^(?:text|varchar|bpchar|citext|uuid|bytea|jsonb|tsvector|_.*)$/;

export const words = ({ name }: { readonly name: string }): string =>
  name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
export const isTime = ({ type }: AssumedColumn): boolean => type === 'date' || type.startsWith('timestamp');
const isStatus = (column: AssumedColumn): boolean =>
  /^(?:text|varchar|bpchar|int2|int4)$/.test(column.type) && !column.isKey && STATUS.test(words(column));
const namesOwner = (column: AssumedColumn): boolean =>
  !column.isKey && (column.refers?.isOwner ?? OWNER.test(words(column)));

const listOf = (values: readonly (string | number)[]): string =>
  `{${values.map((one) => JSON.stringify(String(one)))}}`;
const boundsOf = (bound: (share: number) => string | number): string =>
  listOf(Array.from({ length: BUCKETS + 1 }, (_, index) => bound(index / BUCKETS)));

/** How the partial indexes test a column: `true`, `false`, `IS NULL` or `IS NOT NULL`. */
function testsOf({ name, predicates = [] }: AssumedColumn): string[] {
  const terms = predicates.flatMap((text) => new Expression(text).conjuncts);
  return terms
    .filter(({ names }) => names.length === 1 && names[0]?.replace(/^"|"$/g, '') === name)
    .map((term) => {
      if (term.has('null')) return term.comparison?.operator ?? '';
      return String(term.has('not') === term.has('false'));
    });
}

function distinctValues(column: AssumedColumn, rows: number): number {
  const { type, isKey, labels = [], refers } = column;
  if (type === 'bool') return 2;
  if (labels.length > 0) return labels.length;
  if (isKey || type.startsWith('timestamp')) return rows;
  if (type === 'date') return DAYS;
  if (isStatus(column) && !refers) return STATUSES;
  const rowsForEach = namesOwner(column) ? ROWS_FOR_AN_OWNER : refers || TEXT.test(type) ? 10 : 100;
  const most = Math.min(refers?.rows ?? Infinity, type === 'int2' ? 100 : Infinity);
  return Math.min(most, Math.max(rows / rowsForEach, Math.sqrt(rows)));
}

function nullShare(column: AssumedColumn): number {
  if (!column.nullable) return 0;
  const tests = column.refers ? [] : testsOf(column);
  const isSparse = tests.includes('IS NOT NULL') && !tests.includes('IS NULL');
  return isSparse || (column.type !== 'bool' && SOFT_DELETE.test(words(column))) ? 1 - RARE : RARE;
}

/** Frequencies without values stand for a value that no query names. */
function commonValues(column: AssumedColumn, distinct: number, filled: number): Figures {
  const { type, labels = [] } = column;
  const frequencies = (...shares: number[]): Figures => ({
    most_common_freqs: `{${shares.map((share) => share * filled)}}`,
  });
  if (type === 'bool') {
    const tests = new Set(SOFT_DELETE.test(words(column)) ? ['true'] : testsOf(column));
    if (tests.has('true') === tests.has('false')) return {};
    return { most_common_vals: tests.has('true') ? '{f,t}' : '{t,f}', ...frequencies(1 - RARE, RARE) };
  }
  // The shares do not add up, and need not: whichever label a query names is rare.
  if (labels.length > 0 && labels.length * RARE < 1)
    return { most_common_vals: listOf(labels), ...frequencies(...labels.map(() => RARE)) };
  if (isStatus(column) && distinct === STATUSES) return frequencies(1 - RARE * (STATUSES - 1));
  return namesOwner(column) && distinct > 1 / LARGEST_KEY_SHARE ? frequencies(LARGEST_KEY_SHARE) : {};
}

function spread(column: AssumedColumn, rows: number): Figures {
  const { type, isKey } = column;
  // What has fallen due gets dealt with, so nearly all of such times lie ahead, whatever the clock says.
  if (isTime(column) && AHEAD.test(words(column)))
    return { histogram_bounds: boundsOf((share) => dateAfter(share === 0 ? -DAYS : (10 + share) * DAYS)) };
  if (isTime(column)) return { histogram_bounds: boundsOf((share) => dateAfter((share - 1) * DAYS)) };
  if (isKey && /^int[48]$/.test(type) && rows >= BUCKETS)
    return { histogram_bounds: boundsOf((share) => Math.round(Math.min(rows, 2 ** 31 - 1) * share)) };
  // The planner tries a condition on each bound, and takes one that matches none to be rare.
  if (type === 'jsonb') return { histogram_bounds: boundsOf((share) => Math.round(share * BUCKETS)) };
  const element = /^(?:tsvector|_text|_varchar)$/.test(type) ? '~' : /^_int\d$/.test(type) ? '-32767' : undefined;
  const elements = element ?? (type === '_uuid' ? '00000000-0000-0000-0000-000000000001' : undefined);
  if (elements === undefined) return {};
  // After the elements' own come the least and the greatest frequency, and for an array that of NULL.
  const shares = [ELEMENT_SHARE, ELEMENT_SHARE, ELEMENT_SHARE, ...(type === 'tsvector' ? [] : [0])];
  return { most_common_elems: `{${elements}}`, most_common_elem_freqs: `{${shares}}` };
}

/** The parts of a thing, which go when it goes, are mostly written along with it. A status moves on as its row ages. */
const followsInsertion = (column: AssumedColumn): boolean =>
  column.type.startsWith('timestamp') ||
  isStatus(column) ||
  (column.labels?.length ?? 0) > 0 ||
  (column.isKey === true && /^int\d$/.test(column.type)) ||
  (column.refers?.cascades === true && !column.refers.isOwner);

/** As pg_stats would hold them for a table of this many rows. */
export function assumedFigures(column: AssumedColumn, rows: number): Figures {
  const nulls = nullShare(column);
  const distinct = Math.ceil(Math.min(rows, distinctValues(column, rows)));
  return {
    null_frac: String(nulls),
    avg_width: String(column.bytes > 0 ? column.bytes : VARYING_BYTES),
    n_distinct: String(distinct),
    ...(followsInsertion(column) && { correlation: '0.98' }),
    ...commonValues(column, distinct, 1 - nulls),
    ...spread(column, rows),
  };
}
