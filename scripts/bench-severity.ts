// Measures how often the severity that planlock gives from plans alone agrees with timed runs.
// Usage: tsx scripts/bench-severity.ts [--verbose] [--keep FOLDER]. scripts/severity/time-pairs.ts times the pairs again.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { explainDrift } from '../harness/drift/explain-drift.js';
import { runGate } from '../harness/gate/run-gate.js';
import { goldensMatch } from '../harness/golden/compare-goldens.js';
import type { Golden } from '../harness/model/golden.js';
import { withSession } from '../harness/session/session.js';
import { ENGINES, RATIOS_FILE, scenariosFor, type BenchEngine, type Side } from './severity/pairs.js';

const LEAST_SHARE = 0.95;
/** A pair between these two ratios is neither clearly slower nor clearly harmless, and is not scored. */
const [HARMLESS_UNDER, SLOWER_FROM] = [2, 3];
const TOLERANCE = 0.2;
/** As the pairs were timed. */
const SETTINGS = { postgres: { name: 'postgres', collation: 'C' }, duckdb: 'duckdb' };

type Score = 'right' | 'wrong' | 'reversed' | 'unclear';

function goldensOf(engine: BenchEngine, side: Side, folder: string): Promise<Map<string, Golden | undefined>> {
  const { schema, pairs } = scenariosFor(engine);
  const cwd = join(folder, engine, side);
  mkdirSync(join(cwd, 'queries'), { recursive: true });
  writeFileSync(join(cwd, 'planlock.yaml'), JSON.stringify({ engine: SETTINGS[engine] }));
  writeFileSync(join(cwd, 'schema.sql'), schema[side]);
  for (const pair of pairs) writeFileSync(join(cwd, 'queries', `${pair.name}.yaml`), JSON.stringify(pair[side]));
  return withSession({ variant: ['on'] }, { cwd, env: process.env }, async (session) => {
    await runGate(session, { command: 'update', noEval: true, refresh: true });
    return new Map(pairs.map(({ name }) => [name, session.goldens.read({ id: name, variant: 'on' })]));
  });
}

async function verdictOn(before: Golden, after: Golden): Promise<{ severity: string; reason: string }> {
  if (goldensMatch(before, after, TOLERANCE)) return { severity: 'pass', reason: 'no drift' };
  return explainDrift(before, after, { tolerance: TOLERANCE });
}

/** A pair is right only if both the change and its undoing are. */
function scoreOf(ratio: number, forth: string, back: string): Score {
  const factor = Math.max(ratio, 1 / ratio);
  if (factor < HARMLESS_UNDER) return forth === 'regressed' || back === 'regressed' ? 'wrong' : 'right';
  if (factor < SLOWER_FROM) return 'unclear';
  const [slower, faster] = ratio > 1 ? [forth, back] : [back, forth];
  if (slower === 'improved' || faster === 'regressed') return 'reversed';
  return slower === 'regressed' && faster === 'improved' ? 'right' : 'wrong';
}

async function scoresOn(engine: BenchEngine, folder: string, verbose: boolean): Promise<Score[]> {
  const ratios = (JSON.parse(readFileSync(RATIOS_FILE, 'utf8')) as Record<BenchEngine, Record<string, number>>)[engine];
  const [old, changed] = [await goldensOf(engine, 'before', folder), await goldensOf(engine, 'after', folder)];
  const scores: Score[] = [];
  for (const [name, before] of old) {
    const [after, ratio] = [changed.get(name), ratios[name]];
    if (!before || !after || !ratio) throw new Error(`${engine}/${name} could not be planned, or was never timed.`);
    const [forth, back] = [await verdictOn(before, after), await verdictOn(after, before)];
    const score = scoreOf(ratio, forth.severity, back.severity);
    scores.push(score);
    if (!verbose && score === 'right') continue;
    console.log(`${score.padEnd(9)}${engine}/${name} ×${ratio}: ${forth.severity} (${forth.reason})`);
  }
  return scores;
}

const { values } = parseArgs({ options: { verbose: { type: 'boolean', default: false }, keep: { type: 'string' } } });
const folder = values.keep ?? mkdtempSync(join(tmpdir(), 'planlock-severity-'));
try {
  const scores: Score[] = [];
  for (const engine of ENGINES) scores.push(...(await scoresOn(engine, folder, values.verbose)));
  const count = (wanted: Score): number => scores.filter((score) => score === wanted).length;
  const scored = scores.length - count('unclear');
  console.log(
    `${count('right')} of ${scored} pairs are right (${Math.floor((100 * count('right')) / scored)}%), and ` +
      `${count('reversed')} are the reverse of the truth. ${count('unclear')} more have no clear truth.`,
  );
  if (count('right') < LEAST_SHARE * scored || count('reversed') > 0) process.exitCode = 1;
} finally {
  if (!values.keep) rmSync(folder, { recursive: true, force: true });
}
