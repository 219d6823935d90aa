import { isUtf8 } from 'node:buffer';
import { InputError } from '../../src/plan/errors.js';

/** Where Windows-1252 differs from Latin-1, for the characters that Western text really uses. */
const WINDOWS_1252: Readonly<Record<string, string>> = {
  '\x80': '€',
  '\x85': '…',
  '\x91': '‘',
  '\x92': '’',
  '\x93': '“',
  '\x94': '”',
  '\x96': '–',
  '\x97': '—',
  '\x99': '™',
  '\x9c': 'œ',
};

/** Signs of another code page read as Windows-1252: a rare character, a long run of accents, or UTF-8 mixed in. */
const NOT_WESTERN = /[^\p{ASCII}À-ÏÑ-ÖØ-Üß-ïñ-öø-ü€…‘’“”–—™œ£§©«®°µ»¡¿ªº\xa0]|[À-ÿ]{4}|[ÂÃ][\xa0-\xbf]/u;

function utf16Order(bytes: Buffer): 'le' | 'be' | undefined {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'be';
  return undefined;
}

function decodeLegacy(bytes: Buffer, shown: string): string {
  const text = bytes.toString('latin1').replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252[char] ?? char);
  if (!NOT_WESTERN.test(text)) return text;
  const lossy = bytes.toString('utf8');
  const line = lossy.slice(0, lossy.indexOf('\ufffd')).split('\n').length;
  throw new InputError(`${shown}:${line}: this line is not UTF-8, and its encoding is unclear. Save the file as UTF-8`);
}

function decode(bytes: Buffer, shown: string): string {
  const order = utf16Order(bytes);
  if (!order) return isUtf8(bytes) ? bytes.toString('utf8') : decodeLegacy(bytes, shown);
  const whole = bytes.subarray(0, bytes.length - (bytes.length % 2));
  return (order === 'le' ? whole : Buffer.from(whole).swap16()).toString('utf16le');
}

/** Text from UTF-8, UTF-16 or Western Windows-1252, with no byte order mark, and with `\n` for every line end. */
export function decodeText(bytes: Buffer, shown: string): string {
  const text = decode(bytes, shown).replace(/^\ufeff+/, '');
  if (text.includes('\0')) throw new InputError(`${shown} is not a text file. Save it as UTF-8`);
  const lines = text.includes('\r') ? text.replace(/\r{0,2}\n|\r/g, '\n') : text;
  // Old Windows tools end a file with Ctrl-Z.
  return lines.endsWith('\x1a') ? lines.slice(0, -1) : lines;
}
