// What a function runs, with the variables and the settings that it starts with.
import type { Settings } from '../session.js';
import type { Operation, Routine, Trigger } from './definitions.js';
import { readBody, type Body, type Variable } from './read-body.js';

/** A trigger, and the operation that fires it. */
export interface Firing {
  readonly trigger: Trigger;
  readonly operation: Operation;
}

const ofType = (type: string | null): Variable => (type === null ? {} : { sample: `null::${type}` });

const BUILT_IN = {
  found: 'boolean',
  sqlstate: 'text',
  sqlerrm: 'text',
  tg_name: 'name',
  tg_when: 'text',
  tg_level: 'text',
  tg_op: 'text',
  tg_relid: 'oid',
  tg_relname: 'name',
  tg_table_name: 'name',
  tg_table_schema: 'name',
  tg_nargs: 'integer',
  tg_argv: 'text[]',
};

/** Where the body starts in what pg_get_functiondef gives. */
const PARSED_BODY = /^(?:BEGIN ATOMIC$|RETURN )/m;

/** Undefined for another language than SQL and PL/pgSQL. */
export function bodyOf(routine: Routine, firing?: Firing): Body | undefined {
  const { language, source, parameters } = routine;
  const isSql = language === 'sql';
  if (!isSql && language !== 'plpgsql') return undefined;
  const row = firing && { new: firing.trigger.rowType, old: firing.trigger.rowType };
  const variables = new Map(
    Object.entries(isSql ? {} : { ...BUILT_IN, ...row }).map(([name, type]) => [name, ofType(type)]),
  );
  for (const [index, { name, type }] of parameters.filter(({ isInput }) => isInput || !isSql).entries()) {
    variables.set(`$${index + 1}`, ofType(type));
    if (name !== null) variables.set(name, ofType(type));
  }
  const text = routine.isParsed ? source.slice(source.search(PARSED_BODY)) : source;
  const { statements, labels, prefersColumns } = readBody(text, variables, firing?.operation.toLowerCase());
  return { statements, labels: new Set([routine.name, ...labels]), prefersColumns: prefersColumns || isSql };
}

const BEARS_ON_PLANS = /^(?:search_path|row_security|work_mem|enable_\w+|\w+_cost|\w+_collapse_limit)$/;

/** Its SET clauses and SECURITY DEFINER. A parsed body is printed for the case's search path. */
export function settingsOf({ settings, role, isParsed }: Routine): Settings {
  const own = (settings ?? []).flatMap((setting) => {
    const [, name = '', value = ''] = /^(.*?)=(.*)$/s.exec(setting) ?? [];
    return BEARS_ON_PLANS.test(name) && !(isParsed && name === 'search_path') ? [[name, value] as const] : [];
  });
  return { ...Object.fromEntries(own), ...(role !== null && { role }) };
}
