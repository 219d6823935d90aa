// tsx scripts/add-statistics.ts CONFIG FOLDER
// Writes FOLDER/planlock.yaml: the same suite, with the statistics of its data.
import { resolve } from 'node:path';
import { loadConfig } from '../harness/suite/load-config.js';
import { withStatistics } from './bench/with-statistics.js';

const [file, folder] = process.argv.slice(2);
if (folder === undefined) throw new Error('usage: add-statistics.ts CONFIG FOLDER');
await withStatistics(await loadConfig(file, { cwd: process.cwd(), env: process.env }), resolve(folder));
