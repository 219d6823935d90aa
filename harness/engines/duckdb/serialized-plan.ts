// What `json_serialize_plan` gives: DuckDB's optimized logical plan, with every field of every operator and expression.

export type Json = string | number | boolean | null | readonly Json[] | Fields;

export interface Fields {
  readonly [key: string]: Json | undefined;
}

/** A string, or a number that JSON.parse would round or refuse. */
const AWKWARD_NUMBER = /"(?:[^"\\]|\\.)*"|(?<![\d.])(-?(?:\d{16,}(?![\d.eE])|nan|infinity|inf))/gi;

/** DuckDB's mark for an index or size that is not set. */
export const UNSET = '18446744073709551615';

/** Nearly always the only awkward number, and far quicker to find. Inside a string, a quote follows a backslash. */
const UNSET_FIELD = new RegExp(String.raw`(\w":)${UNSET}\b`, 'g');
const MAY_BE_AWKWARD = /[:,[]-?(?:\d{16}|nan|inf)/i;

export const isFields = (json: Json | undefined): json is Fields =>
  typeof json === 'object' && json !== null && !Array.isArray(json);

export const fieldsOf = (json: Json | undefined): Fields => (isFields(json) ? json : {});

export const listOf = (json: Json | undefined): readonly Json[] => (Array.isArray(json) ? (json as Json[]) : []);

export const itemsOf = (json: Json | undefined): Fields[] => listOf(json).map(fieldsOf);

export const wordOf = (json: Json | undefined): string =>
  json === null || typeof json === 'object' ? '' : `${json ?? ''}`;

/** Whether a field is as it is when nothing has set it. */
export function isUnset(json: Json | undefined): boolean {
  if (Array.isArray(json)) return json.length === 0;
  if (isFields(json)) return Object.values(json).every(isUnset);
  return json === undefined || json === null || json === false || json === '' || json === UNSET;
}

/** The root operator. Absent when DuckDB could not serialize the plan. */
export function parseSerializedPlan(text: string): Fields | undefined {
  const marked = text.replace(UNSET_FIELD, `$1"${UNSET}"`);
  const exact = MAY_BE_AWKWARD.test(marked)
    ? marked.replace(AWKWARD_NUMBER, (match, number?: string) => (number ? `"${number}"` : match))
    : marked;
  const plans = itemsOf(fieldsOf(JSON.parse(exact) as Json).plans);
  return plans.length === 1 ? plans[0] : undefined;
}

export const without = <Value>(fields: Readonly<Record<string, Value>>, ...keys: string[]): Record<string, Value> =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
