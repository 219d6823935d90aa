import { join } from 'node:path';
import { entryAt } from '../suite/files.js';
import type { Orm } from './application.js';

/** A step of a GitHub workflow. A `run` is in the application's folder. */
export interface Step {
  readonly name?: string;
  readonly if?: string;
  readonly uses?: string;
  readonly with?: Readonly<Record<string, string | number | boolean>>;
  readonly run?: string;
  readonly 'working-directory'?: string;
}

/** What a workflow needs to run an application's own commands. Node's are installed along with planlock. */
export interface Runtime {
  readonly isNode?: boolean;
  /** Takes the application's folder, from the root of the repository. */
  steps(folder: string): readonly Step[];
  /** What a command starts with, to run among the application's packages. */
  readonly prefix?: string;
}

const has = (folder: string, name: string): boolean => entryAt(join(folder, name)) !== undefined;

export const NODE: Runtime = { isNode: true, steps: () => [] };

export const RUBY: Runtime = {
  steps: (folder) => [
    { uses: 'ruby/setup-ruby@v1', with: { 'bundler-cache': true, 'working-directory': folder || '.' } },
  ],
};

const PYTHON_INSTALLERS = [
  { file: 'uv.lock', run: 'pipx install uv && uv sync --locked', prefix: 'uv run ' },
  { file: 'poetry.lock', run: 'pipx install poetry && poetry install', prefix: 'poetry run ' },
  { file: 'requirements.txt', run: 'pip install -r requirements.txt' },
  { file: 'pyproject.toml', run: 'pip install .' },
];

/** Its list of packages may lie a folder or two above the application. */
export function pythonIn(folder: string): Runtime {
  const found = ['.', '..', '../..'].flatMap((up) =>
    PYTHON_INSTALLERS.filter(({ file }) => has(join(folder, up), file)).map((installer) => ({ ...installer, up })),
  );
  const { run, up, prefix } = found[0] ?? { run: 'pip install -r requirements.txt', up: '.', prefix: '' };
  const setUp = { uses: 'actions/setup-python@v6', with: { 'python-version': '3.13' } };
  return { steps: () => [setUp, { run: up === '.' ? run : `cd ${up} && ${run}` }], prefix };
}

const JAVA: Runtime = {
  steps: () => [{ uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': 21 } }],
};
const GO: Runtime = {
  steps: (folder) => [{ uses: 'actions/setup-go@v6', with: { 'go-version-file': join(folder, 'go.mod') } }],
};

const TESTS: readonly (readonly [file: string, runtime: Runtime, test: string])[] = [
  ['gradlew', JAVA, './gradlew test'],
  ['pom.xml', JAVA, 'mvn --batch-mode test'],
  ['go.mod', GO, 'go test -count=1 ./...'],
];

/** For a project with migrations in SQL and no query in a file, whose ORM is not known. */
export function testsIn(folders: readonly string[]): Orm | undefined {
  return folders.flatMap((folder) =>
    TESTS.filter(([file]) => has(folder, file)).map(([, runtime, test]) => ({ folder, runtime, test })),
  )[0];
}
