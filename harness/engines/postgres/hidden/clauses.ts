// EXPLAIN shows neither the columns that a write sets, nor the actions of a MERGE, nor the strength of a row lock.
import { keywordOf, tokenize, type Token } from '../../../../src/sql/scanner.js';
import { isWrite, textOf, type ExplainNode } from '../explain-output.js';
import { nameOf } from '../sql-words.js';

interface Assignment {
  readonly column: string;
  /** It gets the value that it has, as an upsert does to return a row that exists. No foreign key is then checked. */
  readonly isKept: boolean;
}

interface Write {
  readonly verb: string;
  readonly target: string;
  readonly assigns: Assignment[];
  readonly actions: string[];
}

/** What parentheses or brackets enclose is one item. */
type Item = Token | Item[];

function nested(tokens: readonly Token[]): Item[] {
  const whole: Item[] = [];
  const open = [whole];
  for (const token of tokens) {
    const word = keywordOf(token);
    const inner: Item[] = [];
    if (word === ')' || word === ']') open.pop();
    else open.at(-1)?.push(word === '(' || word === '[' ? inner : token);
    if (word === '(' || word === '[') open.push(inner);
  }
  return whole;
}

const tokenOf = (item?: Item): Token | undefined => (Array.isArray(item) ? undefined : item);

const END_OF_SET = /^(?:from|where|returning|when)$/;

/** Whether the assignment that starts here is `a = a`, `a = target.a`, or `a = excluded.a` on a conflict in `a`. */
function keepsValue(items: readonly Item[], words: readonly string[], start: number, target: string): boolean {
  const name = (index: number): string => nameOf(tokenOf(items[index]));
  const last = start + (words[start + 3] === '.' ? 4 : 2);
  const isAll = last + 1 === items.length || words[last + 1] === ',' || END_OF_SET.test(words[last + 1] ?? '');
  if (!isAll || words[start + 1] !== '=' || name(last) !== name(start)) return false;
  if (last === start + 2 || name(start + 2) === target) return true;
  const conflict = items[words.indexOf('conflict') + 1];
  return (
    name(start + 2) === 'excluded' &&
    Array.isArray(conflict) &&
    conflict.some((item) => nameOf(tokenOf(item)) === name(start))
  );
}

/** The columns on the left of each `=` in a SET list, which starts here. */
function assignedIn(items: readonly Item[], words: readonly string[], start: number, target: string): Assignment[] {
  const columns: Assignment[] = [];
  for (let index = start, cases = 0; index < items.length; index++) {
    const [item, word = '', before] = [items[index], words[index], words[index - 1]];
    cases += Number(word === 'case') - Number(word === 'end');
    if (cases === 0 && END_OF_SET.test(word) && !/^(?:distinct|\.)$/.test(before ?? '')) break;
    if (index > start && before !== ',') continue;
    const targets = Array.isArray(item)
      ? item.filter((_, at) => at === 0 || keywordOf(tokenOf(item[at - 1])) === ',')
      : [item];
    const isKept = !Array.isArray(item) && keepsValue(items, words, index, target);
    columns.push(...targets.map((column) => ({ column: nameOf(tokenOf(column)), isKept })));
  }
  return columns;
}

const VERB = /^(?:insert|update|merge)$/;
const ACTION = / when ((?:not )?matched(?: by \w+)?) (?:.*? )??then (update|insert|delete|do nothing)\b/g;

function writesIn(items: readonly Item[]): Write[] {
  const inner = items.flatMap((item) => (Array.isArray(item) ? writesIn(item) : []));
  const words = items.map((item) => keywordOf(tokenOf(item)));
  const start = words.findIndex(
    (word, index) => VERB.test(word) && (index === 0 || (words[0] === 'with' && Array.isArray(items[index - 1]))),
  );
  if (start < 0) return inner;
  let name = words.findIndex((word, index) => index > start && word !== 'into' && word !== 'only');
  while (words[name + 1] === '.') name += 2;
  const target = nameOf(tokenOf(items[name]));
  const assigns = words.flatMap((word, index) =>
    word === 'set' && words[index - 1] !== '.' ? assignedIn(items, words, index + 1, target) : [],
  );
  const actions = [...words.join(' ').matchAll(ACTION)].map(([, when, action]) => `${when}: ${action}`);
  return [...inner, { verb: words[start] ?? '', target, assigns, actions }];
}

const LOCK = /\bfor (update|no key update|share|key share)\b|\b(nowait|skip locked)\b/g;

/** Adds `Assigns`, `Keeps` and `Actions` to each write, and `Lock` to each LockRows. */
export function withClauses(plan: ExplainNode, sql: string): ExplainNode {
  let tokens: readonly Token[] | undefined;
  const read = (): readonly Token[] => (tokens ??= tokenize(sql, 'postgres'));
  const fieldsOf = (node: ExplainNode): object => {
    if (node['Node Type'] === 'LockRows') {
      const locks = read().map(keywordOf).join(' ').matchAll(LOCK);
      return { Lock: [...locks].map(([, strength, waits]) => strength ?? waits) };
    }
    if (!isWrite(node)) return {};
    const alike = writesIn(nested(read())).filter(({ verb }) => verb === textOf(node, 'Operation')?.toLowerCase());
    // A write to a view shows as one to its table.
    const named = alike.filter(({ target }) => target === node['Relation Name']);
    const own = named.length > 0 ? named : alike;
    const assigns = own.flatMap((write) => write.assigns);
    const columns = [...new Set(assigns.map(({ column }) => column))].sort();
    return {
      Assigns: columns,
      Keeps: columns.filter((name) => assigns.every(({ column, isKept }) => column !== name || isKept)),
      Actions: own.flatMap(({ actions }) => actions),
    };
  };
  const completed = (node: ExplainNode): ExplainNode => ({
    ...node,
    ...fieldsOf(node),
    Plans: node.Plans?.map(completed),
  });
  return completed(plan);
}
