import { expect, it } from 'vitest';
import { standInSettings } from './policy-settings.js';

const ONE = '00000000000000000000000000000001';

it.each([
  ["(tenant = (current_setting('app.a'::text))::integer)", ONE],
  ["(tenant = (NULLIF(current_setting('app.a'::text, true), ''::text))::uuid)", ONE],
  ["(name = current_setting('app.a'::text, true))", ONE],
  ["(id = ANY ((current_setting('app.a'::text))::bigint[]))", `{${ONE}}`],
  ["return current_setting('app.a', true) :: BOOLEAN", 'false'],
  ["select current_setting('app.a')::jsonb; select current_setting('app.a')", `{"sub":"${ONE}"}`],
  ["claims jsonb := current_setting('app.a', true)", undefined],
  ["coalesce(nullif(current_setting('app.a', true), ''), '{}')::jsonb", undefined],
  ["current_setting('app.a')::mood", undefined],
])('gives the setting in %s the value %s', (sql, value) => {
  expect(standInSettings(sql)['app.a']).toBe(value);
});

it("leaves PostgreSQL's own settings alone", () => {
  expect(standInSettings("current_setting('role') = 'x'")).toEqual({});
});
