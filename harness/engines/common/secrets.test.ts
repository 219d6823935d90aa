import { afterEach, describe, expect, it, vi } from 'vitest';
import { redactorFor } from './secrets.js';

describe('redactorFor', () => {
  afterEach(() => void vi.unstubAllEnvs());

  it.each<[string, unknown, string, string]>([
    ['a URL', { url: 'postgres://me:p%40ss%2Fword@host/db' }, 'p%40ss%2Fword or p@ss/word', '*** or ***'],
    ['a query string', { url: 'postgres://host/db?user=me&password=a+b%26c9&ssl=true' }, 'me: a b&c9', 'me: ***'],
    ['a setting', { settings: { 'spark.hadoop.fs.s3a.secret.key': 'k(e)y.123' } }, 'bad k(e)y.123!', 'bad ***!'],
    ['a JDBC string', { url: 'jdbc:x://h;user=me;PWD=hunter22;a=b' }, 'hunter22', '***'],
    [
      'flags',
      { command: ['tool', '--token', 'abc123xyz', '--password=other1', 'file'] },
      'abc123xyz other1 file',
      '*** *** file',
    ],
    [
      'a key in camel case',
      { settings: { keyStorePassword: 'one"two', passwordForDb: 123456 } },
      'one\\"two 123456',
      '*** ***',
    ],
    ['a short password, as a word only', { url: 'postgres://me:a@host' }, 'a table', '*** table'],
    [
      'nothing where there is none',
      { settings: { 'tokens.enabled': true, tokenizer: 'words' } },
      'true words',
      'true words',
    ],
  ])('masks %s', (_, settings, text, expected) => {
    expect(redactorFor(settings)(text)).toBe(expected);
  });

  it('masks PGPASSWORD', () => {
    vi.stubEnv('PGPASSWORD', 'from the env');
    expect(redactorFor({})('from the env, from%20the%20env')).toBe('***, ***');
  });
});
