/** The keys that say where in the code a query comes from. Others, such as a trace's id, differ in every call. */
const PLACE_KEYS =
  'application controller namespaced_controller action route job file func function line source_location'.split(' ');
/** sqlcommenter's `key='value'`, and marginalia's `key:value`. Either starts the comment, or follows a comma. */
const TAG = /(?:^|,)\s*(\w+)(?:='((?:\\.|[^'\\])*)'|:([^,]*))/g;
const SQLC_NAME = /^--\s*name:\s*(\w+)\s+:\w+/;

/** A name in code, a path, or a route's pattern. It may end in a line's number. */
const CODE_NAME = /^[\w/\\.:#<>{}*^$-]{1,200}$/;
/** An id or a token. A lone digit in a word, as in `v2` or `S3Upload`, is neither. */
const VALUE_LIKE = /\d\d|(?<![a-z])\d|\d\D*\d\D*\d/i;

function placeIn(key: string, written: string): string | undefined {
  const place = written
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString())
    .replace(/\\(\W)/g, '$1')
    .replace(/:in [`'].*/, '')
    .trimEnd();
  const name = /line|file|source/.test(key) ? place.replace(/(?:^|:)\d{1,5}$/, '') : place;
  return CODE_NAME.test(place) && !VALUE_LIKE.test(name) ? place : undefined;
}

/** Such as `controller=orders action=show`. A comment is free text, so only what reads as a place in code is kept. */
export function callSiteIn(comments: readonly string[]): string | undefined {
  const names = comments.flatMap((comment) => SQLC_NAME.exec(comment)?.[1] ?? []).map((name) => `name=${name}`);
  const found = comments
    .filter((comment) => comment.startsWith('/*'))
    .flatMap((comment) => [...comment.slice(2, -2).matchAll(TAG)]);
  const tags = new Map(found.map(([, key, quoted, bare]) => [key, quoted ?? bare]));
  const places = PLACE_KEYS.flatMap((key) => {
    const written = tags.get(key);
    const place = written && placeIn(key, written);
    return place ? [`${key}=${place}`] : [];
  });
  return [...names, ...places].join(' ') || undefined;
}
