// The planner puts the result of an immutable function in the place of its call. Nothing stops such a function from
// reading a table, and that is the only way for a row's value into a plan.
import { groupBy } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { literalsIn, withOnlyLiterals } from '../common/row-values.js';
import { selectObjects, USER_SCHEMA, type PostgresSession } from './session.js';
import { reachedFrom, wordsOf } from './sql-words.js';

interface Definition {
  readonly name: string;
  readonly text: string;
  readonly isImmutable: boolean;
  /** Its language is none that we read. */
  readonly isOpaque: boolean;
  /** An operator or a cast calls it, so a query need not name it. */
  readonly isImplicit: boolean;
}

type Read = Definition & { readonly words: readonly string[] };

const OWN_FUNCTIONS = `
  pg_proc p join pg_namespace n on n.oid = p.pronamespace join pg_language l on l.oid = p.prolang
  where ${USER_SCHEMA} and p.prokind = 'f'
    and not exists (select from pg_depend where (classid, objid, deptype) = (p.tableoid, p.oid, 'e'))`;

const DEFINITIONS = `
  select p.proname as name, pg_get_functiondef(p.oid) as text, p.provolatile = 'i' as "isImmutable",
    l.lanname not in ('sql', 'plpgsql') as "isOpaque",
    p.oid in (select oprcode from pg_operator union all select castfunc from pg_cast) as "isImplicit"
  from ${OWN_FUNCTIONS}
  union all
  select c.relname, concat_ws(' ',
      (select string_agg(pg_get_ruledef(oid), ' ') from pg_rewrite where ev_class = c.oid),
      (select string_agg(concat_ws(' ', pg_get_expr(polqual, c.oid), pg_get_expr(polwithcheck, c.oid)), ' ')
       from pg_policy where polrelid = c.oid),
      (select string_agg(pg_get_expr(adbin, c.oid), ' ') from pg_attrdef where adrelid = c.oid),
      (select string_agg(pg_get_expr(typdefaultbin, 0), ' ') from pg_attribute join pg_type t on t.oid = atttypid
       where attrelid = c.oid)), false, false, false
  from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.relkind in ('r', 'p', 'v', 'f') and ${USER_SCHEMA}`;

/** What may bring in something other than a function's arguments. */
const READS = /^(?:from|table|execute|current_setting|\w+_to_xml\w*|pg_read_\w+|lo_get|dblink\w*)$/;

export class FoldedRows {
  private readonly byName: ReadonlyMap<string, readonly Read[]>;
  private readonly folding: ReadonlySet<Read>;

  private constructor(definitions: readonly Definition[]) {
    const read = definitions.map((definition) => ({ ...definition, words: wordsOf(definition.text, true) }));
    this.byName = groupBy(read, ({ name }) => name.toLowerCase());
    const mayRead = ({ words, isOpaque }: Read): boolean => isOpaque || words.some((word) => READS.test(word));
    this.folding = new Set(
      read.filter((one) => one.isImmutable && reachedFrom([one.name.toLowerCase()], this.byName).some(mayRead)),
    );
  }

  static async read(session: PostgresSession): Promise<FoldedRows> {
    const { rows } = await session.query(`select from ${OWN_FUNCTIONS} and p.provolatile = 'i' limit 1`);
    return new FoldedRows(rows.length > 0 ? await selectObjects<Definition>(session, DEFINITIONS) : []);
  }

  /** Where the statement can reach such a function, the plan keeps only the literals that it or the schema spells. */
  masked(plan: PlanNode, sql: string): PlanNode {
    if (this.folding.size === 0) return plan;
    const reached = reachedFrom(wordsOf(sql, false), this.byName);
    if (![...this.folding].some((one) => one.isImplicit || reached.includes(one))) return plan;
    return withOnlyLiterals(plan, new Set([sql, ...reached.map(({ text }) => text)].flatMap(literalsIn)));
  }
}
