import { OLDEST_POSTGRES } from '../../suite/engine-settings.js';
import { findBinaries } from '../postgres/cluster/binaries.js';
import { PGLITE_MAJOR } from '../postgres/embedded.js';

const majors = Array.from({ length: PGLITE_MAJOR - OLDEST_POSTGRES }, (_, index) => OLDEST_POSTGRES + index);
const found = await Promise.all(majors.map(findBinaries));

/** The major versions of PostgreSQL whose programs this machine has, the oldest first. */
export const INSTALLED = found.flatMap((binaries) => (typeof binaries === 'string' ? [] : [binaries]));
if (INSTALLED.length === 0) console.warn('Skipping the tests on a throwaway cluster: no PostgreSQL is installed.');
