import { builtinFunctions } from '../../../src/catalog/builtins.js';
import { builtinChecks } from '../../../src/integrity/validator.js';
import type { Batch } from '../../../src/optimizer/rule.js';
import { loadParser } from '../../../src/sql/parser.js';
import { loadCatalog } from '../../../src/sql/schema/load-catalog.js';
import { builtinSubject } from '../builtin-subject.js';
import { Fuzzer } from '../fuzz.js';

export const SHOP_SCHEMA = `
  create table customers (id integer primary key, region integer, name text, joined date, vip boolean);
  create table orders (id integer primary key, customer integer references customers, quantity integer, price decimal(9, 2));
  create table visits (customer integer not null, page integer, seconds bigint, code char(3));
  create function score(x bigint) returns bigint language sql immutable return x * 2;
`;

/** Fuzzes these batches over a small shop's schema. */
export async function fuzzerOf(batches: readonly Batch[], seed: number, count: number): Promise<Fuzzer> {
  const functions = builtinFunctions();
  const catalog = await loadCatalog([{ path: 'schema.sql', text: SHOP_SCHEMA }], { dialect: 'postgres', functions });
  const toolkit = { batches, functions, checks: builtinChecks({ nullability: false }) };
  const rules = [...new Set(batches.flatMap((batch) => batch.rules.map(({ name }) => name)))];
  return new Fuzzer(builtinSubject({ toolkit, catalog, parser: await loadParser('postgres') }), {
    seed,
    count,
    rules,
    required: new Set(),
    kept: [],
    underReview: [],
  });
}
