// Whole SELECTs in the shapes that one rule or another looks for, which the grammar alone would hardly ever make.
import { at } from '../../../src/base/collections.js';
import type { Weighted } from '../dice.js';
import { inRole, list, optional, sql, type Part } from '../fragment.js';
import { aggregateCall, grouped, rankCall } from './aggregates.js';
import { selective } from './conditions.js';
import { expression } from './expressions.js';
import { anyKind, ofKind, scopeOver, term, withoutChance, type Builder, type Relation, type Term } from './scope.js';
import { selection, type Selection } from './select.js';
import { aliased, fromClause, matchingPair, namedColumn, type Source } from './sources.js';

function maybeWhere(builder: Builder, columns: readonly Term[], chance: number): Part {
  const { dice } = builder;
  const condition = (): Part => selective(dice.pick(columns), scopeOver(builder, columns));
  return dice.chance(chance) ? optional(sql` where ${list(dice.times(1, 2, condition), ' and ')}`) : '';
}

function topOfEachGroup(builder: Builder): Selection {
  const { dice } = builder;
  const from = fromClause(builder, []);
  const columns = withoutChance(from.columns);
  const rank = (): Term => rankCall(scopeOver(builder, columns));
  const inner = selection([rank(), ...dice.sample(columns, 3), ...(dice.chance(0.15) ? [rank()] : [])], from.sql);
  const ranked = aliased(builder, {
    sql: sql`(${inner.sql})`,
    columns: inner.items.map((item, index) => namedColumn(`c${index}`, item)),
  });
  const bound = dice.pick(['= 1', '= 2', '<= 2', '< 3', '< 1', 'in (1, 3)', 'between 2 and 3', '> 1', '<> 2']);
  return selection(ranked.columns, sql`${ranked.sql} where ${at(ranked.columns, 0).sql} ${bound}`);
}

/** Each is a subquery, over the same tables under other aliases. */
function aggregatesOfOneInput(builder: Builder): Selection {
  const { dice } = builder;
  const [first, second] = [dice.pick(builder.tables), dice.chance(0.3) ? dice.pick(builder.tables) : undefined];
  const [type, place] = [dice.pick(['inner', 'left']), dice.between(0, 20)];
  const source = (): Source => {
    const left = aliased(builder, first);
    const right = second && aliased(builder, second);
    const key = at(left.columns, place % left.columns.length);
    const [match] = ofKind(right?.columns ?? [], key.kind);
    if (!right || !match) return left;
    return {
      sql: sql`${left.sql} ${type} join ${right.sql} on ${key.sql} = ${match.sql}`,
      columns: [...left.columns, ...right.columns],
    };
  };
  const items = dice.times(2, 4, () => {
    const { sql: from, columns } = source();
    const scope = scopeOver(builder, columns);
    const kind = anyKind(scope);
    return term(kind, sql`(select ${aggregateCall(kind, scope)} from ${from}${maybeWhere(builder, columns, 0.8)})`);
  });
  return selection(items, aliased(builder, first).sql);
}

const pick = ({ columns }: Source, places: readonly number[]): Term[] => places.map((place) => at(columns, place));

/** Joins along a foreign key or to a key, whole or in part, and mostly reads one side alone. */
function joinByKey(builder: Builder): Selection {
  const { dice, tables } = builder;
  const table = dice.pick(tables);
  const reference = table.references?.length && dice.chance(0.6) ? dice.pick(table.references) : undefined;
  const target = reference?.parent ?? dice.pick(tables);
  const [child, parent] = [aliased(builder, table), aliased(builder, target)];
  const key = pick(parent, reference?.key ?? (target.keys?.length ? dice.pick(target.keys) : [0]));
  const pairs = key.flatMap((column, index) => {
    const own = reference
      ? at(pick(child, reference.columns), index)
      : matchingPair(builder, child.columns, [column])?.[0];
    return own && dice.chance(0.9) ? [sql`${own.sql} = ${column.sql}`] : [];
  });
  const extra =
    pairs.length === 0 || dice.chance(0.15) ? [selective(dice.pick(parent.columns), scopeOver(builder, []))] : [];
  const type = dice.pick(reference ? ['inner', 'inner', 'left', 'right'] : ['left', 'left', 'inner', 'full']);
  const from = sql`${child.sql} ${type} join ${parent.sql} on ${list([...pairs, ...extra], ' and ')}`;
  const items = [
    ...dice.sample(child.columns, 2),
    ...(dice.chance(0.3) ? dice.sample([...key, ...key, ...parent.columns], 1) : []),
  ];
  return selection(items, sql`${from}${maybeWhere(builder, child.columns, 0.3)}`, dice.chance(0.25));
}

function distinctOverJoin(builder: Builder): Selection {
  const { dice, tables } = builder;
  const [left, right] = [aliased(builder, dice.pick(tables)), aliased(builder, dice.pick(tables))];
  const pair = matchingPair(builder, left.columns, right.columns);
  const on = pair ? sql`${pair[0].sql} ${dice.pick(['=', '=', '<', '<>'])} ${pair[1].sql}` : 'true';
  const items = dice.sample(dice.pick([left, right]).columns, 2);
  return selection(items, sql`${left.sql} join ${right.sql} on ${on}`, dice.chance(0.7));
}

