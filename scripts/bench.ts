// npm run bench -- [--config FILE] [--runs N] [--only SECTION]…
import { cpus } from 'node:os';
import { relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadConfig } from '../harness/suite/load-config.js';
import { compareJoins } from './bench/joins.js';
import { outside, scratchFolder } from './bench/measure.js';
import { comparePeers } from './bench/peers.js';
import { timePhases } from './bench/phases.js';
import { timeScaling } from './bench/scaling.js';
import { timeShapes } from './bench/shapes.js';
import { timeWatch } from './bench/watch.js';

const SECTIONS = {
  phases: timePhases,
  peers: comparePeers,
  watch: timeWatch,
  joins: compareJoins,
  scaling: timeScaling,
  shapes: timeShapes,
};

const { values } = parseArgs({
  options: {
    config: { type: 'string' },
    runs: { type: 'string', default: '7' },
    only: { type: 'string', multiple: true, default: Object.keys(SECTIONS) },
  },
});
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1) throw new Error('--runs takes a whole number, 1 or more');
const unknown = values.only.find((name) => !(name in SECTIONS));
if (unknown) throw new Error(`--only takes ${Object.keys(SECTIONS).join(', ')}, not ${unknown}`);

const cwd = process.cwd();
const given = values.config && resolve(process.env.INIT_CWD ?? cwd, values.config);
const file = given ?? outside('corpora/tpcds/planlock.yaml');
process.env.PLANLOCK_CACHE = scratchFolder();
const config = await loadConfig(file, { cwd, env: process.env });

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians of ${runs} runs, on ${relative(cwd, config.file)}.`,
);
for (const [name, section] of Object.entries(SECTIONS)) if (values.only.includes(name)) await section({ config, runs });
