import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CsvGrid, quotedText } from './csv-grid.js';

test('it cuts fields where csv-parse does', () => {
  const content = fc.string({ unit: fc.constantFrom(...'aé", ;\n') });
  const field = fc
    .tuple(content, fc.boolean())
    .map(([text, quoted]) => (quoted || /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text));
  const file = fc
    .array(fc.array(field, { minLength: 2 }), { minLength: 1 })
    .map((rows) => rows.map((row) => row.join()).join('\n'));
  const property = fc.property(file, (text) => {
    const grid = new CsvGrid({ path: '', text }, ',');
    const rows = Array.from({ length: grid.recordCount }, (_, record) =>
      grid.rawFields(record).map((raw) => quotedText(raw) ?? raw),
    );
    expect(rows).toEqual(parse(text, { relax_column_count: true }));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
