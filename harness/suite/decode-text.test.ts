import { expect, test } from 'vitest';
import { decodeText } from './decode-text.js';

const TEXT = 'café “€”\nnext\n';
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

test.each([
  ['a byte order mark', Buffer.from(`\ufeff${TEXT}`)],
  ['CRLF and a last Ctrl-Z', Buffer.from(`${TEXT.replaceAll('\n', '\r\n')}\x1a`)],
  ['CR alone', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['CRLF converted twice', Buffer.from(TEXT.replaceAll('\n', '\r\r\n'))],
  ['UTF-16', utf16(`\ufeff${TEXT}`)],
  ['UTF-16 with no mark', utf16(TEXT)],
  ['big-endian UTF-16', utf16(`\ufeff${TEXT}`).swap16()],
  ['Windows-1252', Buffer.from('caf\xe9 \x93\x80\x94\nnext\n', 'latin1')],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes, 'a.sql')).toBe(TEXT);
});

test.each([
  ['Cyrillic Windows-1251', 'a\n\xcc\xee\xf1\xea\xe2\xe0', 'a.sql:2: this line is not UTF-8'],
  ['Polish Windows-1250', 'z\xb3oty', 'a.sql:1: this line is not UTF-8'],
  ['UTF-8 and Latin-1 in one file', '\xc3\xa9\n\n\xe9', 'a.sql:3: this line is not UTF-8'],
  ['a binary file', 'PK\x03\x04\0\0', 'a.sql is not a text file'],
])('refuses %s', (_, bytes, message) => {
  expect(() => decodeText(Buffer.from(bytes, 'latin1'), 'a.sql')).toThrow(message);
});
