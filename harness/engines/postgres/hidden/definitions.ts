// The parts of a schema that do work which EXPLAIN does not show. Each kind is read when a case first needs it.
import { groupBy } from '../../../../src/base/collections.js';
import { selectObjects, USER_SCHEMA, type PostgresSession } from '../session.js';
import { wordsOf } from '../sql-words.js';
import { readForeignKeys, shortNameOf, typeNamed, type ForeignKey } from './foreign-keys.js';

export interface Routine {
  readonly oid: string;
  readonly schema: string;
  readonly name: string;
  readonly language: string;
  /** With `isParsed`, the whole definition, whose names were resolved when it was made. */
  readonly source: string;
  readonly isParsed: boolean;
  readonly isVisible: boolean;
  /** A polymorphic one has no type. */
  readonly parameters: readonly {
    readonly name: string | null;
    readonly type: string | null;
    readonly isInput: boolean;
  }[];
  readonly fewestArguments: number;
  /** Null if it is variadic. */
  readonly mostArguments: number | null;
  /** The role to plan as, for SECURITY DEFINER. */
  readonly role: string | null;
  /** Each is `name=value`. */
  readonly settings: readonly string[] | null;
}

export type Operation = 'Insert' | 'Update' | 'Delete';

export interface Trigger {
  readonly name: string;
  readonly table: string;
  readonly rowType: string;
  readonly routine: string;
  readonly on: readonly Operation[];
  /** Those of UPDATE OF. */
  readonly columns: readonly string[];
  readonly isPerRow: boolean;
  readonly transitionTables: readonly string[];
}

/** A CHECK constraint, or what a policy asks of a new row, that calls one of the user's functions. */
interface Check {
  readonly table: string;
  readonly on: readonly Operation[];
  readonly expression: string;
  readonly isPolicy: boolean;
}

interface Relation {
  readonly oid: string;
  readonly name: string;
  readonly isView: boolean;
}

/** All that a write may set off, by the table that it writes. */
interface Reactions {
  readonly keys: ReadonlyMap<string, readonly ForeignKey[]>;
  readonly triggers: ReadonlyMap<string, readonly Trigger[]>;
  readonly checks: ReadonlyMap<string, readonly Check[]>;
  readonly partitions: ReadonlyMap<string, readonly { readonly partition: string }[]>;
}

const ROUTINES = `
  select p.oid, n.nspname as schema, p.proname as name, l.lanname as language, p.prosrc = '' as "isParsed",
    coalesce(nullif(p.prosrc, ''), pg_get_functiondef(p.oid)) as source, pg_function_is_visible(p.oid) as "isVisible",
    array(select json_build_object('name', nullif(p.proargnames[place], ''),
            'type', case when (select typtype from pg_type where oid = declared) <> 'p' then ${typeNamed('declared')} end,
            'isInput', coalesce(p.proargmodes[place] not in ('o', 't'), true))
          from unnest(coalesce(p.proallargtypes, p.proargtypes::oid[])) with ordinality as a (declared, place)) as parameters,
    p.pronargs - p.pronargdefaults as "fewestArguments", case p.provariadic when 0 then p.pronargs end as "mostArguments",
    case when not p.prosecdef then null when pg_has_role(session_user, p.proowner, 'member')
      then pg_get_userbyid(p.proowner) else 'none' end as role, p.proconfig as settings
  from pg_proc p join pg_namespace n on n.oid = p.pronamespace join pg_language l on l.oid = p.prolang
  where p.prokind in ('f', 'p') and ${USER_SCHEMA} and l.lanname not in ('c', 'internal')
    and not exists (select from pg_depend where (classid, objid, deptype) = (p.tableoid, p.oid, 'e'))
  order by n.nspname, p.proname, pg_get_function_identity_arguments(p.oid) collate "C"`;

const RELATIONS = `
  select c.oid, c.relname as name, c.relkind = 'v' as "isView" from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and ${USER_SCHEMA}`;

const TRIGGERS = `
  select t.tgname as name, ${shortNameOf('c')} as table, ${typeNamed('c.reltype')} as "rowType", t.tgfoid as routine,
    array(select operation from (values (4, 'Insert'), (8, 'Delete'), (16, 'Update')) bits (bit, operation)
          where t.tgtype & bit <> 0) as "on",
    array(select attname from pg_attribute where attrelid = c.oid and attnum = any (t.tgattr::int2[])) as columns,
    t.tgtype & 1 <> 0 as "isPerRow", array_remove(array[t.tgoldtable, t.tgnewtable], null) as "transitionTables"
  from pg_trigger t join pg_class c on c.oid = t.tgrelid
  where t.tgenabled in ('O', 'A') and not exists (select from pg_constraint where oid = t.tgconstraint and contype <> 't')
  order by t.tgname, c.relispartition, c.relname`;

