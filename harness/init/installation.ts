import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import { entryAt } from '../suite/files.js';
import { displayPath, isInside } from '../suite/paths.js';
import { foldersUp, nearestWith } from './repository.js';
import { skim, skimJson } from './skim.js';

/** How CI gets planlock. */
export interface Installation {
  /** Where `command` runs. */
  readonly folder: string;
  readonly command: string;
  /** What would stop it from working. */
  readonly warnings: readonly string[];
}

const NPM = { lock: 'package-lock.json', command: 'npm ci' };
const MANAGERS = [
  { lock: 'pnpm-lock.yaml', command: 'npx --yes corepack pnpm install --frozen-lockfile' },
  { lock: 'yarn.lock', command: 'npx --yes corepack yarn install --frozen-lockfile' },
  { lock: 'bun.lock', command: 'npx --yes bun install --frozen-lockfile' },
  NPM,
];

const FROM_GIT = /^(?:git[+:@]|(?:github|gitlab|bitbucket|gist):|[\w-]+\/[\w.-]+(?:#|$))|\.git(?:#|$)/;
const FROM_DISK = /^(?:file:|link:|(?=[./~]))/;

const dependencies = v.optional(v.object({ planlock: v.optional(v.string()) }), {});
const manifest = v.object({ dependencies, devDependencies: dependencies, optionalDependencies: dependencies });

function specifierIn(folder: string): string | undefined {
  return Object.values(skimJson(manifest, join(folder, 'package.json')) ?? {}).find(({ planlock }) => planlock)
    ?.planlock;
}

/** False for a file that git already tracks. Undefined where git cannot say. */
export function isIgnored(path: string, root: string): boolean | undefined {
  const { status } = spawnSync('git', ['check-ignore', '--quiet', '--', path], { cwd: root });
  return status === 0 || status === 1 ? status === 0 : undefined;
}

function sourceWarnings(specifier: string, project: string, root: string, cwd: string): string[] {
  if (FROM_DISK.test(specifier)) {
    const path = resolve(project, specifier.replace(FROM_DISK, ''));
    const shown = displayPath(path, cwd);
    if (!isInside(root, path)) {
      return [
        `CI cannot install planlock from ${shown}, outside the repository. Move its tarball in, and install that.`,
      ];
    }
    return isIgnored(path, root) ? [`git ignores ${shown}, which CI must install. Run: git add --force ${shown}`] : [];
  }
  const kind = FROM_GIT.test(specifier) ? 'git' : /^https?:/.test(specifier) ? 'remote' : undefined;
  if (!kind || new RegExp(`^allow-${kind}\\s*=\\s*"?(?:all|root)`, 'm').test(skim(join(project, '.npmrc')))) return [];
  return [`npm 12 refuses to install planlock from a URL. Commit the tarball that "npm pack" makes, and install that.`];
}

export function installationFor(dir: string, cwd: string): Installation {
  const root = nearestWith('.git', dir) ?? nearestWith('package.json', dir) ?? dir;
  const folders = foldersUp(dir, root);
  const project = folders.find((folder) => specifierIn(folder) !== undefined);
  const locks = foldersUp(project ?? dir, root).flatMap((folder) =>
    MANAGERS.filter(({ lock }) => entryAt(join(folder, lock))).map((manager) => ({ ...manager, folder })),
  );
  const locked = locks.find(({ folder, lock }) => skim(join(folder, lock)).includes('planlock')) ?? locks[0];
  const { folder, lock, command } = locked ?? { ...NPM, folder: project ?? root };
  if (project === undefined) {
    const warning = `The workflow runs "${command}": add planlock to the devDependencies of a package.json.`;
    return { folder, command, warnings: [warning] };
  }
  const shownLock = displayPath(join(folder, lock), cwd);
  const warnings = [
    ...sourceWarnings(specifierIn(project) ?? '', project, root, cwd),
    !locked && `CI installs from ${shownLock}, which is missing. Run "npm install", and commit it.`,
    locked &&
      isIgnored(join(folder, lock), root) &&
      `git ignores ${shownLock}, which CI needs. Run: git add --force ${shownLock}`,
    isIgnored(join(project, 'node_modules/planlock'), root) === false && 'Add node_modules to .gitignore.',
  ];
  return { folder, command, warnings: warnings.filter((warning) => typeof warning === 'string') };
}
