// For each row that it deletes, PostgreSQL looks up the rows that refer to it. A trigger does that, so no EXPLAIN shows it.
import { InputError } from '../../../src/base/errors.js';
import { snippetOf } from '../../../src/base/source.js';
import { keywordOf, tokenize } from '../../../src/sql/scanner.js';
import { explainUnder, type Explainer } from './explain-case.js';
import { isWrite, textOf, type ExplainNode } from './explain-output.js';
import { selectObjects, type Settings } from './session.js';

interface ForeignKey {
  readonly name: string;
  /** The table that refers. */
  readonly schema: string;
  readonly table: string;
  readonly action: string;
  readonly columns: number;
  readonly lookup: string;
}

/** A key from a partitioned table has a copy on each partition, which its one lookup covers. */
const KEYS_TO_TABLE = `
  select k.conname as name, n.nspname as schema, c.relname as table, cardinality(k.conkey) as columns,
    case k.confdeltype when 'c' then 'cascade' when 'n' then 'set null' when 'd' then 'set default'
      when 'r' then 'restrict' else 'no action' end as action,
    format('select from %s%I.%I where %s', case c.relkind when 'p' then '' else 'only ' end, n.nspname, c.relname,
      (select string_agg(format('%I = $%s::%s%s', own.attname, place, format_type(other.atttypid, -1),
         case when own.attcollation <> other.attcollation then ' collate ' || other.attcollation::regcollation end),
         ' and ' order by place)
       from unnest(k.conkey, k.confkey) with ordinality as pair (own, other, place)
       join pg_attribute own on (own.attrelid, own.attnum) = (k.conrelid, pair.own)
       join pg_attribute other on (other.attrelid, other.attnum) = (k.confrelid, pair.other))) as lookup
  from pg_constraint k join pg_class c on c.oid = k.conrelid join pg_namespace n on n.oid = c.relnamespace
  join pg_class target on target.oid = k.confrelid join pg_namespace tn on tn.oid = target.relnamespace
  where k.contype = 'f' and (tn.nspname, target.relname) = ($1, $2)
    and not exists (select from pg_constraint parent where parent.oid = k.conparentid and parent.conrelid <> k.conrelid)
  order by n.nspname collate "C", c.relname collate "C", k.conname collate "C"`;

/** The trigger is not bound by the case's role, and it locks the rows that it finds, so it reads the table. */
const AS_THE_TRIGGER: Settings = { role: 'none', enable_indexonlyscan: false };

/** Past this many, a table whose keys were shown already does not get them again. */
const MOST_LOOKUPS = 200;

const withoutOutput = (node: ExplainNode): ExplainNode => ({
  ...node,
  Output: [],
  Plans: node.Plans?.map(withoutOutput),
});

/** EXPLAIN does not show what a MERGE does with its rows. */
function hasDeleteAction(sql: string): boolean {
  const words = tokenize(sql, 'postgres').map(keywordOf);
  return words.some((word, index) => word === 'then' && words[index + 1] === 'delete');
}

/** Adds the lookups of foreign keys to the plan of one case. */
export class ForeignKeyLookups {
  /** The text of each, since the plan depends on their tables too. */
  readonly queries: string[] = [];
  readonly warnings: string[] = [];
  private readonly keys = new Map<string, readonly ForeignKey[]>();
  private readonly plans = new Map<ForeignKey, ExplainNode | undefined>();
  private shown = 0;

  constructor(
    private readonly explainer: Explainer,
    private readonly sql: string,
  ) {}

  async addedTo(node: ExplainNode): Promise<ExplainNode> {
    const children: ExplainNode[] = [];
    for (const child of node.Plans ?? []) children.push(await this.addedTo(child));
    if (isWrite(node) && (node.Operation === 'Delete' || (node.Operation === 'Merge' && hasDeleteAction(this.sql)))) {
      const [schema = '', table = ''] = ['Schema', 'Relation Name'].map((name) => textOf(node, name));
      children.push(...(await this.lookupsFor(schema, table, [])));
    }
    return { ...node, Plans: children };
  }

  /** A cascade deletes in its turn, so a table's keys are shown under each way that leads to it. */
  private async lookupsFor(schema: string, table: string, path: readonly string[]): Promise<ExplainNode[]> {
    const place = JSON.stringify([schema, table]);
    if (path.includes(place) || (this.keys.has(place) && this.shown >= MOST_LOOKUPS)) return [];
    const keys =
      this.keys.get(place) ?? (await selectObjects<ForeignKey>(this.explainer.session, KEYS_TO_TABLE, [schema, table]));
    this.keys.set(place, keys);
    const lookups: ExplainNode[] = [];
    for (const key of keys) {
      if (!this.plans.has(key)) this.plans.set(key, await this.explain(key));
      const plan = this.plans.get(key);
      if (!plan) continue;
      this.shown++;
      const further = key.action === 'cascade' ? await this.lookupsFor(key.schema, key.table, [...path, place]) : [];
      const Plans = [...(plan.Plans ?? []), ...further];
      lookups.push({ ...plan, 'Subplan Name': `Foreign Key ${key.name}`, 'On Delete': key.action, Plans });
    }
    return lookups;
  }

  private async explain({ name, columns, lookup }: ForeignKey): Promise<ExplainNode | undefined> {
    this.queries.push(lookup);
    const query = { sql: snippetOf({ path: name, text: lookup }), values: Array<null>(columns).fill(null) };
    try {
      return withoutOutput(await explainUnder(AS_THE_TRIGGER, this.explainer, query));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.warnings.push(`the golden does not guard the lookup of foreign key ${name}: ${error.message}`);
      return undefined;
    }
  }
}
