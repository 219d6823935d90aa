import type { Engine, Planned } from '../../model/engine.js';
import { digestOf } from '../../suite/digest.js';

export const MASK = '***';
/** A shorter secret is masked only as a whole word, or it would shred every message. */
const DISTINCTIVE_LENGTH = 6;

/** Matched against a key whose camel case is split into words. */
const SECRET_KEY =
  /(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|(?:access|account|api|private|secret)[._-]?key)(?![a-z])/i;
const URL_PASSWORD = /:\/\/[^:/@\s]*:(\S+)@/g;
const ASSIGNMENT = /([\w.-]+)=(?:'([^']*)'|([^\s&;]+))/g;

export const inWords = (key: string): string => key.replace(/(?<=[a-z])(?=[A-Z])/g, '.');

export const isSecretKey = (key: string): boolean => SECRET_KEY.test(inWords(key));

/** What may be a secret, and the key that says so. */
export interface Secret {
  readonly key: string;
  readonly text: string;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function secretsInText(text: string): Secret[] {
  const assigned = [...text.matchAll(ASSIGNMENT)].filter(([, key = '']) => isSecretKey(key));
  const inUrls = [...text.matchAll(URL_PASSWORD)].map(([, password = '']) => ({ key: 'password', text: password }));
  return [...inUrls, ...assigned.map(([, key = '', quoted, bare]) => ({ key, text: quoted ?? bare ?? '' }))];
}

/** The passwords in settings of any shape: under a telling key, after a telling flag, or inside a URL. */
export function secretsIn(value: unknown, key = ''): Secret[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => secretsIn(item, /^--?[\w-]+$/.exec(String(value[index - 1]))?.[0] ?? key));
  }
  if (typeof value === 'object' && value) return Object.entries(value).flatMap(([name, item]) => secretsIn(item, name));
  if (typeof value !== 'string' && typeof value !== 'number') return [];
  const text = String(value);
  return isSecretKey(key) && !/^(?:true|false|\d{1,3})$/.test(text) ? [{ key, text }] : secretsInText(text);
}

export type Redact = (text: string) => string;

/** Masks these texts, however they are encoded. Those shorter than `wholeWordBelow` are not masked inside a word. */
export function redactorOf(texts: readonly string[], wholeWordBelow: number): Redact {
  const secrets = texts
    .flatMap((secret) => [secret, decoded(secret), decoded(secret.replaceAll('+', ' '))])
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .filter((secret) => secret !== '');
  if (secrets.length === 0) return (text) => text;
  const alternatives = [...new Set(secrets)]
    .sort((a, b) => b.length - a.length)
    .map((secret) => {
      const escaped = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return secret.length < wholeWordBelow ? `(?<!\\w)${escaped}(?!\\w)` : escaped;
    });
  const pattern = new RegExp(alternatives.join('|'), 'g');
  return (text) => text.replace(pattern, MASK);
}

/** For messages, where masking too much does no harm: all that may be a secret in the settings, and PGPASSWORD. */
export const redactorFor = (settings: unknown): Redact =>
  redactorOf([...secretsIn(settings).map(({ text }) => text), process.env.PGPASSWORD ?? ''], DISTINCTIVE_LENGTH);

/** Runs work whose errors may quote a secret. */
export async function redacting<T>(redact: Redact, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Error)
      Object.assign(error, { message: redact(error.message), stack: redact(error.stack ?? '') });
    throw error;
  }
}

function redactPlanned(planned: Planned, redact: Redact): Planned {
  const { inputs, evaluate, loadTrace, warnings } = planned;
  return {
    ...planned,
    ...(warnings && { warnings: warnings.map((warning) => redact(warning)) }),
    inputs: () => redacting(redact, inputs),
    ...(evaluate && { evaluate: (options) => redacting(redact, () => evaluate(options)) }),
    ...(loadTrace && { loadTrace: () => redacting(redact, loadTrace) }),
  };
}

/** Opens an engine whose errors and warnings hold no secret. */
export async function openRedacted(redact: Redact, open: () => Promise<Engine>): Promise<Engine> {
  const engine = await redacting(redact, open);
  return {
    ...engine,
    plan: async (testCase, rules) => redactPlanned(await redacting(redact, () => engine.plan(testCase, rules)), redact),
  };
}

/** Tells that the settings changed, but not that a password did: even a digest of one must not be stored. */
export const settingsDigest = (settings: object | undefined, redact: Redact): string =>
  digestOf(redact(JSON.stringify(Object.entries(settings ?? {}).sort())));
