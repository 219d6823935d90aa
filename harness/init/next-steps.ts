import { descriptorOf } from '../engines/descriptors.js';
import { entryAt } from '../suite/files.js';
import { relativePath } from '../suite/paths.js';
import { commandOf, dumpCommand, type Workflow } from './workflow.js';

/** The commands that take a new suite to its first check. They run in the suite's folder. */
export function nextSteps({ suite, layout, installation, orm, dump }: Workflow, captures: boolean): string[] {
  const { manager } = installation;
  const typed = (command: string): string => command.replace(/^npx --yes (?:corepack )?| --no-install/, '');
  const planlock = typed(`${manager.exec} planlock`);
  const test = orm?.folder === suite ? typed(commandOf(orm, orm.test, manager)) : 'YOUR TEST COMMAND';
  const packages = descriptorOf(layout.engine).starter?.packages ?? [];
  const canMakeData = descriptorOf(layout.engine).ownOptimizer && layout.data === undefined && layout.schema.length > 0;
  return [
    packages.length > 0 && `${manager.add} ${packages.join(' ')}`,
    dump !== undefined && !entryAt(dump) && `${dumpCommand(relativePath(suite, dump))}   # of a migrated database`,
    captures && `${planlock} capture --url "$DATABASE_URL" -- ${test}   # save the queries that it sends`,
    `${planlock} update   # write the goldens, then commit them`,
    `${planlock} check    # the gate`,
    canMakeData && `${planlock} data     # optional: make data, so that evaluations are counted too`,
  ].filter((step) => typeof step === 'string');
}
