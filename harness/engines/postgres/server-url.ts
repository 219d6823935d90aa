import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { InputError } from '../../../src/base/errors.js';
import { quoteName } from '../common/quote.js';

/** A stray `@`, `/`, `?` or `#` in a password would make part of it the name of a host, which errors then quote. */
const WELL_FORMED_URL = /^(postgres(?:ql)?:\/\/[^/?#]*)(\/[^@?#]*)?(?:\?([^=@#]*=[^#]*))?$/;

export const MALFORMED_URL =
  'the url must look like postgres://user:password@host:5432/database, with the password percent-encoded';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** The `pg` package's own spellings, in `sslmode` and `ssl`. */
const PG_MODES = new Map([
  ['no-verify', 'require'],
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
]);
const SSL_FILES = { sslrootcert: 'root.crt', sslcert: 'postgresql.crt', sslkey: 'postgresql.key' };

const CHANNEL_BINDINGS = ['prefer', 'require', 'disable'] as const;
/** With one host, preferring a standby is taking any. */
const TARGETS = ['any', 'prefer-standby', 'read-write', 'read-only', 'primary', 'standby'] as const;

const READ_HERE =
  /^(?:ssl(?:mode|rootcert|cert|key|password)?|uselibpqcompat|dbname|channel_binding|target_session_attrs|schema)$/;
const READ_BY_DRIVER =
  /^(?:host|port|user|password|options|(?:fallback_)?application_name|sslnegotiation|(?:statement|lock|query|idle_in_transaction_session)_timeout)$/;
/** These tune an application's own pool and patience, or ask for what planlock does anyway. A pattern for `key=value`. */
const NO_BEARING =
  /^(?:(?:connect_timeout|keepalives\w*|tcp_user_timeout|load_balance_hosts|sslcompression|pool\w*|connection_limit|socket_timeout|statement_cache_size|pgbouncer)=.*|gssencmode=(?:disable|prefer)|client_encoding=utf-?8|sslsni=1)$/i;
/** The variables by which libpq would demand more of a server, or choose another. */
const UNSUPPORTED_VARIABLES = ['PGREQUIREAUTH', 'PGREQUIREPEER', 'PGSSLCRL', 'PGSSLCRLDIR', 'PGHOSTADDR'];

export interface ServerAddress {
  /** Only the parameters that the `pg` package reads as libpq does. */
  readonly connectionString: string;
  /** To try in this order. */
  readonly encryptions: readonly (ConnectionOptions | false)[];
  readonly channelBinding: (typeof CHANNEL_BINDINGS)[number];
  /** The kind of server that `target_session_attrs` asks for. */
  readonly target: (typeof TARGETS)[number];
}

function encryptionsFor(parameters: URLSearchParams, env: NodeJS.ProcessEnv): ServerAddress['encryptions'] {
  const given = (key: string): string | undefined => parameters.get(key) || env[`PG${key.toUpperCase()}`] || undefined;
  const read = (key: keyof typeof SSL_FILES): Buffer | undefined => {
    const path = given(key) ?? join(env.HOME ?? homedir(), '.postgresql', SSL_FILES[key]);
    return given(key) !== undefined || existsSync(path) ? readFileSync(path) : undefined;
  };
  const usesSystemRoots = given('sslrootcert') === 'system';
  const written = parameters.get('sslmode') ?? parameters.get('ssl') ?? env.PGSSLMODE;
  const mode = PG_MODES.get(written ?? '') ?? (written || (usesSystemRoots ? 'verify-full' : 'prefer'));
  if (!SSL_MODES.includes(mode)) throw new InputError(`sslmode must be one of ${SSL_MODES.join(', ')}`);
  if (mode === 'disable') return [false];
  const ca = usesSystemRoots || written === 'no-verify' ? undefined : read('sslrootcert');
  // Anyone can get a certificate from a public authority, so there the host's name must match too.
  const checksHost = mode === 'verify-full' || usesSystemRoots || (mode === 'verify-ca' && !ca);
  const tls: ConnectionOptions = {
    ca,
    cert: read('sslcert'),
    key: read('sslkey'),
    passphrase: parameters.get('sslpassword') ?? undefined,
    rejectUnauthorized: checksHost || ca !== undefined,
    ...(!checksHost && { checkServerIdentity: () => undefined }),
  };
  if (usesSystemRoots) return [tls];
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls];
}

function choiceOf<Choice extends string>(
  key: string,
  choices: readonly [Choice, ...Choice[]],
  parameters: URLSearchParams,
  env: NodeJS.ProcessEnv,
): Choice {
  const written = parameters.get(key) || env[`PG${key.toUpperCase().replaceAll('_', '')}`] || choices[0];
  const choice = choices.find((known) => known === written);
  if (choice !== undefined) return choice;
  throw new InputError(`${key} must be one of ${choices.join(', ')}`);
}

function refuseUnsupported(parameters: URLSearchParams, env: NodeJS.ProcessEnv): void {
  const isKnown = ([key, value]: [string, string]): boolean =>
    READ_HERE.test(key) || READ_BY_DRIVER.test(key) || NO_BEARING.test(`${key}=${value}`);
  const [key] = [...parameters].find((pair) => !isKnown(pair)) ?? [];
  if (key !== undefined)
    throw new InputError(`planlock cannot obey the url's parameter "${key}". Remove it from the url`);
  const variable = UNSUPPORTED_VARIABLES.find((name) => env[name]);
  if (variable) throw new InputError(`planlock cannot obey the variable ${variable}. Unset it for this command`);
}

/** Prisma's `schema` is a search path. */
function optionsFor(parameters: URLSearchParams, env: NodeJS.ProcessEnv): string[] {
  const schema = parameters.get('schema');
  if (!schema || schema === 'public') return [];
  const path = quoteName(schema).replace(/[\\\s]/g, '\\$&');
  const options = `${parameters.get('options') ?? env.PGOPTIONS ?? ''} -c search_path=${path}`;
  return [`options=${encodeURIComponent(options.trim())}`];
}

/** Reads a URL by libpq's rules: each parameter is obeyed or refused. `database` replaces the one that it names. */
export function serverAddress(url: string, env: NodeJS.ProcessEnv, database?: string): ServerAddress {
  const [, server, path = '', query = ''] = WELL_FORMED_URL.exec(url) ?? [];
  if (server === undefined) throw new InputError(MALFORMED_URL);
  const parameters = new URLSearchParams(query);
  refuseUnsupported(parameters, env);
  const passed = query.split('&').filter((pair) => READ_BY_DRIVER.test(pair.replace(/=.*/s, '')));
  const rest = [...passed, ...optionsFor(parameters, env)].join('&');
  const name = database ?? parameters.get('dbname');
  if (name && /[?#]/.test(name)) throw new InputError('planlock cannot connect to a dbname that holds "?" or "#"');
  return {
    connectionString: `${server}${name ? `/${encodeURI(name)}` : path}${rest && `?${rest}`}`,
    encryptions: encryptionsFor(parameters, env),
    channelBinding: choiceOf('channel_binding', CHANNEL_BINDINGS, parameters, env),
    target: choiceOf('target_session_attrs', TARGETS, parameters, env),
  };
}
