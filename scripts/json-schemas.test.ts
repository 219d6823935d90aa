import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonSchemas } from './json-schemas.js';

test.each(Object.entries(jsonSchemas()))(
  'schemas/%s is current (npx tsx scripts/write-json-schemas.ts)',
  (name, schema) => {
    expect(JSON.parse(readFileSync(new URL(`../schemas/${name}`, import.meta.url), 'utf8'))).toEqual(schema);
  },
);
