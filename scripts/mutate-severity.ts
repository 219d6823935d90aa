// Silences each rule of the severity in turn, and fails if the pairs in severity-cases.yaml do not notice.
// Usage: tsx scripts/mutate-severity.ts
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import ts from 'typescript';
import type * as Cases from '../harness/drift/testing/severity-cases.js';

const root = resolve(import.meta.dirname, '..');
const drift = join(root, 'harness/drift');

/** A rule is a function that gives losses or evidence. This is what each gives when it has nothing to say. */
const SILENCE: Readonly<Record<string, string>> = {
  'Loss[]': '[]',
  'Loss | undefined': 'undefined',
  'Evidence[]': '[]',
  'Evidence | undefined': 'undefined',
};

const names: string[] = [];
const isSilenced = (name: string): string => `globalThis.silenced === ${names.push(name) - 1}`;

/** One bundle holds every mutant, each behind a test of a global. */
function withSwitches(file: string): string {
  const text = readFileSync(file, 'utf8');
  const edits = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true).statements.flatMap((statement) => {
    if (!ts.isFunctionDeclaration(statement) || !statement.body) return [];
    const silence = SILENCE[statement.type?.getText() ?? ''];
    const name = statement.name?.text ?? '';
    return silence ? { at: statement.body.getStart() + 1, text: `if (${isSilenced(name)}) return ${silence};` } : [];
  });
  return edits
    .reduceRight((done, { at, text }) => done.slice(0, at) + text + done.slice(at), text)
    .replace(/const SIGNS:.*?= (\[.*?\n\]);/s, (_, list: string) => {
      const switched = list.replace(
        /'([^']+)'/g,
        (sign, name: string) => `${isSilenced(`the sign "${name}"`)} ? '' : ${sign}`,
      );
      return `const signsNow = () => ${switched};`;
    })
    .replace(/\bSIGNS\b/g, 'signsNow()');
}

const files = ['evidence.ts', 'severity.ts', ...readdirSync(join(drift, 'growth')).map((name) => `growth/${name}`)];
const mutated = new Map(files.map((name) => [join(drift, name), withSwitches(join(drift, name))]));
const { output } = await build({
  input: join(drift, 'testing/severity-cases.ts'),
  platform: 'node',
  external: [/^[^./]/],
  write: false,
  plugins: [{ name: 'mutants', load: (id) => mutated.get(id) }],
});
const folder = mkdtempSync(join(root, 'node_modules/.mutants-'));
try {
  writeFileSync(join(folder, 'all.mjs'), output[0].code);
  const { misjudged, severityCasesIn } = (await import(pathToFileURL(join(folder, 'all.mjs')).href)) as typeof Cases;
  const pairs = severityCasesIn(join(drift, 'testing/severity-cases.yaml'));
  const failures = async (silenced?: number): Promise<number> => {
    Object.assign(globalThis, { silenced });
    return (await Promise.all(pairs.map(([, pair]) => misjudged(pair)))).filter(Boolean).length;
  };
  if ((await failures()) > 0) throw new Error('Some pairs are misjudged with every rule on.');
  const survivors: string[] = [];
  for (const [index, name] of names.entries()) if ((await failures(index)) === 0) survivors.push(name);
  for (const name of survivors) console.log(`No pair needs ${name}.`);
  console.log(`${names.length - survivors.length} of ${names.length} rules are each needed by a pair.`);
  process.exitCode = survivors.length > 0 ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true });
}
