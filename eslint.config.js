import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A folder of src/ may import only from the layers before its own. */
const LAYERS = [
  ['plan'],
  ['catalog'],
  ['explain', 'evaluate'],
  ['sql', 'integrity'],
  ['builder', 'optimizer'],
  ['substrait'],
  ['rules'],
];
const TESTS = ['**/*.test.ts', '**/testing/**'];

const forbid = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const folders = (names) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message: 'Imports run one way.' });
const PURE = { regex: '^node:', message: 'src/ is a pure library, with no file or process access.' };

const layering = LAYERS.flatMap((layer, depth) =>
  layer.map((folder) => {
    const notBelow = LAYERS.slice(depth)
      .flat()
      .filter((other) => other !== folder);
    return {
      files: [`src/${folder}/**`],
      ignores: TESTS,
      rules: forbid(folders([...notBelow, 'harness', 'scripts']), PURE),
    };
  }),
);

export default defineConfig(
  { ignores: ['dist/', '**/fixtures/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['{src,harness,scripts}/**/*.ts'],
    ignores: TESTS,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      eqeqeq: 'error',
    },
  },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layering,
  { files: ['harness/**'], ignores: TESTS, rules: forbid(folders(['scripts'])) },
);
