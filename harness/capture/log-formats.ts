import { LIMITS } from '../../src/base/limits.js';

export interface Entry {
  readonly severity: string;
  message: string;
  detail?: string;
  readonly line: number;
}

/** Takes a log's lines in order. It hands over each entry once that is whole. */
export interface LogFormat {
  add(line: string, number: number): void;
  end(): void;
}

type Take = (entry: Entry) => void;

/** The severity of a record that is cut short. */
export const BROKEN = 'BROKEN';

const SEVERITY =
  /\b(DEBUG\d?|INFO|NOTICE|WARNING|ERROR|LOG|FATAL|PANIC|DETAIL|HINT|QUERY|CONTEXT|LOCATION|STATEMENT): {1,2}/;
/** A line's first tab, which syslog writes in octal. What stands before it is a collector's own prefix. */
const CONTINUATION = /^(?:[^\t]*?(?:\t|#011)| +)/;
const CSV_RECORD = /^"?\d{4}-\d\d-\d\d [\d:.]+ [^,\s]+,(?:[^,]*,){4}"?[\da-f]+\.[\da-f]+"?,/;
const CSV_FIELD = /(?:"([^"]*(?:""[^"]*)*)"|([^,"]*))(?:,|$)/gy;
const CSV_COLUMNS = { severity: 11, message: 13, detail: 14 };

/** Text stops growing once it is surely past the limit on a statement. */
const joined = (text: string, line: string): string =>
  text.length > 2 * LIMITS.capturedStatementLength ? text : `${text}\n${line}`;

/** The line's prefix can be anything, so an entry is known by its severity. */
function plainFormat(take: Take, prefix: string): LogFormat {
  const prefixHasTab = CONTINUATION.test(prefix);
  let entry: Entry | undefined;
  const end = (): void => entry && take(entry);
  const add = (line: string, number: number): void => {
    const mayContinue = line.startsWith(' ') || line.includes('\t') || line.includes('#011');
    const indent = mayContinue ? CONTINUATION.exec(line)?.[0] : undefined;
    const severity = SEVERITY.exec(line);
    if (indent !== undefined && (!severity || (severity.index >= indent.length && !prefixHasTab))) {
      if (entry?.detail !== undefined) entry.detail = joined(entry.detail, line.slice(indent.length));
      else if (entry) entry.message = joined(entry.message, line.slice(indent.length));
      return;
    }
    if (!severity) return;
    const message = line.slice(severity.index + severity[0].length);
    if (entry && severity[1] === 'DETAIL') return void (entry.detail = message);
    end();
    entry = { severity: severity[1] ?? '', message, line: number };
  };
  return { add, end };
}

function csvFormat(take: Take): LogFormat {
  let record: { text: string; readonly line: number; isOpen: boolean } | undefined;
  const end = (): void => {
    if (!record) return;
    const fields = [...record.text.matchAll(CSV_FIELD)];
    const field = (column: number): string | undefined =>
      fields[column]?.[1]?.replaceAll('""', '"') ?? fields[column]?.[2];
    const [message, detail] = [field(CSV_COLUMNS.message), field(CSV_COLUMNS.detail)];
    const severity = message === undefined ? BROKEN : (field(CSV_COLUMNS.severity) ?? '');
    take({ severity, message: message ?? '', detail, line: record.line });
    record = undefined;
  };
  const add = (line: string, number: number): void => {
    if (record) record.text = joined(record.text, line);
    else if (CSV_RECORD.test(line)) record = { text: line, line: number, isOpen: false };
    else return;
    for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) record.isOpen = !record.isOpen;
    if (!record.isOpen) end();
  };
  return { add, end };
}

function jsonEntry(text: string, line: number): Entry {
  try {
    const { error_severity: severity, message, detail } = JSON.parse(text) as Record<string, unknown>;
    return { severity: String(severity), message: String(message), detail: String(detail), line };
  } catch {
    return { severity: BROKEN, message: '', line };
  }
}

/** The format in which this line starts an entry, if there is one. */
export function formatStartedBy(line: string, take: Take): LogFormat | undefined {
  if (CSV_RECORD.test(line)) return csvFormat(take);
  if (line.startsWith('{"timestamp":')) {
    return { add: (text, number) => text.startsWith('{') && take(jsonEntry(text, number)), end: () => undefined };
  }
  const severity = SEVERITY.exec(line);
  return severity ? plainFormat(take, line.slice(0, severity.index)) : undefined;
}
