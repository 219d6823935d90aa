import type { PlanNode } from '../../../src/base/tree.js';
import { mapTexts } from '../../model/plan-tree/nodes.js';
import { inWords, isSecretKey, MASK, redactorOf, secretsIn, type Redact, type Secret } from './secrets.js';

/** The last word of a key that describes a secret and holds none, as in `token_limit` or `credentials.provider`. */
const DESCRIBING =
  /[._-](?:limit|count|size|length|max|min|budget|timeout|ttl|interval|expiry|type|mode|format|method|provider|class|encryption|enabled|file|path|dir|url|endpoint|name|column|table|field|header)s?$/i;
/** A plan may well hold such a word or number for another reason. */
const COMMONPLACE = /^(?:\p{L}{1,10}|[\d.]{1,8}|.{1,5})$/su;

const URL_PASSWORD = /(:\/\/[^:/@\s'"]*:)[^/\s'"]+(?=@)/g;
/** Quotes inside a SQL literal are doubled. */
const VALUE = String.raw`(?:''[^']+''|[^\s&;'"]+)`;
const PASSWORD_KEY = String.raw`(?:ssl)?(?:password|passwd|pwd)=`;
/** Only beside another option, since a filter may print as `password=1` too. */
const CONNECTION_PASSWORD = new RegExp(
  String.raw`(${PASSWORD_KEY})(?:(?<=(?:[?&;]|\w=${VALUE} +)${PASSWORD_KEY})${VALUE}|${VALUE}(?=[ &;]\w+=))`,
  'gi',
);

const withoutLogins: Redact = (text) =>
  text.replace(URL_PASSWORD, `$1${MASK}`).replace(CONNECTION_PASSWORD, `$1${MASK}`);

const holdsSecret = ({ key }: Secret): boolean => !DESCRIBING.test(inWords(key));

/** Names of tables and indexes are no secret, even where a throwaway password happens to equal one. */
export function maskTexts(plan: PlanNode, change: (text: string, key: string) => string): PlanNode {
  return mapTexts(plan, (text, key) => (key === 'table' || key === 'index' ? text : change(text, key)));
}

/**
 * Keeps secrets out of plans. A mask changes what is compared, so it goes only where a secret surely is: in the
 * password's place of a URL or connection string, and on the config's own secrets. The environment plays no part.
 */
export class PlanMask {
  private readonly distinctive: Redact;
  private readonly commonplace: ReadonlySet<string>;

  constructor(settings: unknown) {
    const secrets = secretsIn(settings).flatMap((secret) => (holdsSecret(secret) ? secret.text : []));
    this.distinctive = redactorOf(
      secrets.filter((text) => !COMMONPLACE.test(text)),
      0,
    );
    this.commonplace = new Set(secrets.filter((text) => COMMONPLACE.test(text)));
  }

  text(text: string): string {
    return withoutLogins(this.distinctive(text));
  }

  tree(plan: PlanNode): PlanNode {
    return maskTexts(plan, (text, key) => (isSecretKey(key) && this.commonplace.has(text) ? MASK : this.text(text)));
  }
}
