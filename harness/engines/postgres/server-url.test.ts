import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { serverAddress } from './server-url.js';

function attempts(query: string, env: NodeJS.ProcessEnv = {}, home: Record<string, string> = {}): string {
  const { dir } = scratchSuite({ 'ca.crt': 'a certificate', ...home });
  const url = `postgres://me@127.0.0.1/db${query.replace('CA', `${dir}/ca.crt`)}`;
  const words = serverAddress(url, { HOME: dir, ...env }).encryptions.map((tls) => {
    if (!tls) return 'plain';
    if (!tls.rejectUnauthorized) return 'unchecked';
    return `${tls.ca ? 'own' : 'system'} roots${tls.checkServerIdentity ? '' : ' and host'}`;
  });
  return words.join(', then ');
}

describe('sslmode', () => {
  it.each([
    ['', 'unchecked, then plain'],
    ['?sslmode=disable', 'plain'],
    ['?sslmode=allow', 'plain, then unchecked'],
    ['?sslmode=require', 'unchecked'],
    ['?sslmode=require&sslrootcert=CA', 'own roots'],
    ['?sslmode=verify-ca&sslrootcert=CA', 'own roots'],
    ['?sslmode=verify-ca', 'system roots and host'],
    ['?sslmode=verify-full&sslrootcert=CA', 'own roots and host'],
    ['?sslrootcert=system', 'system roots and host'],
    ['?sslmode=no-verify&sslrootcert=CA', 'unchecked'],
    ['?ssl=true', 'system roots and host'],
  ])('of "%s" tries %s', (query, expected) => {
    expect(attempts(query)).toBe(expected);
  });

  it("falls back on the environment and on libpq's files", () => {
    expect(attempts('', { PGSSLMODE: 'require' })).toBe('unchecked');
    expect(attempts('?sslmode=disable', { PGSSLMODE: 'require' })).toBe('plain');
    expect(attempts('?sslmode=require', {}, { '.postgresql/root.crt': 'a certificate' })).toBe('own roots');
  });

  it('is refused when it is misspelled', () => {
    expect(() => attempts('?sslmode=verify_full')).toThrow('sslmode must be one of');
  });
});

it('names another database, and keeps the other parameters', () => {
  const url = 'postgres://me:a%2Fb@/app?host=/run/pg&sslmode=disable&options=-c%20a%3Db';
  expect(serverAddress(url, {}, 'other').connectionString).toBe(
    'postgres://me:a%2Fb@/other?host=/run/pg&options=-c%20a%3Db',
  );
});

it.each([
  ['/?dbname=my%20app&pgbouncer=true', undefined, '/my%20app'],
  ['/a?dbname=b', 'scratch', '/scratch'],
  ['/a?schema=public&connect_timeout=5', undefined, '/a'],
  ['/a?schema=Shop', undefined, '/a?options=-c%20search_path%3D%22Shop%22'],
])('obeys %s', (rest, database, expected) => {
  expect(serverAddress(`postgres://h${rest}`, {}, database).connectionString).toBe(`postgres://h${expected}`);
});

it.each([
  ['require_auth=scram-sha-256', {}, '"require_auth"'],
  ['gssencmode=require', {}, '"gssencmode"'],
  ['sslmod=require', {}, '"sslmod"'],
  ['channel_binding=yes', {}, 'channel_binding must be'],
  ['port=1', { PGSSLCRL: 'x' }, 'PGSSLCRL'],
])('refuses %s by name', (query, env, message) => {
  expect(() => serverAddress(`postgres://h/a?${query}`, env)).toThrow(message);
});
