// tsx scripts/export-suite.ts CONFIG substrait|yaml FOLDER
// Writes a suite whose cases are the optimized plans of another's, to show that they read back.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openBuiltin } from '../harness/engines/builtin/builtin-engine.js';
import { loadConfig } from '../harness/suite/load-config.js';
import { loadCorpus } from '../harness/suite/load-corpus.js';

const [file, format, folder] = process.argv.slice(2);
if (folder === undefined || (format !== 'substrait' && format !== 'yaml')) {
  throw new Error('usage: export-suite.ts CONFIG substrait|yaml FOLDER');
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const config = await loadConfig(file, { cwd: process.cwd(), env: process.env });
const engine = await openBuiltin(config);
const rules = new Set(engine.rules.map(({ name }) => name));
for (const testCase of (await loadCorpus(config)).cases) {
  const text = await (await engine.plan(testCase, rules)).serialize?.(format);
  write(join(folder, 'queries', `${testCase.id}.${format === 'yaml' ? 'yaml' : 'json'}`), text ?? '');
}
const { dialect, schema, data, validation } = config;
write(join(folder, 'planlock.yaml'), JSON.stringify({ dialect, schema, data, validation }));
