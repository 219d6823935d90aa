import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { descriptorOf } from '../engines/descriptors.js';
import { CAPTURED_FOLDER } from '../suite/cases/exclusions.js';
import { entryAt } from '../suite/files.js';
import { isInside, relativePath } from '../suite/paths.js';
import type { Orm } from './application.js';
import type { Installation, Manager } from './installation.js';
import type { Layout } from './layout.js';
import type { Step } from './runtimes.js';
import { shellWord } from './shell-word.js';

/** Paths are absolute. */
export interface Workflow {
  readonly root: string;
  readonly suite: string;
  readonly layout: Layout;
  readonly installation: Installation;
  readonly orm?: Orm;
  readonly dump?: string;
}

/** What the tests run on where the project names no version. */
const USUAL_POSTGRES = 18;
/** The package starts a server of its own on the usual port. */
const PORT = 5440;
const SERVER = {
  DATABASE_URL: `postgresql://postgres@localhost:${PORT}/app`,
  PGHOST: 'localhost',
  PGPORT: PORT,
  PGUSER: 'postgres',
  PGDATABASE: 'app',
};

const CHECKOUT = { uses: 'actions/checkout@v7' };
const PAGE = 'query-plans.html';
const PATCH = 'goldens.patch';
const AFTER_A_MERGE = "github.event_name == 'push' && github.ref_name == github.event.repository.default_branch";

/** pg_dump's `\restrict` line differs in each run. */
export const dumpCommand = (file: string): string =>
  `pg_dump --schema-only --no-owner "$DATABASE_URL" | sed '/^\\\\/d' > ${shellWord(file)}`;

/** On Node, a command starts with `run` or `exec`, which each package manager spells in its own way. */
export const commandOf = ({ runtime }: Orm, command: string, manager: Manager): string =>
  runtime.isNode
    ? command.replace(/^(?:run|exec)\b/, (verb) => (verb === 'run' ? manager.run : manager.exec))
    : (runtime.prefix ?? '') + command;

const fromRoot = (root: string, path: string): string => (isInside(root, path) ? relativePath(root, path) : '');

const script = (...lines: string[]): string => `${lines.join('\n')}\n`;

const installPostgres = (major: number): Step => ({
  name: 'Install PostgreSQL',
  run: script(
    'sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y',
    `sudo apt-get install -y postgresql-${major}`,
    `echo /usr/lib/postgresql/${major}/bin >> "$GITHUB_PATH"`,
  ),
});

const START_POSTGRES: Step = {
  name: 'Start PostgreSQL',
  run: script(
    'initdb --auth trust --username postgres --encoding UTF8 "$RUNNER_TEMP/postgres"',
    'pg_ctl start -D "$RUNNER_TEMP/postgres" -l "$RUNNER_TEMP/postgres.log" -o "-k $RUNNER_TEMP -c shared_preload_libraries=pg_stat_statements -c pg_stat_statements.max=50000"',
    'createdb',
  ),
};

function runIn({ root }: Workflow, folder: string, step: Step): Step {
  return step.run === undefined ? step : { ...step, 'working-directory': fromRoot(root, folder) || undefined };
}

/** Yarn starts a program at its package's root, so the config is named from there. */
function planlockStep(workflow: Workflow, name: string, command: string, rest: string, wanted?: string): Step {
  const { suite, installation } = workflow;
  const folder = installation.project ?? wanted ?? suite;
  const config = folder === suite ? '' : ` --config ${shellWord(relativePath(folder, suite) || '.')}`;
  return runIn(workflow, folder, { name, run: `${installation.planlock} ${command}${config} ${rest}` });
}

function captureSteps(workflow: Workflow, orm: Orm): Step[] {
  const { root, installation, dump } = workflow;
  const own = (command: string): string => commandOf(orm, command, installation.manager);
  const way = relativePath(installation.project ?? orm.folder, orm.folder);
  const test = way === '' ? own(orm.test) : `env --chdir ${shellWord(way)} ${own(orm.test)}`;
  const prepare = [
    ...orm.runtime.steps(fromRoot(root, orm.folder)),
    ...(orm.migrate ? [{ name: 'Migrate', run: own(orm.migrate) }] : []),
    ...(dump ? [{ name: 'Dump the schema', run: dumpCommand(relativePath(orm.folder, dump)) }] : []),
  ];
  return [
    START_POSTGRES,
    ...prepare.map((step) => runIn(workflow, orm.folder, step)),
    { run: "psql -c 'CREATE EXTENSION IF NOT EXISTS pg_stat_statements'" },
    planlockStep(
      workflow,
      "Capture the tests' queries",
      'capture',
      `--url "$DATABASE_URL" --prune -- ${test}`,
      orm.folder,
    ),
  ];
}

