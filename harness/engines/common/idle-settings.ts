import { InputError } from '../../../src/base/errors.js';
import type { DocumentPath } from '../../../src/base/source.js';
import type { Config } from '../../suite/config.js';

/** A setting with no effect would let a change to what it names pass unchecked. `why` ends with what to choose. */
export function refuseStated(config: Config, path: DocumentPath, why: string): void {
  if (config.states(path)) throw new InputError(`"${path.at(-1)}" ${why}`, config.spanAt(path));
}

/** For an engine that plans on the user's own database. A `schema.sql` that only lies beside the config gets a note. */
export function refuseSchemaAndData(config: Config, why: string): string[] {
  if (config.schema.length > 0) refuseStated(config, ['schema'], why);
  if (config.data !== undefined) refuseStated(config, ['data'], why);
  return config.schema.length > 0 || config.data !== undefined
    ? ['The database is planned as it is, so a change to the schema or data files moves no plan.']
    : [];
}

export function refuseCounts(config: Config, counts: boolean | undefined, obstacle: string | undefined): void {
  if (counts && obstacle)
    refuseStated(
      config,
      ['engine', 'counts'],
      `cannot be had, since ${obstacle}. Remove it, or give the suite rows to run on.`,
    );
}
