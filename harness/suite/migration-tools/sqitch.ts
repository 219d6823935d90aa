import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../../src/base/errors.js';
import { entryAt } from '../files.js';
import { displayPath, isInside } from '../paths.js';
import { readSource } from '../read-source.js';
import type { MigrationTool } from './migration-tool.js';
import { toolSettingsIn } from './tool-settings.js';

interface Project {
  readonly config: string;
  readonly plan: string;
  readonly deploy: string;
  readonly reworked: string;
  readonly extension: string;
  readonly engine?: string;
}

/** A change, or with `@` a tag. Pragmas start with `%`, and comments with `#`. */
const PLAN_LINE = /^[ \t]*(?:\+[ \t]*)?([^\s%#][^\s#[]*)/gm;
const LEVELS_ABOVE = 3;

/** The project whose `sqitch.conf`, if it has one, is in this folder. */
export function sqitchProjectIn(folder: string, cwd: string): Project | undefined {
  const config = join(folder, 'sqitch.conf');
  const settings = toolSettingsIn(config, cwd);
  const engine = settings.get('core.engine');
  const stated = (key: string): string | undefined =>
    settings.get(`engine.${engine}.${key}`) ?? settings.get(`core.${key}`);
  const pathOf = (key: string, usual: string): string => resolve(folder, stated(key) ?? usual);
  const top = pathOf('top_dir', '.');
  const plan = pathOf('plan_file', join(top, 'sqitch.plan'));
  const deploy = pathOf('deploy_dir', join(top, 'deploy'));
  const reworked = pathOf('reworked_deploy_dir', stated('reworked_dir')?.concat('/deploy') ?? deploy);
  return entryAt(plan) && { config, plan, deploy, reworked, extension: stated('extension') ?? 'sql', engine };
}

/** The outermost comes first, since its `sqitch.conf` may speak of a plan further in. */
function projectsAround(folder: string, cwd: string, levels = LEVELS_ABOVE): Project[] {
  const own = sqitchProjectIn(folder, cwd);
  return [...(levels > 0 ? projectsAround(dirname(folder), cwd, levels - 1) : []), ...(own ? [own] : [])];
}

/** The deploy scripts, in the plan's order. A change that is reworked later has its first script under a tag's name. */
export const sqitch: MigrationTool = ({ path, files, cwd }) => {
  const project = projectsAround(path, cwd).find(({ deploy }) => deploy === path || isInside(path, deploy));
  if (!project) return undefined;
  const { deploy, reworked, extension } = project;
  const source = readSource(project.plan, { cwd });
  const lines = [...source.text.matchAll(PLAN_LINE)].map(({ 1: name = '', index }) => ({ name, offset: index }));
  const names = lines.map(({ name }) => name);
  const scripts = lines.flatMap(({ name, offset }, place) => {
    if (name.startsWith('@')) return [];
    const again = names.indexOf(name, place + 1);
    const tags = names.slice(place, Math.max(place, again)).filter((other) => other.startsWith('@'));
    const stems = tags.length > 0 ? tags.map((tag) => join(reworked, name + tag)) : [join(deploy, name)];
    const script = stems.map((stem) => `${stem}.${extension}`).find((file) => entryAt(file));
    if (script) return [script];
    throw new InputError(`${displayPath(`${stems[0]}.${extension}`, cwd)} does not exist`, { source, offset });
  });
  const strays = files.filter((file) => isInside(deploy, file) && !scripts.includes(file));
  const toolFiles = [project.config, project.plan].filter(entryAt);
  return { files: scripts, toolFiles, strays: { files: strays, why: `Sqitch deploys only what ${source.path} lists` } };
};
