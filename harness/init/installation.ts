import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import manifest from '../../package.json' with { type: 'json' };
import { entriesOf, entryAt } from '../suite/files.js';
import { displayPath, isInside, relativePath } from '../suite/paths.js';
import { foldersUp, nearestWith } from './repository.js';
import { shellWord } from './shell-word.js';
import { skim, skimJson } from './skim.js';

export interface Manager {
  readonly lock: string;
  readonly install: string;
  /** What starts an installed package's program, and what starts a script of package.json. */
  readonly exec: string;
  readonly run: string;
  /** What the user types to add a package. */
  readonly add: string;
}

/** How CI gets planlock. */
export interface Installation {
  readonly manager: Manager;
  /** Where `install` runs. */
  readonly folder: string;
  /** Where `planlock` runs. Absent if it runs anywhere. */
  readonly project?: string;
  readonly install: string;
  readonly planlock: string;
  /** What would stop it from working. */
  readonly warnings: readonly string[];
}

/** Corepack gives the version that package.json names, and Node no longer comes with it. */
const [PNPM, YARN, BUN] = ['npx --yes corepack pnpm', 'npx --yes corepack yarn', 'npx --yes bun'];
const NPM = {
  lock: 'package-lock.json',
  install: 'npm ci',
  exec: 'npx --no-install',
  run: 'npm run',
  add: 'npm install --save-dev',
};
const MANAGERS: readonly Manager[] = [
  {
    lock: 'pnpm-lock.yaml',
    install: `${PNPM} install --frozen-lockfile`,
    exec: `${PNPM} exec`,
    run: `${PNPM} run`,
    add: 'pnpm add --save-dev',
  },
  // Yarn 2 and later make no node_modules, so only Yarn can start a program.
  {
    lock: 'yarn.lock',
    install: `${YARN} install --frozen-lockfile`,
    exec: `${YARN} run`,
    run: `${YARN} run`,
    add: 'yarn add --dev',
  },
  {
    lock: 'bun.lock',
    install: `${BUN} install --frozen-lockfile`,
    exec: `${BUN} run`,
    run: `${BUN} run`,
    add: 'bun add --dev',
  },
  NPM,
];