/** These run only once the check has passed, so they accept no harm. */
function refreshSteps(workflow: Workflow): Step[] {
  const { root, suite, layout, orm, dump } = workflow;
  const paths = [join(suite, 'golden'), ...(orm ? [join(suite, layout.queries, CAPTURED_FOLDER)] : []), dump ?? []];
  const changed = paths.flat().map((path) => shellWord(relativePath(root, path)));
  const steps = [
    planlockStep(workflow, 'Bring the goldens up to date', 'update', '--prune'),
    { run: script(`git add --all -- ${changed.join(' ')}`, `git diff --cached --binary > "$RUNNER_TEMP/${PATCH}"`) },
    { uses: 'actions/upload-artifact@v7', with: { name: 'goldens', path: `\${{ runner.temp }}/${PATCH}` } },
  ];
  return steps.map((step) => ({ ...step, if: AFTER_A_MERGE }));
}

/** A job of its own, so that the project's code never runs with the right to push. */
function refreshJob(suite: string): object {
  const branch = ['planlock/goldens', ...(suite.match(/\w+/g) ?? [])].join('-');
  const run = script(
    `[ -s "$RUNNER_TEMP/${PATCH}" ] || exit 0`,
    `git apply --index "$RUNNER_TEMP/${PATCH}"`,
    `git -c user.name=planlock -c user.email=planlock@example.invalid commit -m 'Bring the query plans up to date'`,
    `git push --force origin HEAD:refs/heads/${branch}`,
    `echo "[Merge the fresh goldens]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/compare/${branch}?expand=1)" >> "$GITHUB_STEP_SUMMARY"`,
  );
  const download = { uses: 'actions/download-artifact@v8', with: { name: 'goldens', path: '${{ runner.temp }}' } };
  return {
    needs: 'planlock',
    if: AFTER_A_MERGE,
    'runs-on': 'ubuntu-latest',
    permissions: { contents: 'write' },
    steps: [CHECKOUT, download, { name: 'Offer the fresh goldens on a branch', run }],
  };
}

export function workflowText(workflow: Workflow): string {
  const { root, layout, installation, orm } = workflow;
  const suite = fromRoot(root, workflow.suite);
  const server = layout.version ?? (orm && USUAL_POSTGRES);
  const reports = `--also markdown="$GITHUB_STEP_SUMMARY" --also html="$RUNNER_TEMP/${PAGE}"`;
  const steps = [
    CHECKOUT,
    { uses: 'actions/setup-node@v7', with: { 'node-version': 24 } },
    ...(descriptorOf(layout.engine).starter?.workflowSteps ?? []),
    ...(server === undefined ? [] : [installPostgres(server)]),
    runIn(workflow, installation.folder, { run: installation.install }),
    ...(orm ? captureSteps(workflow, orm) : []),
    planlockStep(workflow, 'Check the plans', 'check', `--format github ${reports}`),
    {
      uses: 'actions/upload-artifact@v7',
      if: '${{ !cancelled() }}',
      with: { name: 'query-plans', path: `\${{ runner.temp }}/${PAGE}` },
    },
    ...(layout.isApplication ? refreshSteps(workflow) : []),
  ];
  const text = {
    name: suite === '' ? 'Query plans' : `Query plans (${suite})`,
    on: ['push', 'pull_request'],
    permissions: { contents: 'read' },
    // Named, it fails a pipe whose first command fails.
    defaults: { run: { shell: 'bash' } },
    jobs: {
      planlock: { 'runs-on': 'ubuntu-latest', env: orm && { ...SERVER, ...orm.env }, steps },
      refresh: layout.isApplication ? refreshJob(suite) : undefined,
    },
  };
  return stringify(text, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** GitHub looks only at the repository's root. A second suite gets a workflow of its own. */
export function workflowPath(root: string, suite: string): string {
  const usual = join(root, '.github/workflows/planlock.yml');
  const name = fromRoot(root, suite).replace(/[^\p{L}\d]+/gu, '-');
  return name !== '' && entryAt(usual) ? join(dirname(usual), `planlock-${name}.yml`) : usual;
}
