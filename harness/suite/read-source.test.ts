import { expect, test } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';
import { decodeText } from './read-source.js';

const TEXT = 'café “€”\nnext\n';
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

test.each([
  ['a byte order mark', Buffer.from(`\ufeff${TEXT}`), undefined],
  ['CRLF and a last Ctrl-Z', Buffer.from(`${TEXT.replaceAll('\n', '\r\n')}\x1a`), undefined],
  ['CR alone', Buffer.from(TEXT.replaceAll('\n', '\r')), undefined],
  ['CRLF converted twice', Buffer.from(TEXT.replaceAll('\n', '\r\r\n')), undefined],
  ['UTF-16', utf16(`\ufeff${TEXT}`), undefined],
  ['big-endian UTF-16', utf16(`\ufeff${TEXT}`).swap16(), undefined],
  ['Windows-1252', Buffer.from('caf\xe9 \x93\x80\x94\nnext\n', 'latin1'), 'windows-1252'],
])('reads %s', (_, bytes, encoding) => {
  expect(decodeText(bytes, 'a.sql', { encoding })).toBe(TEXT);
});

test.each([
  ['a binary file', 'PK\x03\x04\0\0', undefined, 'a.sql holds NUL bytes'],
  ['UTF-16 with no mark', 'a\0b\0', undefined, 'UTF-16 with no mark'],
  ['bytes that the stated encoding lacks', 'caf\xe9 ', 'utf-8', 'a.sql is not text in the encoding utf-8'],
])('refuses %s', (_, bytes, encoding, message) => {
  expect(() => decodeText(Buffer.from(bytes, 'latin1'), 'a.sql', { encoding })).toThrow(message);
});

const czechSuite = (config: string) =>
  scratchSuite({
    'planlock.yaml': `data: data\n${config}`,
    'schema.sql': 'create table t (name text);',
    'data/t.csv': Buffer.from('name\nDvo\xf8\xe1k\n', 'latin1'),
    'queries/q.sql': "select name, 'Plzeň' as town from t",
  });

test('"encoding" applies to the files that are not Unicode', async () => {
  const { stdout, stderr } = await czechSuite('encoding: windows-1250').run('run');
  expect(stdout).toContain('Dvořák | Plzeň');
  expect(stderr).toBe('');
});

test('without it, such a file is refused', async () => {
  const { exitCode, stdout } = await czechSuite('').run('run');
  expect([exitCode, stdout]).toEqual([2, expect.stringMatching(/data\/t.csv is not text .*"encoding"/)]);
});

test('an unknown encoding is an error at its line', async () => {
  expect((await czechSuite('encoding: czech').run('run')).stderr).toMatch(/planlock.yaml:2:.*encoding/);
});
