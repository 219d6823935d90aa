import { InputError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import { tokenize } from '../../../src/sql/scanner.js';
import { dateAfter, PINNED_TIMESTAMP } from '../common/clock.js';
import { rewritten } from '../common/rewrite.js';
import { explainNodes, numberOf, parseExplain, type ExplainNode } from './explain-output.js';
import { underSettings, undone } from './read-only.js';
import { parameterTypes, sendCase, type PostgresQuery } from './send-case.js';
import type { PostgresSession, Settings } from './session.js';
import { searchesIn, withTypicalPage, withTypicalSearches } from './typical-values.js';

export interface Explainer {
  readonly session: PostgresSession;
  /** The major version. */
  readonly version: number;
  /** True on a server: PGlite's is stopped. */
  readonly clockRuns: boolean;
}

const FIRST_WITH_GENERIC_PLAN = 16;

/** Partitions are then left out only for constants, as they are when a generic plan is made. */
const NO_PRUNING_BY_VALUE: Settings = { enable_partition_pruning: false, constraint_exclusion: 'on' };

const DAYS_FROM_NOW: Readonly<Record<string, number>> = { "'today'": 0, "'yesterday'": -1, "'tomorrow'": 1 };

function pinnedLiteral(text: string, now: Date): string | undefined {
  if (text === "'now'") return now.toISOString().slice(0, PINNED_TIMESTAMP.length).replace('T', ' ');
  const days = Object.hasOwn(DAYS_FROM_NOW, text) ? DAYS_FROM_NOW[text] : undefined;
  return days === undefined ? undefined : dateAfter(days, now);
}

/** A literal such as 'today' that is missing from the plan was read as a time, and would move with the clock. */
function withPinnedClock(sql: Snippet, plan: string, now: Date): Snippet {
  const edits = tokenize(sql.text, 'postgres').flatMap(({ text, start, end }) => {
    const pinned = pinnedLiteral(text.toLowerCase(), now);
    return pinned === undefined || plan.includes(text) ? [] : [{ start, end, text: `'${pinned}'` }];
  });
  return rewritten(sql, edits);
}

async function explainOnce({ session, version }: Explainer, query: PostgresQuery): Promise<ExplainNode> {
  const generic = query.values.length > 0 && version >= FIRST_WITH_GENERIC_PLAN;
  // The parenthesized form keeps a case from adding options, such as ANALYZE, of its own.
  const prefix = `explain (format json, verbose${generic ? ', generic_plan' : ''}) `;
  return parseExplain((await sendCase(session, query, { prefix })).rows[0]?.[0] ?? '');
}

/** The settings hold for this plan alone. */
export function explainUnder(settings: Settings, explainer: Explainer, query: PostgresQuery): Promise<ExplainNode> {
  return underSettings(explainer.session, settings, () => explainWhole(explainer, query));
}

/** An older server drops the partitions that the values do not need from what it shows, and NULL needs none. */
async function explainWhole(explainer: Explainer, query: PostgresQuery): Promise<ExplainNode> {
  const plan = await explainOnce(explainer, query);
  if (query.values.length === 0 || !explainNodes(plan).some((node) => numberOf(node, 'Subplans Removed') > 0)) {
    return plan;
  }
  return underSettings(explainer.session, NO_PRUNING_BY_VALUE, () => explainOnce(explainer, query));
}

async function explainTypically(explainer: Explainer, written: PostgresQuery): Promise<ExplainNode> {
  const paged = withTypicalPage(written);
  const plan = await explainWhole(explainer, paged);
  const searches = searchesIn(plan, paged);
  if (searches.size === 0) return plan;
  const { query, restore } = withTypicalSearches(paged, searches, await parameterTypes(explainer.session, paged));
  // The word may meet a cast, as to a number or to JSON, which refuses it.
  return undone(explainer.session, () => explainWhole(explainer, query)).then(restore, (error: unknown) => {
    if (error instanceof InputError) return plan;
    throw error;
  });
}

/** Never runs the case. `isPinned` says that the plan is for a fixed time, where the case asks for the present. */
export async function explainCase(
  explainer: Explainer,
  query: PostgresQuery,
): Promise<{ readonly plan: ExplainNode; readonly isPinned: boolean }> {
  const asWritten = await explainTypically(explainer, query);
  const now = explainer.clockRuns ? new Date(`${PINNED_TIMESTAMP}Z`) : explainer.session.stoppedAt;
  const sql = now ? withPinnedClock(query.sql, JSON.stringify(asWritten), now) : query.sql;
  const isPinned = sql !== query.sql;
  return { plan: isPinned ? await explainTypically(explainer, { ...query, sql }) : asWritten, isPinned };
}
