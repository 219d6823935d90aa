// Any plan with one operator a line.
import { roleOf } from '../../model/conventions/roles.js';
import { IS_SCAN } from './arguments.js';
import { withoutColumnIds } from './column-ids.js';
import type { Line } from './outline.js';
import { MARGIN, treeFormat } from './tree-format.js';

export const INDENTED = treeFormat({
  engine: 'indented',
  sign: /^/,
  notation: { ignored: /(?<=\w)#\d+/g, ids: /(?:(?<!\w)__[a-z_]+_|\$expr)\d+/g },
  finish: (root) => withoutColumnIds(root, 'named'),
});

const isKnown = (name = ''): boolean =>
  roleOf(name).kind !== 'other' || IS_SCAN.test(name) || /project|values|exec$|empty/i.test(name);

/** For lines of which nothing else says that they are a plan. */
export function looksLikePlan(lines: readonly Line[]): boolean {
  const texts = lines.map(({ text }) => text.replace(MARGIN, '').replace(/^• /, ''));
  const names = texts.map((text) => /^[A-Za-z][\w-]*(?: Join\b)?/.exec(text)?.[0]);
  const isProseOrSql = (text: string): boolean =>
    /^from\s|^[A-Za-z]+(?: [a-z]+,?){4}/i.test(text) && !/[=(:]/.test(text);
  if (
    names[0] === undefined ||
    (/^(?:create|select|insert into|with) /i.test(texts[0] ?? '') && /;$/.test(texts.at(-1) ?? ''))
  )
    return false;
  if (texts.some(isProseOrSql)) return false;
  return texts.length > 1
    ? names.some(isKnown) || names.every((name = '') => /^[A-Z]/.test(name))
    : isKnown(names[0]) && !/^[\w ]* [\w ]* \w*\.?$/.test(texts[0] ?? '');
}
