// Finds the renamings that turn one plan into the other. Another table, column, value or algorithm is never one.
import { uniqueBy } from '../../src/base/collections.js';
import type { PlanNode } from '../../src/base/tree.js';
import { outsideLiterals } from '../engines/common/plan-text.js';
import type { PlanConventions } from '../model/conventions/conventions.js';
import { KNOWN_OPERATORS, roleOf, rolesByName } from '../model/conventions/roles.js';
import { nodesOf, valuesOf } from '../model/plan-tree/nodes.js';

export interface Renaming {
  readonly from: string;
  readonly to: string;
  /**
   * An `alias` is a name that the plan itself gives, and `case` has the same letters. A `word` of the tool's is only
   * renamed if no plan has it any more.
   */
  readonly kind: 'alias' | 'case' | 'word';
}

/** The texts at one place in both plans. */
interface Place {
  readonly was: string;
  readonly is: string;
  /** The attribute's key, or what else the text is. */
  readonly key: string;
  readonly inScan: boolean;
}

const [OPERATOR, KEY] = [' operator', ' key'];
const TOKEN = /[\p{L}_][\p{L}\p{N}_]*\(?|[^]/gu;
const KEYWORD = /^(?:as|and|or|not|is|asc|desc|nulls|first|last|distinct|case|when|then|else|end|over)$/i;

/** Undefined unless the plans have the same shape. */
function placesIn(before: PlanNode, after: PlanNode): Place[] | undefined {
  const [old, now] = [nodesOf(before), nodesOf(after)];
  const places: Place[] = [];
  for (const [index, was] of old.entries()) {
    const is = now[index];
    const [keys, newKeys] = [Object.keys(was.attributes), Object.keys(is?.attributes ?? {})];
    if (is?.children.length !== was.children.length || keys.length !== newKeys.length) return undefined;
    const inScan = 'table' in was.attributes;
    places.push({ was: was.operator, is: is.operator, key: OPERATOR, inScan });
    for (const [position, key] of keys.entries()) {
      const newKey = key in is.attributes ? key : (newKeys[position] ?? '');
      const [items, newItems] = [valuesOf(was, key), valuesOf(is, newKey)];
      if (items.length !== newItems.length) return undefined;
      if (key !== newKey) places.push({ was: key, is: newKey, key: KEY, inScan });
      items.forEach((item, at) => places.push({ was: item, is: newItems[at] ?? '', key, inScan }));
    }
  }
  return places;
}

const lettersOf = (word: string): string => word.toLowerCase().replace(/[_( -]/g, '');

function kindOf(from: string, to: string): Renaming['kind'] | undefined {
  const [was, is] = [lettersOf(from), lettersOf(to)];
  if (was === is) return 'case';
  return Math.min(was.length, is.length) >= 3 && (was.includes(is) || is.includes(was)) ? 'word' : undefined;
}

/** Two names that one engine has side by side are two algorithms. */
function isSameOperator(from: string, to: string, conventions?: PlanConventions): boolean {
  const isKnown = (name: string): boolean =>
    KNOWN_OPERATORS.includes(name) || (conventions !== undefined && rolesByName(conventions).has(name));
  return (
    !(isKnown(from) && isKnown(to)) &&
    JSON.stringify(roleOf(from, conventions)) === JSON.stringify(roleOf(to, conventions))
  );
}

/** The functions, keywords, operators and keys that are spelled in another way, if nothing else differs. */
function respellingsIn(places: readonly Place[], conventions?: PlanConventions): Renaming[] | undefined {
  const found: Renaming[] = [];
  const quoted: string[] = [];
  for (const { was, is, key } of places) {
    if (was === is) continue;
    const isName = key === OPERATOR || key === KEY;
    const [old, now] = isName ? [[was], [is]] : [was.match(TOKEN) ?? [], is.match(TOKEN) ?? []];
    if (old.length !== now.length) return undefined;
    let quote = '';
    for (const [index, from] of old.entries()) {
      const to = now[index] ?? '';
      if (from === quote) quote = '';
      else if (quote === '' && (from === "'" || from === '"')) quote = from;
      if (from === to) continue;
      const kind = kindOf(from, to);
      const isTools = isName || (from.endsWith('(') && to.endsWith('(')) || (KEYWORD.test(from) && kind === 'case');
      if (!kind || !isTools || (key === OPERATOR && kind === 'word' && !isSameOperator(from, to, conventions)))
        return undefined;
      const renaming = { from: from.replace(/\($/, ''), to: to.replace(/\($/, ''), kind };
      if (quote) quoted.push(spell(renaming));
      else found.push(renaming);
    }
  }
  // A column may be named after its expression, in quotes. Other text in quotes is data.
  const spelled = new Set(found.map(spell));
  return quoted.every((renaming) => spelled.has(renaming)) ? found : undefined;
}

/** The name after the last ` AS ` that no bracket encloses. */
function aliasIn(item: string): string | undefined {
  let [depth, alias] = [0, undefined as string | undefined];
  for (const { 0: mark, index } of item.matchAll(/'[^']*'|"[^"]*"|[()[\]]| AS | as /g)) {
    if ('(['.includes(mark)) depth++;
    else if (')]'.includes(mark)) depth--;
    else if (depth === 0 && mark.startsWith(' ')) alias = item.slice(index + mark.length);
  }
  return alias;
}

const NAMES_RELATION = /^(?:alias|defines|reads)$/;

interface Alias {
  readonly from: string;
  readonly to: string;
  readonly ofRelation: boolean;
}

function aliasesIn(places: readonly Place[]): Alias[] {
  return places.flatMap(({ was, is, key }) => {
    if (was === is) return [];
    const ofRelation = NAMES_RELATION.test(key);
    const [from, to] = ofRelation ? [was, is] : [aliasIn(was), aliasIn(is)];
    return from && to && from !== to ? { from, to, ofRelation } : [];
  });
}

/** What a scan names is the table's own, and so is what an alias is given to. */
function renamerFor(aliases: readonly Alias[]): (text: string, place: Place) => string {
  const names = (ofRelation: boolean): Map<string, string> =>
    new Map(aliases.filter((alias) => alias.ofRelation === ofRelation).map(({ from, to }) => [from, to]));
  const [relations, columns] = [names(true), names(false)];
  const any = [...relations.keys(), ...columns.keys()]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[^\w\s]/g, '\\$&'));
  const pattern = new RegExp(String.raw`(?<![\w$])(?:${any.join('|')})(?![\w(])(\.?)`, 'g');
  return (text, { key, inScan }) => {
    if (NAMES_RELATION.test(key)) return relations.get(text) ?? text;
    if (key === 'table' || key === 'index' || key === OPERATOR || key === KEY) return text;
    return outsideLiterals(text, (part) =>
      part.replace(pattern, (found, dot: string) => {
        const renamed = dot ? relations.get(found.slice(0, -1)) : inScan ? undefined : columns.get(found);
        return renamed === undefined ? found : renamed + dot;
      }),
    );
  };
}

function withAliases(places: readonly Place[], conventions?: PlanConventions): Renaming[] | undefined {
  const aliases = aliasesIn(places);
  if (aliases.length === 0) return undefined;
  const stored = new Set(places.flatMap(({ was, is, inScan }) => (inScan ? (`${was} ${is}`.match(/\w+/g) ?? []) : [])));
  // An alias with a stored column's name cannot be told from that column.
  if (aliases.some(({ from, to, ofRelation }) => !ofRelation && (stored.has(from) || stored.has(to)))) return undefined;
  const [forth, back] = [
    renamerFor(aliases),
    renamerFor(aliases.map((alias) => ({ ...alias, from: alias.to, to: alias.from }))),
  ];
  // It must work both ways, or else two names have become one.
  if (
    !respellingsIn(
      places.map((place) => ({ ...place, is: back(place.is, place) })),
      conventions,
    )
  )
    return undefined;
  const others = respellingsIn(
    places.map((place) => ({ ...place, was: forth(place.was, place) })),
    conventions,
  );
  return others && [...aliases.map(({ from, to }): Renaming => ({ from, to, kind: 'alias' })), ...others];
}

export const spell = ({ from, to }: Renaming): string => `${from} → ${to}`;

/** Undefined unless renamings explain every difference but that in the estimates. */
export function renamingsBetween(
  before: PlanNode,
  after: PlanNode,
  conventions?: PlanConventions,
): Renaming[] | undefined {
  const places = placesIn(before, after);
  const found = places && (respellingsIn(places, conventions) ?? withAliases(places, conventions));
  return found?.length ? uniqueBy(found, spell) : undefined;
}