const FROM_GIT = /^(?:git[+:@]|(?:github|gitlab|bitbucket|gist):|[\w-]+\/[\w.-]+(?:#|$))|\.git(?:#|$)/;
const FROM_DISK = /^(?:file:|link:|(?=[./~]))/;
const TARBALL = /^planlock-\d.*\.tgz$/;
const TARBALL_FOLDERS = ['', '.github', 'tools', '.tools', 'vendor'];

const dependencies = v.optional(v.object({ planlock: v.optional(v.string()) }), {});
const packageJson = v.object({ dependencies, devDependencies: dependencies, optionalDependencies: dependencies });

function specifierIn(folder: string): string | undefined {
  return Object.values(skimJson(packageJson, join(folder, 'package.json')) ?? {}).find(({ planlock }) => planlock)
    ?.planlock;
}

/** False for a file that git already tracks. Undefined where git cannot say. */
export function isIgnored(path: string, root: string): boolean | undefined {
  const { status } = spawnSync('git', ['check-ignore', '--quiet', '--', path], { cwd: root });
  return status === 0 || status === 1 ? status === 0 : undefined;
}

function tarballWarnings(path: string, root: string, cwd: string): string[] {
  const shown = displayPath(path, cwd);
  if (!isInside(root, path))
    return [`CI cannot install planlock from ${shown}, outside the repository. Move its tarball in, and install that.`];
  return isIgnored(path, root) ? [`git ignores ${shown}, which CI must install. Run: git add --force ${shown}`] : [];
}

function sourceWarnings(specifier: string, project: string, root: string, cwd: string): string[] {
  if (FROM_DISK.test(specifier)) return tarballWarnings(resolve(project, specifier.replace(FROM_DISK, '')), root, cwd);
  const kind = FROM_GIT.test(specifier) ? 'git' : /^https?:/.test(specifier) ? 'remote' : undefined;
  if (!kind || new RegExp(`^allow-${kind}\\s*=\\s*"?(?:all|root)`, 'm').test(skim(join(project, '.npmrc')))) return [];
  return [`npm 12 refuses to install planlock from a URL. Commit the tarball that "npm pack" makes, and install that.`];
}

function tarballIn(folders: readonly string[]): string | undefined {
  const places = folders.flatMap((folder) => TARBALL_FOLDERS.map((name) => join(folder, name)));
  return places
    .flatMap((place) => (entryAt(place) === 'folder' ? entriesOf(place).map(({ name }) => ({ place, name })) : []))
    .filter(({ name }) => TARBALL.test(name))
    .map(({ place, name }) => join(place, name))[0];
}

/** For a repository that is no Node project: the tarball is installed outside it. */
function standalone(found: string | undefined, packages: readonly string[], root: string, cwd: string): Installation {
  const tarball = found ?? join(root, `planlock-${manifest.version}.tgz`);
  const missing = `CI installs planlock from ${displayPath(tarball, cwd)}. Copy its tarball there, and commit it.`;
  const wanted = [shellWord(`./${relativePath(root, tarball)}`), ...packages].join(' ');
  return {
    manager: { ...NPM, add: 'npm install --global' },
    folder: root,
    install: `npm install --prefix "$RUNNER_TEMP/planlock" ${wanted}`,
    planlock: '"$RUNNER_TEMP/planlock/node_modules/.bin/planlock"',
    warnings: found ? tarballWarnings(found, root, cwd) : [missing],
  };
}

/** `packages` are what the engine needs beside planlock. `nodeFolder` is that of an application that runs on Node. */
export function installationFor(
  dir: string,
  cwd: string,
  packages: readonly string[],
  nodeFolder?: string,
): Installation {
  const root = nearestWith('.git', dir) ?? nearestWith('package.json', dir) ?? dir;
  const folders = [...foldersUp(dir, root), ...(nodeFolder ? foldersUp(nodeFolder, root) : [])];
  const listing = folders.find((folder) => specifierIn(folder) !== undefined);
  const tarball = listing || nodeFolder ? undefined : tarballIn(folders);
  const project = listing ?? nodeFolder ?? folders.find((folder) => entryAt(join(folder, 'package.json')));
  if (tarball !== undefined || project === undefined) return standalone(tarball, packages, root, cwd);
  const locks = foldersUp(project, root).flatMap((folder) =>
    MANAGERS.filter(({ lock }) => entryAt(join(folder, lock))).map((manager) => ({ manager, folder })),
  );
  const locked = locks.find(({ folder, manager }) => skim(join(folder, manager.lock)).includes('planlock')) ?? locks[0];
  const { folder, manager } = locked ?? { manager: NPM, folder: project };
  const lock = join(folder, manager.lock);
  const isModernYarn = /^__metadata:/m.test(skim(lock));
  const install = isModernYarn ? manager.install.replace('--frozen-lockfile', '--immutable') : manager.install;
  const installation = { manager, folder, project, install, planlock: `${manager.exec} planlock` };
  if (listing === undefined) {
    const warning = `The workflow runs "${install}": add planlock to the devDependencies of a package.json.`;
    return { ...installation, warnings: [warning] };
  }
  const shownLock = displayPath(lock, cwd);
  const warnings = [
    ...sourceWarnings(specifierIn(project) ?? '', project, root, cwd),
    !locked && `CI installs from ${shownLock}, which is missing. Run "npm install", and commit it.`,
    locked && isIgnored(lock, root) && `git ignores ${shownLock}, which CI needs. Run: git add --force ${shownLock}`,
    !isModernYarn &&
      isIgnored(join(project, 'node_modules/planlock'), root) === false &&
      'Add node_modules to .gitignore.',
  ];
  return { ...installation, warnings: warnings.filter((warning) => typeof warning === 'string') };
}
