// A superuser and a table's owner bypass its policies, which hold conditions that every query of the application has.
import { at } from '../../../../src/base/collections.js';
import { InputError } from '../../../../src/base/errors.js';
import { selectObjects, USER_SCHEMA, type PostgresSession, type Settings } from '../session.js';
import { standInSettings } from './policy-settings.js';
import { failureOf } from './script-runner.js';
import { privilegesOfStandIns, standInRole } from './stand-ins.js';

const ROLE = 'planlock_application';

const SECURED = `pg_class c join pg_namespace n on n.oid = c.relnamespace and c.relrowsecurity and ${USER_SCHEMA}`;

const CONDITIONS = `
  select concat_ws(' ', pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)) as text
  from ${SECURED} join pg_policy p on polrelid = c.oid order by p.oid`;

const FUNCTIONS = `
  select coalesce(nullif(prosrc, ''), pg_get_functiondef(p.oid)) as text
  from pg_proc p join pg_namespace n on n.oid = pronamespace where prokind = 'f' and ${USER_SCHEMA} order by p.oid`;

/**
 * For each table, the named role whose policies stand for the application's: Supabase's and PostgREST's `authenticated`,
 * or else the one that most policies restrict. An administrator's `using (true)` must not hide a policy for everyone.
 */
const APPLICATION_ROLES = `
  with named as (
    select polrelid as table, r.oid as role, rolname, rolname = 'authenticated' as is_usual,
      count(*) filter (where pg_get_expr(coalesce(polqual, polwithcheck), polrelid) <> 'true') as restrictions
    from pg_policy join pg_roles r on r.oid = any (polroles) and not (rolsuper or rolbypassrls) group by 1, 2, 3),
  ranked as (select *, sum(restrictions) over (partition by role) as all_restrictions from named)
  select distinct on (r.table) r.table, role from ranked r
  where is_usual or restrictions > 0 or not exists (select from pg_policy where polrelid = r.table and polroles = '{0}')
  order by r.table, is_usual desc, all_restrictions desc, rolname collate "C"`;

/** Each gives statements, for the role `$1`. */
const TAKE_POLICIES = `
  select format('alter policy %I on %s to %s, %I', polname, polrelid::regclass, array_to_string(polroles::regrole[], ', '), $1::text)
  from (${APPLICATION_ROLES}) chosen join pg_policy p on polrelid = chosen.table
  where exists (select from unnest(polroles) named where named <> 0 and pg_has_role(chosen.role, named, 'usage'))
  order by p.oid`;

/** What no policy lets the application do is done by a role that bypasses them. Refused, its plan would be empty. */
const ALLOW_THE_REST = `
  select format('create policy %I on %s for %s to %I %s (true)', 'planlock_' || word, c.oid::regclass, word, $1::text,
    case word when 'insert' then 'with check' else 'using' end)
  from ${SECURED}, (values ('r', 'select'), ('a', 'insert'), ('w', 'update'), ('d', 'delete')) commands (code, word)
  where not exists (
    select from pg_policy where polrelid = c.oid and polpermissive and polcmd::text in ('*', code)
      and polroles && array[0, (select oid from pg_roles where rolname = $1::text)])
  order by c.oid, word`;

const BIND_OWNER = `select format('alter table %s force row level security', c.oid::regclass) from ${SECURED}`;

const STANDING = `
  select rolname as user, rolsuper or rolbypassrls as bypasses,
    exists (select from pg_roles r where r.rolname = '${ROLE}' and pg_has_role(r.oid, 'member')) as "maySwitch"
  from pg_roles where rolname = session_user`;

interface Standing {
  readonly user: string;
  readonly bypasses: boolean;
  readonly maySwitch: boolean;
}

/** Where the schema has policies, makes a role that may do everything under them. Gives the settings to plan with. */
export async function planUnderPolicies(session: PostgresSession, onServer: boolean): Promise<Settings | undefined> {
  const conditions = await selectObjects<{ text: string }>(session, CONDITIONS);
  if (conditions.length === 0) return undefined;
  const run = async (statements: readonly string[]): Promise<void> => {
    for (const sql of statements) await failureOf(session.query(sql));
  };
  const generated = async (sql: string, ...values: string[]): Promise<string[]> =>
    (await session.query(sql, values)).rows.map(([statement]) => statement ?? '');

  // A role of that name which someone else made is not ours to mark.
  for (const sql of standInRole(ROLE, onServer)) if (await failureOf(session.query(sql))) break;
  const { user, bypasses, maySwitch } = at(await selectObjects<Standing>(session, STANDING), 0);
  if (!maySwitch && bypasses) {
    throw new InputError(
      `the schema has row-level policies, which ${user} bypasses. Give it CREATEROLE, or name a "role" under "settings".`,
    );
  }
  const role = maySwitch ? ROLE : user;
  await run(maySwitch ? await privilegesOfStandIns(session, onServer) : await generated(BIND_OWNER));
  await run(await generated(TAKE_POLICIES, role));
  await run(await generated(ALLOW_THE_REST, role));
  const sources = [...(await selectObjects<{ text: string }>(session, FUNCTIONS)), ...conditions];
  return { ...standInSettings(sources.map(({ text }) => text).join(';')), role };
}