/** Plain aggregates of one input of a join, under plain keys: what a rule may move below the join. */
function aggregateOverJoin(builder: Builder): Selection {
  const { dice, tables } = builder;
  const [left, right] = [aliased(builder, dice.pick(tables)), aliased(builder, dice.pick(tables))];
  const pair = matchingPair(builder, left.columns, right.columns);
  const on = pair ? sql`${pair[0].sql} ${dice.pick(['=', '=', '=', '<'])} ${pair[1].sql}` : 'true';
  const { columns } = dice.pick([left, right]);
  const calls = dice.times(1, 2, () => {
    const { sql: argument, kind } = dice.pick(columns);
    const name = dice.pick(kind === 'int' || kind === 'decimal' ? ['count', 'sum', 'sum', 'max'] : ['count']);
    return term(
      name === 'count' ? 'int' : kind,
      sql`${name}(${dice.chance(0.4) ? optional('distinct ') : ''}${argument})`,
    );
  });
  const keys = dice.sample([...left.columns, ...right.columns], dice.pick([0, 1, 1, 1, 2]));
  const grouping = keys.length > 0 ? sql` group by ${list(keys.map((key) => key.sql))}` : '';
  const type = dice.pick(['inner', 'inner', 'inner', 'left', 'right']);
  return selection([...keys, ...calls], sql`${left.sql} ${type} join ${right.sql} on ${on}${grouping}`);
}

function groupByKey(builder: Builder, table: Relation): Selection {
  const { dice } = builder;
  const from = aliased(builder, table);
  const keys = [...pick(from, dice.pick(table.keys ?? [])), ...dice.sample(from.columns, dice.between(0, 1))];
  const other = dice.chance(0.3) ? aliased(builder, dice.pick(builder.tables)) : undefined;
  const pair = other && matchingPair(builder, from.columns, other.columns);
  const join = pair
    ? optional(sql` ${dice.pick(['inner', 'left'])} join ${other.sql} on ${pair[0].sql} = ${pair[1].sql}`)
    : '';
  const { clause, columns } = grouped(scopeOver(builder, from.columns), [], keys);
  return selection([...new Set(columns)], sql`${from.sql}${join}${clause}`);
}

/** Several bounds on one column, among terms and values that read it. */
function boundsOnOneColumn(builder: Builder): Selection {
  const { dice } = builder;
  const from = fromClause(builder, []);
  const columns = withoutChance(from.columns);
  const column = dice.pick(columns);
  const scope = scopeOver(builder, [column, column, dice.pick(columns)]);
  const bound = (): Part => selective(column, scope, dice.chance(0.35) ? '=' : undefined);
  const terms = [...dice.times(1, 3, bound), ...dice.times(0, 1, () => expression('bool', scope, 2).sql)];
  const items = [column, expression(column.kind, scope, 2)];
  return selection(items, sql`${from.sql} where ${inRole('bool', list(dice.shuffled(terms), ' and '))}`);
}

/** A plain subquery over a join: most that the grammar makes cannot become joins, or be moved among them. */
function filterBySubquery(builder: Builder): Selection {
  const { dice } = builder;
  const from = fromClause(builder, []);
  const columns = withoutChance(from.columns);
  const inner = aliased(builder, dice.pick(builder.tables));
  const [operand, value] = matchingPair(builder, columns, inner.columns) ?? [term('int', '1'), term('int', '1')];
  const tie = dice.chance(0.6) ? matchingPair(builder, columns, inner.columns) : undefined;
  const where = tie ? sql` where ${tie[0].sql} = ${tie[1].sql}` : maybeWhere(builder, inner.columns, 0.7);
  const test = dice.pick([
    sql`${operand.sql} not in`,
    sql`${operand.sql} not in`,
    sql`${operand.sql} in`,
    'exists',
    'not exists',
  ]);
  return selection(
    dice.sample(columns, 3),
    sql`${from.sql} where ${test} (select ${value.sql} from ${inner.sql}${where})`,
  );
}

/** The keys of a join are equal below a rollup, and no longer above it. */
function rollupOfJoinKeys(builder: Builder): Selection {
  const from = fromClause(builder, []);
  const keys = [...new Set(from.keys ?? builder.dice.sample(withoutChance(from.columns), 2))];
  return selection(
    [...keys, term('int', 'count(*)')],
    sql`${from.sql} group by rollup (${list(keys.map((key) => key.sql))})`,
  );
}

function rowAgainstSubquery(builder: Builder): Selection {
  const { dice } = builder;
  const from = fromClause(builder, []);
  const columns = withoutChance(from.columns);
  const row = dice.times(2, 2, () => dice.pick(columns));
  const rows = builder.subquery(columns, { kinds: row.map(({ kind }) => kind) });
  const test = `${dice.pick(['=', '<>', '<', '>='])} ${dice.pick(['any', 'all'])}`;
  return selection(
    [...row, term('bool', sql`((${list(row.map((value) => value.sql))}) ${test} (${rows.sql}))`)],
    from.sql,
  );
}

export function idioms(builder: Builder): Weighted<Selection>[] {
  const keyed = builder.tables.filter(({ keys }) => keys?.length);
  return [
    [2, () => topOfEachGroup(builder)],
    [1.5, () => aggregatesOfOneInput(builder)],
    [3, () => filterBySubquery(builder)],
    [3, () => joinByKey(builder)],
    [1, () => distinctOverJoin(builder)],
    [2, () => aggregateOverJoin(builder)],
    [keyed.length > 0 ? 2 : 0, () => groupByKey(builder, builder.dice.pick(keyed))],
    [3, () => boundsOnOneColumn(builder)],
    [1, () => rollupOfJoinKeys(builder)],
    [builder.budget > 0 ? 1 : 0, () => rowAgainstSubquery(builder)],
  ];
}
