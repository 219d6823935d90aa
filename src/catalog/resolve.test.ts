import { describe, expect, it } from 'vitest';
import type { Expr } from '../plan/expressions.js';
import { literal } from '../plan/make-expr.js';
import { typeName, UNKNOWN, type SqlType } from '../plan/types.js';
import { Decimal } from '../plan/values.js';
import { builtinFunctions } from './builtins.js';
import { castTo, coerceTo, commonType, comparison } from './coercion.js';
import { defineFunction } from './define-function.js';
import { extendRegistry } from './registry.js';
import { resolveCall } from './resolve.js';
import { typeFromName } from './type-names.js';
import { numberLiteral, parseValue } from './values/parse.js';

function type(written: string): SqlType {
  const [name, ...modifiers] = written.split(/[(,)]/).filter(Boolean);
  return written === '?' ? UNKNOWN : typeFromName(name!, modifiers.map(Number));
}

const column = (written: string): Expr =>
  written === '?' ? literal(null, UNKNOWN) : { kind: 'column', id: 1, type: type(written), nullable: true };

describe('resolveCall', () => {
  it.each([
    ['+', ['smallint', 'bigint'], 'bigint'],
    ['+', ['int', 'decimal(7,2)'], 'decimal'],
    ['+', ['real', 'real'], 'real'],
    ['+', ['real', 'int'], 'double precision'],
    ['-', ['date', '?'], 'integer'],
    ['+', ['date', 'interval'], 'timestamp'],
    ['round', ['int'], 'double precision'],
    ['round', ['int', 'int'], 'decimal'],
    ['sum', ['smallint'], 'bigint'],
    ['sum', ['bigint'], 'decimal'],
    ['avg', ['int'], 'decimal'],
    ['avg', ['real'], 'double precision'],
    ['stddev', ['int'], 'decimal'],
    ['max', ['varchar(3)'], 'varchar(3)'],
    ['lag', ['int', 'int', 'decimal'], 'decimal'],
    ['||', ['int[]', 'bigint'], 'bigint[]'],
  ])('%s over %j gives %s', (name, types, result) => {
    expect(typeName(resolveCall(builtinFunctions(), name, types.map(column)).type)).toBe(result);
  });

  it.each([
    ['uper', ['text'], 'function "uper" does not exist. Did you mean "upper"?'],
    ['upper', ['int'], 'function upper(integer) does not exist'],
    ['+', ['text', 'int'], 'operator does not exist: text + integer'],
    ['-', ['text'], 'operator does not exist: - text'],
    ['transform', ['int[]', 'int'], 'transform needs a lambda'],
  ])('refuses %s over %j', (name, types, message) => {
    expect(() => resolveCall(builtinFunctions(), name, types.map(column))).toThrow(message);
  });

  it("prefers a user's function to a built-in one that fits as well, and keeps the others", () => {
    const own = defineFunction({ name: 'abs', parameters: ['integer'], returns: 'text', implementation: String });
    const registry = extendRegistry(builtinFunctions(), [own]);
    expect(resolveCall(registry, 'abs', [column('int')]).fn).toMatchObject({ opaque: true, volatility: 'volatile' });
    expect(resolveCall(registry, 'abs', [column('decimal')]).type.kind).toBe('decimal');
  });
});

describe('conversions', () => {
  it.each([
    [['int', 'bigint', '?'], 'bigint'],
    [['decimal(7,2)', 'decimal(7,2)'], 'decimal(7,2)'],
    [['decimal(7,2)', 'int'], 'decimal'],
    [['varchar(3)', '?'], 'text'],
    [['date', 'timestamp'], 'timestamp'],
    [['?', '?'], 'text'],
  ])('the common type of %j is %s', (types, common) => {
    expect(typeName(commonType(types.map(type)))).toBe(common);
  });

  it('converts a literal at once, and never rounds it implicitly', () => {
    expect(coerceTo(literal('1.234', UNKNOWN), type('decimal(5,2)'))).toMatchObject({ value: new Decimal(1234, 3) });
    expect(castTo(literal('1.235', UNKNOWN), type('decimal(5,2)'))).toMatchObject({ value: new Decimal(124, 2) });
  });

  it('refuses a bad quoted literal, and leaves a failing cast of any other to run time', () => {
    expect(() => castTo(literal('x', UNKNOWN), type('int'))).toThrow('invalid input syntax for type integer: "x"');
    expect(castTo(numberLiteral('70000'), type('smallint')).kind).toBe('cast');
  });

  it('compares without a cast where the representation is shared', () => {
    expect(comparison('=', column('int'), column('bigint')).left.kind).toBe('column');
    expect(comparison('=', column('int'), column('decimal')).left.kind).toBe('cast');
    expect(() => comparison('<', column('int'), column('text'))).toThrow('operator does not exist: integer < text');
  });

  it.each([
    ['2147483647', 'integer'],
    ['2147483648', 'bigint'],
    ['9223372036854775808', 'decimal'],
    ['1e2', 'decimal'],
  ])('types the number %s as %s', (text, kind) => expect(numberLiteral(text).type.kind).toBe(kind));

  it.each([
    ['abcd', 'varchar(3)', 'value too long for type varchar(3)'],
    ['1000', 'decimal(5,2)', 'numeric field overflow'],
    ['01/02/2003', 'date', 'invalid input syntax'],
    ['40000', 'smallint', 'smallint out of range'],
  ])('does not read %s as %s', (text, written, message) => {
    expect(() => parseValue(text, type(written))).toThrow(message);
  });

  it.each([
    ['INT UNSIGNED', 'bigint'],
    ['character', 'char(1)'],
    ['float(10)', 'real'],
    ['datetime(6)', 'timestamp'],
    ['string[]', 'text[]'],
    ['jsonb', 'jsonb'],
  ])('reads the type %s as %s', (written, name) => expect(typeName(type(written))).toBe(name));
});
