import { castSyntax } from '../make-syntax.js';
import type { Token } from '../scanner.js';
import type { Syntax } from '../syntax.js';
import type { MysqlReading } from './grammar.js';

const ESCAPES: Readonly<Record<string, string>> = {
  '0': '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  // These two keep their backslash, for LIKE to read.
  '%': '\\%',
  _: '\\_',
};

const MYSQL_ESCAPE = /\\([^])|''|""/g;
const SPARK_ESCAPE = /\\(u[\da-fA-F]{4}|U(?:000[\da-fA-F]|0010)[\da-fA-F]{4}|[01][0-7]{2}|[^])|''|""/g;

function unescaped(code: string): string {
  if (code.length === 1) return ESCAPES[code] ?? code;
  return String.fromCodePoint(/^u/i.test(code) ? parseInt(code.slice(1), 16) : parseInt(code, 8));
}

export function stringValue({ text, start }: Token, reading: MysqlReading): string {
  if (text.startsWith('$')) throw reading.unsupported('a dollar-quoted string', start);
  if (/^r/i.test(text)) return text.slice(2, -1);
  const quote = text.charAt(0);
  return text
    .slice(1, -1)
    .replace(reading.dialect === 'spark' ? SPARK_ESCAPE : MYSQL_ESCAPE, (match, code?: string) =>
      code === undefined ? (match.startsWith(quote) ? quote : match) : unescaped(code),
    );
}

const SPARK_SUFFIXES: ReadonlyMap<string, string> = new Map([
  ['l', 'bigint'],
  ['s', 'smallint'],
  ['y', 'smallint'],
  ['f', 'real'],
  ['d', 'double'],
  ['bd', 'decimal'],
]);

/** `suffix` is the word that touches the number's end. An exponent makes a double in both dialects. */
export function numberSyntax({ text, start: at }: Token, suffix: string, reading: MysqlReading): Syntax {
  const number: Syntax = { kind: 'number', at, text };
  const isDecimal = !/^0x/i.test(text);
  if (isDecimal && suffix === '') return /e/i.test(text) ? castSyntax(number, 'double', at) : number;
  const type = isDecimal && reading.dialect === 'spark' ? SPARK_SUFFIXES.get(suffix.toLowerCase()) : undefined;
  if (type === undefined)
    throw reading.error(`"${text}${suffix}" is neither a decimal number nor a name: quote a name with backticks`, at);
  return castSyntax(number, type, at);
}
