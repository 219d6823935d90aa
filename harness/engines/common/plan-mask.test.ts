import { afterEach, describe, expect, it, vi } from 'vitest';
import type { PlanNode } from '../../../src/base/tree.js';
import { PlanMask } from './plan-mask.js';

const scan = (attributes: PlanNode['attributes']): PlanNode => ({ operator: 'Scan', attributes, children: [] });

describe('PlanMask', () => {
  afterEach(() => void vi.unstubAllEnvs());

  it.each<[string, unknown, string, string]>([
    ['a secret of the config', { settings: { apiToken: 'k9-x7-q2' } }, "f('k9-x7-q2')", "f('***')"],
    ['a secret whose key goes on', { passwordForDb: 'hunter22' }, 'hunter22', '***'],
    ["a URL's password", {}, "read('db://me:p@ss@host/a@b')", "read('db://me:***@host/a@b')"],
    ['a connection string', {}, "dblink('host=h password=x', 'q')", "dblink('host=h password=***', 'q')"],
    ['one that starts with it', {}, "'password=x host=h'", "'password=*** host=h'"],
    ['a quoted password', {}, "'host=h password=''a b'''", "'host=h password=***'"],
    ['a JDBC option', {}, 'jdbc:x://h;PWD=x', 'jdbc:x://h;PWD=***'],
  ])('masks %s', (_, settings, text, expected) => {
    expect(new PlanMask(settings).text(text)).toBe(expected);
  });

  it.each<[string, unknown, string]>([
    ['a setting that only describes a secret', { token_limit: 4096, 'credentials.provider': 'a.b.C1' }, '4096 a.b.C1'],
    ['a number under a telling key', { max_token: 4096 }, 'limit 4096'],
    ['a word that is also a throwaway password', { url: 'db://me:password@h' }, 'password, password_hash'],
    ['a filter on a column of that name', {}, "a=1 AND password=2 AND (password = 'x') AND password='y'"],
  ])('leaves %s', (_, settings, text) => {
    expect(new PlanMask(settings).text(text)).toBe(text);
  });

  it('masks a throwaway password where an attribute says that it is one', () => {
    const masked = new PlanMask({ password: 'admin' }).tree(scan({ password: 'admin', user: 'admin' }));
    expect(masked).toEqual(scan({ password: '***', user: 'admin' }));
  });

  it('pays no heed to PGPASSWORD', () => {
    vi.stubEnv('PGPASSWORD', 'password');
    const plain = scan({ columns: ['password_hash'] });
    expect(new PlanMask({}).tree(plain)).toEqual(plain);
  });
});
