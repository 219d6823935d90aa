import { stringify } from 'yaml';
import type { Dialect } from '../../src/catalog/catalog.js';
import { descriptorOf } from '../engines/descriptors.js';
import type { EngineSettings } from '../suite/engine-settings.js';

/** Paths are relative to the config. */
export interface Layout {
  readonly engine: EngineSettings['name'];
  readonly dialect: Dialect;
  readonly schema: readonly string[];
  readonly queries: string;
  readonly include?: readonly string[];
  readonly data?: string;
}

export function configText({ engine, dialect, schema, data, queries, include }: Layout): string {
  const config = {
    engine,
    dialect,
    schema: schema.length > 1 ? schema : schema[0],
    data,
    queries,
    include,
    golden: 'golden',
  };
  return `# Paths are relative to this file.\n${stringify(config)}`;
}

/** Folders are given from the root of the repository. */
interface Workflow {
  readonly engine: Layout['engine'];
  readonly suite: string;
  readonly install: { readonly folder: string; readonly command: string };
}

const PAGE = 'query-plans.html';
const CHECK = `npx --no-install planlock check --format github --also markdown="$GITHUB_STEP_SUMMARY" --also html="$RUNNER_TEMP/${PAGE}"`;

export function workflowText({ engine, suite, install }: Workflow): string {
  const runIn = (folder: string, run: string): object => ({ run, 'working-directory': folder || undefined });
  const steps = [
    { uses: 'actions/checkout@v4' },
    { uses: 'actions/setup-node@v4', with: { 'node-version': 22 } },
    ...(descriptorOf(engine).starter?.workflowSteps ?? []),
    runIn(install.folder, install.command),
    runIn(suite, CHECK),
    {
      uses: 'actions/upload-artifact@v4',
      if: '${{ !cancelled() }}',
      with: { name: 'query-plans', path: `\${{ runner.temp }}/${PAGE}` },
    },
  ];
  const workflow = {
    name: suite === '' ? 'Query plans' : `Query plans (${suite})`,
    on: ['push', 'pull_request'],
    permissions: { contents: 'read' },
    jobs: { planlock: { 'runs-on': 'ubuntu-latest', steps } },
  };
  return stringify(workflow, { lineWidth: 0 });
}