const callsFunction = (row: string): string =>
  `exists (select from pg_depend where (classid, objid, refclassid) = (${row}.tableoid, ${row}.oid, 'pg_proc'::regclass))`;

/** Only the policies that bind the role of the cases. */
const CHECKS = `
  select ${shortNameOf('c')} as table, array['Insert', 'Update'] as "on", pg_get_expr(conbin, c.oid) as expression,
    false as "isPolicy", conname as name
  from pg_constraint k join pg_class c on c.oid = k.conrelid where k.contype = 'c' and ${callsFunction('k')}
  union all
  select ${shortNameOf('c')}, case polcmd when 'a' then array['Insert'] when 'w' then array['Update'] else array['Insert', 'Update'] end,
    pg_get_expr(coalesce(polwithcheck, polqual), c.oid), true, polname
  from pg_policy p join pg_class c on c.oid = p.polrelid
  where polcmd in ('a', 'w', '*') and ${callsFunction('p')} and row_security_active(c.oid)
    and exists (select from unnest(polroles) role where case role when 0 then true else pg_has_role(role, 'usage') end)
  order by name`;

const PARTITIONS = `
  select ${shortNameOf('p')} as table, ${shortNameOf('c')} as partition
  from pg_class p cross join pg_partition_tree(p.oid) tree join pg_class c on c.oid = tree.relid
  where p.relkind = 'p' and tree.level > 0 order by c.relname`;

/** The user's relations and functions by name, and the names that lead to a table. */
export class Names {
  readonly routines: ReadonlyMap<string, readonly Routine[]>;
  readonly views: ReadonlyMap<string, readonly Relation[]>;
  /** Those that may read or write a table, themselves or through another. */
  readonly querying = new Map<string, Routine>();
  private readonly leading: Set<string>;

  constructor(routines: readonly Routine[], relations: readonly Relation[]) {
    this.routines = groupBy(routines, ({ name }) => name.toLowerCase());
    this.views = groupBy(
      relations.filter(({ isView }) => isView),
      ({ name }) => name.toLowerCase(),
    );
    this.leading = new Set(relations.map(({ name }) => name.toLowerCase()));
    const bodies = routines.map((routine) => ({ routine, words: new Set(wordsOf(routine.source, true)) }));
    const mentioning = groupBy(
      bodies.flatMap(({ routine, words }) => [...words].map((word) => ({ routine, word }))),
      ({ word }) => word,
    );
    this.leading.add('execute');
    for (const name of this.leading) {
      for (const { routine } of mentioning.get(name) ?? []) {
        this.querying.set(routine.oid, routine);
        this.leading.add(routine.name.toLowerCase());
      }
    }
  }

  leadToTable(sql: string): boolean {
    return wordsOf(sql, false).some((word) => this.leading.has(word));
  }
}

/** Keeps what it has read, so it is for one state of the schema. */
export class Definitions {
  private knownNames?: Names;
  private knownReactions?: Reactions;
  private readonly viewTexts = new Map<Relation, string>();

  async names(session: PostgresSession): Promise<Names> {
    return (this.knownNames ??= new Names(
      await selectObjects(session, ROUTINES),
      await selectObjects(session, RELATIONS),
    ));
  }

  async reactions(session: PostgresSession): Promise<Reactions> {
    return (this.knownReactions ??= {
      keys: groupBy(await readForeignKeys(session), ({ target }) => target),
      triggers: groupBy(await selectObjects<Trigger>(session, TRIGGERS), ({ table }) => table),
      checks: groupBy(await selectObjects<Check>(session, CHECKS), ({ table }) => table),
      partitions: groupBy(
        await selectObjects<{ table: string; partition: string }>(session, PARTITIONS),
        ({ table }) => table,
      ),
    });
  }

  /** The views and SQL functions that the planner may take into a statement. */
  async inlinedIn(sql: string, session: PostgresSession): Promise<string[]> {
    const { views, routines } = await this.names(session);
    const words = new Set(wordsOf(sql, false));
    const texts: string[] = [];
    for (const word of words) {
      const found = (routines.get(word) ?? []).flatMap(({ language, source }) => (language === 'sql' ? source : []));
      for (const view of views.get(word) ?? []) found.push(await this.textOf(view, session));
      for (const further of found.flatMap((text) => wordsOf(text, false))) words.add(further);
      texts.push(...found);
    }
    return texts;
  }

  private async textOf(view: Relation, session: PostgresSession): Promise<string> {
    const text =
      this.viewTexts.get(view) ??
      (await session.query('select pg_get_viewdef($1::oid)', [view.oid])).rows[0]?.[0] ??
      '';
    this.viewTexts.set(view, text);
    return text;
  }
}
