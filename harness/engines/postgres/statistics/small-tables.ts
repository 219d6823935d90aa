// The tables that stay small however the application grows. A wrong guess would hide harm, so each needs several signs.
import { isTime, named, words, type AssumedColumn } from './assumed-values.js';

interface Candidate {
  readonly name: string;
  readonly columns: readonly (AssumedColumn & { readonly isPrimary: boolean })[];
}

const LIST_ROWS = 100;
const SERVER_ROWS = 20;

const LIST = named(
  '(?:countr|currenc|categor|priorit)(?:y|ies)|status(?:es)?|(?:language|locale|time_?zone|region|type|kind|role|plan|tier)s?',
);
const LABEL = named('name|code|label|title|slug');
const POINTER = /._(?:id|uuid)$/;

/** Of a table that refers to no other. Undefined if it may grow. */
export function rowsIfSmall(table: Candidate): number | undefined {
  const { columns } = table;
  const key = columns.find(({ isPrimary }) => isPrimary);
  // A row that belongs to something comes once for each of those, though no foreign key says so.
  const belongs = columns.some(
    (column) => POINTER.test(words(column)) && !column.isKey && words(column) !== 'parent_id',
  );
  if (belongs || !key) return undefined;
  if (key.type === 'bool') return 2;
  if (key.labels?.length) return key.labels.length;
  if (columns.some((column) => isTime(column) && words(column).includes('heartbeat'))) return SERVER_ROWS;
  const isList = LIST.test(words(table)) && columns.some((column) => LABEL.test(words(column)));
  return isList || key.type === 'int2' ? LIST_ROWS : undefined;
}
