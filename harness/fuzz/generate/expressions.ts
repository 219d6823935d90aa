import type { Weighted } from '../dice.js';
import { list, optional, print, sql, type Fragment, type Part } from '../fragment.js';
import { conditionsIn } from './conditions.js';
import { KINDS, ofKind, scopeOver, term, type Kind, type Scope, type Term } from './scope.js';

export function leaf(kind: Kind, scope: Scope): Term {
  const { dice } = scope.builder;
  const columns = ofKind(scope.columns, kind);
  return dice.weighted<Term>([
    [3, () => term(kind, dice.pick(KINDS[kind].literals))],
    [kind === 'chance' ? 0 : 0.3, () => term(kind, `cast(null as ${KINDS[kind].type})`)],
    [columns.length > 0 ? 12 : 0, () => dice.pick(columns)],
  ]);
}

/** A division that is safe only where the divisor is tested. It is often one that another guard already holds. */
export function division(scope: Scope): { readonly guard: Fragment; readonly quotient: Term } {
  const { dice } = scope.builder;
  if (scope.quotients.length === 0 || dice.chance(0.3)) {
    const divisor = leaf('int', scope);
    const quotient = term('int', sql`(${leaf('int', scope).sql} ${dice.pick(['/', '/', '%'])} ${divisor.sql})`);
    scope.quotients.push({ divisor, quotient });
  }
  const { divisor, quotient } = dice.pick(scope.quotients);
  return { guard: sql`${divisor.sql} ${dice.pick(['<> 0', '<> 0', '> 0'])}`, quotient };
}

function guardedDivision(scope: Scope, depth: number): Part {
  const { dice } = scope.builder;
  const { guard, quotient } = division(scope);
  const guarded = {
    ...scope,
    columns: [quotient, quotient, ...ofKind(scope.columns, 'int').slice(0, 1)],
    made: [],
    quotients: [],
  };
  const inside = dice.weighted<Part>([
    [1, () => quotient.sql],
    [1, () => sql`(${quotient.sql} + ${quotient.sql})`],
    [1, () => expression('int', { ...guarded, correlatable: undefined }, depth - 1).sql],
  ]);
  const otherwise = dice.chance(0.7) ? optional(sql` else ${expression('int', scope, depth - 1).sql}`) : '';
  return sql`case when ${guard} then ${inside}${otherwise} end`;
}

export function scalarSubquery(kind: Kind, { builder, correlatable = [] }: Scope): Part {
  return sql`(${builder.subquery(correlatable, { kinds: [kind], oneRow: true }).sql})`;
}

function lambda(scope: Scope, depth: number): Part {
  const parameter = term('int', scope.builder.alias());
  const inside = scopeOver(scope.builder, [parameter, parameter, ...ofKind(scope.columns, 'int').slice(0, 2)]);
  const array = sql`array[${leaf('int', scope).sql}, ${leaf('int', scope).sql}]`;
  return sql`(transform(${array}, ${print(parameter.sql)} -> ${expression('int', inside, depth).sql}))[2]`;
}

/** What can be made of any kind. */
function conditionals(kind: Kind, scope: Scope, depth: number): Weighted<Part>[] {
  const { builder, correlatable } = scope;
  const { dice } = builder;
  const below = (wanted = kind): Fragment => expression(wanted, scope, depth - 1).sql;
  const branches = (when: Kind): Fragment =>
    list(
      dice.times(1, 2, () => sql`when ${below(when)} then ${below()}`),
      ' ',
    );
  const otherwise = (): Part => (dice.chance(0.7) ? optional(sql` else ${below()}`) : '');
  const functions = builder.functions?.filter(({ result }) => result === kind) ?? [];
  const call = (): Part => {
    const { name, parameters } = dice.pick(functions);
    const args = parameters.map((parameter) => sql`cast(${below(parameter.kind)} as ${parameter.type})`);
    return sql`${name}(${list(args)})`;
  };
  return [
    [3, () => sql`case ${branches('bool')}${otherwise()} end`],
    [0.7, () => sql`case ${below('int')} ${branches('int')}${otherwise()} end`],
    [2, () => sql`coalesce(${list(dice.times(2, 3, () => below()))})`],
    [0.7, () => sql`nullif(${below()}, ${below()})`],
    [0.4, () => sql`${dice.pick(['greatest', 'least'])}(${below()}, ${below()})`],
    [functions.length > 0 ? 4 : 0, call],
    [builder.functions && kind === 'int' ? 2 : 0, () => lambda(scope, depth)],
    [correlatable && builder.budget > 0 ? 2.5 : 0, () => scalarSubquery(kind, scope)],
  ];
}

function operations(kind: Kind, scope: Scope, depth: number): Weighted<Part>[] {
  const { dice } = scope.builder;
  const below = (wanted = kind): Fragment => expression(wanted, scope, depth - 1).sql;
  const arithmetic = (right = kind): Part => sql`(${below()} ${dice.pick(['+', '+', '-', '*'])} ${below(right)})`;
  const divisors = scope.columns.filter(({ nonzero }) => nonzero);
  switch (kind) {
    case 'int':
      return [
        [6, () => arithmetic()],
        [3, () => guardedDivision(scope, depth)],
        [divisors.length > 0 ? 8 : 0, () => sql`(${below()} / ${dice.pick(divisors).sql})`],
        [1, () => sql`(${below()} ${dice.pick(['/ 2', '% 2', '+ 0', '* 1', '* 0'])})`],
        [0.5, () => sql`(${below()} / nullif(${below()}, 0))`],
        [1, () => sql`${dice.pick(['abs', '-'])}(${below()})`],
        [0.5, () => sql`length(${below('text')})`],
        [0.7, () => sql`cast(${below(dice.pick(['decimal', 'int']))} as ${dice.pick(['integer', 'bigint'])})`],
      ];
    case 'decimal':
      return [
        [4, () => arithmetic(dice.pick(['decimal', 'int']))],
        [1, () => sql`(${below()} / nullif(${below()}, 0))`],
        [1, () => sql`round(${below()}, ${dice.between(0, 2)})`],
        [1, () => sql`cast(${below(dice.pick(['decimal', 'int']))} as decimal(18, 2))`],
      ];
    case 'float':
      return [[3, () => sql`abs(${below()})`]];
    case 'text':
      return [
        [3, () => sql`(${below()} || ${below()})`],
        [1, () => sql`concat(${below()}, ${below()})`],
        [2, () => sql`${dice.pick(['upper', 'lower'])}(${below()})`],
        [1, () => sql`substr(${below()}, ${dice.between(1, 2)}, 1)`],
      ];
    case 'date':
      return [[3, () => sql`(${below()} + ${dice.pick(['1', '30', '-1'])})`]];
    case 'timestamp':
      return [
        [3, () => sql`(${below(dice.pick(['date', 'timestamp']))} + interval '1 ${dice.pick(['day', 'month'])}')`],
      ];
    case 'bool':
      return conditionsIn(scope, depth);
    case 'chance':
      return [];
  }
}

/** No row makes it raise an error, short of an overflow: every division is guarded. */
export function expression(kind: Kind, scope: Scope, depth: number): Term {
  const { dice } = scope.builder;
  const made = ofKind(scope.made, kind);
  if (made.length > 0 && dice.chance(0.25)) return dice.pick(made);
  if (kind === 'chance' || (kind === 'bool' ? depth < 0 : depth <= 0 || dice.chance(0.35))) return leaf(kind, scope);
  const fresh = term(kind, dice.weighted([...operations(kind, scope, depth), ...conditionals(kind, scope, depth)]));
  scope.made.push(fresh);
  return fresh;
}
