// Makes a new query from one that is known to reach a rule. A rule's bug is most often in a near miss of its pattern.
import { groupBy, memoize } from '../../src/base/collections.js';
import type { Catalog } from '../../src/catalog/catalog.js';
import type { Dice } from './dice.js';
import { fragmentsIn, replaced, replacementsFor, type Fragment } from './fragment.js';

const AGGREGATES = ['min', 'max', 'sum', 'count', 'avg'];

/** Each word may become any other of its group. */
const ALIKE = [
  ['=', '<', '>', '<=', '>=', '<>'],
  ['and', 'or'],
  ['+', '-'],
  ['left', 'right', 'full', 'inner'],
  ['asc', 'desc'],
  AGGREGATES,
  ['rank', 'dense_rank'],
  ['union', 'intersect', 'except'],
  ['rollup', 'cube'],
];

const EXTENDED: Readonly<Record<string, readonly string[]>> = {
  select: ['select distinct'],
  join: ['left join', 'right join', 'full join'],
  in: ['not in'],
  exists: ['not exists'],
  like: ['not like'],
  between: ['not between'],
  is: ['is not'],
  not: [''],
  all: [''],
  distinct: [''],
};

const WORD = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|[<>!=]+|\w+|\S/g;

/** For each column's name, the others of the same table and type. */
const siblingsIn = memoize(({ tables }: Catalog) => {
  const groups = [...tables.values()].flatMap(({ columns }) => [...groupBy(columns, ({ type }) => type.kind).values()]);
  const names = groups.map((columns) => columns.map(({ name }) => name).filter((name) => /^[a-z_]\w*$/.test(name)));
  return new Map(names.flatMap((group) => group.map((name) => [name, group] as const)));
});

/** A word that can be changed. Words of one `sort` compete, so that a query's many numbers do not crowd out its one join. */
interface Site {
  readonly sort: string;
  readonly alternatives: readonly string[];
  change(to: string): Fragment;
}

function choicesFor(word: string, previous: string, catalog: Catalog): Omit<Site, 'change'> | undefined {
  if (word === '(' && AGGREGATES.includes(previous)) return { sort: 'distinct', alternatives: ['(distinct '] };
  if (/^\d+$/.test(word))
    return { sort: 'number', alternatives: [0, 1, +word + 1, Math.max(+word - 1, 0)].map(String) };
  const alike = Object.hasOwn(EXTENDED, word) ? EXTENDED[word] : ALIKE.find((group) => group.includes(word));
  if (alike) return { sort: alike.join(), alternatives: alike };
  const columns = siblingsIn(catalog).get(word);
  return columns && { sort: 'column', alternatives: columns };
}

function sitesIn(root: Fragment, catalog: Catalog): Site[] {
  const sites: Site[] = [];
  let previous = '';
  const visit = (fragment: Fragment): void => {
    for (const [place, part] of fragment.parts.entries()) {
      if (typeof part !== 'string') visit(part);
      else
        for (const { 0: written, index } of part.matchAll(WORD)) {
          const word = written.toLowerCase();
          const choices = choicesFor(word, previous, catalog);
          const alternatives = choices?.alternatives.filter((other) => other !== word) ?? [];
          const change = (to: string): Fragment => {
            const text = part.slice(0, index) + to + part.slice(index + written.length);
            return replaced(root, fragment, { ...fragment, parts: fragment.parts.with(place, text) });
          };
          if (choices && alternatives.length > 0) sites.push({ sort: choices.sort, alternatives, change });
          previous = word;
        }
    }
  };
  visit(root);
  return sites;
}

function withWordChanged(query: Fragment, catalog: Catalog, dice: Dice): Fragment {
  const sorts = [...groupBy(sitesIn(query, catalog), ({ sort }) => sort).values()];
  if (sorts.length === 0) return query;
  const { alternatives, change } = dice.pick(dice.pick(sorts));
  return change(dice.pick(alternatives));
}

/** Drops a part, or puts another that has the same role in its place. */
function withPartChanged(query: Fragment, dice: Dice): Fragment {
  const fragments = [...fragmentsIn(query)];
  const changeable = fragments.filter((fragment) => !replacementsFor(fragment)[Symbol.iterator]().next().done);
  if (changeable.length === 0) return query;
  const part = dice.pick(changeable);
  const peers = fragments.filter(
    (other) => other !== part && other !== query && other.role && other.role === part.role,
  );
  return replaced(query, part, dice.pick(peers.length > 0 && dice.chance(0.5) ? peers : [...replacementsFor(part)]));
}

/** The query with a word or two changed, and maybe a part. It need not be valid. */
export function mutantOf(query: Fragment, catalog: Catalog, dice: Dice): Fragment {
  let mutant = withWordChanged(query, catalog, dice);
  if (dice.chance(0.4)) mutant = withWordChanged(mutant, catalog, dice);
  return dice.chance(0.3) ? withPartChanged(mutant, dice) : mutant;
}
