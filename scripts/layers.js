// An ESLint rule that keeps imports running one way. docs/architecture.md gives the reasons.
import { dirname, join, relative, sep } from 'node:path';

const ROOT = join(import.meta.dirname, '..');

/** From the lowest layer up. A folder may import only from itself and from the layers before its own. */
const LAYERS = [
  'src/base',
  'src/plan',
  'src/catalog',
  'src/explain src/evaluate',
  'src/sql src/integrity',
  'src/builder src/optimizer',
  'src/substrait',
  'src/rules',
  'harness/model',
  'harness/suite harness/analysis',
  'harness/engines harness/golden harness/policy',
  'harness/drift harness/findings',
  'harness/session',
  'harness/advice',
  'harness/gate harness/verify harness/impact harness/datagen harness/init harness/capture',
  'harness/fuzz harness/diff',
  'harness/report',
  'harness/cli harness/vitest harness/index.ts',
].map((layer) => layer.split(' '));

/** These work for any engine, so they take nothing from the optimizer but src/base. */
const NEUTRAL = /^harness\/(analysis|findings|advice|golden|policy|drift|session|gate|impact|report)$/;

/** What lies in one engine's folder, and those who may know it. The others go by its descriptor. */
const ONE_ENGINE = /^harness\/engines\/(?!common\/)[^/]+\//;
const KNOWS_ENGINES =
  /^harness\/(engines\/|fuzz\/|diff\/formats\/|datagen\/|capture\/|vitest\/rule-|verify\/(postgres-oracle|unloaded-objects)|cli\/commands\/(statistics|capture)|index)/;

/** These rules show that the public names are enough for a real one, so they import no others. */
const PUBLIC_RULES = /^src\/rules\/(merge-(filters|projects|unions)|prune-columns|simplify-conditionals)\.ts$/;

const fromRoot = (path) => relative(ROOT, path).split(sep).join('/');
const folderOf = (file) => file.split('/').slice(0, 2).join('/').replace(/\.js$/, '.ts');
const depthOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function objectionTo(file, specifier) {
  if (PUBLIC_RULES.test(file) && specifier !== './api.js')
    return 'This rule may import only the public names in ./api.js.';
  const own = folderOf(file);
  if (/^node:(?!vm$|crypto$)/.test(specifier) && own.startsWith('src/')) return 'src/ has no file or process access.';
  const target = fromRoot(join(ROOT, dirname(file), specifier));
  const other = folderOf(target);
  if (!specifier.startsWith('.') || other === own || target === 'package.json') return undefined;
  const unplaced = [own, other].find((folder) => depthOf(folder) < 0);
  if (unplaced) return `${unplaced} is in no layer of scripts/layers.js.`;
  if (depthOf(other) >= depthOf(own)) return `${other} is not in a layer below ${own}.`;
  if (NEUTRAL.test(own) && /^src\/(?!base)/.test(other)) return `${own} may take only src/base from the optimizer.`;
  if (ONE_ENGINE.test(target) && !KNOWS_ENGINES.test(file)) return `${own} may know an engine only by its descriptor.`;
  return undefined;
}

export const layers = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const check = (node) => {
      const specifier = (node.source ?? node.argument?.literal)?.value;
      const message = typeof specifier === 'string' && objectionTo(fromRoot(context.filename), specifier);
      if (message) context.report({ node, message });
    };
    return { 'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType': check };
  },
};
